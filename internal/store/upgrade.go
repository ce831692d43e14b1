package store

import (
	"cmp"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/recall/index"
)

// The first release made a record of most sentences, and superseded on weak signs. Its rows have no strength, and its
// guesses no reason. None is removed, since a machine that still runs it would only make them again.

// isUpgraded reports whether consolidate has looked at such rows.
func (s *Snapshot) isUpgraded() bool { return s.count(archive.EventKey(archive.Upgrade)) > 0 }

func isGuess(e *archive.Event) bool {
	return (e.Kind == archive.Supersede || e.Kind == archive.Conflict) && e.Reason == "" && e.ByOccurrence != ""
}

// isUnlisted reports whether the upgrade has taken a record off the list.
func (f *Filter) isUnlisted(state *consolidate.State) bool { return f.isUpgraded() && f.isJunk(state) }

// isJunk reports whether only the first release took a record for one, and nothing that holds has happened to it.
func (f *Filter) isJunk(state *consolidate.State) bool {
	for _, row := range f.Rows(archive.RecordKey(state.ID)) {
		if row.Origin != archive.Derived || row.Strength > 0 {
			return false
		}
	}
	return !slices.ContainsFunc(state.History, func(e *archive.Event) bool {
		return !isGuess(e) && e.Reason != consolidate.Reviewed || isGuess(e) && f.InForce(e)
	})
}

// review undoes the guesses that today's comparison would not make.
func (r *run) review() {
	for _, kind := range []string{archive.Supersede, archive.Conflict} {
		for _, e := range r.ledger.Events(archive.EventKey(kind)) {
			old, by := cmp.Or(r.Rows(archive.RecordKey(e.Record))...), r.RowOf(e.ByOccurrence)
			if !isGuess(e) || old == nil || by == nil || old.Origin == archive.FromSkill || r.ledger.Undone(e.ID) || r.stillHolds(e, old, by) {
				continue
			}
			r.AddEvent(&archive.Event{ID: r.derivedID(archive.Restore, e.ID), Kind: archive.Restore, Undoes: []string{e.ID}, Reason: consolidate.Reviewed})
			r.undone = append(r.undone, e)
			if kind == archive.Supersede {
				r.link(&archive.Event{Kind: archive.Follow, Record: old.ID, Reason: consolidate.Reviewed}, by)
			}
		}
	}
}

func (r *run) stillHolds(e *archive.Event, old, by *archive.Record) bool {
	if e.Kind == archive.Conflict {
		old = r.RowOf(old.Occurrence)
		return old.Lasts() && by.Lasts() && consolidate.FrameOf(old) != "" && consolidate.FrameOf(old) == consolidate.FrameOf(by)
	}
	// What was purged cannot be read, and what the user forgot was not to bring back what it had corrected.
	later := r.source(by)
	if retired := r.Retirement(by); later == nil || retired != nil && retired.Kind != archive.Supersede {
		return true
	}
	adjacent := old.Turn != "" && r.promptBefore(&later.Passage).Turn == old.Turn || old.Turn == "" && old.EventTime == by.EventTime
	earlier := r.Read(new(old.Quoted())).Sentences
	return len(earlier) > 0 && slices.ContainsFunc(r.Read(&later.Passage).Weigh("").Sentences, func(s consolidate.Sentence) bool {
		return s.Replaces(earlier[0], adjacent)
	})
}

// dropJunk marks the folder as upgraded if it has rows of the first release, and notes those that leave the list.
func (r *run) dropJunk(ledgers []index.Chunk) {
	if r.isUpgraded() || !slices.ContainsFunc(ledgers, func(c index.Chunk) bool { return r.summary.Chunks[c.Identity].Unweighed }) {
		return
	}
	seen := map[string]bool{}
	for _, row := range r.LoadLedger() {
		if !seen[row.ID] && row.Origin == archive.Derived && !r.RowOf(row.Occurrence).Lasts() && r.isJunk(new(r.State(row.ID))) {
			r.unlisted = append(r.unlisted, row)
		}
		seen[row.ID] = true
	}
	r.AddEvent(&archive.Event{ID: r.derivedID(archive.Upgrade), Kind: archive.Upgrade})
}

// retiredInPieces finds the event that forgot or purged a part of a sentence, which the first release cut inside a link.
func (f *Filter) retiredInPieces(p *archive.Passage, sentence string) (final *archive.Event) {
	if !strings.Contains(sentence, "]") {
		return nil
	}
	for _, piece := range text.SentencesThroughLinks(sentence) {
		e := f.ledger.Retirement(consolidate.Occurrence{ID: consolidate.OccurrenceID(p, piece.Of(sentence))})
		if e != nil && e.Kind != archive.Supersede && piece.Of(sentence) != sentence {
			final = consolidate.MoreFinal(final, e)
		}
	}
	return final
}
