package memfs

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/machine"
)

// machineStateDir holds what belongs to this machine and cannot be rebuilt.
func machineStateDir() string { return filepath.Join(filepath.Dir(ConfigPath()), "state") }

// statePath names a file of this folder's state.
func (m *Memory) statePath(name ...string) string {
	return filepath.Join(machineStateDir(), m.folderKey(), filepath.Join(name...))
}

// locked runs work while no other process of this installation writes to the folder or its state.
func (m *Memory) locked(ctx context.Context, work func() error) error {
	unlock, err := archive.Lock(ctx, m.statePath("write.lock"))
	if err != nil {
		return hint("memfs needs to write beside its config, at "+machineStateDir(), "cannot take the write lock: %w", err)
	}
	defer unlock()
	return work()
}

// write runs work with this installation's writer. What it appends is on disk when write returns.
func (m *Memory) write(ctx context.Context, work func(archive.Writer) error) error {
	return m.locked(ctx, func() error {
		w, err := m.writer()
		if err != nil {
			return err
		}
		w.Durable = true
		return writeFailure(work(w))
	})
}

func writeFailure(err error) error {
	if _, explained := errors.AsType[*UserError](err); err == nil || explained {
		return err
	}
	return hint("nothing was lost; make room or allow writing there, and try again", "cannot write to the memory folder: %w", err)
}

func (m *Memory) checkWritable() error {
	if m.Settings.Format > FormatVersion {
		return hint("upgrade memfs; until then it only reads this folder", "the folder has format %d, and this memfs knows format %d", m.Settings.Format, FormatVersion)
	}
	return nil
}

// writer is named after a stored random id, the machine's id and the folder's path, so that a copied folder,
// synced dotfiles and a cloned home each get a name of their own.
func (m *Memory) writer() (archive.Writer, error) {
	if err := m.checkWritable(); err != nil {
		return archive.Writer{}, err
	}
	if m.writerName == "" {
		id, err := installationID()
		if err != nil {
			return archive.Writer{}, err
		}
		m.writerName = writerName(id, m.Dir())
	}
	return archive.Writer{Folder: m.folder, Name: m.writerName, Wrote: m.noteWritten}, nil
}

// placeName is the state file that holds the folder's path.
const placeName = "place"

// formerNames returns the names under which this installation wrote to folders that have since been moved away.
func formerNames() (names []string) {
	id, _ := installationID()                  // without one, no name matches
	states, _ := os.ReadDir(machineStateDir()) // likewise
	for _, state := range states {
		place, _ := os.ReadFile(filepath.Join(machineStateDir(), state.Name(), placeName))
		if _, err := os.Stat(string(place)); len(place) > 0 && errors.Is(err, fs.ErrNotExist) {
			names = append(names, writerName(id, string(place)))
		}
	}
	return names
}

func writerName(installation, dir string) string {
	return consolidate.Digest(10, installation, machine.ID(), dir)
}

func installationID() (string, error) {
	path := filepath.Join(machineStateDir(), "installation")
	id, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return string(id), err
	}
	unlock, err := archive.Lock(context.Background(), path+".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	if id, err = os.ReadFile(path); err != nil { // no other process made it meanwhile
		id = []byte(rand.Text())
		err = archive.WriteFile(path, id)
	}
	return string(id), err
}

// commit appends the rows of a pass. Records go first, so that a crash leaves no event without its record.
func (m *Memory) commit(ctx context.Context, pass *consolidate.Pass) error {
	if len(pass.Records)+len(pass.Events) == 0 {
		return nil
	}
	return m.write(ctx, func(w archive.Writer) error { return w.AppendLedger(rowsOf(pass)) })
}

func rowsOf(pass *consolidate.Pass) []byte {
	return append(archive.Encode(pass.Records...), archive.Encode(pass.Events...)...)
}

func randomID(size int) string { return consolidate.Digest(size, rand.Text()) }

// removeFiles removes the files whose name matches the last element of a path, if there are any.
func removeFiles(pattern string) (err error) {
	entries, _ := os.ReadDir(filepath.Dir(pattern)) // no folder, no files
	for _, entry := range entries {
		if matched, _ := filepath.Match(filepath.Base(pattern), entry.Name()); matched {
			err = errors.Join(err, os.Remove(filepath.Join(filepath.Dir(pattern), entry.Name())))
		}
	}
	return err
}
