package change

import (
	"slices"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// Evidence is how two statements stand to each other.
type Evidence struct {
	// Adjacent is set if nothing was said between them.
	Adjacent bool
	Plainly  Plainly
	// Likeness is that of their meanings, and WithReply the same with the later's reply.
	Likeness, WithReply float32
	// ClauseLikeness is that of the two nearest clauses, and WordLikeness that of the two nearest things that differ.
	ClauseLikeness, WordLikeness float32
	// Kept is the share of the earlier that the later has, and KeptInReply that the later's reply has.
	// Known is the share of the later that the earlier has.
	Kept, KeptInReply, Known float32
	// Shared is the weight of the words in common. OldBesides and NewBesides are that of the words with no counterpart.
	Shared, OldBesides, NewBesides float32
	// Swap is the kind of value for which the later has another, and SwapLikeness how alike the two are.
	Swap         Kind
	Swapped      int
	SwapLikeness float32
	// ValuesKept and ValuesGone count the earlier's names and numbers that the later has and lacks.
	ValuesKept, ValuesGone, ValuesNew int
	// Changes is set if the later has a word of change, and Explicit if it says that something was wrong.
	Changes, Explicit bool
	// Opposed is set if only one of the two denies something.
	Opposed bool
	// Reserved is set if it is for once, adds, confirms or is hearsay.
	Reserved bool
	// ElsewhereInOld is set if the earlier has a clause with a value of its own that the later does not touch.
	ElsewhereInOld bool

	earlier, later *Statement
	olds, news     []role
}

// Compare lines up two statements.
func Compare(earlier, later *Statement, adjacent bool) Evidence {
	e := Evidence{
		Adjacent: adjacent, Plainly: plainly(earlier, later, adjacent), earlier: earlier, later: later,
		Likeness: earlier.vector.Likeness(&later.vector), WithReply: earlier.vector.Likeness(&later.withReply),
		Kept: later.Coverage(earlier.Words), KeptInReply: later.reply.Coverage(earlier.Words), Known: earlier.Coverage(later.Words),
		Changes: later.Cues.Has(wordsOfChange...), Explicit: later.Cues.Has("explicit"),
		Opposed:  earlier.Cues.Has("denies", "stops") != later.Cues.Has("denies", "stops"),
		Reserved: later.Cues.Has("once", "adds", "confirms", "hearsay"),
	}
	e.olds, e.news, e.SwapLikeness, e.WordLikeness = align(earlier, later)
	for i, w := range earlier.Words {
		isValue := count(w.Kind != Plain)
		switch e.olds[i] {
		case shared:
			e.Shared, e.ValuesKept = e.Shared+w.weight, e.ValuesKept+isValue
		case swapped:
			e.Swap, e.Swapped, e.ValuesGone = max(e.Swap, w.Kind), e.Swapped+1, e.ValuesGone+isValue
		case besides:
			e.OldBesides, e.ValuesGone = e.OldBesides+w.weight, e.ValuesGone+isValue
		case cue:
		}
	}
	for i, w := range later.Words {
		e.NewBesides += w.weight * float32(count(e.news[i] == besides))
		e.ValuesNew += count(w.Kind != Plain && e.news[i] != shared)
	}
	for i := range earlier.clauseVectors {
		for j := range later.clauseVectors {
			e.ClauseLikeness = max(e.ClauseLikeness, earlier.clauseVectors[i].Likeness(&later.clauseVectors[j]))
		}
	}
	e.ElsewhereInOld = len(earlier.clauses) > 1 && slices.ContainsFunc(earlier.clauses, e.isUntouched)
	return e
}

func isThing(w Word) bool { return !w.isQuantity() && (w.part == words.Noun || w.part == words.Name) }

// isUntouched reports whether a clause of the earlier says something of which the later has no word.
func (e *Evidence) isUntouched(clause text.Span) bool {
	var weight float32
	for i, w := range e.earlier.Words {
		if w.Start >= clause.Start && w.End <= clause.End && e.olds[i] != cue {
			if e.olds[i] == shared {
				return false
			}
			weight += w.weight
		}
	}
	return weight > 1
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
