// Package machine tells one computer from another, and where its hosts live.
package machine

import "os"

// ID returns the system's own id for this machine or, where there is none (in a container, say), its host name.
func ID() string {
	if id := systemID(); id != "" {
		return id
	}
	host, _ := os.Hostname()
	return host
}
