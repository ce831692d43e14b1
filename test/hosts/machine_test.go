//go:build real

package hosts

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memfs/test/hosts/build"
)

// A machine is a throwaway home with memfs, a project and a model to talk to.
type machine struct {
	*testing.T
	home, project, binary, memory string
	env                           []string
	model                         model
	modelURL                      string
}

func tool(path string) string { return filepath.Join(os.Getenv("MEMFS_TOOLS"), path) }

// newMachine makes a machine that has the hosts, and runs `memfs install` on it.
func newMachine(t *testing.T, hosts ...*host) *machine {
	t.Helper()
	home, err := os.MkdirTemp(os.Getenv(builtVariable), "home")
	if err != nil {
		t.Fatal(err)
	}
	awkward := filepath.Join(home, "我的 资料 (R&D)")
	m := &machine{T: t, home: home, project: filepath.Join(home, "shop"), binary: filepath.Join(awkward, "memfs"), memory: filepath.Join(awkward, "记忆")}
	m.check(build.Track("../.."))
	server := httptest.NewServer(&m.model)
	t.Cleanup(server.Close)
	m.modelURL = server.URL
	bin := filepath.Join(home, "bin")
	m.env = []string{
		"HOME=" + home, "PATH=" + bin + ":" + tool("node/bin") + ":/usr/bin:/bin", "LANG=C.UTF-8", "SHELL=/bin/bash",
		"NODE_COMPILE_CACHE=" + filepath.Join(os.Getenv(builtVariable), "node-cache"), attended,
	}
	for _, dir := range []string{bin, awkward, m.project} {
		m.check(os.Mkdir(dir, 0o755))
	}
	m.check(os.Link(filepath.Join(os.Getenv(builtVariable), "memfs"), m.binary))
	m.run("git", "init", "--quiet")
	for _, h := range hosts {
		m.check(os.Symlink(tool(h.path), filepath.Join(bin, h.name)))
		h.configure(m)
	}
	if len(hosts) == 0 {
		m.memfs("init")
	} else {
		m.memfs("install")
	}
	return m
}

func (m *machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

// write adds to a file below the home folder.
func (m *machine) write(name, content string) {
	m.Helper()
	path := filepath.Join(m.home, name)
	m.check(os.MkdirAll(filepath.Dir(path), 0o755))
	before, _ := os.ReadFile(path)
	m.check(os.WriteFile(path, append(before, content...), 0o644))
}

// command is a program to be run in the project, with nothing of the real environment.
func (m *machine) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(m.Context(), 90*time.Second)
	m.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.WaitDelay = m.project, m.env, 5*time.Second
	return command
}

// run returns the stdout of a program that must succeed.
func (m *machine) run(program string, args ...string) string {
	m.Helper()
	var complaints strings.Builder
	command := m.command(program, args...)
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		m.Fatalf("%s: %v\n%s\n%s", command, err, out, &complaints)
	}
	return string(out)
}

func (m *machine) memfs(args ...string) string {
	m.Helper()
	return m.run(m.binary, append([]string{"--dir", m.memory}, args...)...)
}

// note writes what only a block brings, since it is in no brief.
func (m *machine) note(text string) {
	m.Helper()
	m.check(os.WriteFile(filepath.Join(m.memory, "note.md"), []byte(text+"\n"), 0o644))
}

// dialogue returns every row that has been captured.
func (m *machine) dialogue() string {
	var rows strings.Builder
	m.check(filepath.WalkDir(filepath.Join(m.memory, "dialogue"), func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		rows.Write(data)
		return err
	}))
	return rows.String()
}

// has checks that each phrase is in a text.
func (m *machine) has(text string, phrases ...string) {
	m.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			m.Errorf("%q is not in:\n%s", phrase, ending(text))
		}
	}
}

// hasTimes checks how often each phrase is in a text.
func (m *machine) hasTimes(text string, want int, phrases ...string) {
	m.Helper()
	for _, phrase := range phrases {
		if got := strings.Count(text, phrase); got != want {
			m.Errorf("%q comes %d times, not %d, in:\n%s", phrase, got, want, ending(text))
		}
	}
}

// ending spares a failure the host's long system prompt.
func ending(text string) string { return strings.ToValidUTF8(text[max(0, len(text)-2500):], "") }

// attended marks these headless runs as a person's.
const attended = "MEMFS_ATTENDED=1"
