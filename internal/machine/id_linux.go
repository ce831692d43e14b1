package machine

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func systemID() string {
	id, _ := os.ReadFile("/etc/machine-id") // without one, the host name stands in
	return string(id)
}

// Traits returns what differs between clones of one disk, and stays the same on each.
func Traits() string {
	host, _ := os.Hostname() // each trait may be missing
	return host + " " + wiredAddress()
}

// wiredAddress returns the hardware address of the first built-in network card. WSL makes one up at each start.
func wiredAddress() string {
	const cards = "/sys/class/net/"
	read := func(path string) string {
		content, _ := os.ReadFile(path)
		return string(content)
	}
	entries, _ := os.ReadDir(cards)
	for _, entry := range entries {
		name := entry.Name()
		onUSB := strings.ContainsAny(name, "ux")
		if name[0] != 'e' || onUSB || read(cards+name+"/addr_assign_type") != "0\n" {
			continue
		}
		if strings.Contains(read("/proc/sys/kernel/osrelease"), "microsoft") {
			break
		}
		return read(cards + name + "/address")
	}
	return ""
}

// FileID tells a file or folder from its copies, and from another that later takes its place. A move keeps it.
// It is "" if there is no such file, or no time of birth to tell it from one that had its number before.
func FileID(path string) string {
	var st unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &st) != nil || st.Mask&unix.STATX_BTIME == 0 {
		return ""
	}
	return fmt.Sprint(st.Ino, st.Btime.Sec, st.Btime.Nsec)
}
