package store

import (
	"slices"
	"strings"
	"sync"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
	"memfs/internal/dates"
	"memfs/recall"
)

// Later returns the later statements on the subject of a hit's records, and theirs in turn, the newest first.
// found is what the same question found, where a statement may be that was too unlike the hit to be linked to it.
func (f *Filter) Later(hit recall.Hit, found ...recall.Hit) (later []recall.Hit) {
	const most, mostTried = 2, 8
	var ids []string
	for _, r := range hit.Records {
		if f.count(archive.HistoryKey(r.ID)) > 0 {
			ids = append(ids, f.State(r.ID).FollowedBy...)
		}
	}
	for i := 0; i < min(len(ids), mostTried); i++ {
		state := f.State(ids[i])
		if state.SupersededBy != "" && state.Status == consolidate.Superseded {
			ids = append(ids, state.SupersededBy)
		}
		next, shown := f.ShowRecord(ids[i])
		if !shown || quoting(next.ID)(hit) || slices.ContainsFunc(later, next.Repeats) || f.AsOf != 0 && next.Passage.Time.Day > f.AsOf {
			continue
		}
		next.Score = hit.Score
		later, ids = append(later, next), append(ids, state.FollowedBy...)
	}
	slices.SortStableFunc(later, func(a, b recall.Hit) int { return dates.Compare(b.Passage.When(), a.Passage.When()) })
	if len(later) > 0 {
		return later[:min(len(later), most)]
	}
	update, ok := likelyUpdate(hit, found)
	if !ok {
		return nil
	}
	f.annotate(&update)
	if slices.ContainsFunc(update.Records, func(r *archive.Record) bool { return len(f.replacements(r.ID)) > 0 }) { // of something else
		return nil
	}
	return []recall.Hit{update}
}

// likelyUpdate returns the first of some hits that the user said on a later day than another, and that may be about
// its subject. A small chance is enough, since one question has found them both.
func likelyUpdate(hit recall.Hit, found []recall.Hit) (update recall.Hit, ok bool) {
	const longest, leastChance = 400, 0.05
	isShortTurn := func(h recall.Hit) bool { return h.Passage.Role == archive.User && len(h.Text) <= longest }
	isPassingWork := len(hit.Records) == 0 && hit.Project != ""
	if !isShortTurn(hit) || isPassingWork {
		return update, false
	}
	earlier := sync.OnceValue(func() *change.Statement { return change.Of(hit.Text, "") })
	for _, next := range found {
		if !isShortTurn(next) || next.Passage.Time.Day <= hit.Passage.Time.Day {
			continue
		}
		evidence := change.Compare(earlier(), change.Of(next.Text, ""), false)
		if change.Shipped.Chance(change.Follows, &evidence) >= leastChance {
			return next, true
		}
	}
	return update, false
}

// mayBeSibling reports whether a later statement seems to say of another thing what a hit says of the one that was asked
// about, as "search takes 90 ms" does beside "login takes 200 ms": it is much like the hit, and lacks the question's subject.
func mayBeSibling(hit, next recall.Hit) bool {
	const leastKept, leastAlike = 0.3, 0.5
	isValue := func(w change.Word) bool { return w.Kind != change.Plain }
	asked := slices.DeleteFunc(change.Read(strings.Join(hit.Matched(), ", ")).Words, isValue)
	earlier, later := change.Of(hit.Text, ""), change.Of(next.Text, "")
	subject := slices.DeleteFunc(slices.Clone(later.Words), isValue)
	hasOtherSubject := len(asked) > 0 && later.Coverage(asked) < 1 && len(subject) > 0 && earlier.Coverage(subject) < 1
	e := change.Compare(earlier, later, false)
	isSameForm := e.Shared > 0 && e.Swapped > 0
	return hasOtherSubject && (e.Kept >= leastKept || e.Likeness >= leastAlike || isSameForm)
}

func quoting(record string) func(recall.Hit) bool {
	return func(h recall.Hit) bool {
		return slices.ContainsFunc(h.Records, func(r *archive.Record) bool { return r.ID == record })
	}
}
