package viewer

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"memfs"
)

// An order is the body of a POST. Each action reads the fields that it needs.
type order struct {
	ID   string   `json:"id"`
	IDs  []string `json:"ids"`
	Text string   `json:"text"`
	// Both settles a conflict by keeping both sides.
	Both bool `json:"both"`
	// Confirmed makes a purge real. Without it the answer only says what would go.
	Confirmed bool `json:"confirmed"`
}

type action func(context.Context, *memfs.Memory, order) (any, error)

func (s *Server) actions() map[string]action {
	return map[string]action{
		"forget":  func(ctx context.Context, m *memfs.Memory, o order) (any, error) { return m.Forget(ctx, o.ID) },
		"restore": func(ctx context.Context, m *memfs.Memory, o order) (any, error) { return m.Restore(ctx, o.ID, false) },
		"pin":     func(ctx context.Context, m *memfs.Memory, o order) (any, error) { return m.Pin(ctx, o.ID, true) },
		"unpin":   func(ctx context.Context, m *memfs.Memory, o order) (any, error) { return m.Pin(ctx, o.ID, false) },
		"accept":  func(ctx context.Context, m *memfs.Memory, o order) (any, error) { return m.Accept(ctx, o.ID) },
		"settle":  func(ctx context.Context, m *memfs.Memory, o order) (any, error) { return m.Settle(ctx, o.ID, o.Both) },
		"merge":   func(ctx context.Context, m *memfs.Memory, o order) (any, error) { return m.Merge(ctx, o.IDs...) },
		"correct": func(ctx context.Context, m *memfs.Memory, o order) (any, error) { return m.Correct(ctx, o.ID, o.Text) },
		"remember": func(ctx context.Context, m *memfs.Memory, o order) (any, error) {
			return m.Remember(ctx, o.Text, memfs.RememberOptions{Scope: memfs.GlobalScope})
		},
		"purge": s.purge,
		"consolidate": func(ctx context.Context, m *memfs.Memory, _ order) (any, error) {
			result, err := m.Consolidate(ctx, memfs.ConsolidateOptions{})
			return map[string]int{"added": len(result.Added)}, err
		},
	}
}

// purge destroys exactly what the dialog showed, if one did.
func (s *Server) purge(ctx context.Context, m *memfs.Memory, o order) (any, error) {
	options := memfs.PurgeOptions{ID: o.ID, DryRun: !o.Confirmed}
	if o.Confirmed && o.ID != "" && o.ID == s.shownID {
		options.Shown = &s.shown
	}
	result, err := m.Purge(ctx, options)
	s.shown, s.shownID = memfs.Purged{}, ""
	if err == nil && !o.Confirmed {
		s.shown, s.shownID = result, o.ID
	}
	return result, err
}

func (s *Server) change(r *http.Request, act action) (any, error) {
	const largestOrder = 8 * memfs.LongestMemory // JSON may spend six bytes on one
	var o order
	if err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, largestOrder)).Decode(&o); err != nil {
		return nil, &memfs.UserError{Err: fmt.Errorf("cannot read the request: %w", err), Hint: "send a JSON object, and at most 16 KB of text"}
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	m, err := memfs.Open(s.dir)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	// Closing the tab must not leave a purge half done.
	return act(context.WithoutCancel(r.Context()), m, o)
}
