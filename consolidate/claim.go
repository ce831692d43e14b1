package consolidate

import (
	"slices"
	"strconv"
	"strings"

	"memfs/internal/text/words"
)

// A claim is an earlier statement, cut into what it is about and the value that it gives.
// In "The spare key is under the flowerpot", subject and topic are "spare key" and the value is "flowerpot".
// In "I take Zyrtec for hay fever" there is no subject but the speaker, and the topic is "take hay fever".
type claim struct {
	wording
	subject, topic, value []word
}

func readClaim(fact string) claim {
	c := claim{wording: readWords(fact)}
	// "Correction: we deploy on Fridays now, not Tuesdays" claims only that we deploy on Fridays.
	c.words = slices.DeleteFunc(c.words, func(w word) bool {
		return c.cues.Covers("explicit", w.Span) || c.cues.Covers("change", w.Span) || c.cues.Covers("now", w.Span)
	})
	if c.cues.Has("explicit", "change") && slices.ContainsFunc(c.words, func(w word) bool { return w.kind != plainWord && !c.ended(w.Span) }) {
		c.words = slices.DeleteFunc(slices.Clone(c.words), func(w word) bool { return w.kind != plainWord && c.ended(w.Span) })
	}
	if len(c.words) == 0 {
		return c
	}
	link := c.subjectEnd()
	isValue := c.valueTest(link)
	for _, w := range c.words {
		if isValue(w) {
			c.value = append(c.value, w)
		} else if c.topic = append(c.topic, w); w.End <= link {
			c.subject = append(c.subject, w)
		}
	}
	return c
}

// valueTest picks the value from what follows the subject: a quantity, else a name, else the last phrase.
// "Tessa is my tennis partner" is the other way round.
func (c *claim) valueTest(link int) func(word) bool {
	for _, test := range []func(word) bool{
		func(w word) bool { return w.Start >= link && w.kind >= numberWord },
		func(w word) bool { return w.kind == weekdayWord },
		func(w word) bool { return w.Start >= link && w.kind == nameWord },
	} {
		if slices.ContainsFunc(c.words, test) {
			return test
		}
	}
	first := len(c.words) - 1
	if c.words[0].kind == nameWord && first > 0 && (strings.Contains(c.lower, " is my ") || strings.Contains(c.lower, " is our ") || strings.Contains(c.lower, "是我")) {
		return func(w word) bool { return w.End <= link }
	}
	if first > 1 && c.words[first-1].Start > link && c.touching(first-1) && c.words[first-1].part != words.Verb {
		first--
	}
	return func(w word) bool { return w.Start >= c.words[first].Start }
}

// subjectEnd finds the verb: a listed one, or else the first word that is usually a verb or a value.
func (c *claim) subjectEnd() int {
	if strings.HasPrefix(c.lower, "i ") || strings.HasPrefix(c.lower, "we ") || strings.HasPrefix(c.lower, "i'") || strings.HasPrefix(c.lower, "we'") {
		return 0
	}
	end := len(c.lower)
	if link, ok := c.cues.First("link"); ok {
		end = link.Start
	}
	isChinese := c.lower[0] >= 0x80
	for i, w := range c.words {
		verb := w.part == words.Verb && (i > 0 && (isChinese || end == len(c.lower)) || i == 0 && strings.HasPrefix(c.lower, "我") && w.End-w.Start == len("字"))
		if verb || i > 0 && w.kind >= numberWord {
			return min(end, w.Start)
		}
	}
	if end == len(c.lower) {
		return c.words[0].End
	}
	return end
}

// frame identifies the statements that say the same but for one value. It is "" for those that have no such value,
// or tell of an event, which may well happen twice.
func (c *claim) frame() string {
	if len(c.value) == 0 || len(c.topic) == 0 || c.value[0].kind == plainWord || c.cues.Has("done", "adds") ||
		slices.ContainsFunc(c.topic, func(w word) bool { return w.kind >= numberWord }) {
		return ""
	}
	if c.value[0].kind == nameWord && !c.cues.Has("single") { // one can use, like or visit any number of things
		return ""
	}
	parts := []string{strconv.Itoa(int(c.value[0].kind))}
	for _, w := range c.topic {
		parts = append(parts, w.form)
	}
	return Digest(8, parts...)
}
