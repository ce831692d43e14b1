package memfs

import (
	"context"
	"fmt"
	"time"

	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/recall"
	"memfs/recall/index"
)

// A Hit is a passage that was found, with its file, line and date.
type Hit = recall.Hit

// A Result is the answer to a question.
type Result struct {
	// Hits are best first.
	Hits []Hit `json:"hits"`
	// Behind is set when the answer came before all of the folder was indexed.
	Behind bool `json:"behind,omitempty"`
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
	// Observe, if set, is shown every candidate.
	Observe func(Hit)
}

// Search ranks the passages of all projects for a query. It has no gate, so the best may still be poor.
func (m *Memory) Search(ctx context.Context, query string, options SearchOptions) (Result, error) {
	o := recall.Options{
		Now: m.Now(), Limit: options.Limit, Model: m.Model, Observe: options.Observe,
		Project: options.Project, AllProjects: options.Project == "", ToolOutput: true,
	}
	if o.Limit == 0 {
		o.Limit = 10
	}
	if !options.AsOf.IsZero() {
		o.Now, o.AsOf = options.AsOf, dates.DayOf(options.AsOf)
	}
	var result Result
	behind, err := m.withIndex(ctx, complete, func(ix *index.Index) (err error) {
		result.Hits, err = recall.Search(ix, query, o)
		return err
	})
	return m.finish(result, behind), err
}

// RecallOptions says where a prompt comes from.
type RecallOptions struct {
	// Cwd is the working folder, whose project is seen besides what is global.
	Cwd string
	// Hurry keeps to the time limit even if the index is far behind, and leaves the rest to Background.
	Hurry bool
}

// Recall returns the passages that answer a prompt, or none when nothing fits.
func (m *Memory) Recall(ctx context.Context, prompt string, options RecallOptions) (Result, error) {
	o := recall.Options{Now: m.Now(), Limit: m.Settings.TopK, Model: m.Model, Project: ProjectOf(options.Cwd)}
	p := unblocked
	if options.Hurry {
		p = hurried
	}
	var result Result
	behind, err := m.withIndex(ctx, p, func(ix *index.Index) (err error) {
		result.Verdicts, err = recall.Judge(ix, prompt, o, recall.Thresholds{MinCoverage: m.Settings.MinCoverage, MinRatio: m.Settings.MinRatio})
		result.Hits = recall.Answers(result.Verdicts, m.Settings.TopK)
		return err
	})
	return m.finish(result, behind), err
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
