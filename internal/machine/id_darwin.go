package machine

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

func systemID() string {
	var id [16]byte
	var wait unix.Timespec
	//nolint:staticcheck // x/sys has no wrapper for gethostuuid, and kern.uuid names the kernel, not the machine
	if _, _, errno := unix.Syscall(unix.SYS_GETHOSTUUID, uintptr(unsafe.Pointer(&id)), uintptr(unsafe.Pointer(&wait)), 0); errno != 0 {
		return ""
	}
	return string(id[:])
}

// Traits adds nothing here: the id is the hardware's, and the host name changes with the network.
func Traits() string { return "" }

// FileID tells a file or folder from its copies. A move keeps it.
func FileID(path string) string {
	var st unix.Stat_t
	if unix.Stat(path, &st) != nil {
		return ""
	}
	return fmt.Sprint(st.Ino, st.Btim.Nano())
}
