package host

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"memfs/internal/advice"

	"github.com/tidwall/gjson"
)

// Examine checks each host's installation against the target that it should have, and fires its hook.
func Examine(ctx context.Context, want Target) (findings []advice.Finding) {
	for _, name := range Names() {
		findings = append(findings, Named(name).examine(ctx, want)...)
	}
	return findings
}

func (h *Host) examine(ctx context.Context, want Target) []advice.Finding {
	reinstall := "run `memfs install " + h.Name + "`"
	finding := func(level advice.Level, fix, format string, args ...any) []advice.Finding {
		return []advice.Finding{{Level: level, Subject: h.Name, Message: fmt.Sprintf(format, args...), Fix: fix}}
	}
	removal, err := h.Plan(nil)
	switch {
	case err != nil:
		return finding(advice.Broken, "correct that file", "%v", err)
	case len(removal.Changes) == 0 && h.Present():
		return finding(advice.Notice, reinstall, "%s is here, but memfs is not installed in it", h.Title)
	case len(removal.Changes) == 0:
		return nil
	}
	var findings []advice.Finding
	if r, ok := h.readReceipt(); ok {
		if _, err := os.Stat(r.Binary); err != nil {
			return finding(advice.Broken, reinstall, "the binary has moved: %s is gone", r.Binary)
		}
		if want.Dir != "" && r.Dir != want.Dir {
			findings = finding(advice.Notice, reinstall+" to point it here", "it uses another folder, %s", r.Dir)
		}
		want = r.Target
	}
	if plan, err := h.Plan(&want); err == nil && len(plan.Changes) > 0 {
		level := advice.Broken
		if h.hasEveryHook() && len(removal.Changes) == len(h.files) {
			level = advice.Warning
		}
		findings = append(findings, finding(level, reinstall, "%s is incomplete or out of date", plan.Changes[0].Path)...)
	}
	if h.toolsOnly {
		return append(findings, finding(advice.Fine, "", "the tools are installed")...)
	}
	took, err := h.fire(ctx, want)
	if err != nil {
		return append(findings, finding(advice.Broken, reinstall, "the hook does not work: %v", err)...)
	}
	if h.obstacle != nil {
		if why, fix := h.obstacle(ctx); why != "" {
			return append(findings, finding(advice.Broken, fix, "the hook would not run: %s", why)...)
		}
	}
	return append(findings, finding(advice.Fine, "", "the hook answers in %d ms", took.Milliseconds())...)
}

func (h *Host) hasEveryHook() bool {
	return h.events != nil && !slices.ContainsFunc(h.events, func(event string) bool { return h.installedCommand(event) == "" })
}

// fire runs each installed command as the host would, on the start of a session that has no id and so leaves no trace.
func (h *Host) fire(ctx context.Context, t Target) (took time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, usualTimeout*time.Second)
	defer cancel()
	var lines []string
	for _, event := range h.events {
		if line := h.installedCommand(event); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if lines == nil {
		return probe(exec.CommandContext(ctx, t.Binary, h.hookWords(t)[1:]...))
	}
	for i := 0; i < len(lines) && err == nil; i++ {
		took, err = probe(inShell(ctx, lines[i]))
	}
	return took, err
}

func inShell(ctx context.Context, line string) *exec.Cmd {
	switch {
	case runtime.GOOS == "windows" && strings.HasPrefix(line, "& "):
		return exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", line)
	case runtime.GOOS == "windows" && strings.HasPrefix(line, `"`):
		// Go would escape the quotes of an argument, which cmd.exe does not undo.
		command := exec.CommandContext(ctx, "cmd", "/c", "%MEMFS_HOOK%")
		command.Env = append(os.Environ(), `MEMFS_HOOK=`+line)
		return command
	}
	return exec.CommandContext(ctx, "sh", "-c", line)
}

func probe(command *exec.Cmd) (time.Duration, error) {
	var complaints strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(`{"hook_event_name":"SessionStart","source":"resume"}`), &complaints
	started := time.Now()
	out, err := command.Output()
	if err == nil && !gjson.ParseBytes(out).IsObject() {
		err = fmt.Errorf("it gave no answer (%s)", strings.TrimSpace(complaints.String()))
	}
	return time.Since(started), err
}
