package index

import (
	"cmp"
	"slices"
)

const (
	// mostSegments bounds the reads that each term of a question costs.
	mostSegments = 5
	// largestMerge keeps a segment's offsets within 32 bits.
	largestMerge = 1 << 30
	// quickMerge is what a prompt can afford to wait for.
	quickMerge = 1 << 20
)

// planMerge picks segments to unite, up to limit bytes. Segments of like size go together, so that each
// passage is rewritten only a logarithmic number of times; one that is mostly gone is rewritten by itself.
func (ix *Index) planMerge(limit int64) []int {
	live := make([]int64, len(ix.segments))
	for _, c := range ix.chunks {
		live[c.Segment] += int64(c.Count)
	}
	var bySize []int
	for i, s := range ix.segments {
		if 2*live[i] < int64(s.Docs) && s.size() > 64<<10 && s.size() <= limit {
			return []int{i}
		}
		if live[i] = s.size() * (live[i] + 1) / int64(s.Docs+1); live[i] < largestMerge/2 {
			bySize = append(bySize, i)
		}
	}
	if len(bySize) <= mostSegments {
		return nil
	}
	slices.SortFunc(bySize, func(a, b int) int { return cmp.Compare(live[a], live[b]) })
	count, total := 0, int64(0)
	for i, s := range bySize {
		if total+live[s] > limit {
			break
		}
		if i == 1 || i > 1 && live[s] <= total {
			count = i + 1
		}
		total += live[s]
	}
	slices.Sort(bySize[:count])
	return bySize[:count]
}

// merge replaces the given segments, in ascending order, by one that holds their live passages.
func (ix *Index) merge(dir string, sources []int) error {
	terms := uint32(0)
	for _, s := range sources {
		terms = max(terms, ix.segments[s].Terms) + ix.segments[s].Terms/4
	}
	w, err := newSegmentWriter(dir, int(terms))
	if err != nil {
		return err
	}
	chunks := slices.Clone(ix.chunks)
	from, err := ix.copyDocs(w, sources, chunks)
	if err == nil {
		err = copyTerms(w, from)
	}
	merged, finishErr := w.finish()
	if err = cmp.Or(err, finishErr); err != nil {
		if merged != nil {
			merged.close()
		}
		return err
	}
	ix.chunks, ix.segments = chunks, append(ix.segments, merged)
	ix.arrange()
	return nil
}

// copyDocs also points chunks at the segment being written.
func (ix *Index) copyDocs(w *segmentWriter, sources []int, chunks []chunk) ([]source, error) {
	old, err := ix.Sketches()
	if err != nil {
		return nil, err
	}
	var copied []source
	var sketches []Sketch
	var docs []Doc
	for _, number := range sources {
		from := source{ix.segments[number], slices.Repeat([]int32{-1}, int(ix.segments[number].Docs))}
		for i := range chunks {
			c := &chunks[i]
			if int(c.Segment) != number {
				continue
			}
			docs = slices.Grow(docs[:0], int(c.Count))[:c.Count]
			if err := from.docs(docs, c.First); err != nil {
				return nil, err
			}
			for n := range c.Count {
				from.renumber[c.First+n] = int32(w.info.Docs + n)
			}
			sketches = append(sketches, old[ix.bases[number]+c.First:][:c.Count]...)
			c.Segment, c.First = uint32(len(ix.segments)), w.info.Docs
			w.addDocs(docs)
		}
		copied = append(copied, from)
	}
	w.addSketches(sketches)
	return copied, nil
}
