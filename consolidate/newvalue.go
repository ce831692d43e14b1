package consolidate

import (
	"slices"
	"strings"
)

// findNewValue looks for an alternative, which is a value of the old one's kind, and for an arrival, which is whatever
// follows "moved to" or 改成. A new value is often both.
func (x *comparison) findNewValue() {
	best := 0
	for i, w := range x.said.words {
		x.favour("arrival", w.arrived && x.inMain(i) && x.isExtra(i))
		if score := 1 + 3*count(x.inMain(i)) + 2*count(w.arrived) + 2*count(x.matchesExactly(w)); score > best && x.canReplace(i) {
			x.alternative, best = i, score
		}
	}
	if x.alternative >= 0 {
		x.describeAlternative()
	}
	if x.old.value[0].isQuantity() {
		x.doubt("no_alternative", x.alternative < 0)
	} else {
		x.doubt("other_class", !x.has("alternative_arrives") && x.arrivesInOtherClass())
		x.doubt("other_shape", !x.has("alternative_exact") && x.differsInShape())
	}
	// The Oak Room has a word of the Cedar Room, and Priya is named when she hands her project to Tom.
	if x.has("alternative", "arrival") && !x.has("value_repeated") || x.has("alternative_arrives") && x.said.cues.Has("hands") {
		delete(x.signs, "value_kept")
	}
}

// canReplace reports whether word i of the message is a new value of the old one's kind.
func (x *comparison) canReplace(i int) bool {
	w := x.said.words[i]
	if x.known[i] || w.ended || w.cue && w.class == "" || !x.fits(w) {
		return false
	}
	if last := x.said.words[x.said.clauseOf(i).to-1]; last.arrived && !w.arrived && !w.isQuantity() {
		return false // it is what changes, and the new value is still to come
	}
	if isArticle(w) && w.unit == "" { // it counts only in "one approval", where ours was "two approvals"
		return i+1 < len(x.known) && x.known[i+1]
	}
	return true
}

// fits reports whether a word is of the same kind as the old value.
func (x *comparison) fits(w word) bool {
	return slices.ContainsFunc(x.old.value, func(old word) bool {
		switch {
		case old.isQuantity() || w.isQuantity():
			return old.isQuantity() && w.isQuantity() && unitsFit(old.unit, w.unit)
		case old.class != "" && w.class != "":
			return old.class == w.class
		case old.capital && !w.capital && !w.isChinese() && w.class == "":
			return false
		}
		return (old.kind == nameWord || old.class != "") && (w.kind == nameWord || strings.ContainsAny(w.form, "0123456789"))
	})
}

// unitsFit allows for a unit being left out. A weekday gives way only to another or to a date.
func unitsFit(a, b string) bool {
	if a == "day" || b == "day" {
		return a == b || a == "date" || b == "date"
	}
	return a == b || a == "" || b == ""
}

// matchesExactly reports whether a word has the very unit or class of the old value.
func (x *comparison) matchesExactly(w word) bool {
	return slices.ContainsFunc(x.old.value, func(old word) bool {
		return old.isQuantity() && w.isQuantity() && old.unit == w.unit || old.class != "" && old.class == w.class
	})
}

func (x *comparison) describeAlternative() {
	said, at := x.said, x.alternative
	alternative, joint := said.words[at], said.joint(at)
	x.favour("alternative", true)
	x.favour("alternative_quantity", alternative.isQuantity())
	x.favour("alternative_exact", x.matchesExactly(alternative))
	x.favour("alternative_arrives", alternative.arrived)
	x.favour("alternative_joined", joint == x.old.valueJoint() && (alternative.isQuantity() || joint != "" && x.inMain(at)))
	x.favour("alternative_alone", x.inMain(at) && !slices.ContainsFunc(said.contentIn(x.main.Span), func(i int) bool { return x.isExtra(i) && !x.canReplace(i) && i+1 != at }))
	// Ours is not replaced by the "2" of "Terminal 2", nor by the "King Street" of "an office on King Street".
	if at > 0 && x.isExtraThing(at-1) && !x.canReplace(at-1) && (alternative.isQuantity() || !alternative.isChinese()) {
		x.doubt("alternative_labelled", said.touching(at-1) || said.words[at-1].arrived)
	}
	if !alternative.isQuantity() {
		return
	}
	x.doubt("other_unit", !x.has("alternative_exact") && !x.unitGoesWithoutSaying(alternative))
	// Two rabbits are not three cats.
	if ours, theirs := x.old.counted(x.old.indexOf(x.old.value[0])), said.counted(at); ours >= 0 && theirs >= 0 {
		x.doubt("other_count", x.isExtra(theirs) && !x.holds(x.old.words[ours]))
	}
}

// unitGoesWithoutSaying reports whether a quantity still fits, though it or the old one lacks the unit. "At 10" can follow
// "at 9:30". But a bare number is seldom a date, and "5 seconds" is no correction of a plain "3".
func (x *comparison) unitGoesWithoutSaying(w word) bool {
	old := x.old.value[0].unit
	if w.unit == "" {
		return x.has("adjacent") || old != "date" && (old != "clock" || !w.isChinese())
	}
	return old != "" || w.unit == "money" || w.unit == "clock" || w.unit == "measure"
}

// arrivesInOtherClass recognises "moved to Friday" or "moved to Postgres", where ours was a town.
func (x *comparison) arrivesInOtherClass() bool {
	classed := slices.ContainsFunc(x.old.value, func(old word) bool { return old.class != "" })
	return slices.ContainsFunc(x.said.words, func(w word) bool { return w.arrived && (w.unit != "" || classed && w.class != "") })
}

// differsInShape recognises a new value that could not answer the question that the old one did.
// "Our accountant moved to a bigger office" names no new accountant.
func (x *comparison) differsInShape() bool {
	saidWhere := x.old.cues.Has("locative", "moves") || strings.Contains(x.old.lower, "在")
	if x.said.cuesIn(x.main.Span).Has("moves") && !saidWhere && !x.has("adjacent") {
		return true
	}
	latin := slices.DeleteFunc(slices.Clone(x.old.value), word.isChinese)
	named := slices.ContainsFunc(latin, func(old word) bool { return old.kind == nameWord })
	if x.alternative >= 0 {
		return named && x.said.words[x.alternative].isChinese() && !x.has("alternative_arrives")
	}
	classed := slices.ContainsFunc(latin, func(old word) bool { return old.class != "" })
	// The claim's own words come after the "to" in "a different solution for my contact lenses".
	comesBack := slices.ContainsFunc(x.said.contentIn(x.main.Span), func(i int) bool {
		w := x.said.words[i]
		return w.arrived && x.known[i] && !w.isChinese() && !x.said.touching(i-1)
	})
	return named || comesBack || classed && !x.has("in_place_closely")
}
