package archive

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// These are for files that need not exist. Any other failure is returned.

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}

// ReadIfAny returns a file's content, or nothing.
func ReadIfAny(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	return data, unlessMissing(err)
}

// ReadSmall returns the start of a regular file, and nothing of any other kind, which could block or never end.
func ReadSmall(path string) (string, error) {
	const largest = 256 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", unlessMissing(err)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largest))
	return string(data), err
}

// ReadDirIfAny returns a folder's entries, or none.
func ReadDirIfAny(path string) ([]os.DirEntry, error) {
	entries, err := os.ReadDir(path)
	return entries, unlessMissing(err)
}

// RemoveIfAny removes a file.
func RemoveIfAny(path string) error { return unlessMissing(os.Remove(path)) }

// Exists reports whether there is anything at a path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// RealPath follows links, as far as the path exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if path = filepath.Clean(path); filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(RealPath(filepath.Dir(path)), filepath.Base(path))
}
