package recall

import (
	"cmp"
	"math"
	"slices"

	"memfs/archive"
	"memfs/recall/index"
)

// similarBudget is the postingBudget of a search for one statement's likes, of which a long job makes thousands.
const similarBudget = 15_000

// Similar returns the passages that share most with a text, equal ones included, in no order and with no ranking model.
func Similar(ix *index.Index, to string, options Options) ([]archive.Passage, error) {
	s := newSearch(ix, to, options)
	s.terms = slices.DeleteFunc(s.terms, func(t term) bool { return t.class == inner || t.class == straddling })
	s.WordsAlone = true
	if err := s.weighTerms(similarBudget); err != nil {
		return nil, err
	}
	candidates, err := s.withDocs(s.bestByOwnWords(options.Limit))
	var passages []archive.Passage
	for _, c := range candidates {
		if p, err := ix.Read(c.number, c.doc); err == nil { // one that has moved is noted by the index
			passages = append(passages, p)
		}
	}
	return passages, err
}

// A cursor is the unread part of a term's list.
type cursor struct {
	rest   []index.Posting
	weight float32
	// most is the weight of this term and all lighter ones.
	most float32
}

// bestByOwnWords returns the passages with the best BM25, each term counted once. It is MaxScore: once the lightest
// terms together cannot reach the shortlist, their lists are only probed. So the work does not grow with the archive.
func (s *search) bestByOwnWords(count int) []scored {
	best, cursors, light := shortlist{size: count, floor: 1e-6}, s.cursors(), 0
	for {
		least := best.floor / s.gain[0][0] // the shortest passages gain most
		for light < len(cursors) && cursors[light].most < least {
			light++
		}
		number, weight := takeNext(cursors[light:])
		if weight == 0 {
			best.trim()
			return best.items
		}
		for i := light - 1; i >= 0 && weight+cursors[i].most >= least; i-- {
			cursors[i].rest = skipTo(cursors[i].rest, number)
			weight += cursors[i].take(number)
		}
		if weight < least {
			continue
		}
		if score := weight * s.gain[s.sketches[number].LengthClass()][0]; score >= best.floor && s.mayOffer(number) {
			best.offer(scored{score, int32(number), s.ix.RangeOf(number).Order})
		}
	}
}

// cursors returns one for each listed term, the lightest first.
func (s *search) cursors() (cursors []cursor) {
	for i := range s.listed.each {
		cursors = append(cursors, cursor{rest: s.postings[i], weight: s.weight[i]})
	}
	slices.SortStableFunc(cursors, func(a, b cursor) int { return cmp.Compare(a.weight, b.weight) })
	most := float32(0)
	for i := range cursors {
		most += cursors[i].weight
		cursors[i].most = most
	}
	return cursors
}

// takeNext moves past the first passage that is left in any list, and returns it with the weight of its terms.
func takeNext(cursors []cursor) (number int, weight float32) {
	number = math.MaxInt
	for i := range cursors {
		if rest := cursors[i].rest; len(rest) > 0 {
			number = min(number, rest[0].Doc())
		}
	}
	for i := range slices.Backward(cursors) {
		weight += cursors[i].take(number)
	}
	return number, weight
}

// take moves past a passage and returns the term's weight, if that passage is next.
func (c *cursor) take(number int) float32 {
	if len(c.rest) == 0 || c.rest[0].Doc() != number {
		return 0
	}
	c.rest = c.rest[1:]
	return c.weight
}
