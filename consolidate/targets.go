package consolidate

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/internal/text"
)

// A Past is what was said before a passage.
type Past struct {
	Voices Voices
	// Previous, if set, returns what the speaker said just before, or nil.
	Previous func() *Reading
	// Similar finds passages like a text, among those that the speaker can see.
	Similar func(text string) []archive.Passage
	// Live is set if the passage is being said now, after all that is stored whatever its date.
	Live bool
	// Holds reports whether an occurrence has not been retired.
	Holds func(Occurrence) bool
}

// A Correction is a sentence that takes back earlier ones. Unless it is Plain, it only conflicts with them.
type Correction struct {
	Olds  []Sentence
	By    Sentence
	Plain bool
}

// A target is an earlier sentence that a message may correct.
type target struct {
	Sentence
	odds float32
	// named is set if the message names its subject, and not only its value.
	named bool
}

// MayCorrect reports whether the passage has any sign of taking something back.
func (r *Reading) MayCorrect() bool {
	return r.IsUsers() && hasCorrectionCue(text.Fold(r.Passage.Text))
}

// Corrections yields what a passage takes back. A long passage is looked at a sentence at a time.
func (r *Reading) Corrections(past Past) iter.Seq[Correction] {
	const longestWhole = 400
	messages := [][]Sentence{r.Sentences}
	if len(r.Passage.Text) > longestWhole {
		messages, past.Previous = nil, nil
		for i, s := range r.Sentences {
			if s.canCorrect() && len(s.lower) <= longestWhole/2 && hasStrongCue(correctionWords().Find(s.lower)) {
				messages = append(messages, r.Sentences[i:i+1])
			}
		}
	}
	return func(yield func(Correction) bool) {
		for _, message := range messages {
			if targets := r.targets(asserted(message), past); len(targets) > 0 && !yield(choose(message, targets)) {
				return
			}
		}
	}
}

// choose takes the best target with its other wordings. Two different things that fit alike leave it unclear.
func choose(message []Sentence, targets []target) Correction {
	const clearLead = 0.7
	best := targets[0]
	c := Correction{Olds: []Sentence{best.Sentence}, By: newStatement(message, best.fact), Plain: best.odds >= 0}
	for _, t := range targets[1:] {
		switch {
		case t.odds < 0:
		case !SameValue(t.fact, best.fact):
			c.Plain = c.Plain && t.odds <= best.odds-clearLead
		case (t.named || !best.named) && (t.odds > best.odds-2*clearLead || Normal(t.fact) == Normal(best.fact)):
			c.Olds = append(c.Olds, t.Sentence)
		}
	}
	return c
}

// targets returns the earlier sentences that a message of the passage may correct, the likeliest first.
func (r *Reading) targets(message string, past Past) (targets []target) {
	if message == "" || !hasCorrectionCue(text.Fold(message)) {
		return nil
	}
	said, seen := parse(message), map[string]bool{}
	for _, own := range r.Sentences {
		seen[own.Occurrence.ID+own.fact] = true
	}
	consider := func(earlier *Reading, adjacent bool) {
		for _, s := range earlier.Sentences {
			if !s.canBeCorrected() || seen[s.Occurrence.ID+s.fact] || !adjacent && !said.mayReplace(s.lower) {
				continue
			}
			seen[s.Occurrence.ID+s.fact] = true
			c := readClaim(s.fact)
			signs := c.signs(&said, adjacent)
			// A request is mostly for the moment. It takes more than "no, in Go" to show that it was meant to stand.
			if signs == nil || s.mood == requests && (signs["plain"] == 0 || signs["shares_much"]+signs["lasting"] == 0) {
				continue
			}
			odds := signs.Odds(DefaultWeights())
			if odds >= conflictOdds && Normal(s.fact) != Normal(message) && past.Holds(s.Occurrence) {
				targets = append(targets, target{s, odds, signs["subject_whole"] > 0})
			}
		}
	}
	if past.Previous != nil {
		if earlier := past.Previous(); earlier != nil && earlier.IsUsers() {
			consider(earlier, true)
		}
	}
	for _, p := range past.Similar(said.query()) {
		seenAsTurn := p.Record != nil && p.Record.SaidIn != "" && p.Record.SaidIn == r.Passage.Project
		if past.Voices.of(&p) >= stranger && (precedes(&p, r.Passage) || past.Live && p.Path == r.Passage.Path && p.Line < r.Passage.Line) && !seenAsTurn {
			consider(past.Voices.Read(&p), false)
		}
	}
	slices.SortStableFunc(targets, func(a, b target) int {
		return cmp.Or(cmp.Compare(b.odds, a.odds), cmp.Compare(a.fact, b.fact))
	})
	return targets
}

