package store

import (
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/recall"
)

// replacements returns the events in force by which a record took the place of others.
func (f *Filter) replacements(id string) []*archive.Event {
	return slices.DeleteFunc(f.ledger.Events(archive.HistoryKey(id)), func(e *archive.Event) bool {
		return e.Kind != archive.Supersede || e.By != id || e.Reason == consolidate.Merged || !f.InForce(e)
	})
}

// withFormer puts before each hit the statement that it replaced, if a question is about a time when that one held.
func (f *Filter) withFormer(question string, hits []recall.Hit) (all []recall.Hit) {
	const longestChain = 50
	if f.AsOf != 0 || f.Retired || !slices.ContainsFunc(hits, func(h recall.Hit) bool { return len(h.Records) > 0 }) {
		return hits
	}
	day := recall.PastDay(question, f.Today())
	if day == 0 {
		return hits
	}
	who := f.Audience
	who.AsOf = day
	then := f.For(who)
	for _, hit := range hits {
		var events []*archive.Event
		for _, r := range hit.Records {
			events = append(events, f.replacements(r.ID)...)
		}
		for i := 0; i < min(len(events), longestChain); i++ {
			changed := dates.ParseStamp(events[i].EventTime).Day
			if changed <= day || change.OwnsMistake(text.Fold(f.State(events[i].By).Quote)) {
				continue
			}
			state := then.State(events[i].Record)
			wasSaid := slices.ContainsFunc(state.Rows, func(r *archive.Record) bool { return dates.ParseStamp(r.EventTime).Day <= day })
			if former, shown := then.showState(state); shown && wasSaid {
				former.Score, former.Ended = hit.Score, changed.String()
				all = withNew(all, former)
			} else {
				events = append(events, f.replacements(events[i].Record)...)
			}
		}
		all = append(all, hit)
	}
	return all
}
