package index

import (
	"cmp"
	"slices"

	"memfs/internal/text"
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

// A cursor walks the terms of one segment that is being merged.
type cursor struct {
	*segment
	// renumber gives each passage's number in the new segment, or -1 if it is gone.
	renumber   []int32
	entry      entry
	rest       []byte
	nextBucket uint64
	buffer     []byte
}

const pastLastTerm = text.Term(1) << text.TermBits

func (c *cursor) advance() (err error) {
	for len(c.rest) == 0 {
		if c.nextBucket == 1<<c.BucketBits {
			c.entry.term = pastLastTerm
			return nil
		}
		if c.rest, err = c.bucket(&c.buffer, c.nextBucket); err != nil {
			return err
		}
		c.nextBucket++
	}
	c.entry, c.rest = nextEntry(c.rest)
	return nil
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
	cursors, err := ix.copyDocs(w, sources, chunks)
	if err == nil {
		err = ix.copyTerms(w, cursors)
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
func (ix *Index) copyDocs(w *segmentWriter, sources []int, chunks []chunk) ([]*cursor, error) {
	old, err := ix.Sketches()
	if err != nil {
		return nil, err
	}
	var cursors []*cursor
	var sketches []Sketch
	var docs []Doc
	for _, source := range sources {
		from := &cursor{segment: ix.segments[source], renumber: slices.Repeat([]int32{-1}, int(ix.segments[source].Docs))}
		for i := range chunks {
			c := &chunks[i]
			if int(c.Segment) != source {
				continue
			}
			docs = slices.Grow(docs[:0], int(c.Count))[:c.Count]
			if err := from.docs(docs, c.First); err != nil {
				return nil, err
			}
			for n := range c.Count {
				from.renumber[c.First+n] = int32(w.info.Docs + n)
			}
			sketches = append(sketches, old[ix.bases[source]+c.First:][:c.Count]...)
			c.Segment, c.First = uint32(len(ix.segments)), w.info.Docs
			w.addDocs(docs)
		}
		if err := from.advance(); err != nil {
			return nil, err
		}
		cursors = append(cursors, from)
	}
	w.addSketches(sketches)
	return cursors, nil
}

func (ix *Index) copyTerms(w *segmentWriter, cursors []*cursor) error {
	var read, merged []Posting
	for {
		term := pastLastTerm
		for _, c := range cursors {
			term = min(term, c.entry.term)
		}
		if term == pastLastTerm {
			return nil
		}
		merged = merged[:0]
		for _, c := range cursors {
			if c.entry.term != term {
				continue
			}
			data, err := c.list(&ix.buffer, c.entry)
			if err != nil {
				return err
			}
			read = decodeList(read[:0], data, c.entry.count, 0)
			for _, p := range read {
				if doc := c.renumber[p.Doc()]; doc >= 0 {
					merged = append(merged, posting(uint32(doc), p.Count()))
				}
			}
			if err := c.advance(); err != nil {
				return err
			}
		}
		if len(merged) > 0 {
			w.addTerm(term, merged)
		}
	}
}
