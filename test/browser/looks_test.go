//go:build real

package browser

import (
	"flag"
	"net/url"
	"path/filepath"
	"testing"

	"memfs/test/browser/page"
)

var shots = flag.String("shots", "", "save a screenshot of each scene in this `folder`; brief-wide-light-en and -zh are those of docs/images")

// tour shows each view, and the pane and a dialog.
func tour(p *page.Page, language string, scene func(name string)) {
	query, answer := "which cone for the celadon glaze?", "Cone 9 was too hot"
	if language == "zh" {
		query, answer = "青瓷釉的配方是什么", "长石四成"
	}
	p.Visit("search?q=" + url.QueryEscape(query))
	p.Click(".row:first-child summary", "")
	scene("results")
	p.Click(".opener", answer)
	p.Sees(".picked", answer)
	scene("search")
	p.Visit("records")
	p.Click(".opener", "Wednesday mornings")
	p.Sees(".history", "Tuesday mornings")
	scene("record")
	p.Act("purge")
	p.Sees("dialog", "Wednesday")
	scene("purge")
	p.Press(page.Escape)
	for _, view := range []string{"brief", "review", "timeline", "prompts", "mood", "health", "sessions"} {
		p.Visit(view)
		scene(view)
	}
	p.Click(".opener", "")
	p.Sees(".conversation", "")
	scene("session")
}

func TestEveryViewIsAccessible(t *testing.T) {
	url, _ := livedInMemory(t).serve()
	p := page.InChromium(t, url)
	// Each step changes one thing, and together they cover every combination.
	width, theme, language := "wide", "light", "en"
	other := map[string]string{"light": "dark", "dark": "light", "en": "zh", "zh": "en"}
	for _, step := range []string{"", "language", "theme", "language", "width", "language", "theme", "language"} {
		switch step {
		case "language":
			language = other[language]
			p.Act(step)
			p.Until("document.documentElement.lang.startsWith('" + language + "')")
		case "theme":
			theme = other[theme]
			p.Act(step)
			p.Until("getComputedStyle(document.documentElement).colorScheme === '" + theme + "'")
		case "width":
			width = "phone"
			p.Resize(375, 740)
		}
		tour(p, language, func(name string) {
			p.Settle()
			name += "-" + width + "-" + theme + "-" + language
			if *shots != "" {
				p.Screenshot(filepath.Join(*shots, name+".png"))
			}
			p.Audit(name)
		})
	}
}

func TestNewcomerIsToldWhatToDo(t *testing.T) {
	m := emptyMemory(t)
	m.run("init", "--lang", "en")
	url, stop := m.serve()
	p := page.InChromium(t, url)
	p.Sees(".welcome", "memfs setup")
	if p.Audit("welcome"); *shots != "" {
		p.Screenshot(filepath.Join(*shots, "welcome.png"))
	}
	for _, view := range []string{"timeline", "records", "prompts", "sessions"} {
		p.Visit(view)
		p.Sees(".empty", "yet")
		p.Audit("empty " + view)
	}
	p.Visit("brief")
	p.Act("remember")
	p.Submit("I prefer tabs to spaces")
	p.Sees("#pane .quote", "I prefer tabs")
	p.Sees(".told", "I prefer tabs")
	p.Sees(".connect", "memfs setup")
	p.Until(`!performance.getEntriesByType("resource").some(request => request.responseStatus >= 400)`)
	m.write("2031-01-01.md", "A letter to be opened later.\n")
	p.Visit("search")
	p.Sees(".rows", "I prefer tabs")
	p.Lacks(".rows", "A letter")
	m.run("install", "qwen")
	p.Visit("brief")
	p.Reload()
	p.Sees(".told", "I prefer tabs")
	p.Lacks(".connect", "")
	p.Press("?")
	p.Sees("dialog", "Keyboard shortcuts")
	p.Audit("keys")
	stop()
	p.Sees(".live", "has stopped")
}
