package memfs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
)

// A Change is the result of a verb that acts on records: those records as they stand afterwards.
type Change struct {
	// ID is that of the first.
	ID      string              `json:"id"`
	Records []consolidate.State `json:"records"`
}

// change consolidates, so that every saying has its row, lets decide add rows for the named records, and commits them.
func (m *Memory) change(ctx context.Context, ids []string, decide func(*consolidate.Pass, []consolidate.State) error) (pass *consolidate.Pass, err error) {
	if err := m.consolidateOthers(ctx); err != nil {
		return nil, err
	}
	_, err = m.look(ctx, complete, func(v *view) error {
		pass = v.newPass()
		var all []consolidate.State
		for _, id := range ids {
			states, err := v.statesOf(pass, id)
			if err != nil {
				return err
			}
			all = append(all, states...)
		}
		return decide(pass, all)
	})
	if err != nil {
		return nil, err
	}
	return pass, m.commit(ctx, pass)
}

// changeEach is change for a verb that treats each record alike.
func (m *Memory) changeEach(ctx context.Context, id string, decide func(*consolidate.Pass, consolidate.State) error) (Change, error) {
	var result Change
	_, err := m.change(ctx, []string{id}, func(pass *consolidate.Pass, states []consolidate.State) error {
		for _, state := range states {
			if err := decide(pass, state); err != nil {
				return err
			}
		}
		result = Change{ID: states[0].ID}
		for _, before := range states {
			after, _ := pass.Ledger.State(before.ID)
			result.Records = append(result.Records, after)
		}
		return nil
	})
	return result, err
}

func newEvent(kind, record string) *archive.Event {
	return &archive.Event{ID: "evt-" + randomID(16), Kind: kind, Record: record}
}

// undo adds an event that undoes those in a record's history that are in force and that wanted picks, and returns them.
func undo(pass *consolidate.Pass, state consolidate.State, wanted func(*archive.Event) bool) (undone []*archive.Event) {
	restore := newEvent(archive.Restore, state.ID)
	for _, e := range state.History {
		if wanted(e) && pass.Ledger.InForce(e) {
			undone, restore.Undoes = append(undone, e), consolidate.Union(restore.Undoes, []string{e.ID})
		}
	}
	if len(undone) > 0 {
		pass.AddEvent(restore)
	}
	return undone
}

// Forget takes a record, or the sentences of a hit, out of recall until Restore. If it is said again, it holds again.
func (m *Memory) Forget(ctx context.Context, id string) (Change, error) {
	return m.changeEach(ctx, id, func(pass *consolidate.Pass, state consolidate.State) error {
		if state.Status != consolidate.Forgotten {
			e := newEvent(archive.Forget, state.ID)
			e.Occurrences, e.Words = state.Occurrences(), consolidate.Fingerprints(state.Quote)
			pass.AddEvent(e)
		}
		return nil
	})
}

