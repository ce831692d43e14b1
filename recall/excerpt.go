package recall

import (
	"math"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/text"
)

// longestExcerpt is about a paragraph: 200 words, or 400 characters.
const longestExcerpt = 1200

// Spare is how many more statements than were asked for go through the gate, since some may say the same.
const Spare = 2

// hits turns the best candidates that have something to show into hits, and returns the candidate behind each.
func (s *search) hits(ranked []*candidate, limit int) (hits []Hit, behind []*candidate) {
	r, statements := s.reader(), 0
	for _, c := range ranked {
		// The gate also looks at the best statements, however many stray lines rank above them.
		isStatement := s.unasked && c.features[lasts] > 0
		isSpare := isStatement && statements < limit+Spare
		if s.unasked && c.doc.Role == archive.User && len(hits) < limit+Spare { // the user's words so far may all say one thing
			isSpare = isSpare || !slices.ContainsFunc(behind, func(b *candidate) bool { return b.gate != ForLasting })
		}
		if len(hits) >= limit && !isSpare || !s.related(c) {
			continue
		}
		for _, hit := range s.show(r, c, len(hits) == 0) {
			if !slices.ContainsFunc(hits, hit.Repeats) {
				hit.Score, hit.Features = math.Round(float64(c.score)*1e4)/1e4, c.features[:]
				hit.Coverage, hit.Through = float64(s.coverage(c)), s.throughOf(c)
				statements += int(flag(isStatement))
				hits, behind = append(hits, hit), append(behind, c)
			}
		}
	}
	return hits, behind
}

// Repeats reports whether h adds nothing to another hit: it is the same passage, or a record of the same words.
func (h Hit) Repeats(other Hit) bool {
	quotes := func(record, in Hit) bool {
		return record.Passage.Record != nil && strings.Contains(in.Text, strings.TrimRight(record.Text, ".。"))
	}
	return h.ID == other.ID || quotes(h, other) || quotes(other, h) && len(h.Text) < 2*len(other.Text)
}

// show returns what a candidate stands for: its own words or, where those are retired, the words that replaced them.
func (s *search) show(r *reader, c *candidate, isFirst bool) []Hit {
	var successor *archive.Passage
	for i := -1; i < len(c.twins); i++ {
		p := c.passage
		if i >= 0 {
			var err error
			if p, err = s.ix.Read(c.twins[i].number, c.twins[i].doc); err != nil {
				continue
			}
		}
		var only []bool
		if s.unasked {
			p, only = s.standIn(r, c, p)
		}
		if !s.Filter.Admit(&p) {
			continue
		}
		hit, instead := s.excerpt(r, &p, only)
		if hit.Text != "" && s.unasked && p.Role == archive.Assistant && p.Record == nil && archive.IsDialogue(p.Path) {
			if hit = s.outcome(r, &p, isFirst); c.features[lasts] == 0 { // or the user has accepted it
				c.gate = ForExchange
			}
		}
		if hit.Text != "" && instead == nil {
			return []Hit{hit}
		}
		if successor == nil {
			successor = instead
		}
	}
	if successor != nil && s.Filter.Admit(successor) {
		if hit, _ := s.excerpt(r, successor, nil); hit.Text != "" {
			return []Hit{hit}
		}
	}
	return nil
}

// excerpt picks the part of a passage to show: all of a short one, and of a long one the sentences that best
// match, but never a retired sentence. If the match lay in one, the hit is empty, and instead may say what holds now.
// With only set, it takes no other sentences than those marked.
func (s *search) excerpt(r *reader, p *archive.Passage, only []bool) (hit Hit, instead *archive.Passage) {
	sentences, matches := r.read(p.Body())
	retired, retiredWorth := make([]bool, len(sentences)), float32(0)
	hidden := s.Filter.Hidden(p)
	for i, next := range sentences {
		var successor *archive.Passage
		successor, retired[i] = hidden[i]
		if worth := s.mass(next.terms); retired[i] && worth > retiredWorth {
			retiredWorth, instead = worth, successor
		}
		retired[i] = retired[i] || only != nil && !only[i]
	}
	from, to, worth := s.bestWindow(sentences, retired)
	if to == 0 || worth < 0.8*retiredWorth {
		return Hit{}, instead
	}
	shown := text.Span{Start: p.BodyStart + sentences[from].Start, End: p.BodyStart + sentences[to-1].End}
	if from == 0 {
		shown.Start = 0
	}
	hit = Quote(p, shown)
	for _, m := range matches {
		mark := text.Span{Start: p.BodyStart + m.Start - shown.Start, End: p.BodyStart + m.End - shown.Start}
		if mark.Start < 0 || mark.End > len(hit.Text) || s.terms[m.term].class == inner {
			continue
		}
		for last := len(hit.Marks) - 1; last >= 0 && hit.Marks[last].End >= mark.Start; last-- {
			mark.Start, hit.Marks = min(mark.Start, hit.Marks[last].Start), hit.Marks[:last]
		}
		hit.Marks = append(hit.Marks, mark)
	}
	return hit, nil
}

func (s *search) bestWindow(sentences []sentence, retired []bool) (bestFrom, bestTo int, bestWorth float32) {
	for from := range sentences {
		to, terms := from, termSet(0)
		for ; to < len(sentences) && !retired[to] && sentences[to].End-sentences[from].Start <= longestExcerpt; to++ {
			terms |= sentences[to].terms
		}
		if to == from {
			continue
		}
		// What follows a match tends to answer it, so of equal windows take one that has its best early.
		worth := s.mass(terms) + 0.01*s.mass(sentences[min(from+1, to-1)].terms)
		if bestTo == 0 || to > bestTo && worth > bestWorth {
			bestFrom, bestTo, bestWorth = from, to, worth
		}
	}
	return bestFrom, bestTo, bestWorth
}

// Quote returns the hit that shows a span of a passage.
func Quote(p *archive.Passage, shown text.Span) Hit {
	hit := Hit{
		ID: PassageID(p.Sum()), Path: p.Path, Line: p.LineAt(shown.Start), EndLine: p.LineAt(shown.End),
		Time: p.Time.String(), Speaker: p.Speaker, Project: p.Project, Text: shown.Of(p.Text), Passage: *p,
	}
	if p.Record != nil {
		hit.ID = p.Record.ID
	}
	return hit
}
