//go:build real

// Package page drives the viewer in a real browser. It needs `chromium` or `firefox-esr` on the PATH.
package page

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// The keys that have no letter.
const (
	Enter  = "\r"
	Escape = "\x1b"
	Down   = "↓"
)

// A driver is what differs between the browsers.
type driver interface {
	navigate(url string) error
	reload() error
	// evaluate returns the value of a script as JSON, waiting for it if it is a promise.
	evaluate(script string) ([]byte, error)
	click(x, y float64) error
	press(keys string) error
	resize(width, height int64) error
	screenshot() ([]byte, error)
}

// A Page is a tab in a browser of its own.
type Page struct {
	t *testing.T
	driver
}

func (p *Page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func start(t *testing.T, d driver, url string) *Page {
	p := &Page{t, d}
	p.Resize(1280, 800)
	p.Navigate(url)
	return p
}

// Navigate opens an address.
func (p *Page) Navigate(url string) { p.t.Helper(); p.check(p.navigate(url)) }

// Reload loads the page again.
func (p *Page) Reload() { p.t.Helper(); p.check(p.reload()) }

// Resize sets the size of the page.
func (p *Page) Resize(width, height int64) { p.t.Helper(); p.check(p.resize(width, height)) }

// Press types some keys.
func (p *Page) Press(keys string) { p.t.Helper(); p.check(p.press(keys)) }

// Evaluate returns the value of a script.
func Evaluate[T any](p *Page, script string) (value T) {
	p.t.Helper()
	raw, err := p.evaluate(script)
	p.check(err)
	p.check(json.Unmarshal(raw, &value))
	return value
}

// Until waits for a condition.
func (p *Page) Until(condition string) {
	p.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !Evaluate[bool](p, "Boolean("+condition+")"); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\n%s", condition, Evaluate[string](p, "location.hash + '\\n' + document.body.innerText"))
		}
	}
}

// Settle waits until nothing is loading.
func (p *Page) Settle() {
	p.t.Helper()
	time.Sleep(50 * time.Millisecond)
	p.Until(`document.querySelector("#view[aria-busy=false]") && !document.querySelector("[aria-busy=true]:not([hidden])")`)
}

func finder(selector, text string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].find(e => e.checkVisibility() && e.textContent.includes(%q))", selector, text)
}

// Sees waits for an element that holds the text.
func (p *Page) Sees(selector, text string) { p.t.Helper(); p.Until(finder(selector, text)) }

// SeesInView waits until nothing hides or covers such an element.
func (p *Page) SeesInView(selector, text string) {
	p.t.Helper()
	p.Until(fmt.Sprintf(`(e => e && (box => e.contains(document.elementFromPoint(box.x + 2, box.y + box.height / 2)))(e.getClientRects()[0]))(%s)`, finder(selector, text)))
}

// Lacks waits for there to be no element that holds the text.
func (p *Page) Lacks(selector, text string) {
	p.t.Helper()
	p.Settle()
	p.Until("!" + finder(selector, text))
}

// Click uses the mouse, so an element that is covered or out of reach is not clicked.
func (p *Page) Click(selector, text string) { p.t.Helper(); p.clickOn(finder(selector, text)) }

// Act clicks the first button of an action.
func (p *Page) Act(action string) { p.t.Helper(); p.Click("[data-action="+action+"]", "") }

// ActOn clicks the button of an action inside an element that holds a text.
func (p *Page) ActOn(selector, text, action string) {
	p.t.Helper()
	p.clickOn(fmt.Sprintf("%s?.querySelector('[data-action=%s]')", finder(selector, text), action))
}

func (p *Page) clickOn(element string) {
	p.t.Helper()
	p.Settle()
	p.Until(element)
	at := Evaluate[[2]float64](p, fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "center", inline: "nearest"});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(%s)`, element))
	p.check(p.click(at[0], at[1]))
}

// Visit goes to one of the viewer's own addresses.
func (p *Page) Visit(route string) {
	p.t.Helper()
	Evaluate[string](p, fmt.Sprintf("location.hash = %q", "#/"+route))
	p.Settle()
}

// Choose sets a field.
func (p *Page) Choose(name, value string) {
	p.t.Helper()
	p.Settle()
	field := fmt.Sprintf(`document.querySelector("[name=%s]")`, name)
	p.Until(field)
	Evaluate[bool](p, fmt.Sprintf(`(s => { s.value = %q; return s.dispatchEvent(new Event("change")) })(%s)`, value, field))
	p.Settle()
}

// Submit replaces the words in the open dialog, and saves them.
func (p *Page) Submit(words string) {
	p.t.Helper()
	p.Until(`document.activeElement.matches("dialog textarea") && !document.activeElement.select()`)
	p.Press(words)
	p.Confirm()
}

// Confirm presses the open dialog's main button.
func (p *Page) Confirm() { p.t.Helper(); p.Click("dialog [type=submit]", "") }

// Audit runs axe-core, which needs `npm ci` at the top, and checks that nothing is wider than the window.
func (p *Page) Audit(what string) {
	p.t.Helper()
	if !Evaluate[bool](p, `"axe" in window`) {
		source, err := os.ReadFile("../../node_modules/axe-core/axe.min.js")
		p.check(err)
		Evaluate[bool](p, string(source)+";true")
	}
	faults := Evaluate[[]string](p, `axe.run({preload: false}).then(({violations}) => [
		...violations.map(v => v.id + ": " + v.nodes.slice(0, 2).map(n => n.html.slice(0, 150) + " " + n.failureSummary)),
		...[...document.querySelectorAll("html, main, .reader, .subjects, dialog")].filter(e => e.scrollWidth > e.clientWidth + 1).map(e => "too wide: " + e.tagName),
	])`)
	if len(faults) > 0 {
		p.t.Errorf("%s:\n%s", what, strings.Join(faults, "\n"))
	}
}

// Screenshot saves a picture of the page.
func (p *Page) Screenshot(path string) {
	image, err := p.screenshot()
	p.check(err)
	p.check(os.WriteFile(path, image, 0o600))
}
