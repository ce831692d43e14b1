package consolidate

import (
	"slices"

	"memfs/internal/text/words"
)

// measureOverlap notes how much of the claim's topic and subject the message has.
func (x *comparison) measureOverlap() {
	topic, hasTopic := x.share(x.old.topic)
	x.favour("topic_most", topic > 0.6 || !hasTopic && (x.has("value_ended") || x.sharesMatterOnly()))
	x.favour("topic_all", topic > 0.9)
	if subject, hasSubject := x.share(x.old.subject); hasSubject {
		x.favour("subject_whole", subject > 0.75)
		x.doubt("subject_partial", subject <= 0.75)
		x.doubt("subject_missing", subject < 0.3)
		// "The retro" will do for "the sprint retro".
		x.favour("short_name", topic > 0.3 && subject > 0.4 && x.held(x.old.subject[len(x.old.subject)-1]) > 0.9)
	}
	if i := slices.IndexFunc(x.old.subject, word.isContent); i >= 0 {
		first := x.old.subject[i]
		x.doubt("qualifier_missing", !x.holds(first) && !x.old.cues.Covers("person", first.Span))
	}
	for i, w := range x.old.words {
		x.doubt("thing_missing", x.lacks(i, w))
	}
	x.weighSharedWords()
}

// sharesMatterOnly is for a claim that is a value and no more, and so can share no word with its correction:
// "I use Vim" and "I use Emacs now", 我搬到苏州了 and 我住在南京.
func (x *comparison) sharesMatterOnly() bool {
	if slices.ContainsFunc(x.old.topic, word.isContent) {
		return false
	}
	value, lone := x.said.loneValue()
	return lone && value.class == x.old.value[0].class || slices.ContainsFunc(x.old.matters, func(ours matter) bool {
		return !within(ours.at, x.old.value[0].Span) && slices.ContainsFunc(x.said.matters, func(theirs matter) bool { return ours.words == theirs.words })
	})
}

// lacks reports whether word i of the claim names a thing, other than the value, that the message leaves out.
func (x *comparison) lacks(i int, w word) bool {
	return x.old.isThing(i) && !x.inValue(w) && !x.holds(w)
}

// share returns how much of some words of the claim the message holds, and false if none of them says anything.
func (x *comparison) share(wanted []word) (float32, bool) {
	var found, total float32
	for _, w := range wanted {
		if !w.cue && !w.isQuantity() && (!w.aspect || x.holds(w)) {
			found, total = found+x.held(w)*w.weight, total+w.weight
		}
	}
	return found / max(total, 0.01), total > 0
}

func (x *comparison) weighSharedWords() {
	var shared float32
	onlyVerbs := true
	for i, w := range x.said.words {
		if x.known[i] && !w.cue {
			shared += w.weight
			onlyVerbs = onlyVerbs && w.part == words.Verb && !x.said.sharesMatter(w, &x.old.wording) && (len(x.old.subject) == 0 || !x.said.isThing(i))
		}
	}
	x.favour("shares_much", shared > 0.75)
	x.favour("shares_very_much", shared > 1.5)
	// One may well prefer tea and short meetings too. A verb is enough only between two values of a kind,
	// or if it is about a matter such as work, of which one has one.
	old := x.old.value[0]
	onlyVerbs = onlyVerbs && shared > 0
	ofAKind := x.has("alternative_exact", "alternative_quantity") || old.kind == nameWord && (old.class == "" || x.has("alternative"))
	x.doubt("verb_only", onlyVerbs && !ofAKind && !x.has("adjacent"))
}
