package schedule

import (
	"fmt"
	"html"
	"os"
	"path/filepath"

	"memfs/archive"
)

type launchd struct{}

func (launchd) String() string { return "launchd" }

func agentPath(name string) string {
	home, _ := os.UserHomeDir() // memfs.Open has refused to go on without one
	return filepath.Join(home, "Library", "LaunchAgents", name+".plist")
}

func (launchd) Definition(job Job) string {
	arguments := ""
	for _, word := range job.Command {
		arguments += "<string>" + html.EscapeString(word) + "</string>"
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>%s</string>
<key>ProgramArguments</key><array>%s</array>
<key>StartInterval</key><integer>%d</integer>
<key>ProcessType</key><string>Background</string>
</dict></plist>
`, job.Name, arguments, int(job.Every.Seconds()))
}

func unload(name string) {
	_, _ = run("", "launchctl", "bootout", fmt.Sprintf("gui/%d/%s", os.Getuid(), name)) // it may not be loaded
}

func (l launchd) Install(job Job) error {
	unload(job.Name)
	if err := archive.WriteFile(agentPath(job.Name), []byte(l.Definition(job))); err != nil {
		return err
	}
	_, err := run("", "launchctl", "bootstrap", fmt.Sprintf("gui/%d", os.Getuid()), agentPath(job.Name))
	return err
}

func (launchd) Installed(name string) string {
	definition, _ := os.ReadFile(agentPath(name))
	return string(definition)
}

func (launchd) Remove(name string) error {
	unload(name)
	return os.Remove(agentPath(name))
}
