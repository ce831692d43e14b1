package consolidate

import (
	"slices"
	"strings"

	"memfs/internal/text"
)

// reservations are the groups of the word list that leave an earlier statement standing.
var reservations = []string{"once", "adds", "confirms", "hearsay", "past"}

// readManner notes how the message is put: whether it announces a change, and with what reservations.
func (x *comparison) readManner() {
	// A cue counts in the main clause, or anywhere in a message too short for it to be about something else.
	const mostElsewhere = 5
	here := x.said.cuesIn(x.main.Span)
	near := here
	if x.extraLength(text.Span{End: len(x.said.lower)})-x.extraLength(x.main.Span) <= mostElsewhere {
		near = x.said.cues
	}
	x.favour("explicit", near.Has("explicit"))
	x.favour("hesitates", near.Has("hesitates"))
	x.favour("change", near.Has("change", "becomes", "swaps", "instead"))
	x.favour("change_here", here.Has("change", "becomes", "swaps", "instead"))
	x.favour("now", near.Has("now") || near.Has("recent") && x.has("alternative"))
	x.favour("now_here", here.Has("now") || here.Has("recent") && x.has("alternative"))
	x.favour("lasting", near.Has("lasting"))
	x.favour("stops", slices.ContainsFunc(x.said.clauses, func(c clause) bool {
		cues := x.said.cuesIn(c.Span)
		return slices.Contains(x.known[c.from:c.to], true) && (cues.Has("stops", "gone", "swaps") || cues.Has("denies") && cues.Has("done", "now"))
	}))
	// A reservation that the claim has too, such as "this week", is none.
	for _, group := range slices.Concat(reservations, []string{"today", "fails"}) {
		x.doubt(group, slices.ContainsFunc(x.said.cues, func(cue text.Match) bool {
			return cue.Is(group) && !strings.Contains(x.old.lower, cue.Of(x.said.lower))
		}))
	}
	x.doubt("refused", x.said.refusesChange())
	// "I didn't go to the gym on Monday" tells of one Monday.
	x.doubt("passing", x.has("today", "fails") && !x.has("explicit", "now", "arrival", "stops", "alternative"))
	x.doubt("history", x.old.isEvent() && !x.has("explicit", "adjacent", "arrival") && !x.hasAll("in_place", "now_here"))
}

// refusesChange recognises "don't move it" and 别改: a denial right before a word of change.
func (w *wording) refusesChange() bool {
	for i := 1; i < len(w.cues); i++ {
		denial, change := w.cues[i-1], w.cues[i]
		if isAny(denial, "denies", "fails") && isAny(change, "change", "becomes", "swaps") && denial.End <= change.Start && strings.TrimSpace(w.lower[denial.End:change.Start]) == "" {
			return true
		}
	}
	return false
}

// guardAgainstChance is for a memory of thousands of sentences. Between two long ones some word is always shared
// and some value differs. And a sentence that says several things should not go for one of them.
func (x *comparison) guardAgainstChance() {
	const mostMissing, longestClaim, mostClauses = 2, 14, 4
	const mostInClause, mostInMessage, mostInFragment = 5, 16, 6
	var missing float32
	for _, w := range x.old.topic {
		if w.isContent() && !x.holds(w) {
			missing += w.length()
		}
	}
	if x.has("fragment") { // a fragment repeats nothing
		missing /= 2
	}
	content := x.old.content()
	x.doubt("claim_says_more", missing > mostMissing || len(content) > longestClaim || len(x.old.clauses) > mostClauses)
	whole := x.extraLength(text.Span{End: len(x.said.lower)})
	x.doubt("message_says_more", x.extraLength(x.main.Span) > mostInClause || whole > mostInMessage || x.has("fragment") && whole > mostInFragment)
	x.doubt("small_talk", x.isSmallTalk(len(content)))
}

// isSmallTalk recognises an earlier sentence that states no fact: "Thanks, Evan!", "It's exciting", 你做得很好.
func (x *comparison) isSmallTalk(contentWords int) bool {
	old := x.old
	own := old.cues.Has("actor", "owned")
	valueClause := old.clauses[old.value[0].clause]
	addresses := valueClause.Start > 0 && old.value[0].capital && len(strings.Fields(valueClause.Of(old.lower))) <= 2 // a comma and a name
	unanchored := len(old.cues) > 0 && old.cues[0].Start == 0 && old.cues[0].Is("refers") && !old.value[0].isQuantity()
	switch {
	case old.cues.Has("chat"), addresses, contentWords < 2 && !own && !old.cues.Has("link"):
		return true
	case old.cues.Has("listener") && !own:
		return !x.has("lasting", "explicit")
	}
	return (unanchored || strings.HasSuffix(old.lower, "!")) && !x.has("explicit", "alternative_exact", "name_ended", "alternative_arrives")
}

// extraLength is how much a stretch of the message says that the claim does not, in words.
func (x *comparison) extraLength(span text.Span) (length float32) {
	for _, i := range x.said.contentIn(span) {
		if x.isExtra(i) {
			length += x.said.words[i].length()
		}
	}
	return length
}

// length counts a lone Chinese character as half a word.
func (w word) length() float32 {
	if w.isChinese() && len(w.form) == len("字") {
		return 0.5
	}
	return 1
}
