package consolidate

import (
	"cmp"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate/change"
	"memfs/internal/dates"
	"memfs/internal/meaning"
	"memfs/internal/parallel"
	"memfs/internal/text"
)

// leastToChange is the odds of lasting from which a sentence with a word of change is held against the past.
const leastToChange = -3

// A Past is what was said before a passage, as far as its speaker can see.
type Past struct {
	Voices Voices
	// Previous, if set, returns what the speaker said just before, or nil.
	Previous func() *Reading
	// Similar finds the passages that share most words with a text, and Nearest the records closest to a meaning.
	Similar func(text string) []archive.Passage
	Nearest func(*meaning.Vector) []*archive.Record
	// Live is set if the passage is being said now, after all that is stored whatever its date.
	Live bool
	// Holds reports whether an occurrence has not been retired.
	Holds func(Occurrence) bool
	// Statements has earlier ones that were read lately, by their words. A long job meets the same ones again and again.
	Statements map[string]*change.Statement
}

// A Change is how a sentence bears on an earlier one.
type Change struct {
	Relation change.Relation
	Old, By  Sentence
	// chance is that the two have one subject, and shared the weight of their words in common.
	chance, shared float32
}

// IsLikely reports whether the later probably changes the earlier, whether or not that is plain.
func (c Change) IsLikely() bool { return c.chance >= 0.75 }

// Changes returns how the sentences of a weighed passage bear on what was said before.
func (r *Reading) Changes(past Past) (changes []Change) {
	const longestAdjacent, mostSearches = 400, 8
	searches := 0
	for _, s := range r.Sentences {
		stands, mayBeAdjacent := s.Lasts(), past.Previous != nil && len(r.Passage.Text) <= longestAdjacent
		if !stands && !s.mayBeNews() && !mayBeAdjacent {
			continue
		}
		update := s.Update()
		mayChange := s.CanCorrect() && change.MayChange(text.Fold(update))
		var adjacent, others []Sentence
		if mayChange && mayBeAdjacent {
			if previous := past.Previous(); previous != nil && previous.IsUsers() {
				adjacent = previous.Weigh("").Sentences
			}
		}
		mayChange = mayChange && (stands || s.mayBeNews())
		mayFollow := stands || s.mayBeNews() && r.reply != "" // the reply may say that it is a change
		if !mayChange && !mayFollow && adjacent == nil {
			continue
		}
		later := change.Of(update, r.reply)
		if mayChange || mayFollow {
			others = r.nearest(later.Vector(), past)
		}
		if mayChange && searches < mostSearches {
			others, searches = append(others, r.similar(later.Topic(), past)...), searches+1
		}
		changes = append(changes, choose(s.bearings(later, adjacent, others, past))...)
	}
	return changes
}

// Update returns what of a sentence is compared with the past: with the words before it that it leans on,
// and without quoted speech.
func (s Sentence) Update() string {
	update := s.fact
	if at := s.position(); at > 0 && (countWords(s.reading.Sentences[at-1].lower) <= fewestWords || s.needsLead()) {
		update = s.reading.Sentences[at-1].fact + " " + update
	}
	return withoutQuotations(update)
}

// mayBeNews reports whether a sentence that does not last by itself is worth holding against the past.
func (s Sentence) mayBeNews() bool {
	const longestRemark, longestNews = 40, 400
	size := len(s.reading.Passage.Text)
	return s.odds >= leastToChange && size <= longestNews || s.mood == claims && size <= longestRemark
}

// saysSomething rules out a "yes" or a bare question, whose likeness to the past can only be that of the reply.
func (s Sentence) saysSomething() bool {
	isBareQuestion := s.mood == asks && len(text.Clauses(s.quote)) == 1 && !s.cues.Has("personal")
	return !isBareQuestion && (len(change.Read(s.fact).Words) >= fewestWords || change.MayChange(s.lower))
}

