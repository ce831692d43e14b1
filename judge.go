package memfs

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/judge"
	"memfs/internal/text"
	"memfs/recall"
)

// JudgeEnabled reports whether the machine config turns the judge on.
func (m *Memory) JudgeEnabled() bool { return m.machine.Judge.Enabled }

func (m *Memory) judge() judge.Judge {
	return judge.Judge{Config: m.machine.Judge, Dir: filepath.Join(machineStateDir(), "judge"), Now: m.Now}
}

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
func (m *Memory) JudgeStatus() JudgeStatus {
	j := m.judge()
	status := JudgeStatus{j.Enabled, os.Getenv("OPENROUTER_API_KEY") != "", j.Account(), j.DailyCalls, j.DailyUSD, ""}
	if latest := j.Log(1); j.Enabled && len(latest) > 0 {
		status.Error = latest[0].Error
	}
	return status
}

// JudgeLog returns the judge's latest decisions, the latest first.
func (m *Memory) JudgeLog(limit int) []judge.Entry { return m.judge().Log(limit) }

// candidatesFor returns what the judge is asked about: the best of the local ranking, whatever the local gate said.
func (v *view) candidatesFor(verdicts []recall.Verdict, skip func(Hit) bool) (hits []Hit) {
	for _, verdict := range verdicts {
		for _, hit := range verdict.Candidates {
			if v.annotate(&hit); len(hits) < v.m.machine.Judge.Candidates && !skip(hit) && !slices.ContainsFunc(hits, hit.Repeats) {
				hits = append(hits, hit)
			}
		}
	}
	return hits
}

// judged returns the candidates that pass a gate, the most probable first.
func (m *Memory) judged(ctx context.Context, gate, prompt string, hits []Hit) ([]Hit, error) {
	if len(hits) == 0 {
		return nil, nil
	}
	candidates := make([]judge.Candidate, len(hits))
	for i, hit := range hits {
		candidates[i] = judge.Candidate{ID: hit.ID, Text: hit.Text}
	}
	probabilities, threshold, err := m.judge().Relevant(ctx, gate, prompt, candidates)
	if err != nil {
		return nil, err
	}
	for i := range hits {
		hits[i].Probability = &probabilities[i]
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return *h.Probability < threshold })
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(*b.Probability, *a.Probability) })
	return hits[:min(len(hits), m.Settings.TopK)], nil
}

// review is the write gate. It marks the record, and links it to what it replaces. If the judge gives
// no answer it reports false, and the local rules decide.
func (v *view) review(ctx context.Context, pass *consolidate.Pass, r *archive.Record) (answered bool) {
	type earlier struct {
		reading  *consolidate.Reading
		position int
	}
	var candidates []judge.Candidate
	var sources []earlier
	for _, p := range pass.Similar(r.Fact, r.Project) {
		reading := pass.Voices.Read(&p)
		for i, sentence := range sentencesOf(p.Body()) {
			if len(candidates) < v.m.machine.Judge.Candidates && r.Type != archive.Proposal && reading.MayBeCorrectedBy(i, r.Fact) && v.ledger.Retirement(reading.Occurrences[i]) == nil {
				candidates, sources = append(candidates, judge.Candidate{ID: recall.Quote(&p, text.Span{}).ID, Text: sentence}), append(sources, earlier{reading, i})
			}
		}
	}
	review, err := v.m.judge().Review(ctx, r.Quote, candidates)
	switch {
	case err != nil:
		r.Review = "not judged: " + err.Error()
	case review.Doubtful:
		r.Review = "may not be worth keeping"
	case review.Unsure:
		r.Review = "may supersede another memory"
	}
	if review.Supersedes >= 0 {
		if old := pass.RecordOf(sources[review.Supersedes].reading, sources[review.Supersedes].position); old != nil {
			supersedeAll(pass, []consolidate.State{{Record: *old}}, r, "judged")
		}
	}
	return err == nil
}
