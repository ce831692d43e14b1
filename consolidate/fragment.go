package consolidate

import (
	"slices"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// isFragment recognises a new value with no subject of its own, which belongs to what was said just before:
// "Sorry, Friday", "we moved it to Friday", 改成十个人了.
func (x *comparison) isFragment() bool {
	if x.has("other_denied", "other_object", "other_part") || x.has("other_class") && !x.has("value_ended") || x.turnsElsewhere() {
		return false
	}
	fresh := slices.DeleteFunc(x.said.contentIn(x.main.Span), func(i int) bool { return x.known[i] || x.said.words[i].ended })
	if len(fresh) == 0 {
		return x.has("value_ended") && !x.has("other_ended")
	}
	return x.isOneValue(fresh) && !x.hasOwnSubject(fresh[0])
}

// turnsElsewhere reports whether the message changes something in another clause, or tells of moving house.
func (x *comparison) turnsElsewhere() bool {
	said := x.said
	for i, w := range said.words {
		if w.arrived && x.isExtra(i) && !x.inMain(i) {
			return true
		}
	}
	return !x.has("alternative_quantity") && !said.cues.Has("refers") && slices.ContainsFunc(said.matters, func(m matter) bool {
		return said.cues.Covers("moves", m.at) && !m.mentionedIn(x.old.lower)
	})
}

// isOneValue reports whether some words of the message are one short phrase that could stand for the old value.
func (x *comparison) isOneValue(fresh []int) bool {
	const longest = 3
	said := x.said
	first, last := said.words[fresh[0]], said.words[fresh[len(fresh)-1]]
	if len(fresh) > longest || first.arrived != last.arrived {
		return false
	}
	for _, i := range fresh[:len(fresh)-1] {
		if !said.touching(i) && !said.words[i].isQuantity() || said.words[i+1].part == words.Verb && !first.isChinese() {
			return false
		}
	}
	switch joint := said.joint(fresh[0]); {
	case x.canReplace(fresh[0]):
		return true
	case x.old.value[0].isQuantity():
		return false
	case joint == "":
		return first.part != words.Verb
	default:
		return first.arrived || joint == x.old.valueJoint()
	}
}

// hasOwnSubject reports whether the would-be value at word i is itself a subject, or has one before it.
func (x *comparison) hasOwnSubject(i int) bool {
	said, value := x.said, x.said.words[i]
	for _, cue := range said.cuesIn(text.Span{Start: value.End, End: x.main.End}) {
		goesOn := len(said.contentIn(text.Span{Start: cue.End, End: x.main.End})) > 0
		if goesOn && isAny(cue, "copula", "change", "becomes", "stops", "denies", "gone") {
			return true
		}
	}
	// "I joined Airbus" is about the speaker, and "I moved it to Friday" is not.
	before := said.cuesIn(text.Span{Start: x.main.Start, End: value.Start})
	if before.Has("actor", "owned") && !before.Has("refers", "explicit") && (len(x.old.subject) > 0 || !x.has("alternative_exact")) {
		return true
	}
	pointsBack := said.cuesIn(x.main.Span).Has("refers") && x.has("arrival")
	return !pointsBack && slices.ContainsFunc(said.contentIn(text.Span{End: x.main.Start}), x.isExtraThing)
}
