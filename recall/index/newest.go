package index

import (
	"cmp"
	"slices"

	"memfs/internal/dates"
)

// Newest visits the Docs of the chunks with the latest dates, until it has seen about count passages. It reads
// neighbouring chunks at once, and may run beside other reads.
func (ix *Index) Newest(count int, visit func(chunk Range, docs []Doc)) error {
	const mostAtOnce = 512
	chosen := ix.newestChunks(count)
	var buffer []Doc
	for len(chosen) > 0 {
		first, size, taken := &ix.chunks[chosen[0]], uint32(0), 0
		for ; taken < len(chosen) && size < mostAtOnce; taken++ {
			c := &ix.chunks[chosen[taken]]
			if c.Segment != first.Segment || c.First != first.First+size {
				break
			}
			size += c.Count
		}
		buffer = slices.Grow(buffer[:0], int(size))[:size]
		if err := ix.segments[first.Segment].docs(buffer, first.First); err != nil {
			return err
		}
		for _, number := range chosen[:taken] {
			c := &ix.chunks[number]
			visit(ix.Range(number), buffer[c.First-first.First:][:c.Count])
		}
		chosen = chosen[taken:]
	}
	return nil
}

// newestChunks returns their numbers in ascending order. What has no date counts as today's, since it is rarely a log.
func (ix *Index) newestChunks(count int) (chosen []int) {
	for i := range ix.chunks {
		if ix.chunks[i].Passages > 0 {
			chosen = append(chosen, i)
		}
	}
	if ix.stats.Passages <= count {
		return chosen
	}
	slices.SortFunc(chosen, func(i, j int) int {
		a, b := &ix.chunks[i], &ix.chunks[j]
		if a.LastDay != b.LastDay {
			return cmp.Compare(uint32(b.LastDay-1), uint32(a.LastDay-1))
		}
		return cmp.Or(cmp.Compare(b.File, a.File), cmp.Compare(b.Offset, a.Offset))
	})
	taken := 0
	for ; count > 0; taken++ {
		count -= int(ix.chunks[chosen[taken]].Passages)
	}
	slices.Sort(chosen[:taken])
	return chosen[:taken]
}

// Days returns the range of the dates in a chunk.
func (ix *Index) Days(chunk int) dates.Range {
	return dates.Range{From: ix.chunks[chunk].FirstDay, To: ix.chunks[chunk].LastDay}
}
