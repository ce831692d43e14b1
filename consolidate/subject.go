package consolidate

import (
	"slices"
	"strings"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// compareSubjects asks whether the message is about the same thing, or about its sibling ("the staging database"),
// its part ("the wedding rehearsal") or someone else's (小何的工位).
func (x *comparison) compareSubjects() {
	x.measureOverlap()
	lead := x.lead()
	for _, i := range x.said.contentIn(lead) {
		x.checkLeadWord(i)
	}
	x.compareQualifiers()
	x.compareLabels()
	x.compareAspects(lead)
	x.comparePeople(lead)
	if x.alternative >= 0 {
		x.checkAroundAlternative()
	}
	x.favour("fragment", x.has("adjacent") && x.isFragment())
}

// lead returns the part of the main clause that names what is changed: up to the new value, and without
// whoever changed it. In "Finance cut the budget to $28k" it is "the budget".
func (x *comparison) lead() text.Span {
	lead := x.main.Span
	firstShared, lastShared := x.main.End, x.main.End
	for i := x.main.from; i < x.main.to; i++ {
		w := x.said.words[i]
		// A new value that comes first is the doer: "Aisha has taken over payments".
		isDoer := w.Start < firstShared && slices.Contains(x.known[i:x.main.to], true)
		if w.arrived || i == x.alternative && !isDoer {
			lead.End = w.Start
			break
		}
		if x.known[i] && !w.cue {
			firstShared, lastShared = min(firstShared, w.Start), w.End
		}
	}
	for _, cue := range x.said.cuesIn(lead) {
		// What is changed follows the verb in English, and 把 in Chinese.
		takesObject := isAny(cue, "takes", "handover") || isAny(cue, "change", "swaps") && !text.HasCJK(cue.Of(x.said.lower))
		switch {
		case takesObject && cue.End <= firstShared && firstShared < lead.End:
			lead.Start = cue.End
		case cue.Start > firstShared && isAny(cue, "copula", "becomes", "denies", "stops", "now"), cue.Is("copula") && !x.has("arrival"):
			lead.End = cue.Start
			return lead
		}
	}
	if lead.End == x.main.End { // nothing marks the value, so it is whatever follows the last shared word
		lead.End = lastShared
	}
	return lead
}

// checkLeadWord notes a thing in the lead that the claim does not name.
func (x *comparison) checkLeadWord(i int) {
	said, w := x.said, x.said.words[i]
	if !x.isExtra(i) || x.isSoleAlternative(i) || within(w.Span, x.stretch) && i > x.main.from {
		return
	}
	qualifies := said.touching(i) && x.isShared(i+1)
	// The parts of speech of single characters are unreliable, so any counts before the subject: 车位租约, 副主任.
	if w.isChinese() && qualifies && said.words[i+1].part != words.Verb && !within(w.Span, x.stretch) {
		opensSubject := len(x.old.subject) > 0 && x.old.subject[0].same(said.words[i+1])
		x.doubt("qualified", w.part != words.Verb && (opensSubject || i > x.main.from && x.isShared(i-1)))
	}
	if !said.isThing(i) || w.ended && x.has("value_ended") {
		return
	}
	x.doubt("extra_lead", true)
	x.doubt("qualified", qualifies)
	x.doubt("other_part", said.touching(i-1) && x.isShared(i-1) && said.isThing(i-1))
	x.doubt("sibling", x.has("subject_partial") || x.has("thing_missing") && !x.has("value_ended"))
}

// isSoleAlternative recognises a new value that comes first, as in "Viking supplies our paper". In "Dana works at Philips" it is the second name.
func (x *comparison) isSoleAlternative(i int) bool {
	said := x.said
	if !x.canReplace(i) || x.has("value_kept", "subject_partial") || said.words[i].isChinese() && !x.has("alternative_exact", "value_ended") {
		return false
	}
	for j := i + 1; j < x.main.to; j++ {
		if x.canReplace(j) && !said.touching(j-1) || said.words[j].arrived || said.words[j].ended && !said.cues.Has("handover", "instead") {
			return false
		}
	}
	return true
}

// compareQualifiers recognises two of a kind, with different words before the one that they share: 设计评审 and 安全评审.
func (x *comparison) compareQualifiers() {
	for j := 1; j < len(x.old.words) && x.old.words[j].End <= x.old.link; j++ {
		qualifier, head := x.old.words[j-1], x.old.words[j]
		if !x.old.touching(j-1) || !qualifier.isContent() || qualifier.isQuantity() || x.inValue(qualifier) || x.holds(qualifier) {
			continue
		}
		if share, i := x.said.find(head); share == 1 && x.isShared(i) && x.said.touching(i-1) {
			x.doubt("sibling", x.isExtra(i-1) && !x.said.words[i-1].isQuantity())
		}
	}
}

// compareLabels recognises two of a kind that a number or a day tells apart: "the Monday meeting is at 10", "Room 2 has 12 chairs".
func (x *comparison) compareLabels() {
	ours, theirs := x.old.label(x.old.clauseOf(0)), x.said.label(x.main)
	x.doubt("sibling", ours >= 0 && theirs >= 0 && !x.known[theirs] && !x.said.words[theirs].ended)
}

// label returns a quantity that stands before the verb of a clause that has another after it, or -1.
func (w *wording) label(c clause) int {
	label := -1
	for i, it := range w.words {
		if !it.isQuantity() || !within(it.Span, c.Span) {
			continue
		}
		if label < 0 {
			label = i
		} else if between := w.cuesIn(text.Span{Start: w.words[label].End, End: it.Start}); between.Has("link", "becomes") && !between.Has("instead") {
			return label
		}
	}
	return -1
}

// compareAspects recognises a change to another side of the same thing.
func (x *comparison) compareAspects(lead text.Span) {
	// "The cache size" is not "the cache TTL".
	lacksOurs := x.has("subject_partial") || slices.ContainsFunc(x.old.subject, func(w word) bool { return w.aspect && !x.holds(w) })
	for i := x.main.from + 1; i < x.main.to && x.said.words[i].End <= lead.End; i++ {
		x.doubt("other_part", lacksOurs && x.said.words[i].aspect && !x.known[i] && x.said.touching(i-1) && x.isShared(i-1))
	}
	// 换了块电池: with no 成 or 到, what follows is the thing that was changed, and no new value.
	if cue, ok := x.said.cuesIn(x.main.Span).First("alters"); ok && !x.has("alternative", "value_ended") {
		x.doubt("other_part", slices.ContainsFunc(x.said.contentIn(text.Span{Start: cue.End, End: x.main.End}), x.isExtra))
	}
}

// checkAroundAlternative looks in the new value's clause for what makes it the value of something else.
func (x *comparison) checkAroundAlternative() {
	said := x.said
	lacksObject := false
	for i, w := range x.old.words {
		lacksObject = lacksObject || w.Start > x.old.value[0].Start && x.lacks(i, w)
	}
	for _, i := range said.contentIn(said.clauseOf(x.alternative).Span) {
		w := said.words[i]
		switch {
		case !x.isExtra(i):
		case i < x.alternative:
			// "The gym closes on Fridays", where ours was about going there.
			x.doubt("extra_verb", !x.has("alternative_arrives") && (w.part == words.Verb || strings.HasSuffix(w.Of(said.lower), "s")))
			x.doubt("alternative_elsewhere", !x.inMain(i) && said.isThing(i))
		case i > x.alternative && said.isThing(i) && (x.has("alternative_quantity") || !said.touching(i-1)):
			// "$65 an hour for proofreading", where ours was for consulting.
			x.doubt("other_object", lacksObject)
			x.doubt("extra_tail", true)
			x.doubt("loose_tail", !x.has("alternative_arrives", "topic_all", "adjacent"))
			// "My daughter has two rabbits", where ours was her age.
			counted := i <= x.alternative+2 && (said.touching(i-1) || w.isChinese())
			x.doubt("other_count", counted && x.has("alternative_quantity") && !x.has("alternative_arrives"))
		}
	}
}