// CanCorrect lets a request through, since "make that Friday" and 把会议改到周五 are put as one.
func (s *sentence) CanCorrect() bool {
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

func (r *Reading) nearest(to *meaning.Vector, past Past) (sentences []Sentence) {
	for _, row := range past.Nearest(to) {
		if p := row.Quoted(); row.Type != archive.Proposal && row.Origin != archive.FromSkill && r.comesAfter(&p, past) {
			sentences = append(sentences, past.Voices.Read(&p).Sentences...)
		}
	}
	return sentences
}

// similar finds what has no record, or is not close in meaning for all the words in common.
func (r *Reading) similar(topic string, past Past) (sentences []Sentence) {
	const longestTarget = 1000
	for _, p := range past.Similar(topic) {
		if len(p.Text) <= longestTarget && past.Voices.of(&p) >= stranger && !p.IsQuoted() && r.comesAfter(&p, past) {
			sentences = append(sentences, past.Voices.Read(&p).Weigh("").Sentences...)
		}
	}
	return sentences
}

// comesAfter reports whether the passage was said after another, as far as dates and lines tell. What has no date is old.
func (r *Reading) comesAfter(earlier *archive.Passage, past Past) bool {
	p := r.Passage
	switch {
	case earlier.Turn != "" && earlier.Turn == p.Turn:
		return false
	case p.Line == 0, past.Live && earlier.Path == p.Path && earlier.Line < p.Line: // being said now
		return true
	case earlier.Time.Day == 0 && p.Time.Day != 0, dates.Before(earlier.When(), p.When()):
		return true
	case dates.Before(p.When(), earlier.When()):
		return false
	case earlier.Path == p.Path:
		return earlier.Line < p.Line
	}
	return p.Time.Day != 0
}

// bearings compares a sentence with earlier ones, and returns what it has to do with, the likeliest first.
func (s Sentence) bearings(later *change.Statement, adjacent, others []Sentence, past Past) (found []Change) {
	seen, normal := map[string]bool{}, Normal(s.fact)
	for _, own := range s.reading.Sentences {
		seen[own.Occurrence.ID+own.fact] = true
	}
	type pair struct {
		old      Sentence
		earlier  *change.Statement
		adjacent bool
	}
	const mostKept = 4096
	if len(past.Statements) > mostKept {
		clear(past.Statements)
	}
	var pairs []*pair
	for i, old := range slices.Concat(adjacent, others) {
		if !old.canBeChanged() || seen[old.Occurrence.ID+old.fact] || Normal(old.fact) == normal {
			continue
		}
		seen[old.Occurrence.ID+old.fact] = true
		pairs = append(pairs, &pair{old, past.Statements[old.fact], i < len(adjacent)})
	}
	compare := func(p *pair) Change {
		if p.earlier == nil {
			p.earlier = change.Of(strings.Clone(p.old.fact), "")
		}
		return s.against(p.old, p.earlier, later, p.adjacent)
	}
	for i, c := range parallel.Map(pairs, compare) {
		if past.Statements[c.Old.fact] == nil && c.Old.Lasts() {
			past.Statements[strings.Clone(c.Old.fact)] = pairs[i].earlier
		}
		if c.Relation != change.Unrelated && past.Holds(c.Old.Occurrence) {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.chance, a.chance), cmp.Compare(b.shared, a.shared), cmp.Compare(a.Old.fact, b.Old.fact))
	})
	return found
}

// Replaces reports whether the sentence plainly takes the place of an earlier one.
func (s Sentence) Replaces(old Sentence, adjacent bool) bool {
	return s.against(old, change.Of(old.fact, ""), change.Of(s.Update(), ""), adjacent).Relation == change.Replaces
}

func (s Sentence) against(old Sentence, earlier, later *change.Statement, adjacent bool) Change {
	c := Change{Old: old, By: s}
	evidence := change.Compare(earlier, later, adjacent)
	c.Relation, c.chance = change.Shipped.Decide(&evidence)
	c.shared = evidence.Shared
	oldDir, dir := old.reading.Passage.Dir, s.reading.Passage.Dir
	if c.Relation != change.Unrelated && oldDir != dir && oldDir != "" && dir != "" || c.Relation == change.Replaces && !s.CanCorrect() {
		c.Relation = change.Follows
	}
	// Only what is likely is worth a row for a sentence that has none, and no guess may rest on another.
	const fairlySure = 0.6
	isWorthRow := s.Lasts() || c.IsLikely() && s.mayBeNews() && s.saysSomething() && old.Odds() >= fairlySure
	if c.Relation != change.Replaces && (!old.Lasts() || !isWorthRow) {
		c.Relation = change.Unrelated
	}
	return c
}

// Lasts reports whether the sentence is a record's, or is to be one.
func (s Sentence) Lasts() bool { return s.Lasting != "" || s.reading.Passage.Record != nil }

// canBeChanged leaves out the user's passing remarks and requests, whose retiring would only fill the ledger.
func (s Sentence) canBeChanged() bool {
	const least = -1
	return s.Lasts() || s.mood == claims && (!s.reading.IsUsers() || s.odds >= least)
}

// choose keeps the likeliest few. Where two different things fit alike, it is not plain which one is replaced.
func choose(found []Change) (chosen []Change) {
	const most, clearLead = 2, 0.3
	if at := slices.IndexFunc(found, func(c Change) bool { return c.Relation == change.Repeats }); at >= 0 {
		return found[at : at+1]
	}
	replaced := false
	for i, c := range found {
		isClear := !slices.ContainsFunc(found, func(other Change) bool {
			return other.Relation == change.Replaces && other.shared > c.shared-clearLead && !SameValue(other.Old.fact, c.Old.fact)
		})
		if c.Relation == change.Replaces && !isClear {
			c.Relation = change.Follows
		}
		if c.Relation == change.Replaces || i < most && c.Old.Lasts() && c.chance >= found[0].chance-clearLead && !replaced {
			chosen, replaced = append(chosen, c), replaced || c.Relation == change.Replaces
		}
	}
	return chosen
}
