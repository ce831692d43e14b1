package judge

import (
	"path/filepath"
	"time"

	"memfs/archive"
	"memfs/internal/ringlog"
)

const largestLog = 1 << 20

// An Entry is one decision in the audit log. It holds no text of any memory or query.
type Entry struct {
	Time string `json:"time"`
	Gate string `json:"gate"`
	// Probabilities are those of the candidates, in the order of their IDs.
	IDs           []string  `json:"ids"`
	Probabilities []float64 `json:"probabilities,omitempty"`
	Threshold     float64   `json:"threshold"`
	Worth         *float64  `json:"worth,omitempty"`
	Choice        string    `json:"choice,omitempty"`
	Confidence    *float64  `json:"confidence,omitempty"`
	CostUSD       float64   `json:"cost_usd"`
	LatencyMS     int64     `json:"latency_ms"`
	Error         string    `json:"error,omitempty"`
}

func (j Judge) audit(entry *Entry, candidates []Candidate, took time.Duration, failure error) {
	entry.Time, entry.LatencyMS, entry.IDs = j.Now().Format(archive.TimeLayout), took.Milliseconds(), []string{}
	for _, c := range candidates {
		entry.IDs = append(entry.IDs, c.ID)
	}
	if failure != nil {
		entry.Error = failure.Error()
	}
	_ = ringlog.Append(filepath.Join(j.Dir, "log"), archive.Encode(entry), largestLog) // the account, not the log, guards the money
}

// Log returns the latest decisions, the latest first.
func (j Judge) Log(limit int) ([]Entry, error) {
	return ringlog.Latest[Entry](filepath.Join(j.Dir, "log"), limit, nil)
}
