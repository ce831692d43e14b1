package machine

import (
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
