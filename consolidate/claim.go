package consolidate

import (
	"slices"
	"strconv"
	"strings"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// A claim is an earlier statement, cut into what it is about and the value that it gives.
// In "The spare key is under the flowerpot", subject and topic are "spare key" and the value is "flowerpot".
// In "I take Zyrtec for hay fever" there is no subject but the speaker, and the topic is "take hay fever".
type claim struct {
	wording
	subject, topic, value []word
	// link is where the subject ends.
	link int
}

func readClaim(fact string) claim {
	c := claim{wording: parse(fact)}
	// "Correction: we deploy on Fridays now, not Tuesdays" claims only that we deploy on Fridays.
	replaces := c.cues.Has("explicit", "change", "becomes", "swaps", "instead", "now") || len(c.clauses) > 1
	replaces = replaces && slices.ContainsFunc(c.words, func(w word) bool { return !w.ended && (w.arrived || w.kind != plainWord || w.class != "") })
	c.words = slices.DeleteFunc(c.words, func(w word) bool {
		return w.cue && slices.ContainsFunc(c.cuesIn(c.clauses[w.clause].Span), func(cue text.Match) bool {
			return within(w.Span, cue.Span) && isAny(cue, "explicit", "hesitates", "change", "becomes", "swaps", "instead", "now", "recent")
		}) || replaces && w.ended && (w.kind != plainWord || w.class != "")
	})
	if len(c.words) == 0 {
		return c
	}
	c.link = c.subjectEnd()
	c.divide(c.valueTest(c.link))
	return c
}

// divide sorts the words into value, topic and subject.
func (c *claim) divide(isValue func(word) bool) {
	c.subject, c.topic, c.value = nil, nil, nil
	for _, w := range c.words {
		if isValue(w) {
			c.value = append(c.value, w)
		} else if c.topic = append(c.topic, w); w.End <= c.link {
			c.subject = append(c.subject, w)
		}
	}
}

// valueTest picks the value from what follows the subject: a quantity, else a name, else a phrase.
func (c *claim) valueTest(link int) func(word) bool {
	for _, test := range []func(word) bool{
		func(w word) bool { return w.arrived && !w.cue },
		func(w word) bool { return w.Start >= link && w.isQuantity() && (!isArticle(w) || w.unit != "") },
		func(w word) bool { return w.kind == weekdayWord },
		func(w word) bool { return w.Start >= link && w.capital },
		func(w word) bool { return w.Start >= link && w.kind == nameWord && !w.isChinese() },
	} {
		if slices.ContainsFunc(c.words, test) {
			return test
		}
	}
	from, to := c.valuePhrase(link)
	return func(w word) bool { return w.Start >= c.words[from].Start && w.End <= c.words[to].End }
}

// isArticle recognises the "one" that often counts nothing: 一辆车.
func isArticle(w word) bool { return w.form == "一" || w.form == "one" }

// valuePhrase returns the first and last word of a value that is neither a quantity nor plainly a name.
func (c *claim) valuePhrase(link int) (from, to int) {
	last := len(c.words) - 1
	// "Tessa is my tennis partner" is the other way round.
	if role, ok := c.cues.First("role"); ok && c.words[0].End <= role.Start && (c.words[0].kind == nameWord || c.words[0].isChinese() && role.Start <= len("欧阳明")) {
		return 0, max(slices.IndexFunc(c.words, func(w word) bool { return w.End > role.Start })-1, 0)
	}
	// In 我在乐刻健身 and 我们用禅道管理缺陷, the value comes before the verb.
	if marker, ok := c.cues.First("introduces"); ok {
		from = slices.IndexFunc(c.words, func(w word) bool { return w.Start >= marker.End })
		if from >= 0 && from < last && c.words[from].part != words.Verb && c.words[from].class == "" {
			for to = from; to < last && (c.words[to+1].part != words.Verb || len(c.words[to+1].form) == len("字") && to+1 < last); {
				to++
			}
			return from, to
		}
	}
	if i := slices.IndexFunc(c.words, func(w word) bool { return w.Start >= link && w.class != "" && w.class != "daytime" }); i >= 0 {
		return i, i
	}
	for last > 0 && (c.words[last].cue || c.words[last].aspect) {
		last--
	}
	for from = last; from > 1 && !c.words[from-1].cue && from > last-2 && c.words[from-1].Start >= link && c.touching(from-1) && c.words[from-1].part != words.Verb; {
		from--
	}
	return from, last
}

// subjectEnd finds the verb: a listed one, or else the first word that is usually a verb or a value.
func (c *claim) subjectEnd() int {
	first := c.words[0]
	opening := c.cuesIn(text.Span{End: first.Start})
	speakerActs := opening.Has("actor") && !opening.Has("owned") && (!first.isChinese() || first.part == words.Verb && !strings.Contains(c.lower, "是"))
	command, _ := statementWords().At(c.lower, 0)
	if speakerActs || !first.isChinese() && isAny(command, "request", "constraint", "prohibition", "decision") && !strings.Contains(c.lower, " is ") && !strings.Contains(c.lower, " must ") {
		return 0
	}
	end := len(c.lower)
	for _, cue := range c.cues {
		if isAny(cue, "link", "becomes") && (cue.Start > first.Start || opening.Has("actor")) {
			end = cue.Start
			break
		}
	}
	for i, w := range c.words {
		verb := w.part == words.Verb && (i > 0 && (w.isChinese() && (len(w.form) == len("字") || end == len(c.lower)) || !c.isThing(i)) || i == 0 && opening.Has("actor") && len(w.form) == len("字"))
		if verb || i > 0 && w.isQuantity() {
			return min(end, w.Start)
		}
	}
	if end == len(c.lower) {
		return first.End
	}
	return end
}

// valueJoint returns the little word that leads up to the value.
func (c *claim) valueJoint() string { return c.joint(c.indexOf(c.value[0])) }

// isEvent recognises "Had coffee with Sam", which stays true when the speaker gives up coffee.
func (c *claim) isEvent() bool {
	if c.cues.Has("change", "becomes", "swaps", "now", "explicit") || c.cues.Has("copula") && !c.words[0].isChinese() {
		return false
	}
	opening := c.words[:min(len(c.words), 1+len(c.subject))]
	return c.cues.Has("narrates") || c.cues.Has("today") && len(c.subject) == 0 || slices.ContainsFunc(opening, func(w word) bool {
		return strings.HasSuffix(w.Of(c.lower), "ed") && !strings.HasSuffix(w.form, "ed") && w.part == words.Verb
	})
}

// frame identifies the statements that say the same but for one value. It is "" for those that have no such value,
// or tell of an event, which may well happen twice.
func (c *claim) frame() string {
	if len(c.value) == 0 || len(c.topic) == 0 || c.cues.Has("done", "adds") || slices.ContainsFunc(c.topic, word.isQuantity) {
		return ""
	}
	kind := c.value[0].kind
	if c.value[0].class == "place" || c.value[0].class == "colour" {
		kind = nameWord
	}
	if kind == plainWord || kind == nameWord && !c.cues.Has("single") { // one can use, like or visit any number of things
		return ""
	}
	parts := []string{strconv.Itoa(int(kind))}
	for _, w := range c.topic {
		parts = append(parts, w.form)
	}
	return Digest(8, parts...)
}
