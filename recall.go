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
	var given []consolidate.Known
	err = m.store.Read(ctx, store.Unblocked, who, func(f *store.Filter) (err error) {
		answers, err = f.Recall(prompt, nil)
		result.Behind, given = f.Behind, nil
		for i := 0; m.isModel() && i < len(answers.Hits); i++ {
			given = append(given, f.Known(answers.Hits[i], consolidate.BearingAt(i))...)
		}
		return err
	})
	if err == nil && m.JudgeEnabled() && !options.Local {
		if failure := m.store.AskJudge(ctx, judge.RecallGate, prompt, &answers); failure != nil {
			result.Degraded = failure.Error()
		}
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
}

// Search ranks the passages of all projects for a query. It has no gate, so the best may still be poor.
func (m *Memory) Search(ctx context.Context, query string, options SearchOptions) (Result, error) {
	who := m.audience.Within(options.Project)
	who.Retired = who.Retired && options.Retired
	if !options.AsOf.IsZero() {
		who.AsOf = dates.DayOf(options.AsOf)
	}
	return store.Get(ctx, m.store, who, func(f *store.Filter) (Result, error) {
		hits, err := f.Search(query, recall.Options{Limit: cmp.Or(options.Limit, 10)})
		return Result{Hits: append([]Hit{}, hits...), Problems: f.Index.Problems()}, err
	})
}

// ItemsOf returns a hit as a model is shown it.
func ItemsOf(hit Hit) []protocol.Item { return turn.ItemsOf(hit) }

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
