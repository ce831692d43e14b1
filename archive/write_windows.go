package archive

import (
	"errors"
	"os"
	"path/filepath"
	"time"
)

// writeAtomically stands in for renameio, which is empty on Windows.
func writeAtomically(path string, data []byte) error {
	temp, err := os.CreateTemp(filepath.Dir(path), ".*.tmp")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = replace(temp.Name(), path)
	}
	if err != nil {
		os.Remove(temp.Name())
	}
	return err
}

// syncFolder has nothing to do: NTFS journals names.
func syncFolder(string) error { return nil }

// replace retries, because Windows refuses to rename over a file while a reader or a virus scanner has it open.
func replace(from, to string) error {
	err := os.Rename(from, to)
	for wait := time.Millisecond; err != nil && wait < time.Second; wait *= 2 {
		time.Sleep(wait)
		err = os.Rename(from, to)
	}
	return err
}
