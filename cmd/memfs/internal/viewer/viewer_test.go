package viewer

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"memfs"
)

type fixture struct {
	*Server
	t      *testing.T
	origin string
}

func start(t *testing.T, files map[string]string) fixture {
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	dir := t.TempDir()
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	m, err := memfs.Open(dir)
	must(t, err)
	s, err := Listen(m)
	must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx) }()
	t.Cleanup(func() {
		cancel()
		must(t, <-served)
		m.Close()
	})
	return fixture{s, t, "http://" + s.listener.Addr().String()}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type headers map[string]string

func (f fixture) send(method, target, body string, with headers) (int, http.Header, string) {
	request, err := http.NewRequest(method, f.origin+target, strings.NewReader(body))
	must(f.t, err)
	for name, value := range with {
		request.Header.Set(name, value)
	}
	request.Host = with["Host"]
	response, err := http.DefaultClient.Do(request)
	must(f.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(f.t, err)
	return response.StatusCode, response.Header, string(data)
}

func (f fixture) cookie() string { return "memfs-" + f.guard.port + "=" + f.guard.token }

// api asks as the page does, by POST if there is a body.
func (f fixture) api(target, body string) gjson.Result {
	f.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	status, _, answer := f.send(method, "/api/"+target, body, headers{"Cookie": f.cookie(), "Origin": f.origin})
	if status != http.StatusOK {
		f.t.Fatalf("%s: %d %s", target, status, answer)
	}
	return gjson.Parse(answer)
}

func TestGuards(t *testing.T) {
	f := start(t, map[string]string{"note.md": "The key is in drawer 4.\n", ".hidden.md": "The drawer is locked.\n"})
	if !strings.HasPrefix(f.URL(), "http://127.0.0.1:") {
		t.Error("listens on", f.URL())
	}
	token, cookie := "?token="+f.guard.token, f.cookie()
	for _, c := range []struct {
		name, method, target string
		with                 headers
		want                 int
	}{
		{"token", "GET", "/" + token, nil, 200},
		{"cookie", "GET", "/app.js", headers{"Cookie": cookie}, 200},
		{"ticket", "GET", "/?token=" + f.guard.ticket, nil, 200},
		{"ticket again", "GET", "/?token=" + f.guard.ticket, nil, 401},
		{"bare page", "GET", "/", nil, 401},
		{"bare file", "GET", "/app.js", nil, 401},
		{"bare search", "GET", "/api/search?q=key", nil, 401},
		{"bare change", "POST", "/api/consolidate", headers{"Origin": f.origin}, 401},
		{"wrong token", "GET", "/?token=x", nil, 401},
		{"wrong cookie", "GET", "/", headers{"Cookie": cookie + "x"}, 401},
		{"other host", "GET", "/" + token, headers{"Host": "example.test:" + f.guard.port}, 403},
		{"other origin", "GET", "/api/search" + token, headers{"Origin": "http://example.test"}, 403},
		{"other port", "POST", "/api/consolidate", headers{"Cookie": cookie, "Origin": "http://127.0.0.1:1"}, 403},
		{"null origin", "POST", "/api/consolidate", headers{"Cookie": cookie, "Origin": "null"}, 403},
		{"no origin", "POST", "/api/consolidate", headers{"Cookie": cookie}, 403},
		{"embedded by another port", "GET", "/api/search?q=key", headers{"Cookie": cookie, "Sec-Fetch-Site": "same-site"}, 403},
		{"change by GET", "GET", "/api/consolidate" + token, nil, 404},
		{"change by PUT", "PUT", "/api/consolidate" + token, nil, 405},
		{"change", "POST", "/api/consolidate", headers{"Cookie": cookie, "Origin": f.origin}, 200},
		{"outside the folder", "GET", "/api/document" + token + "&path=../note.md", nil, 400},
		{"hidden file", "GET", "/api/document" + token + "&path=.hidden.md", nil, 400},
		{"no such id", "POST", "/api/forget" + token, nil, 400},
		{"no date", "GET", "/api/timeline" + token + "&until=soon", nil, 400},
	} {
		status, header, body := f.send(c.method, c.target, "{}", c.with)
		if status != c.want || header.Get("Content-Security-Policy") != policy || status != 200 && strings.Contains(body, "drawer") {
			t.Errorf("%s: got %d, want %d\n%v\n%s", c.name, status, c.want, header, body)
		}
	}
	if _, header, _ := f.send("GET", "/"+token, "", nil); header.Get("Set-Cookie") != cookie+"; Path=/; HttpOnly; SameSite=Strict" {
		t.Error("cookie:", header.Get("Set-Cookie"))
	}
	for name := range f.reads() {
		for _, from := range []string{"-1", "x", "1000000000"} {
			if status, _, body := f.send("GET", "/api/"+name+token+"&path=note.md&from="+from, "", nil); status >= 500 {
				t.Errorf("%s from %s: %d %s", name, from, status, body)
			}
		}
	}
}

func TestPagesHoldEverythingOnce(t *testing.T) {
	const entries = 90
	var diary strings.Builder
	for i := range entries {
		if i%7 == 0 {
			fmt.Fprintf(&diary, "## 2026-03-%02d\n\n", i/7+1)
		}
		fmt.Fprintf(&diary, "Remember that batch %c%c%c is done.\n\n", 'a'+i%26, 'k'+i/26, 'z')
	}
	f := start(t, map[string]string{"diary.md": diary.String()})
	f.api("consolidate", "{}")
	for _, list := range []string{"timeline?", "records?"} {
		seen, count := map[string]bool{}, 0
		for from := "0"; from != "0" || count == 0; count++ {
			page := f.api(list+"from="+from, "")
			for _, id := range page.Get("items.#.id").Array() {
				if seen[id.Str] {
					t.Error(list, "repeats", id)
				}
				seen[id.Str] = true
			}
			from = page.Get("next").Raw
		}
		if len(seen) != entries || count < 3 {
			t.Errorf("%s has %d in %d pages", list, len(seen), count)
		}
	}
	must(t, os.WriteFile(filepath.Join(f.dir, "diary.md"), []byte("Nothing.\n"), 0o600))
	if left := f.api("records", "").Get("items.#").Int() + f.api("timeline", "").Get("items.#").Int(); left != 0 {
		t.Error(left, "outlived their words")
	}
}

func TestNoAnswerHoldsASecret(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2", 9)
	f := start(t, map[string]string{"2026-03-01.md": "# Deploy " + key + "\n\nWe decided to deploy with " + key + ".\n"})
	m, err := memfs.Open(f.dir)
	must(t, err)
	defer m.Close()
	_, err = m.Handle(t.Context(), memfs.Event{Kind: memfs.Prompted, Session: "s", Text: "Goal: deploy with " + key})
	must(t, err)
	f.api("consolidate", "{}")
	for _, name := range []string{"search", "timeline", "records", "document", "prompts", "sessions", "session", "brief"} {
		if answer := f.api(name+"?q=deploy&session=s&path=2026-03-01.md", "").Raw; strings.Contains(answer, key) || !strings.Contains(answer, "[masked]") {
			t.Errorf("%s: %s", name, answer)
		}
	}
}

func TestAPurgeTakesOnlyWhatWasLastShown(t *testing.T) {
	f := start(t, map[string]string{"diary.md": "Remember that the key is in drawer 4.\n\nRemember that the ferry leaves at nine.\n"})
	f.api("consolidate", "{}")
	ids := f.api("records", "").Get("items.#.id").Array()
	for _, id := range ids { // as two tabs would
		f.api("purge", fmt.Sprintf(`{"ids":[%q]}`, id.Str))
	}
	confirm := func(id gjson.Result) int {
		body := fmt.Sprintf(`{"ids":[%q],"confirmed":true}`, id.Str)
		status, _, _ := f.send(http.MethodPost, "/api/purge", body, headers{"Cookie": f.cookie(), "Origin": f.origin})
		return status
	}
	if earlier, later := confirm(ids[0]), confirm(ids[1]); earlier == http.StatusOK || later != http.StatusOK {
		t.Errorf("the earlier dialog got %d, and the later %d", earlier, later)
	}
	if left := f.api("records", "").Get("items.#.id").Array(); len(left) != 1 || left[0].Str != ids[0].Str {
		t.Error("left", left)
	}
}
