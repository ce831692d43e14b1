package store

import (
	"cmp"
	"context"
	"errors"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/recall/index"
)

// Pace is how long a read may wait for the index.
type Pace uint8

// The paces.
const (
	// Complete waits for everything, another process's update included.
	Complete Pace = iota
	// Unblocked does all the work that is needed, but waits for no one else's.
	Unblocked
	// Hurried answers within the time limit from what is ready.
	Hurried
	// Refreshed is Hurried for a caller that has just called Refresh.
	Refreshed
)

// IdleLock is held by a watch that has dealt with every change.
func (s *Store) IdleLock() string { return s.CachePath("idle") }

// Refresh brings the index up to date. behind reports that time ran out first.
func (s *Store) Refresh(ctx context.Context, pace Pace) (behind bool, err error) {
	// From this many files on, a prompt takes a running watch's word that nothing has changed.
	const tooManyToScan = 2000
	ix, limit := s.Index(), s.Settings.TimeLimit()
	options := index.Options{Progress: s.Progress}
	switch pace {
	case Complete:
	case Unblocked:
		options.Patience = limit
	default:
		if ix.Stats().Files >= tooManyToScan && !ix.Moved() && archive.IsIdle(s.IdleLock()) && ix.IsLatest() {
			return false, nil
		}
		// Reading files gets a part of the time; sorting, writing and the answer need the rest.
		options.Patience, options.Limit = limit/8, limit/3
	}
	report, err := ix.Update(ctx, options)
	if report.Chores && s.Background != nil {
		s.Background()
	}
	return report.Behind, err
}

// Read runs use on a snapshot that is up to date. If the cache proves damaged, or a file changes meanwhile,
// that is mended and use runs again. At the Complete pace it fails rather than answer from a part of the folder.
func (s *Store) Read(ctx context.Context, pace Pace, who Audience, use func(*Filter) error) (err error) {
	ix, attempts := s.Index(), 3
	if pace == Complete {
		attempts = 8
	}
	for attempt := range attempts {
		snapshot := s.newSnapshot()
		if pace != Refreshed || attempt > 0 {
			snapshot.Behind, err = s.Refresh(ctx, pace)
		}
		if err == nil {
			err = use(snapshot.For(who))
			err = cmp.Or(snapshot.err, err)
			ix.Release()
		}
		// Even a failure may be due to rows that moved meanwhile, as another process's purge makes them.
		if errors.Is(err, index.ErrDamaged) {
			ix.Reset()
		} else if !ix.Moved() || snapshot.Behind || ctx.Err() != nil {
			return err
		}
	}
	if err == nil && pace == Complete {
		err = advice.Errorf("try again when the other program is done", "the folder keeps changing while it is read")
	}
	return err
}

// Get is a Complete read that returns a value.
func Get[T any](ctx context.Context, s *Store, who Audience, get func(*Filter) (T, error)) (value T, err error) {
	err = s.Read(ctx, Complete, who, func(f *Filter) (err error) {
		value, err = get(f)
		return err
	})
	return value, err
}

// Change lets decide fill a draft, and commits it.
func (s *Store) Change(ctx context.Context, pace Pace, who Audience, decide func(*Draft) error) error {
	var draft *Draft
	err := s.Read(ctx, pace, who, func(f *Filter) error {
		draft = f.Draft(Live)
		return decide(draft)
	})
	if err != nil {
		return err
	}
	return s.Commit(ctx, draft)
}

// Commit appends a draft's rows.
func (s *Store) Commit(ctx context.Context, d *Draft) error {
	rows := d.Encode()
	if len(rows) == 0 {
		return nil
	}
	return s.Write(ctx, func(w archive.Writer) error { return w.AppendLedger(rows) })
}
