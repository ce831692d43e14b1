package state

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/machine"
)

// placeFile holds the folder's path, by which its logs are still known as ours after it has moved.
const placeFile = "place"

// Writer returns this installation's name in the folder. It comes from a stored random id, the machine's id and
// the folder's path, so that a copied folder, synced dotfiles and a cloned home each get a name of their own.
func (d Dir) Writer() (string, error) {
	id, err := installation()
	return writerName(id, d.folder), err
}

func writerName(installation, folder string) string {
	return consolidate.Digest(10, installation, machine.ID(), folder)
}

// FormerWriters returns the names under which this installation wrote to folders that have since been moved away.
func FormerWriters() (names []string, err error) {
	id, err := installation()
	states, dirErr := os.ReadDir(MachineDir())
	err = errors.Join(err, dirErr)
	for _, state := range states {
		place, readErr := archive.ReadSmall(filepath.Join(MachineDir(), state.Name(), placeFile))
		err = errors.Join(err, readErr)
		if place != "" && !archive.Exists(place) {
			names = append(names, writerName(id, place))
		}
	}
	return names, err
}

func installation() (string, error) {
	path := filepath.Join(MachineDir(), "installation")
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

// A mark is the size at which this machine left a log. If the log is ever smaller, an older copy has overwritten it.
type mark struct {
	size, lost int64
	log        string
}

func parseMark(data []byte) (m mark) {
	_, _ = fmt.Sscan(string(data), &m.size, &m.lost, &m.log) // a new or damaged mark names no log
	return m
}

// NoteWritten is called after each write to a log, with a sizeBefore of -1 if it was replaced on purpose.
// A loss that a write comes upon is noted for good, since the new mark would hide it.
func (d Dir) NoteWritten(log string, sizeBefore, sizeNow int64) error {
	path := d.Path("marks", strings.ReplaceAll(log, "/", "_"))
	if !archive.Exists(path) {
		err := os.MkdirAll(filepath.Dir(path), archive.PrivateFolder)
		if err = errors.Join(err, archive.WriteCache(d.Path(placeFile), []byte(d.folder))); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, archive.PrivateFile)
	if err != nil {
		return err
	}
	data, readErr := io.ReadAll(file)
	var lost int64
	if old := parseMark(data); sizeBefore >= 0 {
		lost = old.lost + max(old.size-sizeBefore, 0)
	}
	_, err = file.WriteAt(fmt.Appendf(nil, "%20d %20d %s\n", sizeNow, lost, log), 0)
	return errors.Join(readErr, err, file.Close())
}

// LostBytes returns, for each log that an older copy has overwritten, how much of what this machine wrote is missing.
func (d Dir) LostBytes() (map[string]int64, error) {
	losses := map[string]int64{}
	entries, err := archive.ReadDirIfAny(d.Path("marks"))
	for _, entry := range entries {
		data, readErr := archive.ReadIfAny(d.Path("marks", entry.Name()))
		err = errors.Join(err, readErr)
		m := parseMark(data)
		if info, gone := os.Stat(filepath.Join(d.folder, m.log)); gone == nil && (m.lost > 0 || m.size > info.Size()) {
			losses[m.log] = m.lost + max(m.size-info.Size(), 0)
		}
	}
	return losses, err
}

// ClearMarks is for when the lost rows may be back.
func (d Dir) ClearMarks() error { return os.RemoveAll(d.Path("marks")) }
