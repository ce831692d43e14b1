package archive

import (
	"os"
	"path/filepath"
	"syscall"
)

// stampIn stamps a file in dir or, when dir is nil, at an absolute path. Windows offers no cheap change time
// or inode, so the time of creation stands in for the file's identity.
func stampIn(dir *os.File, name string) (Stamp, error) {
	if dir != nil {
		name = filepath.Join(dir.Name(), name)
	}
	info, err := os.Stat(name)
	if err != nil {
		return Stamp{}, err
	}
	stamp := Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: info.ModTime().UnixNano()}
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		stamp.Inode = uint64(data.CreationTime.Nanoseconds())
	}
	return stamp, nil
}
