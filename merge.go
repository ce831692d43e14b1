package memfs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/dates"
	"memfs/internal/store"
	"memfs/internal/text"
)

// Merge unites records in a new one that holds the words of all, and supersedes them. If one is a project's,
// so is the result, and a global one goes on holding elsewhere.
func (m *Memory) Merge(ctx context.Context, ids ...string) (Change, error) {
	return m.change(ctx, ids, func(d *store.Draft, parts []consolidate.State) ([]consolidate.State, error) {
		merged, err := m.mergedRecord(d, parts)
		if err != nil {
			return nil, err
		}
		// A part that holds all the others' words takes them in as it is.
		if at := slices.IndexFunc(parts, func(p consolidate.State) bool { return p.ID == merged.ID }); at >= 0 {
			merged = d.RowOf(parts[at].Occurrence)
		} else {
			d.Add(merged)
		}
		for _, part := range parts {
			d.Supersede(&part.Record, merged, consolidate.Merged)
		}
		return []consolidate.State{{Record: *merged}}, nil
	})
}

func (m *Memory) mergedRecord(d *store.Draft, parts []consolidate.State) (*archive.Record, error) {
	if len(parts) < 2 {
		return nil, advice.Errorf("name two different records", "there is nothing to merge")
	}
	within := func(a, b string) bool { return strings.Contains(consolidate.Normal(b), consolidate.Normal(a)) }
	var quotes []string
	scope := ""
	for _, part := range parts {
		scope = cmp.Or(scope, part.Project)
		whole, _ := d.Record(part.ID)
		switch {
		case !consolidate.InScope(part.Project, d.Linked(scope)...):
			return nil, advice.Errorf("remember it with --scope global instead",
				"%s and %s are different scopes, and a merge would show each in the other", scope, part.Project)
		case part.Status != consolidate.Active:
			return nil, advice.Errorf("restore it first", "%s no longer holds: it is %s", part.ID, part.Status)
		case (part.Type == archive.Proposal) != (parts[0].Type == archive.Proposal):
			return nil, advice.Errorf("accept the proposal first", "a proposal cannot be merged with your own words")
		case !slices.ContainsFunc(quotes, func(q string) bool { return within(whole.Quote, q) }):
			quotes = slices.DeleteFunc(quotes, func(q string) bool { return within(q, whole.Quote) })
			quotes = append(quotes, whole.Quote)
		}
	}
	r := m.savedRecord("merge", strings.Join(quotes, "\n"))
	r.Type, r.Project = parts[len(parts)-1].Type, scope
	for _, part := range parts {
		r.Wording = cmp.Or(r.Wording, part.Wording)
	}
	consolidate.Describe(r)
	r.ID = consolidate.RecordID(r.Fact, r.Project)
	return r, dateMerged(r, parts)
}

// dateMerged gives a merged record the time of the part that says "tomorrow", so that this stays the same day.
func dateMerged(merged *archive.Record, parts []consolidate.State) error {
	var day dates.Day
	for _, part := range parts {
		said := dates.ParseStamp(part.EventTime).Day
		if said == 0 || !slices.ContainsFunc(dates.Meant(text.Fold(part.Quote), said), func(m dates.Mention) bool { return m.Relative }) {
			continue
		}
		if day != 0 && day != said {
			return advice.Errorf("remember it with the dates written out", "these count their dates from different days")
		}
		day, merged.EventTime, merged.Zone = said, part.EventTime, part.Zone
	}
	return nil
}

// Move makes records hold in a project alone or, with "", everywhere. Each is merged into a copy of itself there.
func (m *Memory) Move(ctx context.Context, project string, ids ...string) (Change, error) {
	return m.change(ctx, ids, func(d *store.Draft, states []consolidate.State) (moved []consolidate.State, err error) {
		for _, state := range states {
			if state.Status != consolidate.Active {
				return nil, advice.Errorf("restore it first", "%s no longer holds: it is %s", state.ID, state.Status)
			}
			if !strings.EqualFold(state.Project, project) {
				state.Record = *m.move(d, state, project)
			}
			moved = append(moved, state)
		}
		return moved, nil
	})
}

func (m *Memory) move(d *store.Draft, state consolidate.State, project string) *archive.Record {
	whole, _ := d.Record(state.ID)
	r := m.savedRecord("move", whole.Quote)
	r.Type, r.Project, r.Wording = state.Type, project, state.Wording
	if state.EventTime != "" { // by which its relative dates are read
		r.EventTime, r.Zone = state.EventTime, state.Zone
	}
	consolidate.Describe(r)
	r.ID, r.Frame = consolidate.RecordID(r.Fact, project), state.Frame
	d.Add(r)
	before := len(d.NewEvents)
	d.Supersede(&state.Record, r, consolidate.Merged)
	for _, e := range d.NewEvents[before:] {
		e.Project = "" // the old one ends everywhere
	}
	return r
}
