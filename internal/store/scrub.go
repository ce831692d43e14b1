package store

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"memfs/archive"
	"memfs/consolidate"
)

// Scrub rewrites this installation's logs, or every writer's, without what was purged. It returns those that held any.
func (s *Store) Scrub(ctx context.Context, allWriters bool) ([]string, error) {
	return s.scrub(ctx, func(string) bool { return true }, nil, allWriters)
}

// scrub also drops some derived rows.
func (s *Store) scrub(ctx context.Context, wanted func(log string) bool, dropped []*archive.Record, allWriters bool) ([]string, error) {
	scrubbed, gone := []string{}, map[string]bool{}
	for _, row := range dropped {
		gone[row.Occurrence] = true
	}
	mayRewrite, err := s.Rewritable(allWriters)
	if err != nil {
		return scrubbed, err
	}
	// With the whole ledger in memory, the rewriting of one log cannot move the rows that the next is held against.
	f, err := Get(ctx, s, Person, func(f *Filter) (*Filter, error) {
		if f.anyPurged() {
			f.locateAll()
			f.LoadLedger()
		}
		return f, nil
	})
	if err != nil {
		return scrubbed, err
	}
	for _, file := range f.Index.Files() {
		if !mayRewrite(file.Path) || !wanted(file.Path) {
			continue
		}
		purged := false
		edit := func(row string) string {
			kept := f.scrubbedRow(file.Path, row)
			purged = purged || kept != row
			if gone[gjson.Get(row, "occurrence").Str] && gjson.Get(row, "origin").Str == archive.Derived {
				return ""
			}
			return kept
		}
		// The lock is taken for each file, so that prompts are captured in between.
		if err := s.Edit(ctx, file.Path, func(w archive.Writer) error { return w.Rewrite(file.Path, edit) }); err != nil {
			return scrubbed, err
		}
		if purged {
			scrubbed = append(scrubbed, file.Path)
		}
	}
	if f.anyPurged() {
		err = s.clearTraces(ctx, f)
	}
	return scrubbed, errors.Join(err, f.Err())
}

// Rewritable returns a test for the logs that this installation may rewrite: its own, also from before the folder moved.
func (s *Store) Rewritable(allWriters bool) (func(log string) bool, error) {
	w, err := s.Writer()
	former, formerErr := s.State.FormerWriters()
	return func(log string) bool {
		return archive.IsOwn(log) && (allWriters || w.Owns(log) || slices.Contains(former, archive.WriterOf(log)))
	}, errors.Join(err, formerErr)
}

// MoodCache is the name of the file in which the mood is kept.
const MoodCache = "affect"

// clearTraces removes the reports, which quote memories, the mood, which has counted turns, and hashes of words.
func (s *Store) clearTraces(ctx context.Context, f *Filter) error {
	reports, err := archive.ReadDirIfAny(s.State.ReportsDir())
	for _, report := range reports {
		err = errors.Join(err, archive.RemoveIfAny(filepath.Join(s.State.ReportsDir(), report.Name())))
	}
	purged := func(record string) bool {
		return consolidate.StatusAfter(f.ledger.Withdrawal(record)) == consolidate.Purged
	}
	return errors.Join(err, archive.RemoveIfAny(s.CachePath(MoodCache)), s.State.DropWords(ctx, purged))
}

func (s *Snapshot) anyPurged() bool { return s.count(archive.EventKey(archive.Purge)) > 0 }

// Scrubbed returns the content of one of memfs's logs without what was purged.
func (f *Filter) Scrubbed(log string, data []byte) []byte {
	return archive.EditRows(data, func(row string) string { return f.scrubbedRow(log, row) })
}

// scrubbedRow changes only what it must, so that rows and fields from a later memfs are kept.
func (f *Filter) scrubbedRow(log, row string) string {
	if !f.anyPurged() {
		return row
	}
	if !gjson.Valid(row) { // a torn row is never read, and may hold part of anything
		if strings.HasPrefix(row, "{") {
			return ""
		}
		return row
	}
	p := archive.ReadRow(log, row)
	p.Path = log
	switch {
	case p.Event != nil:
		if len(p.Event.Words) > 0 && slices.ContainsFunc(p.Event.Occurrences, f.IsPurged) {
			row, _ = sjson.Delete(row, "words") // fails only for an empty path
		}
	case p.Record != nil:
		if f.RowPurged(p.Record) {
			return ""
		}
	case f.TurnPurged(p.Turn):
		return ""
	default:
		// The row stays, so that the same turn is not imported again.
		if kept := withMarks(&p, f.PurgedIn(&p)); kept != p.Text {
			row, _ = sjson.SetRaw(row, "text", strings.TrimSpace(string(archive.Encode(kept))))
		}
	}
	return row
}

// IsPurged reports whether a purge names an occurrence.
func (f *Filter) IsPurged(occurrence string) bool {
	return consolidate.StatusAfter(f.ledger.Retirement(consolidate.Occurrence{ID: occurrence})) == consolidate.Purged
}

// RowPurged reports whether a record's row was purged, by itself or with its turn.
func (f *Filter) RowPurged(r *archive.Record) bool {
	return consolidate.StatusAfter(f.Retirement(r)) == consolidate.Purged || f.TurnPurged(r.Turn)
}

// PurgedIn returns the positions of a passage's sentences that were purged, and still stand in it.
func (f *Filter) PurgedIn(p *archive.Passage) map[int]*archive.Event {
	purged := f.retirements(p, archive.Purge)
	if len(purged) > 0 {
		sentences := archive.SentenceTexts(p.Body())
		maps.DeleteFunc(purged, func(i int, e *archive.Event) bool {
			return e.Kind != archive.Purge || strings.HasPrefix(sentences[i], consolidate.PurgedMark)
		})
	}
	return purged
}

// HasPurged reports whether a passage has a sentence that was itself purged, and not only with the reply that it is in.
func (f *Filter) HasPurged(p *archive.Passage) bool {
	return slices.ContainsFunc(archive.SentenceTexts(p.Body()), func(sentence string) bool {
		return f.IsPurged(consolidate.OccurrenceID(p, sentence))
	}) || len(p.About) == 0 && len(f.PurgedIn(p)) > 0
}
