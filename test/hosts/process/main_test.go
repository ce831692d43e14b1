// Package process runs memfs the way that hosts do, over pipes, and needs only Go.
package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"memfs/test/hosts/build"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "memfs-process-")
	if err == nil {
		err = build.Memfs(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "memfs")
	m.Run()
}

// A home is a throwaway home folder with a memory in it.
type home struct {
	*testing.T
	dir, memory string
}

func newHome(t *testing.T) home {
	// Not t.TempDir, whose removal fails the test if a detached indexer is still writing.
	dir, err := os.MkdirTemp(filepath.Dir(binary), "home")
	h := home{t, dir, filepath.Join(dir, "我的 资料 (R&D)")}
	h.check(err)
	h.check(build.Track("../../.."))
	h.run("init")
	return h
}

func (h home) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h home) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	h.Cleanup(cancel)
	command := exec.CommandContext(ctx, binary, append([]string{"--dir", h.memory}, args...)...)
	command.Dir, command.Env = h.dir, []string{"HOME=" + h.dir, "USERPROFILE=" + h.dir, "AppData=" + filepath.Join(h.dir, "config"), "LocalAppData=" + filepath.Join(h.dir, "cache")}
	return command
}

func (h home) run(args ...string) string {
	h.Helper()
	out, err := h.command(args...).Output()
	h.check(err)
	return string(out)
}

func (h home) note(name, text string) {
	h.Helper()
	h.check(os.WriteFile(filepath.Join(h.memory, name), []byte(text), 0o644))
}
