package memfs_test

import (
	"os"
	"path/filepath"
	"testing"

	"memfs"
)

// TestMain keeps the tests away from the real config and caches.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "memfs-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData", "AppData"} {
		os.Setenv(name, home)
	}
	os.Unsetenv("MEMFS_NOW")
	m.Run()
}

// fataler is what tests and properties have in common.
type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func check(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func write(t fataler, dir, name, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
	check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
}

// with opens the folder afresh for one call, as each run of the command does.
func with[T any](t fataler, dir string, verb func(*memfs.Memory) (T, error)) T {
	t.Helper()
	m, err := memfs.Open(dir)
	check(t, err)
	defer m.Close()
	result, err := verb(m)
	check(t, err)
	return result
}
