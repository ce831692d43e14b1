//go:build real

package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"memfs/test/browser/page"
)

// expect checks through the command that what the page did has reached the folder.
func (m *memory) expect(want bool, text string, args ...string) {
	m.t.Helper()
	if out := m.run(args...); strings.Contains(out, text) != want {
		m.t.Fatalf("memfs %v holds %q: %v, want %v\n%s", args, text, !want, want, out)
	}
}

func openRecord(p *page.Page, route, words string) {
	p.Visit(route)
	p.Click("#view .opener", words)
	p.Sees("#pane .quote", words)
}

func TestSearchByKeyboard(t *testing.T) { inBoth(t, livedInMemory, searchByKeyboard) }

func searchByKeyboard(_ *memory, p *page.Page) {
	p.Settle()
	p.Press("/")
	p.Until(`document.activeElement.id === "query" && !location.search`)
	p.Press("where is the kiln key")
	p.Until(`location.hash.endsWith("kiln+key")`)
	p.Sees(".given mark", "kiln")
	p.Settle()
	p.Press(page.Down + page.Enter)
	p.Sees("li .picked", "drawer 4")
	p.Sees(".line.picked", "9")
	p.Sees(".reader .heading", "Where things are")
	p.Sees(".reader th", "Lead time")
	p.Until(`document.activeElement.id === "pane"`)
	p.Press("j" + page.Enter)
	p.Sees(".picked", "spare fuse")
	p.Press(page.Escape)
	p.Lacks("#pane", "")
	p.Click("summary", "Why it scores")
	p.Sees(".reasons", "+")
	p.Press("?")
	p.Sees("dialog", "Keyboard shortcuts")
	p.Press(page.Escape)
	p.Lacks("dialog", "")
	p.Press("4")
	p.Sees("h1", "Records")
	p.Press("/")
	p.Until(`document.activeElement.id === "query"`)
	p.Press("团子怕什么")
	p.Sees(".given mark", "团子")
	p.Reload()
	p.Sees(".given mark", "团子")
	p.Visit("search?q=xylophone")
	p.Sees(".empty", "No passage")
}

func TestSteering(t *testing.T) {
	m := livedInMemory(t)
	p := m.view()

	openRecord(p, "records", "allergic to sesame")
	p.Act("forget")
	p.Lacks("#view .opener", "sesame")
	m.expect(false, "sesame", "search", "tahini")
	p.Act("undo")
	p.Sees("#view .opener", "sesame")
	p.Act("forget")
	p.Sees("[data-action=restore]", "")
	p.Visit("search?q=tahini")
	p.Lacks(".opener", "sesame")
	p.Click("[name=retired]", "")
	p.Sees(".opener", "Forgotten")
	openRecord(p, "records?standing=forgotten", "sesame")
	p.Act("restore")
	p.Act("pin")
	p.Sees("[data-action=unpin]", "")
	m.expect(true, `"pinned":true`, "list", "--json")
	openRecord(p, "records?standing=pinned", "sesame")
	p.Act("unpin")
	p.Sees(".empty", "")

	openRecord(p, "records?project=~/kiln-log", "every 30 seconds")
	p.Act("correct")
	p.Submit("...")
	p.Sees("dialog .problem", "nothing to remember")
	p.Click("dialog textarea", "")
	p.Submit("The kiln logger samples the thermocouple every 10 seconds.")
	p.Sees(".history", "every 30 seconds")
	p.Sees("#view .opener", "every 10 seconds") // still in its project
	m.expect(false, "30 seconds", "search", "thermocouple")

	p.Visit("records")
	p.Choose("type", "proposal")
	p.Click("#view .opener", "SQLite")
	p.Act("accept")
	p.Sees("#pane .badge", "Decision")
	m.expect(true, "SQLite", "list", "--type", "decision")

	p.Visit("records")
	p.Click("input[aria-label*='put a cookie']", "")
	p.Click("input[aria-label*='必须过筛']", "")
	p.Act("merge")
	p.Confirm()
	p.Sees("#pane .quote", "in case the glaze runs.\n施釉")

	p.Visit("search?q=spare fuse")
	p.Click(".opener", "spare fuse")
	p.Act("purge")
	p.Sees("dialog li", "notes/studio.md")
	p.Click("dialog button", "Cancel")
	m.expect(true, "behind the clock", "search", "spare fuse")
	p.Act("purge")
	p.Confirm()
	p.Sees("dialog", "still in notes/studio.md")
	p.Click("dialog button", "Close")
	m.expect(false, "behind the clock", "search", "spare fuse")
	p.Visit("search?path=notes/studio.md")
	p.Sees(".reader", "drawer 4")
	p.Lacks("body", "behind the clock")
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
	p := m.view()
	p.Visit("records")
	p.Act("consolidate")
	p.Sees("#view .opener", "old town")
	openRecord(p, "records?standing=conflict", "van is blue")
	p.Sees(".conflict", "van is red")
	p.Audit("conflict")
	p.ActOn(".rival", "van is red", "settle")
	p.Lacks("#view .opener", "van")
	openRecord(p, "records?standing=conflict", "at noon")
	p.Act("both")
	p.Sees(".empty", "")
	m.expect(false, "van is blue", "list")
	m.expect(true, "at one", "list")
}

