package memfs

import (
	"os"

	"memfs/internal/judge"
)

// JudgeEnabled reports whether the machine config turns the judge on.
func (m *Memory) JudgeEnabled() bool { return m.store.Machine.Judge.Enabled }

// JudgeStatus is the judge's spending and health.
type JudgeStatus struct {
	Enabled bool `json:"enabled"`
	HasKey  bool `json:"has_key"`
	judge.Account
	DailyCalls int     `json:"daily_calls"`
	DailyUSD   float64 `json:"daily_usd"`
	// Error is why the latest decision failed, if it did.
	Error string `json:"error,omitempty"`
}

// JudgeStatus reports on the judge without calling it.
func (m *Memory) JudgeStatus() (JudgeStatus, error) {
	j := m.store.Judge()
	status := JudgeStatus{j.Enabled, os.Getenv("OPENROUTER_API_KEY") != "", j.Account(), j.DailyCalls, j.DailyUSD, ""}
	latest, err := j.Log(1)
	if j.Enabled && len(latest) > 0 {
		status.Error = latest[0].Error
	}
	return status, err
}

func (s JudgeStatus) trouble() string {
	if s.Error == "" {
		return ""
	}
	return "its last decision failed (" + s.Error + "); while it fails, nothing is injected"
}

// JudgeLog returns the judge's latest decisions, the latest first.
func (m *Memory) JudgeLog(limit int) ([]judge.Entry, error) { return m.store.Judge().Log(limit) }
