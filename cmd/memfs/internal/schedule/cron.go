package schedule

import (
	"errors"
	"fmt"
	"strings"

	"memfs/internal/shell"
)

type cron struct{}

func (cron) String() string { return "cron" }

func (cron) Definition(job Job) string {
	when := fmt.Sprintf("*/%d * * * *", int(job.Every.Minutes()))
	if hours := int(job.Every.Hours()); hours == 24 {
		when = "0 12 * * *"
	} else if hours > 0 {
		when = fmt.Sprintf("0 */%d * * *", hours)
	}
	// To cron, a bare % is a line end.
	return fmt.Sprintf("%s %s >/dev/null # %s\n", when, strings.ReplaceAll(shell.POSIX(job.withEnvironment()...), "%", `\%`), job.Name)
}

// splitTable reads the user's table. Any failure but "there is none" is an error, or writing back would wipe the table.
func splitTable(name string) (ours, others string, err error) {
	table, err := run("", "crontab", "-l")
	if err != nil && !strings.Contains(err.Error(), "no crontab") && !strings.Contains(err.Error(), "No such file") {
		return "", "", err
	}
	for line := range strings.Lines(table) {
		if line = strings.TrimSuffix(line, "\n") + "\n"; strings.HasSuffix(line, " # "+name+"\n") {
			ours += line
		} else {
			others += line
		}
	}
	return ours, others, nil
}

func replaceEntry(name, entry string) error {
	_, others, err := splitTable(name)
	if err == nil {
		_, err = run(others+entry, "crontab", "-")
	}
	return err
}

func (c cron) Install(job Job) error {
	if strings.Count(c.Definition(job), "\n") > 1 {
		return errors.New("cron cannot take a path with a line end in it")
	}
	return replaceEntry(job.Name, c.Definition(job))
}

func (cron) Installed(name string) string {
	ours, _, _ := splitTable(name)
	return ours
}

func (cron) Remove(name string) error { return replaceEntry(name, "") }
