//go:build real

package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// A page is a tab in a browser of its own.
type page struct {
	t   *testing.T
	ctx context.Context
}

// open starts Chromium at an address. An exception, or anything that the content security policy stops, fails the test.
func open(t *testing.T, url string) *page {
	chromium, err := exec.LookPath("chromium")
	check(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.Env("HOME="+t.TempDir()),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("accept-lang", "en-US"), chromedp.Flag("hide-scrollbars", true))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, closeAllocator := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Source == "security" {
				t.Error("console:", message)
			}
		}
	})
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // if it will not close, it is killed next
		closeTab()
		closeAllocator()
		cancel()
		listening.Wait()
	})
	p := &page{t, ctx}
	p.resize(1280, 800)
	p.do(chromedp.Navigate(url))
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	check(p.t, chromedp.Do(p.ctx, steps...))
}

func (p *page) resize(width, height int64) { p.do(chromedp.EmulateViewport(width, height)) }

func evaluate[T any](p *page, script string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	check(p.t, err)
	return value
}

func (p *page) until(condition string) {
	p.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !evaluate[bool](p, "Boolean("+condition+")"); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\n%s", condition, evaluate[string](p, "location.hash + '\\n' + document.body.innerText"))
		}
	}
}

// settle waits until nothing is loading.
func (p *page) settle() {
	p.t.Helper()
	time.Sleep(50 * time.Millisecond)
	p.until(`document.querySelector("#view[aria-busy=false]") && !document.querySelector("[aria-busy=true]:not([hidden])")`)
}

func finder(selector, text string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].find(e => e.checkVisibility() && e.textContent.includes(%q))", selector, text)
}

// sees waits for an element that holds the text, and lacks for there to be none.
func (p *page) sees(selector, text string) { p.t.Helper(); p.until(finder(selector, text)) }
func (p *page) lacks(selector, text string) {
	p.t.Helper()
	p.settle()
	p.until("!" + finder(selector, text))
}

// click uses the mouse, so an element that is covered or out of reach is not clicked.
func (p *page) click(selector, text string) {
	p.t.Helper()
	p.settle()
	p.sees(selector, text)
	at := evaluate[[2]float64](p, fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(%s)`, finder(selector, text)))
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p *page) act(action string) { p.t.Helper(); p.click("[data-action="+action+"]", "") }

func (p *page) press(keys string) { p.t.Helper(); p.do(chromedp.KeyEvent(keys)) }

func (p *page) visit(route string) {
	p.t.Helper()
	evaluate[string](p, fmt.Sprintf("location.hash = %q", "#/"+route))
	p.settle()
}

func (p *page) choose(name, value string) {
	p.t.Helper()
	p.settle()
	evaluate[bool](p, fmt.Sprintf(`(s => { s.value = %q; return s.dispatchEvent(new Event("change")) })(document.querySelector("select[name=%s]"))`, value, name))
	p.settle()
}

// submit replaces the words in the open dialog, and saves them.
func (p *page) submit(words string) {
	p.t.Helper()
	p.until(`document.activeElement.matches("dialog textarea") && !document.activeElement.select()`)
	p.press(words)
	p.click("dialog [type=submit]", "")
}

// audit runs axe-core, and checks that nothing is wider than the window.
func (p *page) audit(what string) {
	p.t.Helper()
	if !evaluate[bool](p, `"axe" in window`) {
		source, err := os.ReadFile("../../node_modules/axe-core/axe.min.js")
		if err != nil {
			p.t.Fatal("run `npm ci` at the top: ", err)
		}
		evaluate[bool](p, string(source)+";true")
	}
	faults := evaluate[[]string](p, `axe.run({preload: false}).then(({violations}) => [
		...violations.map(v => v.id + ": " + v.nodes.slice(0, 2).map(n => n.html.slice(0, 150) + " " + n.failureSummary)),
		...[...document.querySelectorAll("html, main, .reader, .subjects, dialog")].filter(e => e.scrollWidth > e.clientWidth + 1).map(e => "too wide: " + e.tagName),
	])`)
	if len(faults) > 0 {
		p.t.Errorf("%s:\n%s", what, strings.Join(faults, "\n"))
	}
}

func (p *page) screenshot(path string) {
	image, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	check(p.t, err)
	check(p.t, os.WriteFile(path, image, 0o600))
}
