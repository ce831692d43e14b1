package memfs

import (
	"cmp"
	"context"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/store"
)

// A Change is the result of a verb that acts on records: those records as they stand afterwards.
type Change struct {
	// ID is that of the first.
	ID      string              `json:"id"`
	Records []consolidate.State `json:"records"`
	Receipt Receipt             `json:"-"`
}

// change lets decide add rows for the records that some ids name, and reports on the records that it returns.
func (m *Memory) change(ctx context.Context, ids []string, decide func(*store.Draft, []consolidate.State) ([]consolidate.State, error)) (result Change, err error) {
	if err := m.store.CatchUp(ctx); err != nil {
		return result, err
	}
	err = m.store.Change(ctx, store.Complete, m.audience, func(d *store.Draft) error {
		states, err := d.States(ids...)
		if err == nil {
			states, err = decide(d, states)
		}
		result = Change{Receipt: receiptOf(d)}
		for _, before := range states {
			after, _ := d.Record(before.ID)
			result.ID, result.Records = states[0].ID, append(result.Records, after.State)
		}
		return err
	})
	return result, err
}

// changeEach is change for a verb that treats each record alike.
func (m *Memory) changeEach(ctx context.Context, ids []string, decide func(*store.Draft, consolidate.State) error) (Change, error) {
	return m.change(ctx, ids, func(d *store.Draft, states []consolidate.State) (_ []consolidate.State, err error) {
		for _, state := range states {
			err = cmp.Or(err, decide(d, state))
		}
		return states, err
	})
}

// Forget takes a record, or the sentences of a hit, out of recall until Restore, with the replies that came from it.
// If it is said again, it holds again.
func (m *Memory) Forget(ctx context.Context, ids ...string) (Change, error) {
	request, err := m.promptUnderWay(ctx)
	if err != nil {
		return Change{}, err
	}
	var forgotten []*archive.Record
	change, err := m.changeEach(ctx, ids, func(d *store.Draft, state consolidate.State) error {
		if e := d.Retirement(&state.Record); e != nil && e.Reason == consolidate.Merged && d.Successor(e) != nil {
			return advice.Errorf("forget that one, or restore this one first", "%s was merged into %s", state.ID, e.By)
		}
		for _, same := range append(d.Twins(state), state) {
			if same.Status != consolidate.Forgotten {
				d.Forget(&same.Record, same.Occurrences(), "")
			}
			forgotten = append(forgotten, &same.Record)
		}
		d.ForgetRequest(request, &state.Record)
		return nil
	})
	if err != nil {
		return change, err
	}
	return change, m.noteHandled(ctx, forgotten...)
}

// Restore undoes a record's being forgotten or superseded. It is then in conflict with what had replaced it.
// With cascade, the retired records that replaced it come back too.
func (m *Memory) Restore(ctx context.Context, id string, cascade bool, more ...string) (Change, error) {
	var restore func(*store.Draft, consolidate.State) error
	restore = func(d *store.Draft, state consolidate.State) error {
		if state.FromCore() && state.Status != consolidate.Active && state.Status != consolidate.Forgotten {
			return advice.Errorf("edit its status or link in structured.jsonl, which memfs does not write",
				"%s was retired in dsh-memory-core's own file", state.ID)
		}
		for _, row := range state.Rows { // Undo names no record
			if e := d.Retirement(row); e != nil && e.Kind == archive.Forget && e.Record == "" && state.Status != consolidate.Active {
				d.AddEvent(&archive.Event{Kind: archive.Restore, Record: state.ID, Undoes: []string{e.ID}})
			}
		}
		for _, twin := range d.Twins(state) {
			d.Undo(twin, archive.Forget)
		}
		for _, e := range d.Undo(state, archive.Forget, archive.Supersede) {
			if next := d.State(e.By); cascade && next.Status != "" && d.Sees(next.Project) {
				if err := restore(d, next); err != nil {
					return err
				}
			}
			if rival := d.Successor(e); rival != nil && rival.ID != state.ID && e.Reason != consolidate.Merged {
				d.Conflict(&state.Record, rival, "restored")
			}
		}
		return nil
	}
	return m.changeEach(ctx, append([]string{id}, more...), func(d *store.Draft, state consolidate.State) error {
		if state.Status == consolidate.Active {
			d.Undo(state, archive.Keep)
		}
		return restore(d, state)
	})
}

// Pin makes a record come once in every session, whatever is asked. With pinned false it undoes that.
func (m *Memory) Pin(ctx context.Context, id string, pinned bool, more ...string) (Change, error) {
	return m.changeEach(ctx, append([]string{id}, more...), func(d *store.Draft, state consolidate.State) error {
		if !pinned {
			d.Undo(state, archive.Pin)
		} else if !state.Pinned {
			d.AddEvent(&archive.Event{Kind: archive.Pin, Record: state.ID})
		}
		return nil
	})
}

// A Doubt is one record, or two with the later first, that may need putting right.
type Doubt = store.Doubt

// Review returns some doubtful records, possible changes and duplicates. One leaves the queue when it is kept,
// pinned, forgotten, superseded or merged.
func (m *Memory) Review(ctx context.Context, limit int) ([]Doubt, error) {
	if _, err := m.store.Consolidate(ctx, false); err != nil {
		return nil, err
	}
	return store.Get(ctx, m.store, m.current(), func(f *store.Filter) ([]Doubt, error) { return f.Doubts(limit), nil })
}

// Keep says that a record is right as it stands. It leaves the review, and counts for more in the brief. Restore undoes that.
func (m *Memory) Keep(ctx context.Context, ids ...string) (Change, error) {
	return m.changeEach(ctx, ids, func(d *store.Draft, state consolidate.State) error {
		if !slices.ContainsFunc(state.History, func(e *archive.Event) bool { return e.Kind == archive.Keep && d.InForce(e) }) {
			d.AddEvent(&archive.Event{Kind: archive.Keep, Record: state.ID})
		}
		return nil
	})
}

// Accept makes an assistant's proposal the user's decision.
func (m *Memory) Accept(ctx context.Context, id string) (Change, error) {
	return m.changeEach(ctx, []string{id}, func(d *store.Draft, state consolidate.State) error {
		if state.Type != archive.Proposal {
			return advice.Errorf("`memfs list --type proposal` shows those", "%s is not a proposal", state.ID)
		}
		d.AddEvent(&archive.Event{Kind: archive.Accept, Record: state.ID})
		return nil
	})
}

// Settle ends a record's conflicts: it supersedes its rivals or, with both set, stands beside them.
func (m *Memory) Settle(ctx context.Context, id string, both bool) (Change, error) {
	return m.changeEach(ctx, []string{id}, func(d *store.Draft, state consolidate.State) error {
		if len(state.Conflicts) == 0 {
			return advice.Errorf("`memfs list --conflicts` shows those that are", "%s is in no conflict", state.ID)
		}
		d.Undo(state, archive.Conflict)
		for _, id := range state.Conflicts {
			if rival := d.State(id); !both {
				d.Supersede(&rival.Record, &state.Record, "settled")
			}
		}
		return nil
	})
}

// Supersede says that a later record takes the place of another.
func (m *Memory) Supersede(ctx context.Context, id, by string) (Change, error) {
	return m.change(ctx, []string{id, by}, func(d *store.Draft, pair []consolidate.State) ([]consolidate.State, error) {
		if len(pair) != 2 {
			return nil, advice.Errorf("name two different records", "there is nothing to replace")
		}
		d.Supersede(&pair[0].Record, &pair[1].Record, "replaced")
		return pair, nil
	})
}
