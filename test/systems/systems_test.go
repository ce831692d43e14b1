//go:build real

// Package systems tests memfs with the real programs that it is used with: git, rsync, Syncthing and Wine.
package systems

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// dist holds the release archives for this machine and for Windows, and binary is the one unpacked from the first.
var dist, binary string

func TestMain(m *testing.M) {
	var err error
	if dist, err = os.MkdirTemp("", "memfs-dist"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(dist)
	script := `set -e; go run ./release -version 9.9.9 -out "$0" -targets "linux/$(go env GOARCH),windows/amd64"; cd "$0"; sha256sum -c checksums.txt; tar xzf memfs_*_linux_*.tar.gz`
	build := exec.Command("sh", "-c", script, dist)
	build.Dir, binary = "../..", filepath.Join(dist, "memfs")
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprint(err, string(out)))
	}
	m.Run()
}

// A machine is a home of its own with a memory folder.
type machine struct {
	t         *testing.T
	home, dir string
}

func newMachine(t *testing.T) machine {
	m := machine{t: t, home: t.TempDir()}
	m.dir = filepath.Join(m.home, "我的 记忆")
	m.memfs("init", "--lang", "en")
	return m
}

func (m machine) command(program string, args ...string) *exec.Cmd {
	c := exec.Command(program, args...)
	c.Dir, c.Env = m.home, []string{"HOME=" + m.home, "MEMFS_DIR=" + m.dir, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	return c
}

func (m machine) must(c *exec.Cmd) string {
	m.t.Helper()
	var complaints bytes.Buffer
	c.Stderr = &complaints
	out, err := c.Output()
	if err != nil {
		m.t.Fatalf("%v: %v\n%s%s", c.Args, err, out, complaints.String())
	}
	return string(out)
}

func (m machine) memfs(args ...string) string {
	m.t.Helper()
	return m.must(m.command(binary, args...))
}

func (m machine) say(session, prompt string) {
	hook := m.command(binary, "hook")
	hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":%q,"cwd":%q,"prompt":%q}`, session, m.home, prompt))
	m.must(hook)
}

func (m machine) diary(day int, entry string) {
	c := m.command(binary, "diary", entry)
	c.Env = append(c.Env, fmt.Sprintf("MEMFS_NOW=2026-03-%02dT12:00:00Z", day))
	m.must(c)
}

func (m machine) write(name, content string) {
	path := filepath.Join(m.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) id(words string) string {
	return gjson.Get(m.memfs("list", "--json"), fmt.Sprintf(`records.#(quote%%"*%s*").id`, words)).Str
}

func (m machine) standing() string {
	return gjson.Get(m.memfs("list", "--all", "--json"), "records.#.[id,status,event_time]|@values").String()
}

// share is what all machines know before they part.
func (m machine) share() {
	m.say("first", "My desk is by the window.")
	m.say("second", "We deploy on Tuesdays.")
	m.say("third", "My locker code is written inside the xylophone case.")
	m.write("plan.md", "The party is in the garden.\n")
	m.memfs("consolidate")
}

// part lets three machines write, edit, forget, purge and consolidate while apart.
func part(a, b, c machine) {
	a.memfs("forget", a.id("desk"))
	a.diary(2, "Fed the geese at dawn.")
	a.write("plan.md", "The party is in the orchard.\n")
	b.say("fourth", "Correction: we deploy on Fridays now.")
	b.diary(3, "Mended the fence by the brook.")
	b.write("plan.md", "The party needs forty lanterns.\n")
	c.memfs("purge", "--yes", c.id("xylophone"))
	c.memfs("remember", "The ferry leaves at nine.")
	c.diary(4, "Planted the quince tree.")
	for _, m := range []machine{a, b, c} {
		m.memfs("consolidate")
	}
}

// disagreement says how the machines fall short of having everything, and of agreeing.
func disagreement(machines ...machine) string {
	for _, m := range machines {
		for question, want := range map[string]string{
			"fed the geese": "2026-03-02", "mended the fence": "2026-03-03", "planted the quince": "2026-03-04", "When do we deploy?": "Fridays",
			"When does the ferry leave?": "nine", "party orchard": "orchard", "party lanterns": "forty", "Where is my desk?": `"hits":[]`, "xylophone": `"hits":[]`,
		} {
			if got := m.memfs("recall", "--json", question); !strings.Contains(got, want) || strings.Contains(got, "Tuesdays") {
				return question + " gave " + got
			}
		}
		if m.command("grep", "-rq", "xylophone", filepath.Join(m.dir, "dialogue"), filepath.Join(m.dir, "records")).Run() == nil {
			return "the purged text is still in a log"
		}
		if m.standing() != machines[0].standing() {
			return m.standing() + " differs from " + machines[0].standing()
		}
	}
	return ""
}
