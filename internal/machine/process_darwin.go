package machine

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// process returns a command line and the parent's id, or nothing of a process that has gone.
func process(pid int) (command []string, parent int) {
	info, infoErr := unix.SysctlKinfoProc("kern.proc.pid", pid)
	raw, rawErr := unix.SysctlRaw("kern.procargs2", pid)
	if infoErr != nil || rawErr != nil || len(raw) < 4 {
		return nil, 0
	}
	// It is the number of arguments, the program's path, the arguments, and then the environment.
	words := strings.FieldsFunc(string(raw[4:]), func(r rune) bool { return r == 0 })
	return words[:min(len(words), 1+int(binary.NativeEndian.Uint32(raw)))], int(info.Eproc.Ppid)
}
