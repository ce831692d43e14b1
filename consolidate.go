package memfs

import (
	"context"

	"memfs/archive"
	"memfs/internal/skill"
	"memfs/internal/store"
)

// ConsolidateOptions modifies a run.
type ConsolidateOptions struct {
	// DryRun reports what would change, and writes nothing to the folder.
	DryRun bool
}

// A Consolidation is what a run changed in the ledger.
type Consolidation = store.Consolidation

// Consolidate turns what is new in the folder into quoted records, and links corrections to what they correct.
// A run that finds nothing new writes nothing.
func (m *Memory) Consolidate(ctx context.Context, options ConsolidateOptions) (Consolidation, error) {
	if !options.DryRun {
		if _, err := skill.Update(ctx, m.store, store.Complete, skill.Enabled{}); err != nil {
			return Consolidation{}, err
		}
	}
	return m.store.Consolidate(ctx, options.DryRun)
}

// Watch indexes and consolidates whenever edits have settled, until ctx ends, and calls updated after each change.
func (m *Memory) Watch(ctx context.Context, updated func(Status) error) error {
	ix := m.store.Index()
	var reported *uint64
	err := m.store.Folder.Watch(ctx, archive.WatchOptions{IdleLock: m.store.IdleLock()}, func() error {
		edits, err := m.Index(ctx)
		if err != nil {
			return err
		}
		_, failure := m.Consolidate(ctx, ConsolidateOptions{})
		status, err := m.status(edits.Report)
		if failure != nil { // a folder that cannot be written is still worth indexing
			status.Problems = append(status.Problems, Problem{Path: "records", Cause: failure.Error(), Fix: "recall still works"})
		}
		// A change is told from the index and not from this update, since a prompt may have indexed it first.
		if now := ix.Fingerprint(); err == nil && (reported == nil || now != *reported) {
			reported = &now
			return updated(status)
		}
		return err
	})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // being told to stop is how a watch ends
	}
	return err
}
