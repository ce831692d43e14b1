package consolidate

import (
	"slices"
	"strings"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// A comparison holds a later message against a claim. Three things decide: whether the message is about the same
// thing, whether it does away with the old value, and whether it is meant to last.
type comparison struct {
	*claim
	said *wording
	// known is how well the claim holds each word of the message.
	known []float32
	signs Signs
}

func (c *claim) signs(said *wording, adjacent bool) Signs {
	all, topic := said.coverage(c.words), said.coverage(c.topic)
	if len(c.words) == 0 || len(said.words) == 0 || all < 0.15 && !adjacent {
		return nil
	}
	x := comparison{c, said, make([]float32, len(said.words)), Signs{"bias": 1, "coverage": all, "topic": topic}}
	s, novel := x.signs, float32(0)
	for i, w := range said.words {
		if x.known[i], _ = c.find(w); x.isForeign(i) {
			novel += w.weight
		}
	}
	for _, group := range []string{"explicit", "change", "now", "stops", "once", "adds", "confirms", "hearsay"} {
		x.set(group, said.cues.Has(group))
	}
	mainFrom, _ := x.mainClause()
	x.compareValues()
	x.compareSubjects()
	x.comparePeople()
	x.compareLead()
	x.set("no_topic", len(c.topic) > 0 && topic < 0.2 && s["value_ended"] == 0)
	elliptic := adjacent && s["other_actor"]+s["person_mentioned"] == 0 && (s["other_lead"] == 0 || said.cues.Has("explicit") && novel <= 2) // straight after it, the subject may go without saying
	if elliptic {
		delete(s, "subject_missing")
		delete(s, "no_topic")
		delete(s, "other_lead")
		delete(s, "other_topic")
		x.set("adjacent_swap", s["swap"] > 0)
		x.set("adjacent_explicit", said.cues.Has("explicit"))
		x.set("adjacent_retraction", said.cues.Has("explicit") && s["value_absent"]+s["value_ended"] > 0 && novel <= 2.5 && s["quantity_untouched"] == 0)
		x.set("adjacent_change", said.cues.Has("change", "stops"))
	}
	x.set("another_thing", s["subject_missing"] > 0.6 && !elliptic && x.isThing(mainFrom) && s["swap_of_quantity"] > 0)
	// The parts count for most when they all hold at once.
	// "Not Thursday" could be about anything on a Thursday, but "we dropped Jira" is about Jira.
	endsName := s["value_ended"] * flag(c.value != nil && c.value[0].kind <= nameWord && said.coverage(c.value) > 0.9)
	sameThing := max(topic, 0.8*endsName, flag(elliptic)*max(s["swap"], s["value_ended"]), 0.8*s["subject_whole"])
	s["ended_name"], s["ended_name_of_topic"] = endsName, endsName*topic
	sameThing *= 1 - max(s["another_thing"], s["other_lead"], s["other_actor"], s["other_person"], s["other_object"], s["other_topic"], s["person_missing"]*flag(!elliptic), 0.5*s["other_subject"], 0.7*s["other_part"])
	lasting := 1 - max(s["once"], s["adds"], s["confirms"], s["hearsay"])
	cued := max(s["change"], s["explicit"], s["now"], s["stops"], 0.5)
	s["same_thing_swapped"], s["same_thing_ended"] = sameThing*lasting*s["swap"]*cued, sameThing*lasting*s["value_ended"]
	s["same_thing_changed"] = sameThing * lasting * (1 - s["value_kept"]) * s["new_value"] * (1 - s["quantity_untouched"])
	s["same_thing_stopped"] = sameThing * lasting * s["topic_ended"] * (1 - s["other_ended"])
	speaker := (1 - max(s["other_actor"], s["other_person"], s["other_object"])) * lasting
	speaker *= 1 - s["quantity_untouched"]
	s["restated"] = s["in_place"] * speaker * flag(topic > 0.6 || len(c.topic) == 0) * (1 - s["other_topic"]) * max(s["change"], s["explicit"], s["now"])
	s["moved"] = s["clean_lead"] * s["new_value"] * speaker * s["value_absent"] * (1 - s["other_part"]) * (1 - s["other_topic"])
	s["same_thing_corrected"] = max(s["restated"], s["same_thing_swapped"], s["same_thing_ended"], s["same_thing_changed"], s["same_thing_stopped"])
	x.set("plainly_corrected", s["same_thing_corrected"] > 0.75)
	for _, step := range []string{"in_place", "new_value", "value_absent", "value_ended", "topic_ended", "other_subject", "other_object", "other_value_ended", "topic"} {
		delete(s, step) // they count through the signs above, and alone would only fit the cases' style
	}
	return s
}

func flag(holds bool) float32 {
	if holds {
		return 1
	}
	return 0
}

func (x *comparison) set(name string, holds bool) {
	if holds {
		x.signs[name] = 1
	}
}

// isForeign reports whether a word of the message brings in something that the claim does not speak of.
func (x *comparison) isForeign(i int) bool {
	w := x.said.words[i]
	return x.known[i] < 0.5 && w.kind < numberWord && (!x.said.isCue(w.Span) || w.kind == nameWord && x.said.cues.Covers("empty", w.Span))
}

func (w *wording) isCue(span text.Span) bool {
	return slices.ContainsFunc(w.cues, func(cue text.Match) bool {
		return cue.Start <= span.Start && span.End <= cue.End && !cue.Is("person")
	})
}

// compareValues asks what became of the old value: ended, kept, or swapped for another of its kind.
func (x *comparison) compareValues() {
	var kept, ended, absent bool
	for _, value := range x.value {
		switch share, at := x.said.find(value); {
		case share < 0.75:
			absent = true
		case x.said.ended(at) != x.ended(value.Span) && !x.goesOn(at), x.said.replaced(at) && value.kind != plainWord:
			ended = true
		default:
			kept = true
		}
	}
	rivalAt := -1
	for i, w := range x.said.words {
		rival := slices.ContainsFunc(x.value, func(v word) bool { return v.kind == w.kind && v.kind != plainWord })
		if x.known[i] == 1 || !rival || w.kind < numberWord && x.known[i] < 0.5 && !x.isForeign(i) {
			continue
		}
		if x.said.ended(w.Span) {
			x.set("other_value_ended", !ended && w.kind >= numberWord) // "March, not April", where neither is ours
		} else if (ended || absent) && (rivalAt < 0 || w.kind >= numberWord) {
			rivalAt = i
		}
	}
	quantity := len(x.value) > 0 && x.value[0].kind >= numberWord
	x.set("swap", rivalAt >= 0)
	x.set("swap_of_quantity", rivalAt >= 0 && quantity)
	// "Our accountant moved to an office on King Street" names no new accountant.
	x.set("other_object", rivalAt > 1 && !quantity && !ended && x.said.afterArrow(rivalAt-1) && x.isThing(rivalAt-1) && x.said.words[rivalAt-1].kind == plainWord && !x.said.touching(rivalAt-1))
	x.set("value_ended", ended)
	x.set("value_absent", absent)
	x.set("value_kept", kept && !absent && !ended)
	x.set("quantity_untouched", quantity && rivalAt < 0 && !ended)
	topicEnded := slices.ContainsFunc(x.topic, func(t word) bool {
		share, at := x.said.find(t)
		return share == 1 && x.said.ended(at) && !x.ended(t.Span) && !x.goesOn(at)
	})
	x.set("topic_ended", topicEnded && x.said.cues.Has("stops"))
	// "$65 an hour for proofreading", where ours was for consulting.
	if last := x.words[len(x.words)-1]; rivalAt >= 0 && quantity && last.kind < numberWord && x.said.coverage([]word{last}) < 0.3 {
		for i := rivalAt + 1; i < len(x.said.words) && x.said.sameClause(rivalAt, i); i++ {
			x.set("other_object", x.isForeign(i))
		}
	}
}

// goesOn reports whether a foreign word follows directly, so that "no longer works weekends" does not end "works".
func (x *comparison) goesOn(at text.Span) bool {
	i := slices.IndexFunc(x.said.words, func(w word) bool { return w.End >= at.End })
	return i >= 0 && i+1 < len(x.said.words) && x.said.touching(i) && x.known[i+1] < 0.5 && x.said.words[i+1].part != words.Other &&
		(x.isForeign(i+1) || x.said.words[i+1].kind == weekdayWord) && x.said.words[i+1].part != words.Verb
}

// compareSubjects asks whether the message is about the same thing, or its sibling ("the staging database"),
// its part ("the wedding rehearsal") or someone else's (小何的工位).
func (x *comparison) compareSubjects() {
	said := x.said
	inTopic := func(i int) bool {
		return x.known[i] >= 0.7 && !slices.ContainsFunc(x.value, func(v word) bool { return v.form == said.words[i].form }) && said.words[i].part != words.Verb
	}
	// Only the part of a clause before its new value names what is changed.
	for i := range said.words {
		if x.known[i] < 0.7 || said.words[i].kind >= numberWord || said.afterArrow(i) {
			continue
		}
		if i > 0 && x.isThing(i-1) && (said.touching(i-1) || said.between(i-1, " in ", " on ", " of ", " for ")) && inTopic(i) {
			x.signs["other_subject"] = 1
		}
		if i+1 < len(said.words) && x.isThing(i+1) && said.touching(i) && (inTopic(i) || !said.ended(said.words[i].Span)) && !x.isValueOf(i+1) {
			x.signs["other_part"] = 1
		}
	}
	if len(x.subject) > 0 {
		x.signs["subject_missing"] = 1 - said.coverage(x.subject)
		x.set("subject_whole", said.coverage(x.subject[len(x.subject)-1:]) > 0.9 && x.signs["swap"] > 0)
		// "The car was serviced in March": another thing stands where ours did.
		first := slices.IndexFunc(x.known, func(share float32) bool { return share >= 0.7 })
		x.set("other_subject", first > 0 && said.coverage(x.subject) < 0.3 && x.isThing(first-1) && said.sameClause(first-1, first) && said.words[first].part == words.Verb)
		x.set("first_word_missing", len(x.subject) > 1 && said.coverage(x.subject[:1]) < 0.3)
	}
	// 换厂长了: with no 成 or 到, what follows is the thing that was changed, and no new value.
	for i, w := range said.words {
		if before := said.lower[:w.Start]; x.isThing(i) && w.kind == plainWord && (strings.HasSuffix(before, "换") || strings.HasSuffix(before, "换了")) {
			x.signs["other_part"] = 1
		}
	}
}

// compareLead looks at the clause that has most in common with the claim. Up to its new value, that clause
// should name nothing that the claim does not: "the cafe next to the office moved" is not about the office.
func (x *comparison) compareLead() {
	said := x.said
	from, to := x.mainClause()
	valueAt := to
	for i := from; i < to; i++ {
		w := said.words[i]
		rival := x.known[i] < 1 && w.kind >= numberWord && slices.ContainsFunc(x.value, func(v word) bool { return v.kind == w.kind })
		anchored := slices.ContainsFunc(x.known[from:i], func(share float32) bool { return share >= 0.6 })
		endsClause := !said.changesAfter(i)
		if said.afterArrow(i) || rival || said.ended(w.Span) && x.known[i] >= 0.6 && anchored || anchored && endsClause && x.isForeign(i) && (!said.touching(i-1) || said.words[i-1].part == words.Verb) {
			valueAt = i
			break
		}
	}
	lastKnown := -1
	for i := from; i < to; i++ {
		if x.known[i] >= 0.6 {
			lastKnown = i
		}
	}
	for i := from; i < min(valueAt, lastKnown+2); i++ {
		w := said.words[i]
		isNoun := w.part == words.Noun || w.part == words.Name || said.lower[w.Start] >= 0x80 && (w.part == words.Verb && w.End-w.Start > len("字") || i+1 < to && said.between(i, "的"))
		pastTense := strings.HasSuffix(w.Of(said.lower), "ed")
		x.set("other_lead", x.isForeign(i) && isNoun && !pastTense && !(i > lastKnown && !said.changesAfter(i)) && !(w.kind == nameWord && len(x.value) > 0 && x.value[0].kind == nameWord && said.cues.Has("handover")))
	}
	// "I meditate for twenty minutes", where ours was about reading: a word of the topic has gone, and another stands before the value.
	gone := slices.ContainsFunc(x.topic, func(w word) bool { return w.weight > 0.45 && said.coverage([]word{w}) < 0.3 && !x.isCue(w.Span) })
	for i := from; i < to && gone && x.signs["swap_of_quantity"] > 0; i++ {
		x.set("other_topic", x.isForeign(i) && said.words[i].part != words.Other && !said.afterArrow(i))
	}
	x.compareInPlace(from, to)
	// "X moved to Y", where X is ours and nothing else.
	named := slices.ContainsFunc(x.known[from:valueAt], func(share float32) bool { return share > 0.9 })
	for i := from; i < valueAt; i++ {
		named = named && !x.isForeign(i)
	}
	x.set("clean_lead", named && (len(x.subject) == 0 && x.signs["topic"] > 0.45 || len(x.subject) > 0 && said.coverage(x.subject) > 0.75))
	for i := valueAt; i < len(said.words); i++ {
		fresh := x.isForeign(i) || x.known[i] < 1 && said.words[i].kind >= numberWord
		x.set("new_value", fresh && !said.ended(said.words[i].Span) && (said.afterArrow(i) || said.cues.Has("replaced")))
		x.set("other_ended", fresh && i < to && said.ended(said.words[i].Span))
	}
}

// compareInPlace recognises the claim said again with one stretch replaced, past its subject:
// "I prefer aisle seats on flights now". The words on both sides pin down what changed.
func (x *comparison) compareInPlace(from, to int) {
	var again []word
	for _, w := range x.said.words[from:to] {
		if (!x.said.isCue(w.Span) || w.kind >= numberWord || slices.ContainsFunc(x.words, w.same)) && !(x.said.ended(w.Span) && x.signs["value_ended"] > 0) {
			again = append(again, w)
		}
	}
	old, head, tail := x.words, 0, 0
	for head < min(len(old), len(again)) && old[head].same(again[head]) {
		head++
	}
	for tail < min(len(old), len(again))-head && old[len(old)-1-tail].same(again[len(again)-1-tail]) {
		tail++
	}
	out, in := old[head:len(old)-tail], again[head:len(again)-tail]
	if 2*(head+tail) < len(old)-1 || head+tail == 0 || len(out) == 0 || len(in) == 0 || len(out) > 3 || len(in) > len(out)+1 || head < len(x.subject) {
		return
	}
	isVerb := func(w word) bool { return w.part == words.Verb }
	// A quantity that stays while its object changes is another fact: "$80 for consulting", "$80 for proofreading".
	quantityStays := len(x.value) > 0 && x.value[0].kind >= numberWord && !slices.ContainsFunc(out, func(w word) bool { return w.kind >= numberWord })
	x.set("in_place", !quantityStays && (isVerb(out[0]) == isVerb(in[0]) || tail > 0) && (head > 0 || out[0].kind != plainWord || x.said.cues.Has("change")))
}

func (w word) same(other word) bool { return w.form == other.form }

// mainClause returns the words of the clause that shares most with the claim's topic.
func (x *comparison) mainClause() (bestFrom, bestTo int) {
	best := float32(-1)
	for from := 0; from < len(x.said.words); {
		to, shared := from, float32(0)
		for ; to < len(x.said.words) && x.said.sameClause(from, to); to++ {
			shared += x.known[to] * x.said.words[to].weight * (1 - 0.7*flag(slices.ContainsFunc(x.value, x.said.words[to].same)))
		}
		clause := x.said.clause(x.said.words[from].Span)
		if shared > 0 && slices.ContainsFunc(x.said.cues, func(cue text.Match) bool {
			return cue.Start >= clause.Start && cue.End <= clause.End && (cue.Is("change") || cue.Is("now") || cue.Is("stops"))
		}) {
			shared += 0.6
		}
		if shared > best {
			bestFrom, bestTo, best = from, to, shared
		}
		from = max(to, from+1)
	}
	return bestFrom, bestTo
}

func (x *comparison) isThing(i int) bool {
	w := x.said.words[i]
	return x.isForeign(i) && (w.part == words.Noun || w.part == words.Name || w.part == words.Verb && w.End-w.Start > len("字") && !strings.HasSuffix(w.Of(x.said.lower), "ed") && !strings.HasSuffix(w.Of(x.said.lower), "s"))
}

// isValueOf recognises a name that ends its clause, as in "we use Vite now": that is the new value.
func (x *comparison) isValueOf(i int) bool {
	last := i+1 == len(x.said.words) || !x.said.sameClause(i, i+1)
	return last && !x.said.changesAfter(i)
}

// comparePeople asks whether the message is about someone else.
func (x *comparison) comparePeople() {
	said := x.said
	from, to := x.mainClause()
	first := from + max(slices.IndexFunc(x.known[from:to], func(share float32) bool { return share >= 0.7 }), 0)
	clause := said.clause(said.words[first].Span)
	opening := text.Span{Start: clause.Start, End: said.words[first].Start}
	speakerActs := slices.ContainsFunc(said.cues, func(cue text.Match) bool {
		return cue.Is("speaker") && cue.Start >= opening.Start && cue.End <= clause.End
	})
	aboutOthers := x.cues.Has("person") || len(x.subject) > 0 && x.subject[0].kind == nameWord
	for _, cue := range said.cues {
		inOpening := cue.Start >= opening.Start && cue.End <= opening.End
		switch {
		case cue.Is("person") && !strings.Contains(x.lower, cue.Of(said.lower)):
			at := slices.IndexFunc(said.words, func(w word) bool { return w.End > cue.Start })
			x.set("other_person", inOpening || at > from && at < to && said.touching(at-1) && x.known[at-1] > 0.9 && !said.afterArrow(at))
			x.signs["person_mentioned"] = 1
		case cue.Is("third") && inOpening && !aboutOthers && !(speakerActs && cue.Is("plural")):
			x.set("other_actor", !cue.Is("plural") || !said.cues.Has("change"))
		}
	}
	// A name in the place of "I".
	if i := slices.IndexFunc(said.words, func(w word) bool { return w.Start >= opening.Start }); i < first && len(x.subject) == 0 && !speakerActs {
		x.set("other_actor", x.isForeign(i) && said.words[i].kind == nameWord)
	}
	for _, cue := range x.cues {
		x.set("person_missing", (cue.Is("person") || cue.Is("plural")) && cue.Start <= x.subjectEnd() && !strings.Contains(said.lower, cue.Of(x.lower)) && !said.cues.Has("third"))
	}
}
