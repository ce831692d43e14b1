//go:build unix

package archive

import (
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

func writeAtomically(path string, data []byte) error {
	dir := filepath.Dir(path)
	// Staging beside the target keeps private text out of the system's temporary folder.
	if err := renameio.WriteFile(path, data, PrivateFile, renameio.WithTempDir(dir)); err != nil {
		return err
	}
	return syncFolder(dir)
}

// syncFolder makes a new name in the folder survive a power cut.
func syncFolder(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

func replace(from, to string) error { return os.Rename(from, to) }
