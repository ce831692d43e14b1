package state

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

// placeFile holds the folder's path, by which its logs are still known as ours after it has moved.
const placeFile = "place"

// Writer returns this installation's name in the folder. It comes from a stored random id, the folder's path and
// whatever tells this machine from its clones, so that each copy of a folder, a home or a disk gets a name of its own.
func (d Dir) Writer() (string, error) {
	id, err := installation()
	return writerNames(id, d.folder)[0], err
}

// writerNames returns the name in a folder, and the one that memfs 93ea9ac wrote under there.
func writerNames(installation, folder string) [2]string {
	machineID := machine.ID()
	return [2]string{
		consolidate.Digest(10, installation, machineID, folder, machine.Traits(), machine.FileID(installationFile())),
		consolidate.Digest(10, installation, machineID, folder),
	}
}

func installationFile() string { return filepath.Join(MachineDir(), "installation") }

// FormerWriters returns the names under which this installation no longer writes, here or in a folder that has moved.
func (d Dir) FormerWriters() ([]string, error) {
	id, err := installation()
	moved, movedErr := movedDirs()
	names := []string{writerNames(id, d.folder)[1]}
	for _, former := range moved {
		both := writerNames(id, former.folder)
		names = append(names, both[:]...)
	}
	return names, errors.Join(err, movedErr)
}

// movedDirs returns the states of the folders that are no longer where they were.
func movedDirs() (moved []Dir, err error) {
	states, err := archive.ReadDirIfAny(MachineDir())
	for _, state := range states {
		place, readErr := archive.ReadSmall(filepath.Join(MachineDir(), state.Name(), placeFile))
		err = errors.Join(err, readErr)
		if place != "" && !archive.Exists(place) {
			moved = append(moved, Of(place))
		}
	}
	return moved, err
}

func installation() (string, error) {
	path := installationFile()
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
