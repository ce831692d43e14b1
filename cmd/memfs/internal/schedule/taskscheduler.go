package schedule

import (
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"

	"memfs/archive"
	"memfs/internal/shell"
)

type taskScheduler struct{}

func (taskScheduler) String() string { return "Task Scheduler" }

// Definition is XML, since only that can let a task run on battery.
func (taskScheduler) Definition(job Job) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
<Triggers><TimeTrigger>
<Repetition><Interval>PT%dM</Interval></Repetition>
<StartBoundary>2000-01-01T12:00:00</StartBoundary>
</TimeTrigger></Triggers>
<Settings>
<DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
<StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
<StartWhenAvailable>true</StartWhenAvailable>
</Settings>
<Actions><Exec><Command>%s</Command><Arguments>%s</Arguments></Exec></Actions>
</Task>
`, int(job.Every.Minutes()), html.EscapeString(job.Command[0]), html.EscapeString(shell.Windows(job.Command[1:]...)))
}

func (t taskScheduler) Install(job Job) error {
	definition, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(t.Definition(job))
	if err != nil {
		return err
	}
	path := filepath.Join(os.TempDir(), job.Name+".xml")
	if err := archive.WriteFile(path, []byte(definition)); err != nil {
		return err
	}
	_, err = run("", "schtasks", "/Create", "/F", "/TN", job.Name, "/XML", path)
	return errors.Join(err, os.Remove(path))
}

func (taskScheduler) Installed(name string) string {
	definition, _ := run("", "schtasks", "/Query", "/TN", name, "/FO", "LIST")
	return definition
}

func (taskScheduler) Remove(name string) error {
	_, err := run("", "schtasks", "/Delete", "/F", "/TN", name)
	return err
}
