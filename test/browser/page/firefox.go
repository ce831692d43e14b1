//go:build real

package page

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// A firefox is spoken to in Marionette, its own form of WebDriver, which needs no other program.
type firefox struct {
	connection net.Conn
	answers    *bufio.Reader
}

type object = map[string]any

// preferences leave it no name to look up, and so nothing to reach but the viewer.
const preferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("intl.accept_languages", "en-US");
`

// InFirefox opens an address.
func InFirefox(t *testing.T, url string) *Page {
	check := (&Page{t: t}).check
	home, err := os.MkdirTemp("", "memfs-firefox") // not t.TempDir, whose removal fails the test while a child still writes
	check(err)
	check(os.WriteFile(filepath.Join(home, "user.js"), []byte(preferences), 0o600))
	browser := exec.Command("firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", home)
	browser.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	check(browser.Start())
	t.Cleanup(func() {
		_ = browser.Process.Kill() // it may have gone
		_ = browser.Wait()         // and was killed
		os.RemoveAll(home)
	})
	var port []byte
	for deadline := time.Now().Add(time.Minute); len(port) == 0 && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(home, "MarionetteActivePort")) // not there yet
	}
	connection, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	check(err)
	t.Cleanup(func() { connection.Close() })
	check(connection.SetDeadline(time.Now().Add(5 * time.Minute)))
	f := firefox{connection, bufio.NewReader(connection)}
	_, err = f.read() // its greeting
	check(err)
	check(f.do("NewSession", object{}))
	return start(t, f, url)
}

func (f firefox) read() (gjson.Result, error) {
	var size int
	if _, err := fmt.Fscanf(f.answers, "%d:", &size); err != nil {
		return gjson.Result{}, err
	}
	message := make([]byte, size)
	_, err := io.ReadFull(f.answers, message)
	return gjson.ParseBytes(message), err
}

func (f firefox) call(command string, parameters object) (gjson.Result, error) {
	message, err := json.Marshal([]any{0, 1, "WebDriver:" + command, parameters})
	if err == nil {
		_, err = fmt.Fprintf(f.connection, "%d:%s", len(message), message)
	}
	if err != nil {
		return gjson.Result{}, err
	}
	answer, err := f.read()
	if failure := answer.Get("2"); failure.IsObject() {
		err = fmt.Errorf("%s: %s", command, failure.Get("message"))
	}
	return answer.Get("3.value"), err
}

func (f firefox) do(command string, parameters object) error {
	_, err := f.call(command, parameters)
	return err
}

func (f firefox) navigate(url string) error { return f.do("Navigate", object{"url": url}) }
func (f firefox) reload() error             { return f.do("Refresh", object{}) }

func (f firefox) evaluate(script string) ([]byte, error) {
	value, err := f.call("ExecuteScript", object{"script": "return " + script, "args": []any{}})
	return []byte(value.Raw), err
}

func (f firefox) perform(kind string, actions ...object) error {
	return f.do("PerformActions", object{"actions": []object{{"type": kind, "id": kind, "actions": actions}}})
}

func (f firefox) click(x, y float64) error {
	return f.perform("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f firefox) press(keys string) error {
	var actions []object
	for _, key := range strings.NewReplacer(Enter, "\ue006", Escape, "\ue00c", Down, "\ue015").Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", actions...)
}

func (f firefox) resize(width, height int64) error {
	return f.do("SetWindowRect", object{"width": width, "height": height})
}

func (f firefox) screenshot() ([]byte, error) {
	image, err := f.call("TakeScreenshot", object{"full": false})
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(image.Str)
}
