package store

import (
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/meaning"
	"memfs/recall"
)

// The reasons for which records are worth a look.
const (
	MayBeJunk    = "doubtful"
	MayBeChanged = "change"
	MayBeTheSame = "duplicate"
)

// A Doubt is one record, or two with the later first, and why they are worth a look.
type Doubt struct {
	Why     string       `json:"why"`
	Records []recall.Hit `json:"records"`
}

// Doubts returns some of those about the latest records, and leaves out what someone has kept or pinned.
func (f *Filter) Doubts(most int) []Doubt {
	const lookedAt, surest = 400, consolidate.Weakest + 1
	scopes := f.Projects
	if f.AllProjects {
		for _, use := range f.projectUses() {
			scopes = append(scopes, use.Name)
		}
	}
	within := f.For(Audience{Projects: scopes})
	rows, _ := within.LastingRows(lookedAt, func(_ int, said dates.Day, _ bool) float32 { return float32(said) })
	settled, seen := slices.Concat(f.Marked(archive.Keep), f.Marked(archive.Pin)), map[string]bool{}
	doubts := []Doubt{}
	for _, row := range rows {
		if len(doubts) == most || seen[row.ID] || slices.Contains(settled, row.ID) {
			continue
		}
		hit, shown := f.ShowRecord(row.ID)
		if seen[row.ID] = true; !shown {
			continue
		}
		record := hit.Records[0]
		if later := f.laterOrRival(hit); len(later) > 0 {
			doubts = append(doubts, Doubt{MayBeChanged, []recall.Hit{later[0], hit}})
		} else if same, found := f.olderTwin(hit); found {
			doubts, seen[same.ID] = append(doubts, Doubt{MayBeTheSame, []recall.Hit{hit, same}}), true
		} else if record.Weight() <= surest && f.Times(row.ID) == 1 || record.Review != "" {
			doubts = append(doubts, Doubt{MayBeJunk, []recall.Hit{hit}})
		}
	}
	return doubts
}

func (f *Filter) laterOrRival(hit recall.Hit) []recall.Hit {
	later := f.Later(hit)
	for _, id := range hit.Conflicts {
		if rival, ok := f.ShowRecord(id); ok && !dates.Before(rival.Passage.When(), hit.Passage.When()) {
			later = append(later, rival)
		}
	}
	return later
}

func (f *Filter) olderTwin(hit recall.Hit) (recall.Hit, bool) {
	const leastLikeness = 0.75
	for _, st := range f.nearestStatements(new(meaning.OfText(hit.Text)), f.Linked(hit.Project), leastLikeness) {
		row := f.rowOfStatement(st)
		if row == nil || row.ID == hit.ID || dates.Before(hit.Passage.When(), row.When()) {
			continue
		}
		if same, ok := f.ShowRecord(row.ID); ok && len(f.laterOrRival(same)) == 0 {
			return same, true
		}
	}
	return recall.Hit{}, false
}