func TestTimelineAndOtherViewsFollowEdits(t *testing.T) {
	m := livedInMemory(t)
	p := m.view()
	p.Click(".side nav a", "Timeline")
	p.Click(".pager a", "Next")
	p.Sees(".thread", "boiler")
	p.Click(".pager a", "Previous")
	p.Click("a.day[data-key='2026-11-17']", "")
	p.Lacks(".thread", "celadon pieces")
	p.Click(".opener", "ECONNRESET")
	p.Sees(".turn .picked", "ECONNRESET")
	p.Act("close")
	p.Click("a", "Back to the latest")
	p.Choose("project", "~/web-shop")
	p.Choose("speaker", "assistant")
	p.Sees(".thread", "release calendar")
	p.Lacks(".thread", "furious")
	p.Lacks(".thread", "Cone 8")
	p.Visit("timeline")
	p.Choose("kind", "diary")
	p.Lacks(".thread", "Conversation")
	m.run("diary", "Bought a second-hand slab roller.")
	p.Sees(".thread", "slab roller")

	p.Visit("prompts")
	m.hook("web-shop", "live", "UserPromptSubmit", "prompt", "Goal: find the kiln key. Where is the kiln key?")
	p.Sees(".prompt:first-child", "drawer 4")
	p.Click(".prompt summary", "considered")
	p.Sees("details[open] .badge", "")
	p.Click(".offers .opener", "drawer 4")
	p.Sees(".picked", "drawer 4")
	p.Visit("sessions")
	p.Sees("#view h2", "find the kiln key")
	p.Sees(".blockers", "payment provider")
	p.Visit("mood")
	p.Click(".tabs a", "30 days")
	p.Sees(".plot .x", "Nov")
	p.Visit("health")
	p.Sees(".panel", "This machine")
	m.write("../.config/memfs/config.toml", "[judge]\nenabled = true\n")
	m.write("broken.jsonl", "{\n")
	p.Sees(".panel", "not a JSON object")
	p.Sees(".gauge", "spent today")
	p.Audit("health with the judge on")

	m.run("install", "qwen")
	m.write("../.qwen/settings.json", `{"mcpServers": {"memfs": {}}}`)
	p.Act("language")
	p.Sees("#findings", "不完整或已过时")
	p.Sees("#findings", "该行不是 JSON 对象")
	p.Visit("health?id=p0123456789ab")
	p.Sees("#pane .problem", "这段文字已被修改或删除")
}

func TestStoredTextStaysText(t *testing.T) {
	remote := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Error("fetched", r.URL) }))
	defer remote.Close()
	key := "ghp_" + strings.Repeat("a1B2", 9)
	m := emptyMemory(t)
	m.write("page.md", "# Zebra <i>notes</i> "+key+"\n\nZebra <img src="+remote.URL+"/a onerror=alert(1)> <script>alert(1)</script>\n\n"+
		"![stripes]("+remote.URL+"/b) [run](javascript:alert(1)) [site]("+remote.URL+"/c) **bold**\n\n```\nzebra --token "+key+"\n```\n\n<private>\nThe safe is behind the map.\n</private>\n\n"+
		strings.Repeat("Filler, of which there has to be enough for a second page.\n\n", 1500)+"The end.\n")
	p := m.view()
	p.Visit("search?q=zebra script")
	p.Click(".opener", "<script>")
	p.Sees(".reader p", "<script>alert(1)</script>")
	p.Sees(".reader .unfetched", "stripes")
	p.Sees(".reader pre", "[masked]")
	p.Sees(".reader strong", "bold")
	p.Lacks("body", key)
	p.Lacks("body", "behind the map")
	p.Until(`!document.querySelector("main img, #pane :is(img, script, i, a[href^=javascript])")`)
	p.Click(".more", "Later")
	p.Lacks(".reader", "stripes")
}

func TestTwoViewersShareABrowser(t *testing.T) {
	var urls []string
	for _, word := range []string{"walrus", "heron"} {
		m := emptyMemory(t)
		m.write("note.md", "An animal: the "+word+".\n")
		url, _ := m.serve()
		urls = append(urls, url)
	}
	p := page.InChromium(t, urls[0])
	p.Navigate(urls[1] + "#/search?q=animal")
	p.Sees(".opener", "heron")
	first, _, _ := strings.Cut(urls[0], "?")
	p.Navigate(first + "#/search?q=animal")
	p.Sees(".opener", "walrus")
}
