package schedule

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"memfs/archive"
)

type systemd struct{}

func (systemd) String() string { return "systemd" }

func unitPath(name string) string {
	configs, _ := os.UserConfigDir() // memfs.Open has refused to go on without a home
	return filepath.Join(configs, "systemd", "user", name)
}

func units(job Job) (service, timer string) {
	escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "$", "$$", "\n", `\n`)
	var words []string
	for _, word := range job.withEnvironment() {
		words = append(words, `"`+escaped.Replace(word)+`"`)
	}
	service = fmt.Sprintf("[Unit]\nDescription=memfs\n\n[Service]\nType=oneshot\nNice=10\nExecStart=%s\n", strings.Join(words, " "))
	timer = fmt.Sprintf("[Unit]\nDescription=memfs\n\n[Timer]\nOnActiveSec=60\nOnUnitActiveSec=%d\n\n[Install]\nWantedBy=timers.target\n", int(job.Every.Seconds()))
	return service, timer
}

func (systemd) Definition(job Job) string {
	service, timer := units(job)
	return service + "\n" + timer
}

func (systemd) Install(job Job) error {
	service, timer := units(job)
	if err := errors.Join(archive.WriteFile(unitPath(job.Name+".service"), []byte(service)), archive.WriteFile(unitPath(job.Name+".timer"), []byte(timer))); err != nil {
		return err
	}
	if _, err := run("", "systemctl", "--user", "daemon-reload"); err != nil {
		return err
	}
	_, err := run("", "systemctl", "--user", "enable", "--now", job.Name+".timer")
	return err
}

func (systemd) Installed(name string) string {
	service, _ := os.ReadFile(unitPath(name + ".service"))
	timer, _ := os.ReadFile(unitPath(name + ".timer"))
	return strings.TrimSpace(string(service) + "\n" + string(timer))
}

func (systemd) Remove(name string) error {
	_, err := run("", "systemctl", "--user", "disable", "--now", name+".timer")
	return errors.Join(err, os.Remove(unitPath(name+".timer")), os.Remove(unitPath(name+".service")))
}