// Restore undoes a record's being forgotten or superseded. With cascade, so it does for the records that replaced it.
func (m *Memory) Restore(ctx context.Context, id string, cascade bool) (Change, error) {
	var restore func(*consolidate.Pass, consolidate.State) error
	restore = func(pass *consolidate.Pass, state consolidate.State) error {
		if state.Foreign() && state.Status != consolidate.Active && state.Status != consolidate.Forgotten {
			return hint("edit its status or link in structured.jsonl, which memfs does not write", "%s was retired in dsh-memory-core's own file", state.ID)
		}
		for _, e := range undo(pass, state, func(e *archive.Event) bool {
			return e.Record == state.ID && (e.Kind == archive.Forget || e.Kind == archive.Supersede)
		}) {
			if successor, ok := pass.Ledger.State(e.By); ok && cascade {
				if err := restore(pass, successor); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return m.changeEach(ctx, id, restore)
}

// Pin makes a record come once in every session, whatever is asked. With pinned false it undoes that.
func (m *Memory) Pin(ctx context.Context, id string, pinned bool) (Change, error) {
	return m.changeEach(ctx, id, func(pass *consolidate.Pass, state consolidate.State) error {
		if !pinned {
			undo(pass, state, func(e *archive.Event) bool { return e.Kind == archive.Pin })
		} else if !state.Pinned {
			pass.AddEvent(newEvent(archive.Pin, state.ID))
		}
		return nil
	})
}

// Accept makes an assistant's proposal the user's decision.
func (m *Memory) Accept(ctx context.Context, id string) (Change, error) {
	return m.changeEach(ctx, id, func(pass *consolidate.Pass, state consolidate.State) error {
		if state.Type != archive.Proposal {
			return hint("`memfs list --type proposal` shows those", "%s is not a proposal", state.ID)
		}
		pass.AddEvent(newEvent(archive.Accept, state.ID))
		return nil
	})
}

// Settle ends a record's conflicts: it supersedes its rivals or, with both set, stands beside them.
func (m *Memory) Settle(ctx context.Context, id string, both bool) (Change, error) {
	return m.changeEach(ctx, id, func(pass *consolidate.Pass, state consolidate.State) error {
		if len(state.Conflicts) == 0 {
			return hint("`memfs list --conflicts` shows those that are", "%s is in no conflict", state.ID)
		}
		undo(pass, state, func(e *archive.Event) bool { return e.Kind == archive.Conflict })
		for _, id := range state.Conflicts {
			if rival, _ := pass.Ledger.State(id); !both {
				pass.Link(archive.Supersede, &rival.Record, &state.Record, "settled")
			}
		}
		return nil
	})
}

// Merge unites records in a new one that holds the words, tags and aliases of all, and supersedes them.
func (m *Memory) Merge(ctx context.Context, ids ...string) (Change, error) {
	var result Change
	_, err := m.change(ctx, ids, func(pass *consolidate.Pass, states []consolidate.State) error {
		if !slices.ContainsFunc(states, func(s consolidate.State) bool { return s.ID != states[0].ID }) {
			return hint("name two different records", "there is nothing to merge")
		}
		merged, err := m.mergedRecord(states)
		if err != nil {
			return err
		}
		pass.Add(merged)
		supersedeAll(pass, states, merged, consolidate.Merged)
		if slices.ContainsFunc(states, func(s consolidate.State) bool { return s.Pinned }) {
			pass.AddEvent(newEvent(archive.Pin, merged.ID))
		}
		after, _ := pass.Ledger.State(merged.ID)
		result = Change{merged.ID, []consolidate.State{after}}
		return nil
	})
	return result, err
}

func (m *Memory) mergedRecord(states []consolidate.State) (*archive.Record, error) {
	last := states[len(states)-1]
	r := &archive.Record{
		Type: last.Type, SourceID: "merge", EventTime: dates.StampOf(m.Now()).String(), CreatedAt: m.timestamp(),
		Occurrence: randomID(16), Origin: archive.Remembered, Project: last.Project,
	}
	var quotes []string
	scope := ""
	for _, s := range states {
		if scope = cmp.Or(scope, s.Project); s.Project != "" && !strings.EqualFold(s.Project, scope) {
			return nil, hint("remember it with --scope global instead", "%s and %s are different scopes, and a merge would show each in the other", scope, s.Project)
		}
		if s.Status != consolidate.Active {
			return nil, hint("restore it first", "%s is %s", s.ID, s.Status)
		}
		within := func(a, b string) bool { return strings.Contains(consolidate.Normal(b), consolidate.Normal(a)) }
		if !slices.ContainsFunc(quotes, func(q string) bool { return within(s.Quote, q) }) {
			quotes = append(slices.DeleteFunc(quotes, func(q string) bool { return within(q, s.Quote) }), s.Quote)
		}
		if r.Tags, r.Aliases = consolidate.Union(r.Tags, s.Tags), consolidate.Union(r.Aliases, s.Aliases); s.Project != r.Project {
			r.Project = "" // each must still be found wherever it was before
		}
	}
	r.Quote = strings.Join(quotes, "\n")
	consolidate.Describe(r)
	r.ID = consolidate.RecordID(r.Fact, r.Project)
	return r, nil
}
