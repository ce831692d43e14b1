//go:build real

package browser

import (
	"flag"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

var shots = flag.String("shots", "", "save a screenshot of each scene in this `folder`; search-wide-light-en and -zh are those of docs/images")

// tour shows each view, and the pane and a dialog.
func (p *page) tour(language string, scene func(name string)) {
	query, answer := "which cone for the celadon glaze?", "Cone 9 was too hot"
	if language == "zh" {
		query, answer = "青瓷釉的配方是什么", "长石四成"
	}
	p.visit("search?q=" + url.QueryEscape(query))
	p.click(".row:first-child summary", "")
	scene("results")
	p.click(".opener", answer)
	p.sees(".picked", answer)
	scene("search")
	p.visit("records")
	p.click(".opener", "Wednesday mornings")
	p.sees(".history", "Tuesday mornings")
	scene("record")
	p.act("purge")
	p.sees("dialog", "Wednesday")
	scene("purge")
	p.press(kb.Escape)
	for _, view := range []string{"timeline", "prompts", "tasks", "mood", "health"} {
		p.visit(view)
		scene(view)
	}
}

func TestEveryViewIsAccessible(t *testing.T) {
	url, _ := livedInMemory(t).serve()
	p := open(t, url)
	// Each step changes one thing, and together they cover every combination.
	width, theme, language := "wide", "light", "en"
	other := map[string]string{"light": "dark", "dark": "light", "en": "zh", "zh": "en"}
	for _, step := range []string{"", "language", "theme", "language", "width", "language", "theme", "language"} {
		switch step {
		case "language":
			language = other[language]
			p.act(step)
			p.until("document.documentElement.lang.startsWith('" + language + "')")
		case "theme":
			theme = other[theme]
			p.act(step)
			p.until("getComputedStyle(document.documentElement).colorScheme === '" + theme + "'")
		case "width":
			width = "phone"
			p.resize(375, 740)
		}
		p.tour(language, func(name string) {
			p.settle()
			name += "-" + width + "-" + theme + "-" + language
			if *shots != "" {
				p.screenshot(filepath.Join(*shots, name+".png"))
			}
			p.audit(name)
		})
	}
}

func TestNewcomerIsToldWhatToDo(t *testing.T) {
	m := emptyMemory(t)
	m.run("init", "--lang", "en")
	url, stop := m.serve()
	p := open(t, url)
	p.sees(".welcome", "memfs install")
	if p.audit("welcome"); *shots != "" {
		p.screenshot(filepath.Join(*shots, "welcome.png"))
	}
	for _, view := range []string{"timeline", "records", "prompts", "tasks"} {
		p.visit(view)
		p.sees(".empty", "yet")
		p.audit("empty " + view)
	}
	p.visit("search")
	p.act("remember")
	p.submit("I prefer tabs to spaces")
	p.sees("#pane .quote", "I prefer tabs")
	p.lacks(".welcome", "")
	stop()
	p.sees(".live", "has stopped")
}
