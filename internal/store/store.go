// Package store is the memory folder at one moment. It alone reads the ledger, says what may be shown to whom,
// and supersedes.
//
// A [Store] hands out a [Snapshot]. A [Filter] is a snapshot as one [Audience] may see it, and a [Draft] collects
// rows to commit. A read may be run again, so it neither writes nor calls out.
package store

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/judge"
	"memfs/internal/machine"
	"memfs/internal/state"
	"memfs/recall"
	"memfs/recall/index"
)

// Options may be changed after Open.
type Options struct {
	// Settings are read from the machine config and the folder's memfs.toml.
	Settings config.Settings
	// Now is the clock. Open honours MEMFS_NOW.
	Now func() time.Time
	// Progress, if set, is told how long work is going, in bytes.
	Progress func(done, total int64)
	// Background, if set, is called when there is work that should not hold up an answer.
	// It should arrange for Index to run, usually in another process.
	Background func()
}

// A Store is an open memory folder. It is not safe for concurrent use, but any number of them may share a folder.
type Store struct {
	Options
	Folder  *archive.Folder
	Machine config.Machine
	State   state.Dir
	// Model, if set, replaces the fitted weights that memfs ships.
	Model *recall.Model

	index  *index.Index
	writer string
}

// Open opens the folder that the machine config chooses for dir.
func Open(dir string) (*Store, error) {
	machine, err := config.ReadMachine()
	if err == nil {
		dir, err = machine.ChooseDir(dir)
	}
	if err != nil {
		return nil, err
	}
	folder, err := archive.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, advice.Errorf("run `memfs init` to make it, or point --dir at your notes",
			"there is no memory folder at %s", dir)
	} else if err != nil {
		return nil, advice.Wrap(err, "point --dir at a folder that you can read", "")
	}
	folder.AllowedTargets = machine.AllowLinks
	s := &Store{Folder: folder, Machine: machine, State: state.Of(folder.Root)}
	if s.Now, err = config.Clock(); err != nil {
		return nil, err
	}
	return s, s.ReadSettings()
}

// ReadSettings reads the folder's settings again.
func (s *Store) ReadSettings() (err error) {
	s.Settings, err = config.ReadFolder(s.Folder, s.Machine.Settings)
	s.Folder.Ignore = s.Settings.Ignore
	return err
}

// Close releases the index's files.
func (s *Store) Close() {
	if s.index != nil {
		s.index.Close()
		s.index = nil
	}
}

// CachePath names a file of this folder's caches.
func (s *Store) CachePath(name string) string {
	return filepath.Join(machine.CacheDir(), state.FolderKey(s.Folder.Root), name)
}

// Timestamp returns the time as the logs hold it.
func (s *Store) Timestamp() string { return s.Now().Format(archive.TimeLayout) }

// Index returns the index as it stands.
func (s *Store) Index() *index.Index {
	s.Folder.Ignore = s.Settings.Ignore
	if s.index == nil {
		s.index = index.Open(s.Folder, s.CachePath("index"))
	}
	return s.index
}

// Judge returns the remote judge, which is off unless the machine config turns it on.
func (s *Store) Judge() judge.Judge {
	return judge.Judge{Config: s.Machine.Judge, Dir: filepath.Join(state.MachineDir(), "judge"), Now: s.Now}
}

// Writer returns this installation's writer. To append with it, use Write.
func (s *Store) Writer() (archive.Writer, error) {
	err := config.CheckFormat(s.Settings.Format)
	if err == nil && s.writer == "" {
		var name string
		if name, err = s.State.Writer(); err == nil {
			s.writer = name
		}
	}
	return archive.Writer{Folder: s.Folder, Name: s.writer, Wrote: s.State.NoteWritten}, writeFailure(err)
}

// The locks of the usual files and of the late logs.
const writeLock, lateLock = "write", "write-late"

// Write runs work while no other process of this installation writes. What it appends is on disk when Write returns.
func (s *Store) Write(ctx context.Context, work func(archive.Writer) error) error {
	return s.writeUnder(ctx, writeLock, work)
}

// Edit is Write for work that replaces the named file.
func (s *Store) Edit(ctx context.Context, name string, work func(archive.Writer) error) error {
	if archive.IsLate(name) {
		return s.writeUnder(ctx, lateLock, work)
	}
	return s.Write(ctx, work)
}

// WriteSoon is Write for a hook, which waits neither for the disk nor for a long job. If the logs stay locked,
// what it appends goes to the late logs beside them.
func (s *Store) WriteSoon(ctx context.Context, work func(archive.Writer) error) error {
	const longestWait = 2 * time.Second
	hurried := func(w archive.Writer) error {
		w.Durable = false
		return work(w)
	}
	brief, cancelBrief := context.WithTimeout(ctx, s.Settings.TimeLimit()/6) // a prompt may wait twice, and for the index too
	defer cancelBrief()
	if err := s.Write(brief, hurried); !errors.Is(err, archive.ErrBusy) {
		return err
	}
	longer, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	return s.writeUnder(longer, lateLock, func(w archive.Writer) error { return hurried(w.Late()) })
}

func (s *Store) writeUnder(ctx context.Context, lock string, work func(archive.Writer) error) error {
	unlock, err := s.State.Lock(ctx, lock)
	if err != nil {
		return err
	}
	defer unlock()
	w, err := s.Writer()
	if err != nil {
		return err
	}
	w.Durable = true
	return writeFailure(work(w))
}

func writeFailure(err error) error {
	const hint = "nothing was lost; make room or allow writing there, and try again"
	return advice.Wrap(err, hint, "cannot write to the memory folder: ")
}
