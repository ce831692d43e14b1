package consolidate

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"memfs/archive"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// Signs are the named measures by which a later message is judged to correct an earlier statement.
// Their weighted sum is the log-odds that it does.
type Signs map[string]float32

//go:embed weights.txt
var weightsFile string

// DefaultWeights returns the weights that memfs ships. `go run ./eval -refit` rewrites them.
var DefaultWeights = sync.OnceValue(func() Signs {
	weights := Signs{}
	for line := range strings.Lines(weightsFile) {
		fields := strings.Fields(line)
		weight, _ := strconv.ParseFloat(fields[1], 32)
		weights[fields[0]] = float32(weight)
	}
	return weights
})

// A correction supersedes at odds of 0 and above. Down to conflictOdds both statements stay, marked as a conflict.
const conflictOdds = -1.2

// Odds weighs the signs. It sums in whole thousandths, so that the order of a map cannot change a verdict.
func (s Signs) Odds(weights Signs) float32 {
	sum := 0
	for name, value := range s {
		sum += int(1000 * value * weights[name])
	}
	return float32(sum) / 1000
}

// mayCorrect reports whether a message has any sign of taking something back. Most have none, and need no search.
func (w *wording) mayCorrect() bool { return hasCorrectionCue(w.cues) }

func hasCorrectionCue(cues text.Matches) bool {
	return cues.Has("explicit", "change", "now", "stops", "denies")
}

// A claim is an earlier statement, cut into what it is about and what it says of that.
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
	if slices.ContainsFunc(c.words, func(w word) bool { return w.kind != plainWord && !c.ended(w.Span) }) {
		c.words = slices.DeleteFunc(slices.Clone(c.words), func(w word) bool { return w.kind != plainWord && c.ended(w.Span) && c.cues.Has("explicit", "change") })
	}
	if len(c.words) == 0 {
		return c
	}
	link := c.subjectEnd()
	strongest := plainWord
	for _, w := range c.words {
		if w.Start >= link {
			strongest = max(strongest, min(w.kind, numberWord))
		}
	}
	for i, w := range c.words {
		isValue := w.Start >= link && strongest != plainWord && min(w.kind, numberWord) == strongest || strongest == plainWord && i == len(c.words)-1
		if isValue {
			c.value = append(c.value, w)
			continue
		}
		if c.topic = append(c.topic, w); w.End <= link {
			c.subject = append(c.subject, w)
		}
	}
	return c
}

// subjectEnd finds the verb: a listed one, or else the first word that is usually a verb or a value.
func (c *claim) subjectEnd() int {
	if strings.HasPrefix(c.lower, "i ") || strings.HasPrefix(c.lower, "we ") || strings.HasPrefix(c.lower, "i'") || strings.HasPrefix(c.lower, "we'") {
		return 0
	}
	if link, ok := c.cues.First("link"); ok {
		return link.Start
	}
	for _, w := range c.words[1:] {
		if w.part == words.Verb || w.kind >= numberWord {
			return w.Start
		}
	}
	return c.words[0].End
}

// frame identifies the statements that say the same but for one value. It is "" for those that have no such value,
// or tell of an event, which may well happen twice.
func (c *claim) frame() string {
	if len(c.value) == 0 || len(c.topic) == 0 || c.value[0].kind == plainWord || c.cues.Has("done", "adds") ||
		slices.ContainsFunc(c.topic, func(w word) bool { return w.kind >= numberWord }) {
		return ""
	}
	parts := []string{strconv.Itoa(int(c.value[0].kind))}
	for _, w := range c.topic {
		parts = append(parts, w.form)
	}
	if len(c.topic) == 1 && c.value[0].kind == nameWord && !strings.Contains(c.lower, " live") && !strings.Contains(c.lower, "住") && len(c.subject) == 0 {
		return "" // one can use, like or visit any number of things
	}
	return Digest(8, parts...)
}

// SignsOf measures a later message against an earlier statement. adjacent says that nothing was said between them.
// It returns nil if the two have too little to do with each other for the question to arise.
func SignsOf(earlier, later string, adjacent bool) Signs {
	c, w := readClaim(readSentence(earlier).fact), readWords(Asserted(later))
	if !w.mayCorrect() && !adjacent {
		return nil
	}
	return c.signs(&w, adjacent)
}

func (c *claim) signs(w *wording, adjacent bool) Signs {
	all, topic, subject := w.coverage(c.words), w.coverage(c.topic), w.coverage(c.subject)
	if len(c.words) == 0 || len(w.words) == 0 || all < 0.15 && !adjacent {
		return nil
	}
	s := Signs{"bias": 1, "coverage": all, "topic": topic}
	set := func(name string, holds bool) {
		if holds {
			s[name] = 1
		}
	}
	for _, group := range []string{"explicit", "change", "now", "stops", "denies", "done", "once", "adds", "confirms", "hearsay"} {
		set(group, w.cues.Has(group))
	}
	c.valueSigns(w, s)
	c.subjectSigns(w, s)
	if len(c.subject) > 0 {
		s["subject_missing"] = 1 - subject
	}
	set("whole_topic", topic > 0.85)
	set("no_topic", len(c.topic) > 0 && topic < 0.2)
	var novel float32
	for _, next := range w.words {
		if share, _ := c.find(next); share == 0 && next.kind < numberWord && !w.isCue(next.Span) {
			novel += next.weight
		}
	}
	s["novelty"] = min(novel, 8) / 4
	if adjacent { // the subject may go without saying
		set("adjacent", true)
		set("adjacent_explicit", w.cues.Has("explicit"))
		set("adjacent_pronoun", w.cues.Has("pronoun") && w.cues.Has("change", "stops", "now", "explicit"))
		s["adjacent_swap"], s["adjacent_novelty"] = s["swap"], s["novelty"]
		if novel <= 2 {
			delete(s, "subject_missing")
			delete(s, "no_topic")
			delete(s, "first_word_missing")
		}
	}
	s["topic_and_swap"], s["topic_and_ended"] = topic*s["swap"], topic*s["value_ended"]
	s["topic_and_change"] = topic * max(s["change"], s["explicit"], s["stops"]) * (1 - s["value_kept"])
	return s
}