// query returns what to search for. Cues are left out, or "now" would find every other correction.
func (w *wording) query() string {
	query := []byte(w.lower)
	for _, cue := range w.cues {
		if isAny(cue, "explicit", "hesitates", "change", "becomes", "swaps", "instead", "stops", "now", "recent") {
			copy(query[cue.Start:], strings.Repeat(" ", cue.End-cue.Start))
		}
	}
	return string(query) + w.implied()
}

// sharesWord reports whether a text has a word or a matter of this one.
func (w *wording) sharesWord(lower string) bool { return w.sharedBytes(lower) > 0 }

// mayReplace is a quick test that spares most sentences from being taken apart. One that says much besides is never retired.
func (w *wording) mayReplace(lower string) bool {
	mostBesides := 72
	if text.HasCJK(lower) {
		mostBesides = 14 * len("字")
	}
	shared := w.sharedBytes(lower)
	return shared > 0 && len(lower)-shared <= mostBesides
}

func (w *wording) sharedBytes(lower string) (shared int) {
	for _, o := range w.words {
		root := o.form
		if !o.isChinese() {
			root = text.Cut(root, len("root"))
		}
		if !o.cue && strings.Contains(lower, root) {
			shared += o.End - o.Start
		}
	}
	if _, lone := w.loneValue(); lone { // the search has found what it can replace
		shared++
	}
	return shared + count(slices.ContainsFunc(w.matters, func(m matter) bool { return m.mentionedIn(lower) }))
}

// precedes reports whether a was said before b, as far as dates and lines tell. What has no date is old.
func precedes(a, b *archive.Passage) bool {
	switch {
	case b.Line == 0: // being said now
		return true
	case a.Time.Day == 0 && b.Time.Day != 0, dates.Before(a.When(), b.When()):
		return true
	case dates.Before(b.When(), a.When()):
		return false
	case a.Path == b.Path:
		return a.Line < b.Line
	}
	return b.Time.Day != 0
}

// newStatement picks the sentence of a correction that says what holds now.
func newStatement(sentences []Sentence, old string) (best Sentence) {
	c, bestScore := readClaim(old), float32(-1)
	for _, s := range sentences {
		if s.canCorrect() {
			w := parse(s.fact)
			signs := c.signs(&w, true)
			changes := signs["change"] + signs["now"] + signs["value_ended"]
			score := 2*signs["alternative"] + w.coverage(c.topic) + 0.3*changes + 0.02*float32(len(w.words))
			if score > bestScore {
				best, bestScore = s, score
			}
		}
	}
	return best
}

// NarrowTo cuts from the quote of a correction the clauses at its ends that speak of something else than what it
// corrects. They stay in the project where they were said.
func NarrowTo(r *archive.Record, old string) {
	const fewestOwn = 3
	gist, kept, start := GistOf(old), text.Span{Start: len(r.Quote)}, 0
	for _, end := range append(regexp.MustCompile(`[，；;]|, | because | since `).FindAllStringIndex(r.Quote, -1), []int{len(r.Quote), 0}) {
		if clause := GistOf(r.Quote[start:end[0]]); clause.Touches(gist) || len(clause.Words) < fewestOwn {
			kept = text.Span{Start: min(kept.Start, start), End: end[0]}
		}
		start = end[1]
	}
	if kept.End > kept.Start && kept.End-kept.Start < len(r.Quote) {
		r.Quote, r.Conditions = kept.Trim(r.Quote).Of(r.Quote), nil
		Describe(r)
	}
}
