//go:build unix

package main

import (
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func ignoreBrokenPipe() { signal.Ignore(syscall.SIGPIPE) }

// giveWay lowers the priority of a long job, so that prompts go first. If that fails, the job is only less polite.
func giveWay() {
	const niceness = 5
	current, _ := syscall.Getpriority(syscall.PRIO_PROCESS, 0)
	if runtime.GOOS == "linux" { // whose system call counts down from 20
		current = 20 - current
	}
	if current >= niceness {
		return
	}
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, niceness)
	threads, _ := os.ReadDir("/proc/self/task") // on Linux each has its own
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		_ = syscall.Setpriority(syscall.PRIO_PROCESS, id, niceness)
	}
}
