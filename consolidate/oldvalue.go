package consolidate

import "slices"

// followOldValue asks what became of the claim's value in the message: ended, kept, or left out.
func (x *comparison) followOldValue() {
	// Part of a Chinese value may be there by chance, as characters are shared widely.
	mostlyThere := x.said.coverage(x.old.value) > 0.45
	kept, keptInMain := 0, false
	for _, w := range x.old.value {
		switch share, at := x.said.find(w); {
		case share < 0.7:
		case x.reversed(w) >= 0 && (mostlyThere || !w.isChinese()):
			x.favour("value_ended", true)
			x.favour("name_ended", w.kind == nameWord || w.class != "")
			x.doubt("other_ended", x.endsMore(at))
		case !x.isReplaced(at):
			kept++
			keptInMain = keptInMain || x.inMain(at)
		}
	}
	x.favour("value_absent", kept == 0)
	x.doubt("value_repeated", kept == len(x.old.value))
	if !x.has("value_ended") {
		x.doubt("value_kept", keptInMain)
		x.findOtherEndings()
	}
}

// findOtherEndings notes what the message ends, if not the value: the claim's topic, or something else altogether.
func (x *comparison) findOtherEndings() {
	for _, w := range x.old.topic {
		if at := x.reversed(w); at >= 0 {
			x.favour("topic_ended", true)
			x.doubt("other_ended", x.endsMore(at))
		}
	}
	for i, w := range x.said.words { // "March, not April", where neither is ours
		x.doubt("other_denied", w.ended && x.isExtra(i) && (x.fits(w) || x.inMain(i)))
	}
	// The value is named and the rest reversed: "Marisa is no longer the lead", "you can push to main now".
	if x.hasAll("topic_ended", "value_kept", "value_repeated") && !x.has("other_ended", "other_denied") {
		x.favour("value_ended", true)
		delete(x.signs, "value_kept")
	}
}

// reversed returns the word of the message that ends a word of the claim, or affirms one that the claim denied, or -1.
func (x *comparison) reversed(w word) int {
	share, at := x.said.find(w)
	if share < 0.7 || w.cue {
		return -1
	}
	if w.ended && x.said.cues.Has("lifts") {
		return at
	}
	// In "I don't drink tea, I drink coffee" the second "drink" holds.
	agrees := slices.ContainsFunc(x.said.words[at+1:], func(again word) bool { return again.same(w) && again.ended == w.ended })
	// To take back a denial, it is not enough to use its words.
	unmarked := w.ended && !x.said.cuesIn(x.said.clauseOf(at).Span).Has("now", "recent", "explicit", "hesitates", "done") && !x.said.cues.Has("lasting")
	if x.said.words[at].ended == w.ended || agrees || unmarked {
		return -1
	}
	return at
}

// endsMore reports whether more is ended than the word at hand: "no longer works weekends" does not end "works".
func (x *comparison) endsMore(at int) bool {
	said := x.said
	return slices.ContainsFunc(said.contentIn(said.clauseOf(at).Span), func(i int) bool {
		return said.words[i].ended && x.isExtra(i) && (said.isThing(i) || said.words[i].isQuantity() && said.touching(i-1))
	})
}

// isReplaced reports whether the old value at word i leads straight to a new one: 皇家换成渴望, "8 -> 16".
func (x *comparison) isReplaced(i int) bool {
	old := x.said.words[i]
	if old.arrived || old.Start >= x.main.End {
		return false
	}
	for _, next := range x.said.contentIn(x.said.clauseOf(i).Span) {
		if w := x.said.words[next]; next > i && !x.inValue(w) {
			return w.arrived && (old.isChinese() || x.canReplace(next))
		}
	}
	return false
}
