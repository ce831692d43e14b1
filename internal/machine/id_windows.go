package machine

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/windows/registry"
)

func systemID() string {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `SOFTWARE\Microsoft\Cryptography`, registry.QUERY_VALUE|registry.WOW64_64KEY)
	if err != nil {
		return ""
	}
	defer key.Close()
	id, _, _ := key.GetStringValue("MachineGuid") // without one, the host name stands in
	return id
}

// Traits returns what differs between clones of one disk.
func Traits() string {
	host, _ := os.Hostname() // it may be missing
	return host
}

// FileID tells a file or folder from its copies. A move keeps it.
func FileID(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) != nil {
		return ""
	}
	return fmt.Sprint(info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds())
}
