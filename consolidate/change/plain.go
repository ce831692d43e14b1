package change

import (
	"slices"
	"strings"
	"unicode/utf8"

	"memfs/internal/meaning"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// Plainly is how a later statement says, in so many words, that an earlier one no longer holds.
type Plainly uint8

// The ways.
const (
	NotPlainly Plainly = iota
	// NewValue names the subject, has a word of change, and gives another value of the same kind.
	NewValue
	// Ended says that what the earlier said has stopped, or that its value was left for another.
	Ended
	// Corrected comes straight after the earlier, and gives little but another value.
	Corrected
)

// A value is a run of words: "spare key", or "Friday at 3pm".
type value []Word

// A view is the earlier statement held against a few clauses of the later, so that what is tacked on does not matter.
type view struct {
	earlier, later *Statement
	clauses        Wording
	// named are the words of the clauses that the earlier has, and fresh the others. gone are those that only the earlier has.
	named       []Word
	fresh, gone []value
}

func plainly(earlier, later *Statement, adjacent bool) Plainly {
	const mostClauses = 3
	if len(earlier.Words) == 0 || !later.mayChange() || later.Cues.Has("once", "hearsay") || later.deniesChange() {
		return NotPlainly
	}
	if !adjacent && earlier.differsThroughout(&later.Wording) {
		return NotPlainly
	}
	for from := range later.clauses {
		for to := from; to < min(from+mostClauses, len(later.clauses)); to++ {
			v := viewOf(earlier, later, text.Span{Start: later.clauses[from].Start, End: later.clauses[to].End})
			if v.clauses.Cues.Has("adds", "confirms") || len(v.named) == 0 && !adjacent {
				continue
			}
			if v.gone = earlier.valuesLackedBy(&v.clauses); len(v.gone) > 1 && !adjacent {
				continue
			}
			switch v.fresh = v.clauses.valuesLackedBy(&earlier.Wording); {
			case v.isAboutAnother():
			case v.givesNewValue():
				return NewValue
			case v.ends():
				return Ended
			case adjacent && from == 0 && v.corrects():
				return Corrected
			}
		}
	}
	return NotPlainly
}

// differsThroughout rules out most pairs at little cost: a change leaves all of a statement but one value.
func (w *Wording) differsThroughout(later *Wording) bool {
	const mostValues = 2 // a few clauses alone may join two
	return len(w.valuesLackedBy(later)) > mostValues
}

// deniesChange recognises "don't move it" and 没改.
func (w *Wording) deniesChange() bool {
	for i := 1; i < len(w.Cues); i++ {
		before, next := w.Cues[i-1], w.Cues[i]
		if before.Is("denies") && isAny(next, "change", "becomes", "stops") && next.Start-before.End <= len(" be ") {
			return true
		}
	}
	return false
}

func viewOf(earlier, later *Statement, span text.Span) view {
	outside := func(s text.Span) bool { return s.Start < span.Start || s.End > span.End }
	v := view{earlier: earlier, later: later, clauses: Wording{
		lower: strings.Repeat(" ", span.Start) + span.Of(later.lower),
		Words: slices.DeleteFunc(slices.Clone(later.Words), func(w Word) bool { return outside(w.Span) }),
		Cues:  slices.DeleteFunc(slices.Clone(later.Cues), func(cue text.Match) bool { return outside(cue.Span) }),
	}}
	for _, w := range v.clauses.Words {
		if v.clauses.isTelling(w) && earlier.has(w) {
			v.named = append(v.named, w)
		}
	}
	return v
}

func (w *Wording) isTelling(word Word) bool {
	return !w.isIn(word, wordsOfChange...) && !w.isIn(word, units...) && !w.isIn(word, "aspect", "denies", "from", "refers", "third")
}

// valuesLackedBy leaves out verbs, which come and go with the wording, and what the text itself gives up.
func (w *Wording) valuesLackedBy(other *Wording) (values []value) {
	const widestJoint = len("pm at the ")
	inRun := false
	for _, word := range w.Words {
		if !w.isTelling(word) {
			continue
		}
		if other.has(word) || word.part == words.Verb || word.isQuantity() && w.givesUp(word) {
			inRun = false
			continue
		}
		if last := len(values) - 1; inRun && w.continues(values[last][len(values[last])-1], word, widestJoint) {
			values[last] = append(values[last], word)
		} else {
			values = append(values, value{word})
		}
		inRun = true
	}
	return values
}

func (w *Wording) continues(before, next Word, widestJoint int) bool {
	if before.isQuantity() || next.isQuantity() {
		return before.isQuantity() && next.Start-before.End <= widestJoint && (next.isQuantity() || next.Start-before.End <= 1)
	}
	return w.touch(before, next)
}

// touch reports whether nothing but a space, a hyphen or a possessive stands between two words.
func (w *Wording) touch(a, b Word) bool {
	if a.Start > b.Start {
		a, b = b, a
	}
	return a.End <= b.Start && strings.Trim(w.lower[a.End:b.Start], " -._/的") == ""
}

// givesUp reports whether a word comes straight after "not", "from", "no longer" or the like.
func (w *Wording) givesUp(word Word) bool {
	return slices.ContainsFunc(w.Cues, func(cue text.Match) bool {
		if cue.End > word.Start || !isAny(cue, "denies", "from", "stops") || strings.ContainsAny(w.lower[cue.End:word.Start], ",;.") {
			return false
		}
		return !slices.ContainsFunc(w.Words, func(o Word) bool {
			return o.Start >= cue.End && o.End <= word.Start && o.part != words.Verb && w.isTelling(o)
		})
	})
}

// isAboutAnother recognises "her rent", and a subject that has gained a word: "the wedding rehearsal".
func (v *view) isAboutAnother() bool {
	for _, cue := range v.later.Cues {
		comesFirst := cue.Start < len(v.clauses.lower) && (len(v.named) == 0 || cue.Start < v.named[0].Start)
		if isAny(cue, "third", "person") && comesFirst && !strings.Contains(v.earlier.lower, cue.Of(v.later.lower)) && !v.isActor(cue.Span) {
			return true
		}
	}
	return slices.ContainsFunc(v.earlier.Cues, func(cue text.Match) bool {
		return cue.Is("person") && cue.Start <= v.earlier.Words[0].End && !strings.Contains(v.later.lower, cue.Of(v.earlier.lower))
	})
}

// isActor recognises who makes the change in "my boss moved the review".
func (v *view) isActor(who text.Span) bool {
	verb, found := v.clauses.Cues.First("change")
	return found && len(v.named) > 0 && who.End <= verb.Start && verb.End <= v.named[0].Start && !v.clauses.givesUp(v.named[0])
}

func (v *view) givesNewValue() bool {
	fresh := slices.DeleteFunc(slices.Clone(v.fresh), func(run value) bool { return v.isActor(run[len(run)-1].Span) })
	if len(v.named) == 0 || len(fresh) != 1 || len(v.gone) != 1 || !v.areAlike(v.gone[0], fresh[0]) || v.differsBesides() {
		return false
	}
	old, next := v.gone[0], fresh[0]
	// A thing is the value only at the end of a statement, or at the start of both: "Bob is the fire warden now".
	if !old[0].isQuantity() {
		bothLead := old[0].Start == v.earlier.Words[0].Start && next[0].Start < v.named[0].Start
		if bothLead && (old[0].Kind != Name || v.earlier.qualifiesIn(old, &v.clauses) && !v.earlier.Cues.Has("role")) {
			return false
		}
		if !bothLead && (next[0].Start < v.named[0].Start && !v.isCorrection() || v.earlier.qualifiesIn(old, &v.clauses) && v.clauses.qualifiesIn(next, &v.earlier.Wording)) {
			return false
		}
	}
	return v.isCorrection() || slices.ContainsFunc(v.clauses.Cues, func(cue text.Match) bool {
		return cue.Is("now") && !v.clauses.Cues.Has("stops") || isAny(cue, "change", "becomes") && (cue.End <= next[0].Start || cue.Is("from"))
	})
}

// differsBesides reports whether the two also differ in a verb or an aspect: the dog is fed, and the dog is walked.
func (v *view) differsBesides() bool {
	own := func(w, other *Wording) []Word {
		return slices.DeleteFunc(slices.Clone(w.Words), func(word Word) bool {
			isLight := word.part == words.Verb && w.isTelling(word) || isThing(word) && w.isIn(word, "aspect")
			return !isLight || other.has(word)
		})
	}
	olds, news := own(&v.earlier.Wording, &v.clauses), own(&v.clauses, &v.earlier.Wording)
	return len(news) > 0 && (len(olds) > 0 || news[0].part == words.Verb)
}

// isCorrection reports whether the clauses, or one before them, say that something was wrong.
func (v *view) isCorrection() bool {
	return slices.ContainsFunc(v.later.Cues, func(cue text.Match) bool {
		return isAny(cue, "explicit", "hesitates") && cue.Start < len(v.clauses.lower)
	})
}

// qualifiesIn reports whether a value touches a thing that another text has.
func (w *Wording) qualifiesIn(run value, other *Wording) bool {
	return slices.ContainsFunc(w.Words, func(word Word) bool {
		return isThing(word) && other.has(word) && (w.touch(word, run[0]) || w.touch(word, run[len(run)-1]))
	})
}

// areAlike reports whether one value could stand in another's place: two days, two sums of money, or two things of a kind.
func (v *view) areAlike(old, next value) bool {
	const leastForNames, leastInOneFrame = 0.25, 0.2
	if old[0].isQuantity() || next[0].isQuantity() {
		oldUnit, nextUnit := v.earlier.unitOf(old), v.clauses.unitOf(next)
		counted := !old[len(old)-1].isQuantity() || !next[len(next)-1].isQuantity() // two cats, two dogs
		return old[0].isQuantity() && next[0].isQuantity() && !counted && (oldUnit == nextUnit || oldUnit == "" || nextUnit == "")
	}
	a, b := meaning.OfText(v.earlier.textOf(old)), meaning.OfText(v.later.textOf(next))
	likeness, areNames := a.Likeness(&b), old.hasName() && next.hasName()
	if len(v.named) >= 2 && len(v.gone) == 1 && (areNames || likeness >= leastInOneFrame) { // all else is the same
		return true
	}
	return likeness >= leastNear || areNames && (likeness >= leastForNames || likeness == 0) || likeness >= leastForNames && v.clauses.Cues.Has("becomes", "explicit")
}

func (run value) hasName() bool {
	return slices.ContainsFunc(run, func(w Word) bool { return w.Kind == Name })
}

func (w *Wording) textOf(run value) string { return w.lower[run[0].Start:run[len(run)-1].End] }

func (w *Wording) unitOf(run value) string {
	first := run[0]
	if first.Kind == Weekday || first.Kind == Month {
		return "date"
	}
	if sign, _ := utf8.DecodeLastRuneInString(w.lower[:first.Start]); strings.ContainsRune("$£€¥", sign) {
		return "money"
	}
	for _, cue := range w.Cues {
		follows := first.Kind == Number && cue.Start > first.Start && cue.Start <= first.End+1
		if at := slices.IndexFunc(units, cue.Is); follows && at >= 0 {
			return units[at]
		}
	}
	return ""
}

func (v *view) ends() bool {
	if len(v.named) == 0 || len(v.fresh) > 1 || len(v.gone) > 1 {
		return false
	}
	if len(v.fresh) == 1 && (v.fresh[0][0].Start < v.named[0].Start && !v.clauses.Cues.Has("change") || v.clauses.qualifiesIn(v.fresh[0], &v.earlier.Wording)) {
		return false
	}
	// What has a name can be given up without saying what it was for: "we switched from Mocha to Vitest".
	for _, word := range v.named {
		isWhole := len(v.gone) == 0 || word.Kind == Name && v.clauses.Words[0].Start >= v.firstCue().Start
		if isWhole && v.clauses.givesUp(word) && !v.earlier.Cues.Has("denies", "stops") && (len(v.fresh) == 1 || v.clauses.Cues.Has("stops", "now", "explicit")) {
			return true
		}
	}
	return len(v.gone)+len(v.fresh) == 0 && v.clauses.Cues.Has("stops") && !v.earlier.Cues.Has("stops")
}

func (v *view) firstCue() text.Match {
	at := slices.IndexFunc(v.clauses.Cues, func(cue text.Match) bool { return isAny(cue, wordsOfChange...) })
	if at < 0 {
		return text.Match{Span: text.Span{Start: len(v.clauses.lower)}}
	}
	return v.clauses.Cues[at]
}

func (v *view) corrects() bool {
	const mostWords = 7
	if len(v.fresh) != 1 || len(v.earlier.Words) > mostWords || len(v.earlier.clauses) > 1 || v.differsBesides() {
		return false
	}
	next := v.fresh[0]
	saysOnlyThat := !slices.ContainsFunc(v.clauses.Words, func(w Word) bool {
		return w.Start < next[0].Start && isThing(w) && !v.earlier.has(w) && !v.clauses.isIn(w, wordsOfChange...)
	})
	alike := slices.DeleteFunc(slices.Clone(v.gone), func(old value) bool { return !v.areAlike(old, next) })
	if next[0].isQuantity() {
		return saysOnlyThat && len(alike) == 1 && (v.isCorrection() || v.clauses.Cues.Has("change", "becomes"))
	}
	// After "no wait" a name needs no likeness, since the table does not know every tool.
	isName := next.hasName() && len(v.gone) > 0 && !v.gone[len(v.gone)-1][0].isQuantity()
	return saysOnlyThat && v.clauses.Cues.Has("explicit") && (len(alike) > 0 || isName)
}
