package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// buildMemfs builds the command as a release does.
func buildMemfs() string {
	binary := filepath.Join(scratch, "memfs.exe")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/memfs")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())
	return binary
}

// timed runs a whole process and returns how long it took and what it printed.
func timed(stdin io.Reader, program string, args ...string) (time.Duration, string) {
	command := exec.Command(program, args...)
	command.Stdin = stdin
	started := time.Now()
	out, err := command.Output()
	if err != nil {
		var complaint []byte
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			complaint = exit.Stderr
		}
		log.Panicf("%s %v: %v: %s", program, args, err, complaint)
	}
	return time.Since(started), string(out)
}

// peakMemory runs a process under GNU time. The figure that Go's own exec gives includes the parent's memory.
func peakMemory(stdin io.Reader, program string, args ...string) (took time.Duration, megabytes int) {
	report := filepath.Join(scratch, "time")
	took, _ = timed(stdin, "time", append([]string{"-f", "%M", "-o", report, program}, args...)...)
	return took, megabytesIn(report)
}

func megabytesIn(timeReport string) int {
	return must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(timeReport)))))) / 1024
}

func stopProcess(command *exec.Cmd) {
	check(command.Process.Kill())
	_ = command.Wait() // it reports the kill
}

// A sample is the times of many runs.
type sample []time.Duration

func (s *sample) add(took time.Duration, _ string) { *s = append(*s, took) }

func (s sample) quantile(q float64) time.Duration {
	return slices.Sorted(slices.Values(s))[int(q*float64(len(s)-1))]
}

func (s sample) median() time.Duration { return s.quantile(0.5) }

func (s sample) String() string { return fmt.Sprintf("%.1f ms", s.median().Seconds()*1000) }

func times(a, b time.Duration) string { return fmt.Sprintf("%.1f×", a.Seconds()/b.Seconds()) }
