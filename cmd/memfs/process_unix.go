//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func ignoreBrokenPipe() { signal.Ignore(syscall.SIGPIPE) }
