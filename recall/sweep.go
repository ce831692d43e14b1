package recall

import (
	"cmp"
	"math/bits"
	"slices"

	"memfs/recall/index"
)

// windowSize is about how many passages are scored at a time, so that the scores stay in the processor's cache.
const windowSize = 8192

// How much of a neighbour's score a passage inherits when candidates are chosen: a reply often names nothing.
const fromPrevious, fromNext, fromSecond = 0.45, 0.3, 0.2

type scored struct {
	score  float32
	number int32
	order  uint64
}

func betterFirst(a, b scored) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(b.order, a.order), cmp.Compare(b.number, a.number))
}

// A shortlist keeps the best of what it is offered.
type shortlist struct {
	items []scored
	size  int
	floor float32
}

func (l *shortlist) offer(item scored) {
	if l.items = append(l.items, item); len(l.items) == 3*l.size {
		l.trim()
	}
}

func (l *shortlist) trim() {
	if slices.SortFunc(l.items, betterFirst); len(l.items) >= l.size {
		l.items, l.floor = l.items[:l.size], l.items[l.size-1].score
	}
}

// A window has the scores of some whole chunks' passages. It notes which have any,
// so that a search spends its time where its terms are, however large the archive is.
type window struct {
	from   int
	scores []float32
	marks  []uint64
}

func (w *window) moveTo(from, to int) {
	for word, set := range w.marks {
		if set != 0 {
			clear(w.scores[word<<6 : min((word+1)<<6, len(w.scores))])
		}
	}
	clear(w.marks)
	size, words := to-from, (to-from+63)/64
	w.from, w.scores, w.marks = from, slices.Grow(w.scores[:0], size)[:size], slices.Grow(w.marks[:0], words)[:words]
}

func (w *window) add(at int, score float32) {
	w.scores[at] += score
	w.marks[at>>6] |= 1 << (at & 63)
}

// sweep returns the passages with the best BM25, helped by their neighbours and by being among the dated ones.
func (s *search) sweep(count int, dated []index.Posting) []scored {
	best := shortlist{size: count, floor: 1e-6, items: make([]scored, 0, 3*count)}
	rest := slices.Clone(s.postings)
	var w window
	for from, end := 0, s.ix.End(); from < end; from += len(w.scores) {
		w.moveTo(from, s.ix.RangeOf(min(from+windowSize, end)-1).End)
		for i := range s.listed.each {
			rest[i] = s.addScores(&w, rest[i], s.weight[i])
		}
		for ; len(dated) > 0 && dated[0].Doc() < from+len(w.scores); dated = dated[1:] {
			at := dated[0].Doc() - from
			w.add(at, w.scores[at]/2+0.5)
		}
		s.offerWindow(&best, &w)
	}
	best.trim()
	return best.items
}

func (s *search) addScores(w *window, postings []index.Posting, weight float32) []index.Posting {
	sketches := s.sketches[w.from:][:len(w.scores)]
	for i, p := range postings {
		at := p.Doc() - w.from
		if at >= len(sketches) {
			return postings[i:]
		}
		w.add(at, weight*s.gain[sketches[at].LengthClass()][p.Count()-1])
	}
	return nil
}

func (s *search) offerWindow(best *shortlist, w *window) {
	const farthest, mostGain = 2, 1 + fromPrevious + fromNext + 2*fromSecond
	var chunk index.Range
	next := 0 // passages before this have been offered
	for word, set := range w.marks {
		for ; set != 0; set &= set - 1 {
			at := word<<6 + bits.TrailingZeros64(set)
			if w.scores[at]*mostGain < best.floor { // only a strong passage can lift itself or a neighbour onto the list
				continue
			}
			strong := w.from + at
			if strong >= chunk.End {
				chunk = s.ix.RangeOf(strong)
			}
			scores, sketches := w.scores[chunk.Start-w.from:chunk.End-w.from], s.sketches[chunk.Start:chunk.End]
			for next = max(next, strong-farthest, chunk.Start); next < min(strong+farthest+1, chunk.End); next++ {
				i := next - chunk.Start
				if total := withNeighbours(scores, sketches, i); total >= best.floor && s.mayOffer(next) {
					best.offer(scored{total, int32(next), chunk.Order})
				}
			}
		}
	}
}

func withNeighbours(scores []float32, sketches []index.Sketch, i int) float32 {
	total := scores[i]
	if i > 0 && !sketches[i].StartsSection() {
		if total += fromPrevious * scores[i-1]; i > 1 && !sketches[i-1].StartsSection() {
			total += fromSecond * scores[i-2]
		}
	}
	if i+1 < len(scores) && !sketches[i+1].StartsSection() {
		if total += fromNext * scores[i+1]; i+2 < len(scores) && !sketches[i+2].StartsSection() {
			total += fromSecond * scores[i+2]
		}
	}
	return total
}
