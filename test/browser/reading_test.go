//go:build real

package browser

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memfs/test/browser/page"
)

func TestASessionIsReadWholeAndPurged(t *testing.T) {
	inBoth(t, func(t *testing.T) *memory {
		m := emptyMemory(t)
		m.write("home.md", "The boiler is serviced in May.\n")
		m.run("remember", "Never use emoji.")
		at := time.Date(2026, 12, 1, 23, 30, 0, 0, time.FixedZone("", 3600))
		m.now = at.Format(time.RFC3339)
		m.hook("shop", "night", "SessionStart", "source", "startup")
		for i, prompt := range append(numbered("Rename walrus %d.", 24), "When is the boiler serviced?", "ok") {
			m.now = at.Add(time.Duration(2*i) * time.Minute).Format(time.RFC3339)
			m.hook("shop", "night", "UserPromptSubmit", "prompt", prompt)
			m.hook("shop", "night", "Stop", "last_assistant_message", fmt.Sprintf("Step **%d** is done.", i))
			m.hook("lab", "other", "UserPromptSubmit", "prompt", fmt.Sprintf("Weigh heron %d.", i))
		}
		return m
	}, func(m *memory, p *page.Page) {
		p.Visit("search?q=walrus 20")
		p.Click(".opener", "walrus 20.")
		p.Lacks(".reader", "heron")
		p.Click(".reader a", "whole session")
		p.Sees(".conversation", "December 2")
		p.Until(`[...document.querySelectorAll(".turn.assistant strong > span")].map(e => e.textContent).join() === [...Array(26).keys()].join()`)
		p.Lacks(".conversation", "heron")
		p.Sees(".turn summary", "The brief was given")
		p.Sees(".turn .offers", "It has “boiler”")
		p.Sees(".turn .note", "the prompt asks for nothing")
		p.Act("purgeSession")
		p.Sees("dialog blockquote", "walrus 7.")
		p.Confirm()
		p.Sees("h1", "Sessions")
		p.Sees(".opener", "heron")
		m.expect(false, "walrus", "search", "walrus")
	})
}

func TestActionsNameTheirPassage(t *testing.T) {
	m := emptyMemory(t)
	long := strings.Repeat("The gutter was cleared again. ", 200)
	m.write("note.md", "The spare fuse is behind the clock.\n\n"+long+"The ladder is in the loft.\n")
	p := m.view()
	p.Visit("search?q=spare fuse")
	p.Click(".opener", "spare fuse")
	m.write("note.md", "The cat is called Miso.\n\nThe spare fuse is behind the clock.\n\n"+long+"The ladder is in the loft.\n")
	p.Sees(".reader", "Miso")
	p.Sees("#pane .quote", "spare fuse")
	p.Act("forget")
	p.Sees("#toast", "Forgotten")
	m.expect(false, "behind the clock", "search", "spare fuse")
	m.expect(true, "Miso", "search", "cat")

	p.Visit("search?q=ladder loft")
	p.Click(".opener", "ladder")
	p.SeesInView(".picked mark", "ladder")
	p.Sees("#pane .quote", "ladder")
}

func TestSearchPagesDatesAndMarks(t *testing.T) {
	m := emptyMemory(t)
	for i, line := range numbered("Parcel %d went out.", 113) {
		m.write(fmt.Sprintf("post/%d.md", i), line+strings.Repeat(" Fine.", i%7))
	}
	m.write("code.md", "```\n"+strings.Join(numbered("step(%d)", 113), "\n")+"\nfrobnicate(now)\nend()\n```\n")
	m.write("diary.md", "## 2026-09-01\n\nMy rent is 900 euros.\n\n## 2026-11-01\n\nCorrection: my rent is now 950 euros.\n")
	m.run("consolidate")
	p := m.view()
	p.Visit("search?q=parcel")
	seen := map[string]int{}
	for number := 1; number <= 12; number++ {
		p.Sees(".pager", fmt.Sprint("Page ", number))
		for _, text := range page.Evaluate[[]string](p, `[...document.querySelectorAll(".row .text")].map(e => e.textContent)`) {
			seen[text]++
		}
		if number < 12 {
			p.Click(".pager a", "Next")
		}
	}
	if len(seen) != 113 {
		t.Errorf("the pages have %d of 113: %v", len(seen), seen)
	}

	p.Visit("search?q=frobnicate")
	p.SeesInView(".row mark", "frobnicate")
	p.Click(".opener", "frobnicate")
	p.SeesInView(".reader mark", "frobnicate")

	p.Visit("search?q=rent")
	p.Sees(".row", "950")
	p.Choose("asof", "2026-10-15")
	p.Sees(".row", "900")
	p.Lacks(".row", "950")

	p.Visit("search?q=parcel")
	page.Evaluate[int](p, `document.getElementById("main").scrollTop = 200`)
	p.Until(`history.state?.top === 200`)
	p.Reload()
	p.Until(`document.getElementById("main")?.scrollTop === 200`)
}

func TestNotesAreRenderedAndLinked(t *testing.T) {
	inBoth(t, func(t *testing.T) *memory {
		m := emptyMemory(t)
		m.write("teas/index.md", "---\nrating: 5\n---\n# Teas\n\nname | from\n--|--\n[[Oolong Tea#Brewing|oolong]] | Fujian\n\nSee [the pot][pot] and [[Nowhere]].\n\n[pot]: ../pots.md\n")
		m.write("kinds/oolong tea.md", "It is half oxidised.\n\n## Brewing\n\nUse water at 95 degrees.\n")
		m.write("pots.md", "The clay pot is for one kind only.\n")
		return m
	}, func(_ *memory, p *page.Page) {
		follow := func(link, selector, words string) {
			p.Visit("search?path=teas/index.md")
			p.Sees(".properties", "rating")
			p.Click(".reader a", link)
			p.Sees(selector, words)
		}
		follow("oolong", ".picked", "95 degrees")
		follow("the pot", ".reader", "clay pot")
		follow("Nowhere", ".problem", "there is no note called Nowhere")
	})
}

func TestTheCalendarStaysWhereItWasScrolled(t *testing.T) {
	m := livedInMemory(t)
	m.write("2026-03-04.md", "Opened the studio.\n")
	p := m.view()
	p.Resize(375, 740)
	p.Visit("timeline")
	p.Click("a.day[data-key='2026-03-04']", "")
	p.Sees(".thread", "Opened the studio")
	p.SeesInView("a.day[aria-current]", "")
}
