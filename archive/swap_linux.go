package archive

import (
	"os"

	"golang.org/x/sys/unix"
)

// swapIn exchanges the two names. A plain rename over a file makes ext4 write the new one out at once,
// which a cache does not need and a prompt should not wait for.
func swapIn(temp, path string) error {
	if unix.Renameat2(unix.AT_FDCWD, temp, unix.AT_FDCWD, path, unix.RENAME_EXCHANGE) == nil {
		return os.Remove(temp)
	}
	return replace(temp, path)
}
