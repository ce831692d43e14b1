package index

import (
	"math/bits"
	"slices"

	"memfs/internal/parallel"
	"memfs/internal/text"
)

// A source is a segment that is being merged.
type source struct {
	*segment
	// renumber gives each passage's number in the new segment, or -1 if it is gone.
	renumber []int32
}

// A slab is a range of terms, whose lists are merged apart from all others.
type slab struct {
	from, to text.Term
	merged   []entry // each with its list inline
	err      error
}

// copyTerms merges the lists of some segments, a few slabs at a time on all cores.
func copyTerms(w *segmentWriter, sources []source) error {
	const slabBytes, slabsAtOnce = 512 << 10, 8
	size := int64(0)
	for _, s := range sources {
		size += s.size()
	}
	slabs := make([]slab, 1<<bits.Len64(uint64(size/slabBytes)))
	width := text.Term(1<<text.TermBits) / text.Term(len(slabs))
	for i := range slabs {
		slabs[i].from, slabs[i].to = text.Term(i)*width, text.Term(i+1)*width
	}
	merge := func(s slab) slab {
		s.merged, s.err = mergeTerms(sources, s.from, s.to)
		return s
	}
	for batch := range slices.Chunk(slabs, slabsAtOnce) {
		for _, s := range parallel.Map(batch, merge) {
			if s.err != nil {
				return s.err
			}
			for _, e := range s.merged {
				w.addTerm(e.term, int(e.count), e.inline)
			}
		}
	}
	return nil
}

func mergeTerms(sources []source, from, to text.Term) (merged []entry, err error) {
	rest := make([][]entry, len(sources))
	for i, s := range sources {
		if rest[i], err = s.entriesIn(from, to); err != nil {
			return nil, err
		}
	}
	var read, kept []Posting
	var lists []byte
	for {
		term := to
		for _, entries := range rest {
			if len(entries) > 0 {
				term = min(term, entries[0].term)
			}
		}
		if term == to {
			return merged, nil
		}
		kept = kept[:0]
		for i, entries := range rest {
			if len(entries) == 0 || entries[0].term != term {
				continue
			}
			read, rest[i] = decodeList(read[:0], entries[0].inline, entries[0].count, 0), entries[1:]
			for _, p := range read {
				if doc := sources[i].renumber[p.Doc()]; doc >= 0 {
					kept = append(kept, posting(uint32(doc), p.Count()))
				}
			}
		}
		if start := len(lists); len(kept) > 0 {
			lists = appendList(lists, kept)
			merged = append(merged, entry{term: term, count: uint32(len(kept)), inline: lists[start:]})
		}
	}
}

// entriesIn returns those of a range of terms, each with its list inline. Their buckets are neighbours, and read at once.
func (s *segment) entriesIn(from, to text.Term) (entries []entry, err error) {
	first, last := s.bucketOf(from), s.bucketOf(to-1)
	before := first - min(first, 1) // the first bucket's lists start where that one ends
	places := make([]place, last-before+1)
	if err := s.read(asBytes(places), int64(s.directoryAt)+8*int64(before)); err != nil {
		return nil, err
	}
	start, end := s.Docs*uint32(docBytes), places[len(places)-1].end()
	if first > 0 {
		start, places = places[0].end(), places[1:]
	}
	if start > end || int64(end) > s.size() {
		return nil, ErrDamaged
	}
	held := window{make([]byte, end-start), start}
	if err := s.read(held.data, int64(start)); err != nil {
		return nil, err
	}
	for _, at := range places {
		bucket, err := held.block(at)
		for len(bucket) > 0 && err == nil {
			var e entry
			if e, bucket = nextEntry(bucket); e.term < from || e.term >= to {
				continue
			}
			if e.size > longestInline {
				e.inline, err = held.block(place{e.offset, e.size})
			}
			entries = append(entries, e)
		}
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}
