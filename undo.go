package memfs

import (
	"context"
	"slices"

	"memfs/archive"
	"memfs/internal/store"
)

// A Receipt is what a verb added to the ledger, for Undo.
type Receipt struct {
	records []*archive.Record
	events  []*archive.Event
}

func receiptOf(d *store.Draft) Receipt { return Receipt{d.NewRecords, d.NewEvents} }

// Undo takes back what a verb did. A record that it saved is then forgotten.
func (m *Memory) Undo(ctx context.Context, done Receipt) error {
	return m.store.Change(ctx, store.Complete, m.audience, func(d *store.Draft) error {
		for _, e := range done.events {
			if e.Kind == archive.Restore {
				redo(d, e)
			} else {
				d.AddEvent(&archive.Event{Kind: archive.Restore, Record: e.Record, Undoes: []string{e.ID}})
			}
		}
		for _, r := range done.records {
			isNew := !slices.ContainsFunc(d.Rows(archive.OccurrenceKey(r.Occurrence)), func(row *archive.Record) bool { return row.CreatedAt != r.CreatedAt })
			if r.Origin == archive.Remembered && isNew {
				// With no record named, earlier sayings of the same words and the replies to them are left alone.
				d.AddEvent(&archive.Event{Kind: archive.Forget, Occurrences: []string{r.Occurrence}})
			}
		}
		return nil
	})
}

// redo adds again the events that a restore undid, since a restore itself is final.
func redo(d *store.Draft, restore *archive.Event) {
	for _, undone := range d.State(restore.Record).History {
		if slices.Contains(restore.Undoes, undone.ID) {
			again := *undone
			again.ID = ""
			d.AddEvent(&again)
		}
	}
}
