package memfs

import (
	"context"
	"errors"
	"slices"

	"memfs/internal/advice"
	"memfs/internal/purge"
)

// PurgeOptions names what to destroy: exactly one of ID, Session and Project.
type PurgeOptions struct {
	ID, Session, Project string
	// AllWriters also scrubs the logs of other machines. Use it only for one that will never write again.
	// By itself, it finishes earlier purges there.
	AllWriters bool
	// DryRun only says what would go.
	DryRun bool
	// Shown, if set, is the result of a dry run. Exactly that goes, whatever has been said since.
	Shown *Purged
}

// A Purged says what goes or went, and what still holds it.
type Purged = purge.Report

// Purge destroys a record, a hit, a session or a project, with the replies that came from it. It cannot be undone.
func (m *Memory) Purge(ctx context.Context, options PurgeOptions) (Purged, error) {
	named := slices.DeleteFunc([]string{options.ID, options.Session, options.Project}, func(s string) bool { return s == "" })
	switch {
	case m.isModel():
		return Purged{}, errors.New("only a person may purge")
	case options.Shown != nil:
		return purge.Run(ctx, m.store, *options.Shown, options.AllWriters)
	case len(named) > 1 || len(named) == 0 && !options.AllWriters:
		return Purged{}, advice.Errorf("give an id, --session or --project", "purge needs exactly one thing to purge")
	}
	subject := purge.Subject{ID: options.ID, Session: options.Session, Project: options.Project}
	plan, err := purge.Plan(ctx, m.store, subject, options.AllWriters)
	if err != nil || options.DryRun {
		return plan, err
	}
	return purge.Run(ctx, m.store, plan, options.AllWriters)
}

// A Scrubbed says which of memfs's logs held a secret in clear.
type Scrubbed struct {
	// Masked no longer do. Waiting are other machines' logs, which do until Scrub is run there.
	Masked  []string `json:"masked"`
	Waiting []string `json:"waiting"`
}

// Scrub masks the secrets that an earlier memfs stored in its logs. They are masked wherever they are shown in any case.
// With allWriters it also rewrites the logs of other machines, which must never write again.
func (m *Memory) Scrub(ctx context.Context, allWriters bool) (Scrubbed, error) {
	masked, waiting, err := m.store.MaskLogs(ctx, allWriters)
	return Scrubbed{append([]string{}, masked...), append([]string{}, waiting...)}, err
}
