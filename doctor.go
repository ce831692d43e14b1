package memfs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/host"
	"memfs/internal/store"
)

// A Finding is one thing that Doctor saw, and what to do about it.
type Finding = advice.Finding

// Doctor brings the index up to date, and checks it, the folder, the logs and the judge.
func (m *Memory) Doctor(ctx context.Context) []Finding {
	return slices.Concat(m.folderFindings(), m.indexFindings(ctx), m.logFindings(), m.trustFindings(ctx), m.secretFindings(ctx), m.projectFindings(ctx), m.judgeFindings())
}

// DoctorHosts checks memfs's installation in each host on this machine, and fires its hook.
func (m *Memory) DoctorHosts(ctx context.Context) []Finding {
	binary, _ := os.Executable() // it counts only where no receipt names the installed one
	return host.Examine(ctx, host.Target{Binary: binary, Dir: m.Dir()})
}

func (m *Memory) folderFindings() []Finding {
	findings := []Finding{advice.Fine.Finding("folder", m.Dir(), "")}
	if err := config.CheckFormat(m.Settings.Format); err != nil {
		return append(findings, advice.FindingOf("folder", err))
	}
	probe, err := os.CreateTemp(m.Dir(), ".doctor")
	if err != nil || errors.Join(probe.Close(), os.Remove(probe.Name())) != nil {
		const message = "it cannot be written, so nothing is captured or remembered"
		return append(findings, advice.Warning.Finding("folder", message, "allow writing there"))
	}
	return findings
}

func (m *Memory) indexFindings(ctx context.Context) []Finding {
	status, err := m.Index(ctx)
	findings := []Finding{advice.Fine.Finding("index", fmt.Sprintf("%d passages in %d files", status.Passages, status.Files), "")}
	if err != nil {
		findings[0] = advice.FindingOf("index", err)
	}
	for _, p := range status.Problems {
		findings = append(findings, advice.Warning.Finding(p.Place(), p.Cause, p.Fix))
	}
	for _, file := range m.store.Index().Files() {
		if m.store.Folder.LooksLikeCopy(file.Path) {
			findings = append(findings, advice.Warning.Finding(file.Path,
				"it looks like a sync tool's conflict copy; it is read, and equal passages count once",
				"move what only it has into the original, and delete it"))
		}
	}
	if status.HookError != "" {
		findings = append(findings, advice.Warning.Finding("hook",
			"its last call failed: "+status.HookError, "mend that; the next good prompt clears this"))
	}
	return findings
}

func (m *Memory) logFindings() (findings []Finding) {
	logs, err := m.store.State.LogsWithLosses()
	if err != nil {
		return []Finding{advice.FindingOf("logs", err)}
	}
	for _, log := range logs {
		findings = append(findings, advice.Warning.Finding(log,
			"rows that this machine wrote are missing: an older copy or a clone's has overwritten it, or it was deleted",
			"run `memfs import` on a copy of the folder that still has them; "+
				"if they were meant to go, delete "+m.store.State.MarksDir()))
	}
	return findings
}

func (m *Memory) trustFindings(ctx context.Context) []Finding {
	const fix = "if it is all your own, run `memfs trust`"
	copies, err := store.Get(ctx, m.store, m.audience, func(f *store.Filter) ([]*archive.Event, error) { return f.Copies(), nil })
	switch {
	case err != nil:
		return []Finding{advice.FindingOf("trust", err)}
	case !m.store.State.IsTrusted():
		return []Finding{advice.Notice.Finding("trust", "the folder was not made or installed here, so its instructions are only background", fix)}
	case len(copies) > 0:
		return []Finding{advice.Notice.Finding("trust", "the instructions that were imported from another copy are only background", fix)}
	}
	return nil
}

func (m *Memory) secretFindings(ctx context.Context) []Finding {
	switch logs, err := m.store.Exposed(ctx); {
	case err != nil:
		return []Finding{advice.FindingOf("secrets", err)}
	case len(logs) > 0:
		message := fmt.Sprintf("they stand in clear in %d of the logs, first in %s; they are masked when shown", len(logs), logs[0])
		return []Finding{advice.Warning.Finding("secrets", message, "run `memfs scrub`")}
	}
	return nil
}

func (m *Memory) projectFindings(ctx context.Context) (findings []Finding) {
	projects, err := m.Projects(ctx)
	if err != nil {
		return []Finding{advice.FindingOf("projects", err)}
	}
	var gone, unseen []string
	for _, p := range projects {
		if p.Gone {
			gone = append(gone, p.Name)
		} else if len(p.Folders) == 0 {
			unseen = append(unseen, p.Name)
		}
	}
	add := func(level advice.Level, message string, names []string) {
		const mostNamed = 5
		const fix = "if a project has moved or has a new remote, run `memfs project link NAME` in its folder"
		if len(names) > mostNamed {
			names = append(names[:mostNamed], fmt.Sprintf("%d more in `memfs project list`", len(names)-mostNamed))
		}
		if len(names) > 0 {
			findings = append(findings, level.Finding("projects", message+strings.Join(names, ", "), fix))
		}
	}
	add(advice.Warning, "no folder leads to the memory of ", gone)
	add(advice.Notice, "no folder that was used on this machine leads to the memory of ", unseen)
	return findings
}

func (m *Memory) judgeFindings() []Finding {
	switch s, err := m.JudgeStatus(); {
	case !s.Enabled:
		return nil
	case err != nil:
		return []Finding{advice.FindingOf("judge", err)}
	case !s.HasKey:
		return []Finding{advice.Broken.Finding("judge", "it is on, but OPENROUTER_API_KEY is not set, so nothing is injected",
			"set the key where the host starts, or turn the judge off")}
	case s.Error != "":
		return []Finding{advice.Warning.Finding("judge", s.trouble(),
			"see `memfs judge status` and `memfs judge log`; the limits are under [judge] in "+ConfigPath())}
	default:
		return []Finding{advice.Fine.Finding("judge", fmt.Sprintf("%d calls and $%.4f today", s.Calls, s.SpentUSD), "")}
	}
}
