package index

import (
	"encoding/binary"
	"slices"

	"memfs/internal/text"
)

// A Posting says that a passage holds a term, and how often, up to four times. Postings sort by passage.
type Posting uint32

const countBits = 2

func posting(doc uint32, count int) Posting {
	return Posting(doc<<countBits | uint32(min(count, 1<<countBits)-1))
}

// Doc returns the passage's number.
func (p Posting) Doc() int { return int(p >> countBits) }

// Count returns how often the passage holds the term.
func (p Posting) Count() int { return int(p&(1<<countBits-1)) + 1 }

// A list is stored in runs of this many postings, each as a varint of its distance from the passage before.
// Every run but the last starts with how far it advances and its size, so that it can be skipped.
const runLength = 128

func appendList(out []byte, postings []Posting) []byte {
	var scratch [runLength * binary.MaxVarintLen32]byte
	previous := Posting(0)
	for len(postings) > 0 {
		run, encoded, start := postings[:min(runLength, len(postings))], scratch[:0], previous
		for _, p := range run {
			encoded = binary.AppendUvarint(encoded, uint64(p-previous))
			previous = p >> countBits << countBits
		}
		if postings = postings[len(run):]; len(postings) > 0 {
			out = binary.AppendUvarint(binary.AppendUvarint(out, uint64(previous-start)), uint64(len(encoded)))
		}
		out = append(out, encoded...)
	}
	return out
}

// decodeList appends the count postings in data to out, numbering passages from base.
func decodeList(out []Posting, data []byte, count, base uint32) []Posting {
	out = slices.Grow(out, int(count))
	previous, at := Posting(base<<countBits), 0
	for left := int(count); left > 0; left -= runLength {
		if left > runLength {
			_, at = uvarint(data, at)
			_, at = uvarint(data, at)
		}
		run := out[len(out):][:min(left, runLength)]
		previous, at = decodeRun(run, data, at, previous)
		out = out[:len(out)+len(run)]
	}
	return out
}

func decodeRun(run []Posting, data []byte, at int, previous Posting) (Posting, int) {
	for i := range run {
		step := uint32(data[at])
		if at++; step >= 0x80 {
			step, at = uvarint(data, at-1)
		}
		run[i] = previous + Posting(step)
		previous = run[i] >> countBits << countBits
	}
	return previous, at
}

func uvarint(data []byte, at int) (uint32, int) {
	value := uint32(0)
	for shift := uint(0); ; shift += 7 {
		b := data[at]
		at++
		if value |= uint32(b&0x7f) << (shift & 31); b < 0x80 {
			return value, at
		}
	}
}

// A gap is a run of passage numbers whose text has changed or gone since their segment was written.
type gap struct{ from, to int }

// dropGaps removes the postings that fall in gaps, in place.
func dropGaps(postings []Posting, gaps []gap) []Posting {
	kept, rest := postings[:0], postings
	for _, g := range gaps {
		from, _ := slices.BinarySearch(rest, Posting(g.from<<countBits))
		to, _ := slices.BinarySearch(rest, Posting(g.to<<countBits))
		kept, rest = append(kept, rest[:from]...), rest[to:]
	}
	return append(kept, rest...)
}

// countOutside counts a list's postings that fall in no gap, decoding only the runs that touch one.
func countOutside(data []byte, count, base uint32, gaps []gap) int {
	var scratch [runLength]Posting
	live, previous, at := 0, Posting(base<<countBits), 0
	for left := int(count); left > 0; left -= runLength {
		for len(gaps) > 0 && gaps[0].to <= previous.Doc() {
			gaps = gaps[1:]
		}
		if len(gaps) == 0 {
			return live + left
		}
		if left > runLength {
			var advance, size uint32
			advance, at = uvarint(data, at)
			size, at = uvarint(data, at)
			if last := previous + Posting(advance); last.Doc() < gaps[0].from {
				live, previous, at = live+runLength, last, at+int(size)
				continue
			}
		}
		run := scratch[:min(left, runLength)]
		previous, at = decodeRun(run, data, at, previous)
		touching := 0
		for touching < len(gaps) && gaps[touching].from <= previous.Doc() {
			touching++
		}
		live += len(dropGaps(run, gaps[:touching]))
	}
	return live
}

// A List is a term's passages across all segments, not yet read.
type List struct {
	entries []entry
	// Count leaves out passages that are gone, so that a score never depends on the history of the index.
	Count int
}

// Lookup finds a term.
func (ix *Index) Lookup(term text.Term) (List, error) {
	list := List{entries: make([]entry, len(ix.segments))}
	for i, s := range ix.segments {
		e, err := s.find(&ix.buffer, term)
		if err != nil {
			return List{}, err
		}
		if list.entries[i] = e; len(ix.gaps[i]) == 0 {
			list.Count += int(e.count)
			continue
		}
		data, err := s.list(&ix.buffer, e)
		if err != nil {
			return List{}, err
		}
		list.Count += countOutside(data, e.count, ix.bases[i], ix.gaps[i])
	}
	return list, nil
}

// Postings reads a list.
func (ix *Index) Postings(list List) ([]Posting, error) {
	stored := uint32(0)
	for _, e := range list.entries {
		stored += e.count
	}
	postings := make([]Posting, 0, stored)
	for i, e := range list.entries {
		data, err := ix.segments[i].list(&ix.buffer, e)
		if err != nil {
			return nil, err
		}
		start := len(postings)
		postings = decodeList(postings, data, e.count, ix.bases[i])
		postings = postings[:start+len(dropGaps(postings[start:], ix.gaps[i]))]
	}
	return postings, nil
}

// Find looks a term up and reads its list.
func (ix *Index) Find(term text.Term) ([]Posting, error) {
	list, err := ix.Lookup(term)
	if err != nil {
		return nil, err
	}
	return ix.Postings(list)
}
