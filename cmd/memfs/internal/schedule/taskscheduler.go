package schedule

import (
	"strconv"
	"strings"
	"time"

	"memfs/internal/shell"
)

type taskScheduler struct{}

func (taskScheduler) String() string { return "Task Scheduler" }

func createArguments(job Job) []string {
	unit, count := "MINUTE", int(job.Every.Minutes())
	if job.Every == 24*time.Hour { // MINUTE stops at 1439
		unit, count = "DAILY", 1
	}
	return []string{"/Create", "/F", "/TN", job.Name, "/SC", unit, "/MO", strconv.Itoa(count), "/TR", shell.Windows(job.Command...)}
}

func (taskScheduler) Definition(job Job) string {
	return "schtasks " + strings.Join(createArguments(job), " ") + "\n"
}

func (taskScheduler) Install(job Job) error {
	_, err := run("", "schtasks", createArguments(job)...)
	return err
}

func (taskScheduler) Installed(name string) string {
	definition, _ := run("", "schtasks", "/Query", "/TN", name, "/FO", "LIST")
	return definition
}

func (taskScheduler) Remove(name string) error {
	_, err := run("", "schtasks", "/Delete", "/F", "/TN", name)
	return err
}
