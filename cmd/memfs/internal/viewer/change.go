package viewer

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"memfs"
	"memfs/internal/advice"
)

// mostAtOnce bounds the records of one order.
const mostAtOnce = 2000

// An order is the body of a POST. Each action reads the fields that it needs.
type order struct {
	IDs     []string `json:"ids"`
	Session string   `json:"session"`
	Text    string   `json:"text"`
	// Project is where records go, or "" for everywhere.
	Project string `json:"project"`
	// Receipt is the number that a change was answered with.
	Receipt int `json:"receipt"`
	// Confirmed makes a purge real. Without it the answer only says what would go.
	Confirmed bool `json:"confirmed"`
}

// id returns the one at a place, or "", which no verb accepts.
func (o order) id(at int) string {
	if at >= len(o.IDs) {
		return ""
	}
	return o.IDs[at]
}

func (o order) more() []string { return o.IDs[min(len(o.IDs), 1):] }

type action func(context.Context, *memfs.Memory, order) (any, error)

func (s *Server) actions() map[string]action {
	actions := map[string]action{"purge": s.purge, "undo": s.undo, "consolidate": consolidate}
	for name, verb := range verbs() {
		actions[name] = func(ctx context.Context, m *memfs.Memory, o order) (any, error) {
			change, err := verb(ctx, m, o)
			return map[string]any{"id": change.ID, "receipt": s.keep(change.Receipt)}, err
		}
	}
	return actions
}

// verbs are the actions that can be undone.
func verbs() map[string]func(context.Context, *memfs.Memory, order) (memfs.Change, error) {
	type (
		ctx    = context.Context
		memory = *memfs.Memory
		change = memfs.Change
	)
	saved := func(s memfs.Saved, err error) (change, error) { return change{ID: s.ID, Receipt: s.Receipt}, err }
	return map[string]func(ctx, memory, order) (change, error){
		"forget":  func(c ctx, m memory, o order) (change, error) { return m.Forget(c, o.IDs...) },
		"restore": func(c ctx, m memory, o order) (change, error) { return m.Restore(c, o.id(0), false, o.more()...) },
		"pin":     func(c ctx, m memory, o order) (change, error) { return m.Pin(c, o.id(0), true, o.more()...) },
		"unpin":   func(c ctx, m memory, o order) (change, error) { return m.Pin(c, o.id(0), false, o.more()...) },
		"keep":    func(c ctx, m memory, o order) (change, error) { return m.Keep(c, o.IDs...) },
		"accept":  func(c ctx, m memory, o order) (change, error) { return m.Accept(c, o.id(0)) },
		"settle":  func(c ctx, m memory, o order) (change, error) { return m.Settle(c, o.id(0), false) },
		"both":    func(c ctx, m memory, o order) (change, error) { return m.Settle(c, o.id(0), true) },
		"replace": func(c ctx, m memory, o order) (change, error) { return m.Supersede(c, o.id(1), o.id(0)) },
		"merge":   func(c ctx, m memory, o order) (change, error) { return m.Merge(c, o.IDs...) },
		"move":    func(c ctx, m memory, o order) (change, error) { return m.Move(c, o.Project, o.IDs...) },
		"correct": func(c ctx, m memory, o order) (change, error) { return saved(m.Correct(c, o.id(0), o.Text)) },
		"remember": func(c ctx, m memory, o order) (change, error) {
			return saved(m.Remember(c, o.Text, memfs.RememberOptions{Scope: memfs.GlobalScope}))
		},
	}
}

// keep returns the number under which a receipt is kept for a while.
func (s *Server) keep(receipt memfs.Receipt) int {
	const most = 20
	s.changed++
	s.receipts[s.changed] = receipt
	delete(s.receipts, s.changed-most)
	return s.changed
}

func (s *Server) undo(ctx context.Context, m *memfs.Memory, o order) (any, error) {
	receipt, known := s.receipts[o.Receipt]
	if !known {
		return nil, advice.Errorf("open the record, and put it right there", "that can no longer be undone")
	}
	delete(s.receipts, o.Receipt)
	return struct{}{}, m.Undo(ctx, receipt)
}

func consolidate(ctx context.Context, m *memfs.Memory, _ order) (any, error) {
	result, err := m.Consolidate(ctx, memfs.ConsolidateOptions{})
	return map[string]int{"added": len(result.Added)}, err
}

// purge destroys exactly what the dialog showed.
func (s *Server) purge(ctx context.Context, m *memfs.Memory, o order) (any, error) {
	options, subject := memfs.PurgeOptions{ID: o.id(0), Session: o.Session, DryRun: !o.Confirmed}, cmp.Or(o.id(0), o.Session)
	if o.Confirmed && (subject == "" || subject != s.shownFor) { // another tab has asked since
		return nil, advice.Errorf("close the dialog, and open it again", "what would go has to be shown first")
	}
	if o.Confirmed {
		options.Shown = &s.shown
	}
	result, err := m.Purge(ctx, options)
	s.shown, s.shownFor = memfs.Purged{}, ""
	if err == nil && !o.Confirmed {
		s.shown, s.shownFor = result, subject
	}
	return result, err
}

func (s *Server) change(r *http.Request, act action) (any, error) {
	const largestOrder = 8 * memfs.LongestMemory // JSON may spend six bytes on one
	var o order
	if err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, largestOrder)).Decode(&o); err != nil {
		return nil, advice.Wrap(err, "send a JSON object, and at most 16 KB of text", "cannot read the request: ")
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
