package memfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/judge"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/internal/turn"
	"memfs/protocol"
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
}

// RecallOptions says where a prompt comes from. A Memory that is ForModel knows that already.
type RecallOptions struct {
	// Cwd is the working folder, whose project is seen besides what is global. Project names one instead.
	Cwd, Project string
	// Session, if known, makes what belongs to it alone visible too.
	Session string
	// Local keeps the judge from being asked.
	Local bool
}

// Recall returns the passages that answer a prompt, or none when nothing fits.
func (m *Memory) Recall(ctx context.Context, prompt string, options RecallOptions) (result Result, err error) {
	who := m.audience
	if who.AllProjects {
		who = store.ModelIn(placeOf(options.Project, options.Cwd), options.Session)
	}
	var answers store.Answers
	sources := map[string][]consolidate.Known{}
	err = m.store.Read(ctx, store.Unblocked, who, func(f *store.Filter) (err error) {
		answers, err = f.Recall(prompt, nil)
		if result.Behind = f.Behind; m.isModel() {
			sources = f.SourcesOf(answers)
		}
		return err
	})
	if err == nil && m.JudgeEnabled() && !options.Local {
		if failure := m.store.AskJudge(ctx, judge.RecallGate, prompt, &answers); failure != nil {
			result.Degraded = failure.Error()
		}
	}
	var given []consolidate.Known
	for i, hit := range answers.Hits {
		given = append(given, consolidate.WithBearing(sources[hit.ID], consolidate.BearingAt(i))...)
	}
	result.Hits, result.Problems = append([]Hit{}, answers.Hits...), m.store.Index().Problems()
	return result, errors.Join(err, m.noteKnown(ctx, given...))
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
	Only
}

// Search ranks the passages of all projects for a query. It has no gate, so the best may still be poor.
func (m *Memory) Search(ctx context.Context, query string, options SearchOptions) (Result, error) {
	who := m.audience.Within(options.Project)
	who.Retired = who.Retired && options.Retired
	if !options.AsOf.IsZero() {
		who.AsOf = dates.DayOf(options.AsOf)
	}
	only, err := m.parseOnly(options.Only)
	if err != nil {
		return Result{}, err
	}
	var given []consolidate.Known
	result, err := store.Get(ctx, m.store, who, func(f *store.Filter) (Result, error) {
		hits, err := f.Search(query, recall.Options{Limit: cmp.Or(options.Limit, 10), Only: only, ToolOutput: !m.isModel()})
		given = m.givenIn(f, hits)
		return Result{Hits: append([]Hit{}, hits...), Problems: f.Index.Problems()}, err
	})
	return result, errors.Join(err, m.noteKnown(ctx, given...))
}

// givenIn returns the memories in the hits that a model is about to be given.
func (m *Memory) givenIn(f *store.Filter, hits []Hit) (given []consolidate.Known) {
	for i := 0; m.isModel() && i < len(hits); i++ {
		given = append(given, f.Known(hits[i], consolidate.BearingAt(i))...)
	}
	return given
}

// ItemsOf returns a hit as a model is shown it.
func ItemsOf(hit Hit) []protocol.Item { return turn.ItemsOf(hit) }

// ParseDay reads a date as people write it (2026-06-30, "last March", 昨天) and returns the last day that it covers.
func (m *Memory) ParseDay(date string) (time.Time, error) {
	days, err := m.parseDays(cmp.Or(date, " "))
	if err != nil {
		return time.Time{}, err
	}
	year, month, dayOfMonth := days.To.Split()
	return time.Date(year, time.Month(month), dayOfMonth, 23, 59, 59, 0, m.Now().Location()), nil
}

// parseDays returns no days for "".
func (m *Memory) parseDays(date string) (dates.Range, error) {
	if day := dates.ParseStamp(date).Day; day != 0 || date == "" {
		return dates.Range{From: day, To: day}, nil
	}
	if found := dates.Find(text.Fold(date), dates.DayOf(m.Now())); len(found) == 1 {
		return dates.Range{From: found[0].From, To: found[0].To}, nil
	}
	return dates.Range{}, fmt.Errorf("%q is not a clear date; write it as year-month-day", date)
}
