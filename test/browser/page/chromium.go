//go:build real

package page

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type chromium struct{ ctx context.Context }

// InChromium opens an address. An exception, or anything that the content security policy stops, fails the test.
func InChromium(t *testing.T, url string) *Page {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.Env("HOME="+t.TempDir()),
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
	return start(t, chromium{ctx}, url)
}

func (c chromium) navigate(url string) error { return chromedp.Do(c.ctx, chromedp.Navigate(url)) }
func (c chromium) reload() error             { return chromedp.Do(c.ctx, chromedp.Reload()) }
func (c chromium) click(x, y float64) error  { return chromedp.Do(c.ctx, chromedp.MouseClickXY(x, y)) }

func (c chromium) evaluate(script string) ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[json.RawMessage](script, chromedp.EvalAwaitPromise))
}

func (c chromium) press(keys string) error {
	return chromedp.Do(c.ctx, chromedp.KeyEvent(strings.ReplaceAll(keys, Down, kb.ArrowDown)))
}

func (c chromium) resize(width, height int64) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(width, height))
}

func (c chromium) screenshot() ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.CaptureScreenshot())
}
