// Package memfs is a long-term memory for AI agents that lives in a folder of Markdown and JSONL files.
//
// [Open] a folder and call the verbs of [Memory]. The command, the hook and every other way in do just that.
// The folder is the truth: the index is a cache outside it, and each verb first notices what has changed.
package memfs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
	"memfs/recall"
	"memfs/recall/index"
)

// A Memory is an open memory folder. It is not safe for concurrent use, but any number of them, in any
// number of processes, may share a folder.
type Memory struct {
	// Settings are read from the machine config and the folder's memfs.toml, and may be changed after Open.
	Settings Settings
	// Now is the clock. Open honours MEMFS_NOW.
	Now func() time.Time
	// Progress, if set, is told how long work is going, in bytes.
	Progress func(done, total int64)
	// Background, if set, is called when there is work that should not hold up an answer.
	// It should arrange for Index to run, usually in another process.
	Background func()
	// Model, if set, replaces the fitted weights that memfs ships.
	Model *recall.Model

	folder   *archive.Folder
	machine  machineConfig
	cacheDir string
	index    *index.Index
	// writerName is found on the first write.
	writerName string
}

// A UserError is a failure that the user can mend, with the way to do so.
type UserError struct {
	Err  error
	Hint string
}

func (e *UserError) Error() string { return e.Err.Error() }
func (e *UserError) Unwrap() error { return e.Err }

func hint(advice, format string, args ...any) error {
	return &UserError{fmt.Errorf(format, args...), advice}
}

// Open opens the memory folder at dir. If dir is "" it takes MEMFS_DIR, then the machine config, then ~/.memfs.
func Open(dir string) (*Memory, error) {
	machine, err := readMachineConfig()
	if err != nil {
		return nil, err
	}
	if dir, err = machine.chooseFolder(dir); err != nil {
		return nil, err
	}
	folder, err := archive.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, hint("run `memfs init` to make it, or point --dir at your notes", "there is no memory folder at %s", dir)
	} else if err != nil {
		return nil, hint("point --dir at a folder that you can read", "%w", err)
	}
	folder.AllowedTargets = machine.AllowLinks
	m := &Memory{folder: folder, machine: machine}
	if m.Settings, err = readSettings(folder, machine.Settings); err != nil {
		return nil, err
	}
	if m.Now, err = clock(); err != nil {
		return nil, err
	}
	// With no home there is no cache either, and the index is built in memory each time.
	caches, _ := os.UserCacheDir()
	m.cacheDir = filepath.Join(cmp.Or(caches, os.DevNull), "memfs", m.folderKey())
	return m, nil
}

// Dir returns the folder's absolute path.
func (m *Memory) Dir() string { return m.folder.Root }

// Close releases the index's files.
func (m *Memory) Close() {
	if m.index != nil {
		m.index.Close()
		m.index = nil
	}
}

// folderKey names this folder's caches and state.
func (m *Memory) folderKey() string { return fmt.Sprintf("%016x", xxhash.Sum64String(m.folder.Root)) }

func clock() (func() time.Time, error) {
	value := os.Getenv("MEMFS_NOW")
	if value == "" {
		return time.Now, nil
	}
	now, err := time.Parse(time.RFC3339, value)
	if err != nil {
		return nil, hint("write it like 2027-06-09T21:30:00-07:00", "MEMFS_NOW is not a time: %q", value)
	}
	if now.Location() == time.UTC { // an instant, with no word on where the user is
		now = now.Local()
	}
	return func() time.Time { return now }, nil
}
