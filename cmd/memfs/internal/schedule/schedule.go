// Package schedule runs a memfs command on a timer, with whatever the system has for that.
package schedule

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A Job is a command to run again and again.
type Job struct {
	// Name tells the jobs of different folders apart.
	Name    string
	Command []string
	Every   time.Duration
}

// withEnvironment returns the command as it runs with this process's places for the config and the cache,
// which no timer passes on.
func (j Job) withEnvironment() []string {
	var settings []string
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		if value := os.Getenv(name); value != "" {
			settings = append(settings, name+"="+value)
		}
	}
	return slices.Concat([]string{"/usr/bin/env"}, settings, j.Command)
}

// A Scheduler is one of the systems' ways to run jobs.
type Scheduler interface {
	fmt.Stringer
	// Definition is what Install would give the system.
	Definition(Job) string
	Install(Job) error
	// Installed returns the named job's definition, or "".
	Installed(name string) string
	Remove(name string) error
}

// Available returns the schedulers that work here, the best first.
func Available() (all []Scheduler) {
	switch runtime.GOOS {
	case "darwin":
		return []Scheduler{launchd{}}
	case "windows":
		return []Scheduler{taskScheduler{}}
	}
	if _, err := run("", "systemctl", "--user", "show-environment"); err == nil {
		all = append(all, systemd{})
	}
	if _, err := exec.LookPath("crontab"); err == nil {
		all = append(all, cron{})
	}
	return all
}

// CheckInterval accepts what every scheduler can keep to.
func CheckInterval(every time.Duration) error {
	minutes := int(every / time.Minute)
	if every%time.Minute != 0 || minutes < 1 || 60%minutes != 0 && (minutes%60 != 0 || 24%(minutes/60) != 0) {
		return fmt.Errorf("%v does not divide an hour or a day evenly; try 15m, 1h or 24h", every)
	}
	return nil
}

func run(stdin, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	var complaints strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(stdin), &complaints
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, strings.TrimSpace(complaints.String()))
	}
	return string(out), nil
}
