package store

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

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