func (w *wording) isCue(span text.Span) bool {
	return slices.ContainsFunc(w.cues, func(cue text.Match) bool {
		return cue.Start <= span.Start && span.End <= cue.End && !cue.Is("person")
	})
}

// valueSigns asks what became of the old value: ended, kept, or swapped for another of its kind.
func (c *claim) valueSigns(w *wording, s Signs) {
	var kept, ended, absent bool
	for _, value := range c.value {
		switch share, at := w.find(value); {
		case share < 0.6:
			absent = true
		case w.ended(at) && !c.ended(value.Span):
			ended = true
		default:
			kept = true
		}
	}
	for _, next := range w.words {
		if share, _ := c.find(next); share == 1 || w.isCue(next.Span) && next.kind < numberWord {
			continue
		}
		rival := slices.ContainsFunc(c.value, func(v word) bool { return v.kind == next.kind && v.kind != plainWord })
		switch isEnded := w.ended(next.Span); {
		case rival && isEnded && next.kind != nameWord && !ended:
			s["other_value_ended"] = 1 // "March, not April", where neither is ours
		case rival && !isEnded && (ended || absent):
			s["swap"] = 1
			if next.kind >= numberWord {
				s["swap_of_quantity"] = 1
			}
		}
	}
	switch {
	case ended:
		s["value_ended"] = 1
	case kept && !absent:
		s["value_kept"] = 1
	}
	if len(c.value) > 0 && c.value[0].kind >= numberWord && s["swap"]+s["value_ended"] == 0 {
		s["quantity_untouched"] = 1
	}
	if slices.ContainsFunc(c.topic, func(t word) bool { share, at := w.find(t); return share == 1 && w.ended(at) && !c.ended(t.Span) }) {
		s["topic_ended"] = 1
	}
}

// subjectSigns asks whether the message is about the same thing, or about its sibling, its part or someone else's.
func (c *claim) subjectSigns(w *wording, s Signs) {
	isNew := func(o word) bool {
		share, _ := c.find(o)
		return share < 0.5 && o.kind < numberWord && !w.isCue(o.Span) && (o.part == words.Noun || o.part == words.Name)
	}
	touching := func(a, b word, in string) bool {
		between := strings.TrimSpace(in[a.End:b.Start])
		return between == "" || between == "的"
	}
	for i, next := range w.words {
		at := slices.IndexFunc(c.words, func(o word) bool { return o.form == next.form })
		if at < 0 || next.kind >= numberWord {
			continue
		}
		if i > 0 && isNew(w.words[i-1]) && touching(w.words[i-1], next, w.lower) {
			s["new_modifier"] = 1 // "the staging database"
			if at > 0 && touching(c.words[at-1], c.words[at], c.lower) && w.coverage(c.words[at-1:at]) < 0.5 {
				s["rival_modifier"] = 1 // where ours was "the main database"
			}
		}
		if i+1 < len(w.words) && isNew(w.words[i+1]) && touching(next, w.words[i+1], w.lower) {
			s["new_head"] = 1 // "the birthday dinner"
		}
	}
	if first := c.words[0]; len(c.subject) > 0 && w.coverage([]word{first}) < 0.3 {
		s["first_word_missing"] = 1
	}
	if first := w.words[0]; isNew(first) && w.clause(first.Span).End == w.clause(text.Span{Start: len(w.lower) - 1, End: len(w.lower) - 1}).End {
		s["other_subject"] = 1
	}
	people := func(of *wording) (list []string) {
		for _, cue := range of.cues {
			if cue.Is("person") && !cue.Is("pronoun") {
				list = append(list, cue.Of(of.lower))
			}
		}
		return list
	}
	if slices.ContainsFunc(people(w), func(person string) bool { return !strings.Contains(c.lower, person) }) {
		s["other_person"] = 1
	}
	if slices.ContainsFunc(people(&c.wording), func(person string) bool { return !strings.Contains(w.lower, person) }) {
		s["person_missing"] = 1
	}
}

// Asserted returns the part of a message that can correct anything: not its questions, suppositions or pasted material.
func Asserted(message string) string {
	return asserted(readSentences(&archive.Passage{Text: message, Role: archive.User}))
}

func asserted(sentences []sentence) string {
	var kept []string
	for _, s := range sentences {
		if s.canCorrect() {
			kept = append(kept, withoutQuotations(s.fact))
		}
	}
	return strings.Join(kept, " ")
}

// canCorrect lets a request through, since "make that Friday" and 把会议改到周五 are put as one.
func (s *sentence) canCorrect() bool {
	return (s.mood == claims || s.mood == requests && !s.cues.Has("material")) && !s.cues.Has("hypothetical", "open")
}

// withoutQuotations drops quoted speech, and keeps a quoted name.
func withoutQuotations(s string) string {
	const longestName = 20
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}, {"「", "」"}} {
		before, rest, opened := strings.Cut(s, marks[0])
		if quoted, after, _ := strings.Cut(rest, marks[1]); opened && len(quoted) > longestName {
			s = before + after
		}
	}
	return s
}
