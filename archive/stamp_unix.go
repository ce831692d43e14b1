//go:build unix

package archive

import (
	"os"

	"golang.org/x/sys/unix"
)

// stampIn stamps a file in dir or, when dir is nil, at an absolute path.
func stampIn(dir *os.File, name string) (Stamp, error) {
	var st unix.Stat_t
	if err := unix.Fstatat(int(dir.Fd()), name, &st, 0); err != nil {
		return Stamp{}, err
	}
	return Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino}, nil
}
