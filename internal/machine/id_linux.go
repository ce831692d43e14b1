package machine

import "os"

func systemID() string {
	id, _ := os.ReadFile("/etc/machine-id") // without one, the host name stands in
	return string(id)
}
