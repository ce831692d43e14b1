package memfs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
)

// A Record is a quoted statement as it stands now, and where its words are.
type Record struct {
	consolidate.State
	Path string `json:"path"`
	Line int    `json:"line"`
}

// ListOptions narrows a list.
type ListOptions struct {
	// All includes what was superseded or forgotten.
	All bool
	// Project, if set, leaves out the other projects, and OnlyGlobal all of them.
	Project    string
	OnlyGlobal bool
	Type, Tag  string
	// Conflicts keeps only the records that are in an unsettled conflict.
	Conflicts bool
}

// List returns records, oldest first.
func (m *Memory) List(ctx context.Context, options ListOptions) ([]Record, error) {
	if types := slices.Concat(Types(), consolidate.RuleClasses()); options.Type != "" && !slices.Contains(types, options.Type) {
		return nil, hint("use one of "+strings.Join(types, ", "), "%q is not a type", options.Type)
	}
	var records []Record
	_, err := m.look(ctx, complete, func(v *view) error {
		records = slices.DeleteFunc(v.allRecords(), func(r Record) bool { return !options.accepts(r) })
		return nil
	})
	return records, err
}

func (o ListOptions) accepts(r Record) bool {
	return (o.All || r.Status == consolidate.Active) && (o.Type == "" || r.Type == o.Type) && (o.Tag == "" || slices.Contains(r.Tags, o.Tag)) &&
		(r.Project == "" || !o.OnlyGlobal && (o.Project == "" || strings.EqualFold(r.Project, o.Project))) && (!o.Conflicts || len(r.Conflicts) > 0)
}

// allRecords folds the whole ledger in memory, which is quicker than a lookup for each record.
func (v *view) allRecords() []Record {
	cache := v.m.loadSayings()
	if cache.refresh(v, func(*chunkSayings) bool { return false }, nil) {
		saveCache(v.m.cachePath("sayings"), cache)
	}
	places, ids := cache.places(v), map[string]bool{}
	ledger := &consolidate.Ledger{Stands: func(r *archive.Record) bool { _, ok := places[r.Occurrence]; return ok }}
	for p := range v.passages(archive.IsLedger) {
		ledger.Add(*p)
		r := p.Record
		if r == nil {
			continue
		}
		if ids[r.ID] = true; r.Foreign() {
			if section, ok := v.foreignSections()[r.ID]; ok {
				places[r.Occurrence] = place{section.path, section.line}
			}
		} else if found := v.ruleSource(r, ""); found != nil {
			places[r.Occurrence] = place{found.Path, found.Line}
		} else if known, ok := places[r.Occurrence]; r.Origin != archive.Derived && (!ok || len(p.Path) < len(known.path)) {
			places[r.Occurrence] = place{p.Path, p.Line}
		}
	}
	records := make([]Record, 0, len(ids))
	for id := range ids {
		if state, ok := ledger.State(id); ok && state.Status != consolidate.Purged && !ledger.TurnPurged(state.Turn) {
			at := places[state.Occurrence]
			if state.Origin == archive.FromSkill {
				state.Type = v.m.Settings.Skills.classOf(&state.Record)
			}
			records = append(records, Record{state, at.path, at.line})
		}
	}
	slices.SortFunc(records, func(a, b Record) int {
		return cmp.Or(cmp.Compare(a.EventTime, b.EventTime), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
	})
	return records
}
