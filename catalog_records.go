package memfs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
)

// Two standings that a RecordFilter takes besides the statuses.
const (
	PinnedStanding     = "pinned"
	InConflictStanding = "conflict"
)

// A RecordFilter narrows the records. An empty field lets all through.
type RecordFilter struct {
	// Standing is "active", "superseded", "forgotten", PinnedStanding or InConflictStanding.
	Standing      string
	Project, Type string
}

// A listing is enough of a record's row to sort it, and to rule it out without folding it.
type listing struct {
	id, occurrence, kind, project, time string
	// unsure is set when the record's type or status can change without an event.
	unsure bool
}

// A ledgerSummary is what one chunk of a ledger holds.
type ledgerSummary struct {
	listings []*listing
	// named has the records and occurrences that events name, by the kind of event.
	named map[string][]string
}

func summarize(chunk archive.Chunk) *ledgerSummary {
	s := &ledgerSummary{named: map[string][]string{}}
	rows, _ := chunk.Passages()
	for _, row := range rows {
		// The strings are cloned so as not to keep the chunk's text alive.
		if r := row.Record; r != nil {
			s.listings = append(s.listings, &listing{
				strings.Clone(r.ID), strings.Clone(r.Occurrence), strings.Clone(r.Type), strings.Clone(r.Project), strings.Clone(r.EventTime),
				r.Foreign() || r.Origin == archive.FromSkill,
			})
		} else if e := row.Event; e != nil {
			names := append([]string{e.Record}, e.Occurrences...)
			if e.Kind == archive.Conflict {
				names = append(names, e.By)
			}
			for _, name := range names {
				s.named[e.Kind] = append(s.named[e.Kind], strings.Clone(name))
			}
		}
	}
	return s
}

// list brings the summaries up to date, reading only the chunks that are new.
func (c *Catalog) list(v *view) {
	live, kept := map[uint64]*ledgerSummary{}, 0
	var added []*listing
	for run := range v.ix.Runs() {
		s := v.ix.RunStretch(run)
		if !archive.IsLedger(s.Path) || live[s.Identity] != nil {
			continue
		}
		if known := c.ledgers[s.Identity]; known != nil {
			live[s.Identity], kept = known, kept+1
		} else if data, ok := v.ix.RunText(run); ok {
			live[s.Identity] = summarize(archive.Chunk{Extent: s.Extent, Path: s.Path, Data: data})
			added = append(added, live[s.Identity].listings...)
		}
	}
	if kept < len(c.ledgers) {
		gone := map[*listing]bool{}
		for identity, summary := range c.ledgers {
			for i := 0; live[identity] == nil && i < len(summary.listings); i++ {
				gone[summary.listings[i]] = true
			}
		}
		c.listed = slices.DeleteFunc(c.listed, func(l *listing) bool { return gone[l] })
	}
	if c.ledgers = live; len(added) > 0 {
		c.listed = mergeListings(c.listed, added)
	}
}

func mergeListings(sorted, added []*listing) []*listing {
	latestFirst := func(a, b *listing) int { return cmp.Or(cmp.Compare(b.time, a.time), cmp.Compare(a.id, b.id)) }
	slices.SortFunc(added, latestFirst)
	merged := make([]*listing, 0, len(sorted)+len(added))
	for _, next := range added {
		before, _ := slices.BinarySearchFunc(sorted, next, latestFirst)
		merged, sorted = append(append(merged, sorted[:before]...), next), sorted[before:]
	}
	return append(merged, sorted...)
}

func (c *Catalog) namedBy(kind string) map[string]bool {
	named := map[string]bool{}
	for _, summary := range c.ledgers {
		for _, name := range summary.named[kind] {
			named[name] = true
		}
	}
	return named
}

// mayAccept returns a test that passes at least the rows of the records that the filter accepts.
func (c *Catalog) mayAccept(f RecordFilter) func(*listing) bool {
	needs := map[string]string{
		consolidate.Superseded: archive.Supersede, consolidate.Forgotten: archive.Forget, PinnedStanding: archive.Pin, InConflictStanding: archive.Conflict,
	}[f.Standing]
	named, accepted := c.namedBy(needs), c.namedBy(archive.Accept)
	return func(l *listing) bool {
		return (f.Project == "" || strings.EqualFold(l.project, f.Project)) &&
			(l.unsure || (f.Type == "" || l.kind == f.Type || accepted[l.id]) && (needs == "" || named[l.id] || named[l.occurrence]))
	}
}

func (f RecordFilter) accepts(s consolidate.State) bool {
	if s.Status == "" || s.Status == consolidate.Purged || f.Type != "" && s.Type != f.Type {
		return false
	}
	switch f.Standing {
	case PinnedStanding:
		return s.Pinned && s.Status == consolidate.Active
	case InConflictStanding:
		return len(s.Conflicts) > 0
	}
	return f.Standing == "" || s.Status == f.Standing
}

// Records is List a page at a time, the last said first. Only the records on the page are folded.
func (c *Catalog) Records(ctx context.Context, filter RecordFilter, window Window) (page Page[Record], err error) {
	_, err = c.m.look(ctx, complete, func(v *view) error {
		c.list(v)
		page = Page[Record]{Items: []Record{}}
		may, seen := c.mayAccept(filter), map[string]bool{}
		for position, l := range c.listed {
			if !may(l) || seen[l.id] {
				continue
			}
			if seen[l.id] = true; position < window.From {
				continue
			}
			state := v.state(l.id)
			if !filter.accepts(state) || v.ledger.TurnPurged(state.Turn) {
				continue
			}
			if len(page.Items) == window.Limit {
				page.Next = position
				break
			}
			page.Items = append(page.Items, v.located(state))
		}
		return ctx.Err()
	})
	return page, err
}
