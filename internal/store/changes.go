package store

import (
	"slices"
	"strings"
	"sync"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
	"memfs/internal/dates"
	"memfs/internal/meaning"
	"memfs/internal/text"
)

// Earlier finds passages like a text that the speaker of a passage may correct.
func (f *Filter) Earlier(like string, p *archive.Passage) []archive.Passage {
	const searched = 8
	return f.similar(like, searched, f.within(p.Project).Projects, f.reachesAll(p))
}

// reachesAll reports whether words can be about any project: they are the person's own, and said in none.
// A session speaks only of what it can see.
func (f *Filter) reachesAll(p *archive.Passage) bool {
	return f.AllProjects && p.Project == "" && !archive.IsDialogue(p.Path)
}

// Holds reports whether a sentence is not retired.
func (f *Filter) Holds(s consolidate.Sentence) bool { return f.ledger.Retirement(s.Occurrence) == nil }

// PastOf returns what a passage is held against.
func (d *Draft) PastOf(p *archive.Passage, previous func() *consolidate.Reading) consolidate.Past {
	ledger := sync.OnceValue(func() consolidate.Ledger { return d.within(p.Project) })
	if previous != nil {
		previous = sync.OnceValue(previous)
	}
	return consolidate.Past{
		Voices: d.voices(), Statements: d.compared, Previous: previous, Live: d.timing == Live && p.Turn == "",
		Similar: func(like string) []archive.Passage { return d.Earlier(like, p) },
		Nearest: func(v *meaning.Vector) []*archive.Record { return d.nearest(v, ledger().Projects) },
		Holds:   func(o consolidate.Occurrence) bool { return ledger().Retirement(o) == nil },
	}
}

// takeChanges adds the events for what a passage changes, and reports whether it replaces anything.
// One that is not new may since have been overruled, so it can only follow something, as its reply may now show.
func (d *Draft) takeChanges(changes []consolidate.Change, isNew bool) (replaced bool) {
	for _, c := range changes {
		if !isNew && (c.Relation == change.Repeats || !c.Old.Lasts()) {
			continue
		}
		if row := d.rowOf(c.By); !isNew && row != nil {
			// Of two that were weighed and have one time, nothing tells any more which came first.
			isUnordered := row.Strength > 0 && !dates.Before(c.Old.Passage().When(), row.When())
			if isUnordered || len(d.replacements(row.ID)) > 0 { // what replaced one thing is about no other
				continue
			}
		}
		old, _ := d.RowFor(c.Old)
		if old == nil || !d.stands(old) {
			continue
		}
		by, _ := d.rowAs(c.By, func() *archive.Record { return rowOfChange(c, old) })
		switch {
		case by == nil || by.ID == old.ID || c.Relation == change.Repeats, !isNew && d.Retirement(by) != nil:
		case c.Relation == change.Replaces && isNew:
			d.Supersede(old, by, consolidate.Said)
			replaced = true
		default:
			d.Follow(old, by)
			if d.timing == Live && c.IsLikely() && old.Weight() > consolidate.Weakest {
				d.MayChange = append(d.MayChange, old.ID)
			}
		}
	}
	return replaced
}

func rowOfChange(c consolidate.Change, old *archive.Record) *archive.Record {
	// A guess takes words out of their project only for a statement that is sure, and from a message that is short.
	const longestWidened, surely = 400, 4
	widens := c.Relation == change.Follows && c.IsLikely() && old.Project == "" && old.Weight() >= surely && len(c.By.Passage().Text) <= longestWidened
	if widens { // they must speak of the statement or of the user, whom Chinese leaves unnamed
		gist := consolidate.GistOf(c.By.Text())
		widens = gist.Touches(consolidate.GistOf(old.Fact)) || gist.Personal || text.HasCJK(c.By.Text())
	}
	if c.Relation == change.Replaces || widens {
		return c.By.RowInScopeOf(old, c.Relation == change.Replaces)
	}
	row := c.By.Row()
	if row.Origin != archive.Derived {
		return row
	}
	row.Strength = max(row.Strength, consolidate.Weakest)
	if c.Relation == change.Repeats && strings.EqualFold(row.Project, old.Project) {
		row.ID = old.ID
	}
	return row
}

// Follow notes that a record is a later one on the subject of another, unless the two are linked already.
func (d *Draft) Follow(old, by *archive.Record) {
	linked := slices.ContainsFunc(d.ledger.Events(archive.HistoryKey(old.ID)), func(e *archive.Event) bool {
		return e.Record == old.ID && e.By == by.ID && (e.Reason != "" || d.InForce(e))
	})
	if !linked {
		d.link(&archive.Event{Kind: archive.Follow, Record: old.ID, Reason: consolidate.Said}, by)
	}
}

// noteRival marks a conflict with a statement that gives another value for the same thing. Three or more are a series.
func (d *Draft) noteRival(row *archive.Record, p *archive.Passage) {
	const longestSeries = 8
	if row.Frame == "" || d.count(archive.FrameKey(row.Frame)) > longestSeries {
		return
	}
	ledger := d.within(p.Project)
	holds := func(r *archive.Record) bool { return ledger.Retirement(consolidate.OccurrenceOf(r)) == nil }
	rivals := map[string]*archive.Record{}
	for _, other := range d.Rows(archive.FrameKey(row.Frame)) {
		inScope := d.reachesAll(p) || consolidate.InScope(other.Project, ledger.Projects...)
		inOneBreath := other.Turn != "" && other.Turn == row.Turn
		if inScope && !inOneBreath && other.Lasts() && holds(other) && !consolidate.SameValue(other.Fact, row.Fact) {
			rivals[other.ID] = other
		}
	}
	for _, rival := range rivals {
		if len(rivals) == 1 && holds(row) && !d.hadConflict(rival, row) {
			d.Conflict(rival, row, consolidate.Said)
		}
	}
}

// hadConflict reports whether two records were ever in conflict. A person may have settled that.
func (d *Draft) hadConflict(a, b *archive.Record) bool {
	return slices.ContainsFunc(d.ledger.Events(archive.HistoryKey(a.ID)), func(e *archive.Event) bool {
		return e.Kind == archive.Conflict && (e.By == b.ID || e.Record == b.ID)
	})
}
