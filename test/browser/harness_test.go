//go:build real

// Package browser drives `memfs ui` in Chromium and Firefox. It needs `chromium` and `firefox-esr` on the PATH, and `npm ci` at the top for axe-core.
package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memfs/test/browser/page"
)

const today = "2026-12-20T17:00:00+01:00"

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "memfs-browser")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "memfs")
	if out, err := exec.Command("go", "build", "-o", binary, "memfs/cmd/memfs").CombinedOutput(); err != nil {
		panic(fmt.Sprint(err, string(out)))
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A memory is a folder in a home of its own.
type memory struct {
	t              *testing.T
	home, dir, now string
}

func emptyMemory(t *testing.T) *memory {
	home := t.TempDir()
	return &memory{t, home, filepath.Join(home, "memory"), today}
}

// livedInMemory is testdata/memory after the sessions of testdata/sessions.txt.
func livedInMemory(t *testing.T) *memory {
	m := emptyMemory(t)
	check(t, os.CopyFS(m.dir, os.DirFS("../../testdata/memory")))
	script, err := os.ReadFile("testdata/sessions.txt")
	check(t, err)
	var at time.Time
	var project, session string
	for line := range strings.Lines(string(script)) {
		words := strings.TrimSpace(line[1:])
		at = at.Add(2 * time.Minute)
		m.now = at.Format(time.RFC3339)
		switch line[0] {
		case '@':
			fields := strings.Fields(words)
			at, err = time.Parse(time.RFC3339, fields[0]+":00+01:00")
			check(t, err)
			project, session = fields[1], fields[2]
		case '>':
			m.hook(project, session, "UserPromptSubmit", "prompt", words)
		case '<':
			m.hook(project, session, "Stop", "last_assistant_message", words)
		}
	}
	m.now = today
	m.run("consolidate")
	m.run("trust")
	return m
}

func (m *memory) command(args ...string) *exec.Cmd {
	c := exec.Command(binary, args...)
	c.Dir, c.Env = m.home, []string{"HOME=" + m.home, "MEMFS_DIR=" + m.dir, "MEMFS_NOW=" + m.now, "TZ=Europe/Paris"}
	return c
}

func (m *memory) run(args ...string) string {
	m.t.Helper()
	out, err := m.command(args...).CombinedOutput()
	if err != nil {
		m.t.Fatalf("memfs %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (m *memory) hook(project, session, event, field, words string) {
	cwd := filepath.Join(m.home, project)
	check(m.t, os.MkdirAll(cwd, 0o700))
	payload, err := json.Marshal(map[string]string{"hook_event_name": event, "session_id": session, "cwd": cwd, field: words})
	check(m.t, err)
	c := m.command("hook")
	c.Stdin, c.Stdout = strings.NewReader(string(payload)), io.Discard // a hook that nobody reads gives nothing
	check(m.t, c.Run())
}

func (m *memory) write(name, content string) {
	path := filepath.Join(m.dir, name)
	check(m.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(m.t, os.WriteFile(path, []byte(content), 0o600))
}

// serve starts the viewer, and returns its address and a way to stop it early.
func (m *memory) serve() (url string, stop func()) {
	c := m.command("ui", "--no-open")
	out, err := c.StdoutPipe()
	check(m.t, err)
	check(m.t, c.Start())
	stop = func() {
		if c.ProcessState == nil {
			check(m.t, c.Process.Signal(os.Interrupt))
			check(m.t, c.Wait())
		}
	}
	m.t.Cleanup(stop)
	url, err = bufio.NewReader(out).ReadString('\n')
	check(m.t, err)
	return strings.TrimSpace(url), stop
}

// inBoth runs a test in each browser, on a memory of its own.
func inBoth(t *testing.T, fill func(*testing.T) *memory, test func(*memory, *page.Page)) {
	for name, open := range map[string]func(*testing.T, string) *page.Page{"chromium": page.InChromium, "firefox": page.InFirefox} {
		t.Run(name, func(t *testing.T) {
			m := fill(t)
			url, _ := m.serve()
			test(m, open(t, url))
		})
	}
}

// view opens a memory in Chromium.
func (m *memory) view() *page.Page {
	url, _ := m.serve()
	return page.InChromium(m.t, url)
}
