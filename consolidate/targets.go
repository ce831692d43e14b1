package consolidate

import (
	"cmp"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/text"
)

// A target is an earlier sentence that a message may correct.
type target struct {
	reading  *Reading
	sentence *sentence
	odds     float32
	// named is set if the message names its subject, and not only its value.
	named bool
}

// correct looks for what a passage takes back, and links the two. A long passage is judged a few sentences at a time.
func (pass *Pass) correct(r *Reading, previous func() *Reading) (corrected bool) {
	const longestWhole = 400
	if len(r.passage.Text) <= longestWhole {
		return pass.correctWith(r, r.sentences, previous)
	}
	for i := range r.sentences {
		if s := &r.sentences[i]; s.canCorrect() && len(s.lower) <= longestWhole/2 && hasStrongCue(correctionWords().Find(s.lower)) {
			corrected = pass.correctWith(r, r.sentences[i:i+1], nil) || corrected
		}
	}
	return corrected
}

func (pass *Pass) correctWith(r *Reading, sentences []sentence, previous func() *Reading) bool {
	message := asserted(sentences)
	if message == "" || !hasCorrectionCue(text.Fold(message)) {
		return false
	}
	said := parse(message)
	targets := pass.targets(r, &said, message, previous)
	if len(targets) == 0 {
		return false
	}
	best, kind := targets[0], archive.Supersede
	// The same thing may have been said in several ways, and all of them go. Two different things that fit alike leave it unclear.
	alike := func(t target) bool { return sameValue(t.sentence.fact, best.sentence.fact) }
	const clearLead = 0.7
	if best.odds < 0 || slices.ContainsFunc(targets, func(t target) bool { return t.odds > best.odds-clearLead && t.odds >= 0 && !alike(t) }) {
		kind = archive.Conflict
	}
	var olds []*archive.Record
	for _, t := range targets {
		if t == best || alike(t) && (t.named || !best.named) && t.odds >= 0 && (t.odds > best.odds-2*clearLead || Normal(t.sentence.fact) == Normal(best.sentence.fact)) {
			if old, _ := pass.record(t.reading, t.sentence, "", false); old != nil && !slices.ContainsFunc(olds, func(o *archive.Record) bool { return o.ID == old.ID }) {
				olds = append(olds, old)
			}
		}
	}
	if len(olds) == 0 {
		return false
	}
	// A correction holds as widely as what it corrects.
	by, _ := pass.record(r, newStatement(sentences, best.sentence.fact), "", olds[0].Project == "" && kind == archive.Supersede)
	for _, old := range olds {
		if by != nil && old.ID != by.ID {
			if pass.Link(kind, old, by, ""); kind == archive.Supersede && slices.Contains(pass.Records, by) {
				by.Supersedes = &old.ID
			}
		}
	}
	return true
}

// targets returns the earlier sentences that the message may correct, the likeliest first.
func (pass *Pass) targets(r *Reading, said *wording, message string, previous func() *Reading) (targets []target) {
	seen := map[string]bool{}
	consider := func(earlier *Reading, adjacent bool) {
		for i := range earlier.sentences {
			s, occurrence := &earlier.sentences[i], earlier.Occurrences[i]
			if !s.canBeCorrected() || seen[occurrence+s.fact] || slices.Contains(r.Occurrences, occurrence) || !adjacent && !said.mayReplace(s.lower) {
				continue
			}
			seen[occurrence+s.fact] = true
			c := readClaim(s.fact)
			signs := c.signs(said, adjacent)
			// A request is mostly for the moment. It takes more than "no, in Go" to show that it was meant to stand.
			if signs == nil || s.mood == requests && (signs["plain"] == 0 || signs["shares_much"]+signs["lasting"] == 0) {
				continue
			}
			if odds := signs.Odds(DefaultWeights()); odds >= conflictOdds && Normal(s.fact) != Normal(message) && pass.Ledger.Retirement(occurrence) == nil {
				targets = append(targets, target{earlier, s, odds, signs["subject_whole"] > 0})
			}
		}
	}
	if previous != nil {
		if earlier := previous(); earlier != nil && earlier.voice == owner {
			consider(earlier, true)
		}
	}
	for _, p := range pass.Similar(said.query(), r.passage.Project) {
		if who := pass.Voices.of(&p); who >= stranger && precedes(&p, r.passage) && (p.Record == nil || p.Record.SaidIn == "" || p.Record.SaidIn != r.passage.Project) {
			consider(pass.Voices.Read(&p), false)
		}
	}
	slices.SortStableFunc(targets, func(a, b target) int {
		return cmp.Or(cmp.Compare(b.odds, a.odds), cmp.Compare(a.sentence.fact, b.sentence.fact))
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
	case a.Time.Day != b.Time.Day && b.Time.Day != 0:
		return a.Time.Day < b.Time.Day
	case a.Time.Clock != b.Time.Clock && a.Time.Clock != 0 && b.Time.Clock != 0:
		return a.Time.Clock < b.Time.Clock
	case a.Path == b.Path:
		return a.Line < b.Line
	}
	return b.Time.Day != 0
}

// newStatement picks the sentence of a correction that says what holds now.
func newStatement(sentences []sentence, old string) (best *sentence) {
	c, bestScore := readClaim(old), float32(-1)
	for i := range sentences {
		if s := &sentences[i]; s.canCorrect() {
			w := parse(s.fact)
			signs := c.signs(&w, true)
			if score := 2*signs["rival"] + w.coverage(c.topic) + 0.3*(signs["change"]+signs["now"]+signs["value_ended"]) + 0.02*float32(len(w.words)); score > bestScore {
				best, bestScore = s, score
			}
		}
	}
	return best
}
