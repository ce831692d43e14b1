package consolidate

import (
	"slices"

	"memfs/internal/text"
)

// A comparison holds a later message against a claim, and collects the signs that answer three questions:
// is the message about the same thing (subject.go), does it do away with the old value (oldvalue.go, newvalue.go),
// and is it meant as a lasting change (manner.go)? verdict.go puts the answers together.
type comparison struct {
	old  *claim
	said *wording
	// known tells which words of the message the claim has too.
	known []bool
	// main is the clause of the message that has most to do with the claim.
	main clause
	// alternative is the word of the message that stands for the new value, or -1.
	alternative int
	// stretch is where the message differs from the claim, if it says the rest again.
	stretch text.Span
	signs   Signs
}

// signs returns nil for a message that has nothing in common with the claim and does not follow straight on it.
func (c *claim) signs(said *wording, adjacent bool) Signs {
	if len(c.words) == 0 || len(said.words) == 0 {
		return nil
	}
	x := comparison{old: c, said: said, known: make([]bool, len(said.words)), alternative: -1}
	for i := range said.words {
		x.known[i] = c.knows(said, i)
	}
	if !adjacent && !x.sharesMatterOnly() && !slices.ContainsFunc(c.words, func(w word) bool { return !w.cue && x.holds(w) }) {
		return nil
	}
	x.signs = make(Signs, 32)
	x.favour("bias", true)
	x.favour("adjacent", adjacent)
	x.main = x.mainClause()
	// Noted first, because a restatement may take the predicate for part of the value.
	x.doubt("predicate_missing", slices.ContainsFunc(c.topic[len(c.subject):], func(w word) bool {
		return w.isContent() && !w.isQuantity() && !x.holds(w)
	}))
	x.findRestatement()
	x.followOldValue()
	x.findNewValue()
	x.compareSubjects()
	x.readManner()
	x.guardAgainstChance()
	x.conclude()
	return x.signs
}

// knows reports whether the claim has word i of a message.
func (c *claim) knows(said *wording, i int) bool {
	w := said.words[i]
	if w.unit == "date" { // the second 6 of 6月6日 is new, where ours was 6月8日
		return countOf(w, said.words[:i]) < countOf(w, c.words)
	}
	share, _ := c.find(w)
	return share > 0.5 || said.sharesMatter(w, &c.wording)
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func countOf(w word, among []word) (n int) {
	for _, other := range among {
		n += count(w.same(other))
	}
	return n
}

func (x *comparison) favour(name string, holds bool) {
	if holds {
		x.signs[name] = 1
	}
}

func (x *comparison) doubt(name string, holds bool) {
	if holds {
		x.signs[name] = -1
	}
}

// has reports whether any of the signs was found.
func (x *comparison) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return x.signs[name] != 0 })
}

func (x *comparison) hasAll(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return x.signs[name] == 0 })
}

// held returns how well the message holds a word of the claim, from 0 to 1.
func (x *comparison) held(w word) float32 {
	share, _ := x.said.find(w)
	if share < 0.8 && x.old.sharesMatter(w, x.said) {
		return 0.8
	}
	return share
}

func (x *comparison) holds(w word) bool { return x.held(w) > 0.5 }

func (x *comparison) inValue(w word) bool { return slices.ContainsFunc(x.old.value, w.same) }

// isShared reports whether word i of the message is one of the claim's that says what it is about.
func (x *comparison) isShared(i int) bool {
	return x.known[i] && !x.said.words[i].cue && !x.said.words[i].isQuantity()
}

func (x *comparison) isExtraThing(i int) bool { return x.isExtra(i) && x.said.isThing(i) }

// isExtra reports whether word i of the message brings in something that the claim does not speak of.
func (x *comparison) isExtra(i int) bool {
	return !x.known[i] && x.said.words[i].isContent()
}

func (x *comparison) inMain(i int) bool { return x.main.from <= i && i < x.main.to }

// mainClause prefers a clause that shares the claim's topic, and then one in which something changes.
func (x *comparison) mainClause() (best clause) {
	bestScore := float32(-1)
	for _, c := range x.said.clauses {
		if c.from == c.to {
			continue
		}
		var score float32
		for i, w := range x.said.words[c.from:c.to] {
			switch {
			case x.known[c.from+i] && !w.cue && x.inValue(w):
				score += 0.3 * w.weight
			case x.known[c.from+i] && !w.cue:
				score += w.weight
			case x.canReplace(c.from + i):
				score += 0.2
			case !w.cue:
				score += 0.001
			}
		}
		if x.said.cuesIn(c.Span).Has("change", "becomes", "swaps", "now", "stops") {
			score += min(score+0.05, 0.5)
		}
		if score > bestScore {
			best, bestScore = c, score
		}
	}
	return best
}
