package archive

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// What memfs creates is for its owner alone.
const (
	PrivateFile   = 0o600
	PrivateFolder = 0o700
)

// WriteFile replaces the file at path, or the one that it links to, so that a crash leaves either the old
// content or the new. An existing file keeps its permissions.
func WriteFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), PrivateFolder); err != nil {
		return err
	}
	return writeAtomically(path, data)
}

// WriteCache replaces a file that can be rebuilt. Readers never see half of it, but it is not flushed to disk.
func WriteCache(path string, data []byte) error {
	temp, err := os.CreateTemp(filepath.Dir(path), ".*.tmp")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Close()); err == nil {
		err = swapIn(temp.Name(), path)
	}
	if err != nil {
		os.Remove(temp.Name())
	}
	return err
}

// Create makes a file in the folder, unless one of that name is there already.
func (f *Folder) Create(name, content string) (created bool, err error) {
	path, err := f.Resolve(name)
	if err != nil {
		return false, err
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return true, WriteFile(path, []byte(content))
}
