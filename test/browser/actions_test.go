//go:build real

package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// expect checks through the command that what the page did has reached the folder.
func (m *memory) expect(want bool, text string, args ...string) {
	m.t.Helper()
	if out := m.run(args...); strings.Contains(out, text) != want {
		m.t.Fatalf("memfs %v holds %q: %v, want %v\n%s", args, text, !want, want, out)
	}
}

func (p *page) openRecord(route, words string) {
	p.t.Helper()
	p.visit(route)
	p.click("#view .opener", words)
	p.sees("#pane .quote", words)
}

func TestSearchByKeyboard(t *testing.T) {
	url, _ := livedInMemory(t).serve()
	p := open(t, url)
	p.until(`document.activeElement.id === "query" && !location.search`)
	p.press("where is the kiln key")
	p.until(`location.hash.endsWith("kiln+key")`)
	p.sees(".given mark", "kiln")
	p.settle()
	p.press(kb.ArrowDown + kb.Enter)
	p.sees(".picked .item", "drawer 4")
	p.sees(".picked .line", "9")
	p.sees(".reader .heading", "Where things are")
	p.sees(".reader .heads", "Lead time")
	p.until(`document.activeElement.id === "pane"`)
	p.press("j" + kb.Enter)
	p.sees(".picked", "spare fuse")
	p.press(kb.Escape)
	p.lacks("#pane", "")
	p.click("summary", "Why it scores")
	p.sees(".reasons", "+")
	p.press("?")
	p.sees("dialog", "Keyboard shortcuts")
	p.audit("keys")
	p.press(kb.Escape)
	p.lacks("dialog", "")
	p.press("3")
	p.sees("h1", "Records")
	p.press("/")
	p.until(`document.activeElement.id === "query"`)
	p.press("团子怕什么")
	p.sees(".given mark", "团子")
	p.do(chromedp.Reload())
	p.sees(".given mark", "团子")
	p.visit("search?q=xylophone")
	p.sees(".empty", "No passage")
}

func TestSteering(t *testing.T) {
	m := livedInMemory(t)
	url, _ := m.serve()
	p := open(t, url)

	p.openRecord("records", "allergic to sesame")
	p.act("forget")
	p.lacks("#view .opener", "sesame")
	m.expect(false, "sesame", "search", "tahini")
	p.act("undo")
	p.sees("#view .opener", "sesame")
	p.act("forget")
	p.sees("[data-action=restore]", "")
	p.visit("search?q=tahini")
	p.lacks(".opener", "sesame")
	p.click("[name=retired]", "")
	p.sees(".opener", "Forgotten")
	p.openRecord("records?standing=forgotten", "sesame")
	p.act("restore")
	p.act("pin")
	p.sees("[data-action=unpin]", "")
	m.expect(true, `"pinned":true`, "list", "--json")
	p.openRecord("records?standing=pinned", "sesame")
	p.act("unpin")
	p.sees(".empty", "")

	p.openRecord("records?project=~/kiln-log", "every 30 seconds")
	p.act("correct")
	p.submit("...")
	p.sees("dialog .problem", "nothing to remember")
	p.click("dialog textarea", "")
	p.submit("The kiln logger samples the thermocouple every 10 seconds.")
	p.sees(".history", "every 30 seconds")
	p.sees("#view .opener", "every 10 seconds") // still in its project
	m.expect(false, "30 seconds", "search", "thermocouple")

	p.visit("records")
	p.choose("type", "proposal")
	p.click("#view .opener", "SQLite")
	p.act("accept")
	p.sees("#pane .badge", "Decision")
	m.expect(true, "SQLite", "list", "--type", "decision")

	p.visit("records")
	p.click("input[aria-label*='put a cookie']", "")
	p.click("input[aria-label*='必须过筛']", "")
	p.act("merge")
	p.click("dialog [type=submit]", "")
	p.sees("#pane .quote", "in case the glaze runs.\n施釉")

	p.visit("search?q=spare fuse")
	p.click(".opener", "spare fuse")
	p.act("purge")
	p.click("dialog button", "Cancel")
	m.expect(true, "behind the clock", "search", "spare fuse")
	p.act("purge")
	p.click("dialog [type=submit]", "")
	p.sees("dialog", "still in notes/studio.md")
	p.click("dialog button", "Close")
	m.expect(false, "behind the clock", "search", "spare fuse")
	p.visit("search?path=notes/studio.md&line=9")
	p.sees(".picked", "drawer 4")
	p.lacks("body", "behind the clock")
}

