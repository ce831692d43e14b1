package memfs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"memfs/archive"
)

// Level is how much a finding matters.
type Level string

// The levels, from least to most.
const (
	Fine    Level = "ok"
	Notice  Level = "note"
	Warning Level = "warning"
	Broken  Level = "broken"
)

// A Finding is one thing that Doctor saw, and what to do about it.
type Finding struct {
	Level   Level  `json:"level"`
	Subject string `json:"subject"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// FindingOf turns a failure into a finding.
func FindingOf(subject string, err error) Finding {
	f := Finding{Level: Broken, Subject: subject, Message: err.Error()}
	if known, ok := errors.AsType[*UserError](err); ok {
		f.Fix = known.Hint
	}
	return f
}

// Doctor brings the index up to date, and checks it, the folder, the logs and the judge.
func (m *Memory) Doctor(ctx context.Context) []Finding {
	findings := []Finding{{Fine, "folder", m.Dir(), ""}}
	if err := m.checkWritable(); err != nil {
		findings = append(findings, FindingOf("folder", err))
	} else if probe, err := os.CreateTemp(m.Dir(), ".doctor"); err != nil {
		findings = append(findings, Finding{Warning, "folder", "it cannot be written, so nothing is captured or remembered", "allow writing there"})
	} else {
		probe.Close()
		os.Remove(probe.Name())
	}
	status, err := m.Index(ctx)
	if err != nil {
		findings = append(findings, FindingOf("index", err))
	} else {
		findings = append(findings, Finding{Fine, "index", fmt.Sprintf("%d passages in %d files", status.Passages, status.Files), ""})
	}
	for _, p := range status.Problems {
		subject := p.Path
		if p.Line > 0 {
			subject = fmt.Sprintf("%s:%d", p.Path, p.Line)
		}
		findings = append(findings, Finding{Warning, subject, p.Cause, p.Fix})
	}
	for _, file := range m.index.Files() {
		if name := strings.ToLower(path.Base(file.Path)); archive.IsConflictCopy(name) {
			findings = append(findings, Finding{Warning, file.Path, "a sync tool's conflict copy; it is read, and equal passages count once", "move what only it has into the original, and delete it"})
		}
	}
	findings = append(findings, m.overwrittenLogs()...)
	if status.HookError != "" {
		findings = append(findings, Finding{Warning, "hook", "its last call failed: " + status.HookError, "mend that; the next good prompt clears this"})
	}
	return append(findings, m.judgeFindings()...)
}

func (m *Memory) judgeFindings() []Finding {
	s := m.JudgeStatus()
	switch {
	case !s.Enabled:
		return nil
	case !s.HasKey:
		return []Finding{{Broken, "judge", "it is on, but OPENROUTER_API_KEY is not set, so nothing is injected", "set the key where the host starts, or turn the judge off"}}
	case s.Error != "":
		return []Finding{{Warning, "judge", judgeTrouble(s.Error), "see `memfs judge status` and `memfs judge log`; the limits are under [judge] in " + ConfigPath()}}
	}
	return []Finding{{Fine, "judge", fmt.Sprintf("%d calls and $%.4f today", s.Calls, s.SpentUSD), ""}}
}

func judgeTrouble(failure string) string {
	if failure == "" {
		return ""
	}
	return "its last decision failed (" + failure + "); while it fails, nothing is injected"
}
