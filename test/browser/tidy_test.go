//go:build real

package browser

import (
	"fmt"
	"strings"
	"testing"

	"memfs/test/browser/page"
)

func TestTheBriefCanBePutRight(t *testing.T) {
	inBoth(t, livedInMemory, func(m *memory, p *page.Page) {
		m.hook("web-shop", "new", "UserPromptSubmit", "prompt", "From now on, never use jQuery in this repo.")
		inProject := []string{"list", "--project", "~/web-shop"}
		elsewhere := []string{"list", "--project", "~/kiln-log"}
		p.Choose("project", "~/web-shop")
		p.Sees(".part", "Your standing instructions")
		p.Sees(".gauge", "of 1,500 tokens")
		p.ActOn(".told", "jQuery", "move")
		p.Sees("dialog blockquote", "jQuery")
		p.Choose("where", "")
		p.Confirm()
		p.Sees("#toast", "Moved")
		m.expect(true, "jQuery", elsewhere...)
		p.ActOn(".told", "jQuery", "move")
		p.Choose("where", "~/web-shop")
		p.Confirm()
		p.Lacks("dialog", "")
		m.expect(false, "jQuery", elsewhere...)
		m.expect(true, "jQuery", inProject...)

		p.ActOn(".told", "jQuery", "correct")
		p.Submit("Never use Lodash here.")
		p.Sees(".told", "Lodash")
		p.Lacks(".told", "jQuery")
		p.Act("undo")
		p.Sees(".told", "jQuery")
		p.Lacks(".told", "Lodash")
		p.ActOn(".told", "jQuery", "pin")
		p.Sees(".told .badge", "Pinned")
		p.ActOn(".told", "jQuery", "forget")
		p.Lacks(".told", "jQuery")
		m.expect(false, "jQuery", inProject...)

		m.write("memfs.toml", "standing_tokens = 220\n")
		p.Sees(".left h2", "did not fit")
		p.Sees(".left .told", "")
	})
}

// ledger writes records that were saved a day apart.
func (m *memory) ledger(project string, quotes ...string) {
	var rows strings.Builder
	for i, quote := range quotes {
		fmt.Fprintf(&rows, `{"id":"mem-%x%04d","type":"fact","quote":%q,"fact":%[3]q,"origin":"remembered","event_time":"2026-11-%02d","project":%q}`+"\n",
			project, i, quote, i%28+1, project)
	}
	m.write(fmt.Sprintf("records/structured.w%x.jsonl", project), rows.String())
}

func numbered(format string, count int) (texts []string) {
	for i := range count {
		texts = append(texts, fmt.Sprintf(format, i+1))
	}
	return texts
}

func TestRecordsAreCleanedOutInBulk(t *testing.T) {
	inBoth(t, func(t *testing.T) *memory {
		m := emptyMemory(t)
		m.ledger("", "I like tea.")
		m.ledger("~/clientA/web", numbered("Crate %d is in the shed.", 26)...)
		m.ledger("~/clientB/web", numbered("Barrel %d is in the cellar.", 40)...)
		return m
	}, func(m *memory, p *page.Page) {
		p.Visit("records")
		p.Sees("[role=status]", "67 records")
		p.Until(`["clientA/web", "clientB/web"].every(name => [...document.querySelectorAll("option")].some(o => o.text === name))`)
		p.Choose("project", "*")
		p.Sees("[role=status]", "1 record")

		p.Choose("project", "~/clientA/web")
		p.Click(".pager a", "Next")
		p.Click(".choosable input", "")
		p.ActOn(".choice", "", "forget")
		p.Confirm()
		p.Sees("[role=status]", "25 records")
		p.Sees(".opener", "Crate")

		p.Visit("records")
		p.Choose("q", "BARREL")
		p.Act("chooseAll")
		p.Sees(".choice", "40 selected")
		p.ActOn(".choice", "", "forget")
		p.Sees("dialog", "These 40 will no longer")
		p.Sees("dialog blockquote", "Barrel 17 ")
		p.Confirm()
		p.Sees(".empty", "Nothing matches")
		m.expect(false, "Barrel", "list")
		p.Act("undo")
		p.Sees("[role=status]", "40 records")
		m.expect(true, "Barrel 17 ", "list")
	})
}

func TestTheReviewWorksFromTheKeyboard(t *testing.T) {
	inBoth(t, func(t *testing.T) *memory {
		m := emptyMemory(t)
		m.write("records/structured.laptop.jsonl", strings.ReplaceAll(`{"id":"mem-1","quote":"I drive a blue van.",@"2026-11-01"}
{"id":"mem-2","quote":"I sold it and cycle now.",@"2026-11-02"}
{"id":"evt-1","event":"follow","record":"mem-1","by":"mem-2","created_at":"2026-11-02T10:00:00+01:00"}
{"id":"mem-3","quote":"Lunch was fine.","review":"unsure",@"2026-11-03"}
{"id":"mem-4","quote":"The printer is upstairs.","review":"unsure",@"2026-11-04"}
`, "@", `"type":"fact","origin":"remembered","event_time":`))
		return m
	}, func(m *memory, p *page.Page) {
		focusIsOn := func(words string) {
			p.Until(fmt.Sprintf(`document.activeElement.matches(".doubt") && document.activeElement.textContent.includes(%q)`, words))
		}
		p.Settle()
		p.Press("3")
		focusIsOn("printer")
		p.Press("y")
		focusIsOn("Lunch")
		p.Press("f")
		focusIsOn("blue van")
		p.Press("u")
		focusIsOn("Lunch")
		p.Press("j")
		focusIsOn("blue van")
		p.Press("r")
		p.Lacks(".doubt", "van")
		m.expect(false, "blue van", "list")
		m.expect(true, "Lunch", "list")
		m.expect(false, "printer", "review")
	})
}
