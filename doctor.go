package memfs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
)

// A Finding is one thing that Doctor saw, and what to do about it.
type Finding = advice.Finding

// Doctor brings the index up to date, and checks it, the folder, the logs and the judge.
func (m *Memory) Doctor(ctx context.Context) []Finding {
	return slices.Concat(m.folderFindings(), m.indexFindings(ctx), m.logFindings(), m.judgeFindings())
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
		if archive.IsConflictCopy(strings.ToLower(path.Base(file.Path))) {
			findings = append(findings, advice.Warning.Finding(file.Path,
				"a sync tool's conflict copy; it is read, and equal passages count once",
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
	losses, err := m.store.State.LostBytes()
	if err != nil {
		return []Finding{advice.FindingOf("logs", err)}
	}
	for _, log := range slices.Sorted(maps.Keys(losses)) {
		findings = append(findings, advice.Warning.Finding(log,
			fmt.Sprintf("an older copy has overwritten it: %d bytes that this machine wrote are missing", losses[log]),
			"run `memfs import` on a copy of the folder that still has them; "+
				"copy with a tool that keeps the newer file, such as rsync -u"))
	}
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
