package main

import (
	"os"
	"os/exec"
)

// detach runs memfs again in a process that outlives this one and holds none of its streams, which a host would wait on.
// If that fails, the next call tries again.
func detach(args ...string) {
	self, err := os.Executable()
	if err != nil {
		return
	}
	child := exec.Command(self, args...)
	child.SysProcAttr = detached()
	if child.Start() == nil {
		go child.Wait() //nolint:errcheck // only so that a long-lived parent leaves no zombie
	}
}
