package consolidate

// conclude puts the signs together. A correction is "plain" when everything speaks for it, and then supersedes.
// It is "likely" when something is unclear, and then makes a conflict. weights.txt turns the two into odds.
func (x *comparison) conclude() {
	if x.has("fragment") { // the subject goes without saying
		for _, name := range []string{"subject_missing", "subject_partial", "qualifier_missing", "thing_missing", "extra_lead", "qualified", "sibling"} {
			delete(x.signs, name)
		}
	}
	if x.has(reservations...) || x.has("refused", "passing", "history", "claim_says_more", "message_says_more", "small_talk") ||
		x.has("sibling", "qualified", "other_person", "other_part", "other_object", "other_matter") {
		return
	}
	x.favour("likely", x.isSuggestive())
	if !x.isSameThing() {
		return
	}
	ended := x.endsOldValue()
	if !ended && !x.givesNewValue() || x.has("other_ended") {
		return
	}
	// Once the old value is ended, it matters little what is said of a new one.
	misfit := !ended && x.has("other_count", "other_class", "other_unit", "verb_only", "extra_lead")
	unclear := x.has("extra_lead", "person_mentioned") ||
		!ended && x.has("alternative_elsewhere", "alternative_labelled", "other_shape", "extra_verb", "loose_tail", "speaker_acts")
	x.favour("likely", !misfit)
	x.favour("plain", !misfit && !unclear)
}

// isSuggestive recognises a correction told in other words. Too little lines up to hide the old statement for it.
func (x *comparison) isSuggestive() bool {
	if x.has("other_count", "other_class", "other_unit", "verb_only") {
		return false
	}
	typed := x.has("alternative_exact", "alternative_arrives") && !x.has("extra_lead", "extra_verb", "subject_missing", "value_kept")
	over := x.has("name_ended") && x.has("stops") && x.has("alternative", "shares_very_much")
	return x.has("shares_much") && (typed && x.has("explicit", "change", "now", "stops") && x.has("topic_most", "subject_whole", "shares_very_much") || over)
}

// isSameThing reports whether the message is about what the claim was about.
func (x *comparison) isSameThing() bool {
	named := x.has("subject_whole", "short_name") || x.has("topic_most") && !x.has("subject_missing", "qualifier_missing")
	// "Not Thursday" could be about anything on a Thursday, but "we dropped Jira" is about Jira.
	givenUp := x.has("name_ended") && x.has("stops", "change") && !x.has("extra_tail")
	return named || givenUp || x.has("fragment")
}

// endsOldValue reports whether the message says that the value, or the whole matter, is over.
func (x *comparison) endsOldValue() bool {
	if x.has("value_ended") { // a bare "not" has to deny the whole claim, or offer something in its place
		return x.has("stops", "explicit", "hesitates", "change", "now", "alternative", "arrival", "fragment") || x.has("topic_all")
	}
	return x.has("topic_ended") && x.has("stops") && !x.has("other_denied", "thing_missing", "qualifier_missing", "predicate_missing")
}

// givesNewValue reports whether the message puts another value in the old one's place, and means it as a change.
func (x *comparison) givesNewValue() bool {
	if x.has("value_kept", "no_alternative") || x.has("other_denied") && !x.has("alternative_exact") {
		return false
	}
	if x.has("fragment") { // "John!" and "oh, nice" follow all sorts of things, so these need a clearer cue
		return x.has("explicit", "change_here") && x.has("alternative", "arrival", "value_absent") ||
			x.has("hesitates", "change") && x.has("alternative") || x.has("now_here") && x.has("alternative_exact")
	}
	cued := x.has("explicit", "hesitates", "change_here", "now_here", "lasting")
	switch {
	case x.has("in_place", "alternative_exact", "alternative_arrives"), x.hasAll("alternative_joined", "alternative_quantity"):
		return cued || x.has("change", "now")
	case x.has("alternative_joined"), x.hasAll("arrival", "topic_most"), x.hasAll("alternative_alone", "topic_most", "now_here") && !x.has("predicate_missing"):
		return cued
	}
	return x.has("alternative") && x.has("explicit") && !x.has("predicate_missing")
}
