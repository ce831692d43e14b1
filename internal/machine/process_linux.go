package machine

import (
	"fmt"
	"os"
	"strings"
)

// process returns a command line and the parent's id, or nothing of a process that has gone.
func process(pid int) (command []string, parent int) {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, _ = fmt.Sscan(rest, &parent)
	return strings.Split(string(line), "\x00"), parent
}
