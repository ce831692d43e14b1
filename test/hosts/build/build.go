// Package build makes the memfs binary for tests that run it from outside.
package build

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// Memfs builds the binary into a folder.
func Memfs(dir string) error {
	if out, err := exec.Command("go", "build", "-o", dir, "memfs/cmd/memfs").CombinedOutput(); err != nil {
		return fmt.Errorf("build memfs: %w\n%s", err, out)
	}
	return nil
}

var tracked sync.Once

// Track lists the module's folders from inside a test. Otherwise `go test`, which cannot see what the binary
// was built from, would repeat a cached result after a change.
func Track(module string) (err error) {
	tracked.Do(func() {
		err = filepath.WalkDir(module, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && path != module && entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
				return fs.SkipDir
			}
			return err
		})
	})
	return err
}
