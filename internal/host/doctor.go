package host

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"memfs/internal/advice"

	"github.com/tidwall/gjson"
)

// Examine checks the host's installation against the target that it should have, and fires its hook.
func (h *Host) Examine(ctx context.Context, want Target) []advice.Finding {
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
		findings = append(findings, finding(advice.Broken, reinstall, "%s is incomplete or out of date", plan.Changes[0].Path)...)
	}
	took, err := h.fire(ctx, want)
	if err != nil {
		return append(findings, finding(advice.Broken, reinstall, "the hook does not work: %v", err)...)
	}
	if h.skipsHooks != nil && h.skipsHooks(ctx) {
		return append(findings, finding(advice.Broken, h.Afterwards, "%s has not trusted memfs's hooks", h.Title)...)
	}
	return append(findings, finding(advice.Fine, "", "the hook answers in %d ms", took.Milliseconds())...)
}

// fire runs the installed command as the host would, on the start of a session that has no id and so leaves no trace.
func (h *Host) fire(ctx context.Context, t Target) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, usualTimeout*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, t.Binary, t.args("hook")...)
	if line := h.installedCommand(); line != "" {
		command = exec.CommandContext(ctx, "sh", "-c", line)
		if runtime.GOOS == "windows" && strings.HasPrefix(line, "& ") {
			command = exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", line)
		}
	}
	var complaints strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(`{"hook_event_name":"SessionStart","source":"resume"}`), &complaints
	started := time.Now()
	out, err := command.Output()
	if err == nil && gjson.GetBytes(out, "hookSpecificOutput.additionalContext").Str == "" {
		err = fmt.Errorf("it gave no answer (%s)", strings.TrimSpace(complaints.String()))
	}
	return time.Since(started), err
}

func (h *Host) installedCommand() string {
	for _, command := range setting(h.hooks, "hooks."+h.promptEvent+".#.hooks.#.command|@flatten").Array() {
		if isHookCommand(command.Str) {
			return command.Str
		}
	}
	return ""
}