func TestSettlingConflicts(t *testing.T) {
	m := emptyMemory(t)
	m.write("notes.md", "I live in the old town.\n")
	var rows strings.Builder
	for i, quote := range []string{"The van is blue.", "The van is red.", "Lunch is at noon.", "Lunch is at one."} {
		fmt.Fprintf(&rows, `{"id":"mem-%d","type":"fact","quote":%q,"fact":%[2]q,"origin":"remembered","status":"active","event_time":"2026-12-01"}`+"\n", i, quote)
		if i%2 == 1 {
			fmt.Fprintf(&rows, `{"id":"evt-%d","event":"conflict","record":"mem-%d","by":"mem-%[1]d","created_at":"2026-12-01T10:00:00+01:00"}`+"\n", i, i-1)
		}
	}
	m.write("records/structured.laptop.jsonl", rows.String())
	url, _ := m.serve()
	p := open(t, url)
	p.visit("records")
	p.act("consolidate")
	p.sees("#view .opener", "old town")
	p.openRecord("records?standing=conflict", "van is red")
	p.sees(".conflict", "van is blue")
	p.audit("conflict")
	p.act("settle")
	p.lacks("#view .opener", "van")
	p.openRecord("records?standing=conflict", "at noon")
	p.act("both")
	p.sees(".empty", "")
	m.expect(false, "van is blue", "list")
	m.expect(true, "at one", "list")
}

func TestTimelineAndOtherViewsFollowEdits(t *testing.T) {
	m := livedInMemory(t)
	url, _ := m.serve()
	p := open(t, url)
	p.click(".side nav a", "Timeline")
	p.click(".pager a", "Next")
	p.sees(".thread", "boiler")
	p.click(".pager a", "Previous")
	p.click("a.day[data-key='2026-11-17']", "")
	p.lacks(".thread", "celadon pieces")
	p.click(".opener", "ECONNRESET")
	p.sees(".turn.picked", "ECONNRESET")
	p.act("close")
	p.click("a", "Back to the latest")
	p.choose("project", "~/web-shop")
	p.choose("speaker", "assistant")
	p.sees(".thread", "release calendar")
	p.lacks(".thread", "furious")
	p.lacks(".thread", "Cone 8")
	p.visit("timeline")
	p.choose("kind", "diary")
	p.lacks(".thread", "Conversation")
	m.run("diary", "Bought a second-hand slab roller.")
	p.sees(".thread", "slab roller")

	p.visit("prompts")
	m.hook("web-shop", "live", "UserPromptSubmit", "prompt", "Goal: find the kiln key. Where is the kiln key?")
	p.sees(".prompt:first-child", "drawer 4")
	p.click(".prompt summary", "cut")
	p.sees("details[open] .badge", "")
	p.click(".offers .opener", "drawer 4")
	p.sees(".picked", "drawer 4")
	p.visit("tasks")
	p.sees(".task", "find the kiln key")
	p.sees(".blockers", "payment provider")
	p.visit("mood")
	p.click(".tabs a", "30 days")
	p.sees(".plot .x", "Nov")
	p.visit("health")
	p.sees(".panel", "This machine")
	m.write("../.config/memfs/config.toml", "[judge]\nenabled = true\n")
	m.write("broken.jsonl", "{\n")
	p.sees(".panel", "not a JSON object")
	p.sees(".gauge", "spent today")
	p.audit("health with the judge on")
}

func TestStoredTextStaysText(t *testing.T) {
	remote := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Error("fetched", r.URL) }))
	defer remote.Close()
	key := "ghp_" + strings.Repeat("a1B2", 9)
	m := emptyMemory(t)
	m.write("page.md", "# Zebra <i>notes</i> "+key+"\n\nZebra <img src="+remote.URL+"/a onerror=alert(1)> <script>alert(1)</script>\n\n"+
		"![stripes]("+remote.URL+"/b) [run](javascript:alert(1)) [site]("+remote.URL+"/c) **bold**\n\n```\nzebra --token "+key+"\n```\n\n<private>\nThe safe is behind the map.\n</private>\n\n"+
		strings.Repeat("Filler.\n\n", 70)+"The end.\n")
	url, _ := m.serve()
	p := open(t, url)
	p.visit("search?q=zebra script")
	p.click(".opener", "<script>")
	p.sees(".picked", "<script>alert(1)</script>")
	p.sees(".reader .unfetched", "stripes")
	p.sees(".reader pre", "[masked]")
	p.sees(".reader strong", "bold")
	p.lacks("body", key)
	p.lacks("body", "behind the map")
	p.until(`!document.querySelector("main img, #pane :is(img, script, i, a[href^=javascript])")`)
	p.click(".more", "Later")
	p.sees(".reader", "The end.")
}

func TestTwoViewersShareABrowser(t *testing.T) {
	var urls []string
	for _, word := range []string{"walrus", "heron"} {
		m := emptyMemory(t)
		m.write("note.md", "An animal: the "+word+".\n")
		url, _ := m.serve()
		urls = append(urls, url)
	}
	p := open(t, urls[0])
	p.do(chromedp.Navigate(urls[1] + "#/search?q=animal"))
	p.sees(".opener", "heron")
	first, _, _ := strings.Cut(urls[0], "?")
	p.do(chromedp.Navigate(first + "#/search?q=animal"))
	p.sees(".opener", "walrus")
}
