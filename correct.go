package memfs

import (
	"context"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
)

// Correct replaces a record or hit with new words. Unlike Remember with Supersedes, it needs no working folder:
// the new record holds where the old one did, and keeps its tags and, unless that was tentative, its type.
func (m *Memory) Correct(ctx context.Context, id, words string) (Saved, error) {
	r, err := m.newRecord(words, RememberOptions{Scope: GlobalScope})
	if err != nil {
		return Saved{}, err
	}
	pass, err := m.change(ctx, []string{id}, func(pass *consolidate.Pass, olds []consolidate.State) error {
		old := olds[0]
		if slices.Contains([]string{archive.Decision, archive.Constraint, archive.Preference}, old.Type) {
			r.Type = old.Type
		}
		r.Project, r.Tags, r.ID = old.Project, old.Tags, consolidate.RecordID(r.Fact, old.Project)
		pass.Add(r)
		supersedeAll(pass, olds, r, "replaced")
		if old.Pinned && old.ID != r.ID {
			pass.AddEvent(newEvent(archive.Pin, r.ID))
		}
		return nil
	})
	if err != nil {
		return Saved{}, err
	}
	return savedOf(r, pass), nil
}
