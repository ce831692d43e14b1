package memfs

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"memfs/archive"
	"memfs/recall/index"
)

// A Problem is something in the folder that could not be read as memory, with the cause and the fix.
type Problem = archive.Problem

// Status describes a folder and its index.
type Status struct {
	Dir   string `json:"dir"`
	Cache string `json:"cache"`
	index.Stats
	// The counts are of files: those that Index dealt with, or for Status those that are waiting.
	index.Report
	Problems []Problem `json:"problems"`
	// HookError is the hook's latest failure, which its host never shows.
	HookError string `json:"hook_error,omitempty"`
	// JudgeError is why the judge is letting nothing through, if it is.
	JudgeError string `json:"judge_error,omitempty"`
}

// Status reports on the index as it stands, without bringing it up to date.
func (m *Memory) Status() (Status, error) {
	report, err := m.openIndex().Pending()
	return m.status(report), err
}

func (m *Memory) status(report index.Report) Status {
	return Status{m.Dir(), m.cacheDir, m.index.Stats(), report, append([]Problem{}, m.index.Problems()...), m.lastHookError(), judgeTrouble(m.JudgeStatus().Error)}
}

// Index brings the index up to date, however long that takes. The other verbs do so by themselves.
func (m *Memory) Index(ctx context.Context) (Status, error) {
	report, err := m.openIndex().Update(ctx, index.Options{Thorough: true, Progress: m.Progress})
	if err == nil && report.Unsaved != nil {
		err = hint("make room there, or allow writing; until then every answer reads the whole folder", "cannot write the index: %w", report.Unsaved)
	}
	return m.status(report), err
}

const (
	calmName = "calm"
	// From this many files on, a prompt takes a running Watch's word that nothing has changed. With fewer, it is cheap to look.
	tooManyToScan = 2000
)

// Watch indexes and consolidates whenever edits have settled, until ctx ends, and calls updated after each change.
func (m *Memory) Watch(ctx context.Context, updated func(Status) error) error {
	m.openIndex()
	var reported *uint64
	// Whether anything has changed is told from the index and not from this update, since a prompt may have indexed it first.
	err := m.folder.Watch(ctx, m.cachePath(calmName), func() error {
		edits, err := m.Index(ctx)
		if err != nil {
			return err
		}
		_, failure := m.Consolidate(ctx, ConsolidateOptions{})
		status, err := m.Index(ctx)                       // the new records
		if status.Report = edits.Report; failure != nil { // a folder that cannot be written is still worth indexing
			status.Problems = append(status.Problems, Problem{Path: "records", Cause: failure.Error(), Fix: "recall still works"})
		}
		if now := m.index.Fingerprint(); reported == nil || now != *reported {
			reported, err = &now, cmp.Or(err, updated(status))
		}
		return err
	})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // being told to stop is how a watch ends
	}
	return err
}

func (m *Memory) openIndex() *index.Index {
	m.folder.Ignore = m.Settings.Ignore
	if m.index == nil {
		m.index = index.Open(m.folder, filepath.Join(m.cacheDir, "index"))
	}
	return m.index
}

func (m *Memory) timeLimit() time.Duration {
	return time.Duration(m.Settings.TimeLimitMS) * time.Millisecond
}

// pace is how long a verb may wait for the index.
type pace uint8

const (
	// complete waits for everything, another process's update included.
	complete pace = iota
	// unblocked does all the work that is needed, but waits for no one else's.
	unblocked
	// hurried answers within the time limit from what is ready.
	hurried
)

// look runs use on a view that is up to date. If use finds the cache damaged, or a file changed behind
// an unchanged stamp, that is mended and use runs again. behind reports that time ran out first.
func (m *Memory) look(ctx context.Context, p pace, use func(*view) error) (behind bool, err error) {
	limit := m.timeLimit()
	options, lastAttempt := index.Options{Progress: m.Progress}, 2
	switch p {
	case unblocked:
		options.Patience = limit
	case hurried: // reading files gets a part of the time; sorting, writing and the answer need the rest
		options.Patience, options.Limit = limit/5, limit*2/5
	case complete:
		lastAttempt = 5
	}
	ix := m.openIndex()
	for attempt := 0; ; attempt++ {
		var report index.Report
		var err error
		if watched := p == hurried && attempt == 0 && ix.Stats().Files >= tooManyToScan && archive.IsCalm(m.cachePath(calmName)); !watched || !ix.IsLatest() {
			report, err = ix.Update(ctx, options)
		}
		if err == nil {
			v := m.newView(ix)
			err = use(v)
			err = cmp.Or(v.err, err)
			ix.Release()
		}
		damaged := errors.Is(err, index.ErrDamaged)
		// Even a failure may be due to rows that moved meanwhile, as another process's purge makes them.
		if attempt == lastAttempt || !damaged && (!ix.Moved() || report.Behind || ctx.Err() != nil) {
			if report.Chores && m.Background != nil {
				m.Background()
			}
			return report.Behind, err
		}
		if damaged {
			ix.Reset()
		}
	}
}
