package recall

import (
	"memfs/internal/text"
)

// longestExcerpt is about a paragraph: 200 words, or 400 characters.
const longestExcerpt = 1200

// excerpt picks the part of a passage to show: all of a short one, and of a long one the sentences that
// best match. It never includes a sentence that hidden rejects, and is empty if the match lay in those.
func (s *search) excerpt(r *reader, c *candidate) (shown text.Span, marks []text.Span) {
	p := &c.passage
	sentences, matches := r.read(p.Body())
	var best struct {
		from, to int
		worth    float32
	}
	hidden, all := make([]bool, len(sentences)), termSet(0)
	for i, next := range sentences {
		hidden[i], all = s.Hide != nil && s.Hide(p, next.Of(p.Body())), all|next.terms
	}
	best.worth = -1
	for from := range sentences {
		to, terms := from, termSet(0)
		for ; to < len(sentences) && !hidden[to] && sentences[to].End-sentences[from].Start <= longestExcerpt; to++ {
			terms |= sentences[to].terms
		}
		// What follows a match tends to answer it, so of equal windows take one that has its best early.
		worth := s.mass(terms) + 0.01*s.mass(sentences[min(from+1, to-min(to, 1))].terms)
		if to > from && worth > best.worth && (best.to < len(sentences) || worth > 1.02*best.worth) {
			best.from, best.to, best.worth = from, to, worth
		}
	}
	if best.to == 0 || (len(p.Body()) <= longestExcerpt && best.worth < 0.6*s.mass(all)) {
		return text.Span{}, nil
	}
	shown = text.Span{Start: p.BodyStart + sentences[best.from].Start, End: p.BodyStart + sentences[best.to-1].End}
	if best.from == 0 {
		shown.Start = 0
	}
	for _, m := range matches {
		mark := text.Span{Start: p.BodyStart + m.Start - shown.Start, End: p.BodyStart + m.End - shown.Start}
		if mark.Start < 0 || mark.End > shown.End-shown.Start || s.terms[m.term].class == inner {
			continue
		}
		for len(marks) > 0 && marks[len(marks)-1].End >= mark.Start {
			mark.Start, marks = min(mark.Start, marks[len(marks)-1].Start), marks[:len(marks)-1]
		}
		marks = append(marks, mark)
	}
	return shown, marks
}
