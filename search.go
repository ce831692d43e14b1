package memfs

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/judge"
	"memfs/internal/text"
	"memfs/recall"
)

// A Hit is a passage that was found, with its file, line and date.
type Hit = recall.Hit

// A Result is the answer to a question.
type Result struct {
	// Hits are best first.
	Hits []Hit `json:"hits"`
	// Behind is set when the answer came before all of the folder was indexed.
	Behind bool `json:"behind,omitempty"`
	// Degraded is why the judge gave no answer, when the hits are in the local order for that reason.
	Degraded string `json:"degraded,omitempty"`
	// Problems are what could not be read, and so could not answer.
	Problems []Problem `json:"-"`
	// Verdicts say what the gate made of each part of the prompt. Search has none.
	Verdicts []recall.Verdict `json:"-"`
}

// SearchOptions narrows a search.
type SearchOptions struct {
	// Limit is 10 if zero.
	Limit int
	// AsOf, if set, asks what was known on that day.
	AsOf time.Time
	// Project, if set, leaves out the other projects.
	Project string
	// Retired also finds what was superseded or forgotten.
	Retired bool
	// Observe, if set, is shown every candidate.
	Observe func(Hit)
}

// Search ranks the passages of all projects for a query. It has no gate, so the best may still be poor.
func (m *Memory) Search(ctx context.Context, query string, options SearchOptions) (Result, error) {
	o := recall.Options{
		Now: m.Now(), Limit: cmp.Or(options.Limit, 10), Model: m.Model, Observe: options.Observe,
		Projects: []string{options.Project}, AllProjects: options.Project == "", ToolOutput: true,
	}
	if !options.AsOf.IsZero() {
		o.Now, o.AsOf = options.AsOf, dates.DayOf(options.AsOf)
	}
	var result Result
	behind, err := m.look(ctx, complete, func(v *view) (err error) {
		if o.AsOf != 0 {
			v.ledger.AsOf = o.AsOf.String() + "T99"
		}
		o.Censor = &censor{view: v, allProjects: o.AllProjects, projects: o.Projects, showRetired: options.Retired}
		result.Hits, err = recall.Search(v.ix, query, o)
		for i := range result.Hits {
			v.annotate(&result.Hits[i])
		}
		return err
	})
	return m.finish(result, behind), err
}

// RecallOptions says where a prompt comes from.
type RecallOptions struct {
	// Cwd is the working folder, whose project is seen besides what is global.
	Cwd string
	// Session, if known, makes what belongs to it alone visible too.
	Session string
	// Hurry keeps to the time limit even if the index is far behind, and leaves the rest to Background.
	Hurry bool
}

// Recall returns the passages that answer a prompt, or none when nothing fits.
func (m *Memory) Recall(ctx context.Context, prompt string, options RecallOptions) (Result, error) {
	p := unblocked
	if options.Hurry {
		p = hurried
	}
	var result Result
	behind, err := m.look(ctx, p, func(v *view) (err error) {
		c := &censor{view: v, projects: []string{ProjectOf(options.Cwd), archive.SessionScope(options.Session)}}
		if result, err = v.recall(prompt, c); err != nil || !m.JudgeEnabled() {
			return err
		}
		if hits, err := m.judged(ctx, judge.RecallGate, prompt, v.candidatesFor(result.Verdicts, func(Hit) bool { return false })); err != nil {
			result.Degraded = err.Error()
		} else {
			result.Hits = c.withRivals(hits)
		}
		return nil
	})
	return m.finish(result, behind), err
}

func (v *view) recall(prompt string, c *censor) (result Result, err error) {
	s := v.m.Settings
	c.prompt = consolidate.Normal(text.Cut(prompt, 1000))
	o := recall.Options{Now: v.m.Now(), Limit: s.TopK, Model: v.m.Model, Projects: c.projects, Censor: c}
	if v.m.JudgeEnabled() {
		o.Limit = max(o.Limit, v.m.machine.Judge.Candidates)
	}
	result.Verdicts, err = recall.Judge(v.ix, prompt, o, recall.Thresholds{MinCoverage: s.MinCoverage, MinRatio: s.MinRatio})
	result.Hits = c.withRivals(recall.Answers(result.Verdicts, s.TopK))
	return result, err
}

func (m *Memory) finish(result Result, behind bool) Result {
	result.Hits, result.Behind, result.Problems = append([]Hit{}, result.Hits...), behind, m.index.Problems()
	return result
}

// ParseDay reads a date as people write it (2026-06-30, "last March", 昨天) and returns the last day that it covers.
func (m *Memory) ParseDay(date string) (time.Time, error) {
	day := dates.ParseStamp(date).Day
	if found := dates.Find(text.Fold(date), dates.DayOf(m.Now())); day == 0 && len(found) == 1 {
		day = found[0].To
	}
	if day == 0 {
		return time.Time{}, fmt.Errorf("%q is not a clear date; write it as year-month-day", date)
	}
	year, month, dayOfMonth := day.Split()
	return time.Date(year, time.Month(month), dayOfMonth, 23, 59, 59, 0, m.Now().Location()), nil
}
