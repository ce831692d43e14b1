package store

import (
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
)

// A step is a passage that is due, with the one that its speaker said before.
type step struct {
	reading, previous *consolidate.Reading
	// last gives the position of the last copy of each sentence in the chunk, and position is this passage's.
	last     map[string]int
	position int
}

// takeInOrder goes by date, so that a chain of corrections is followed in the order in which it was made.
func (d *Draft) takeInOrder(chunks [][]*consolidate.Reading) {
	var steps []step
	for _, readings := range chunks {
		var previous *consolidate.Reading
		last := map[string]int{}
		for i, r := range readings {
			if d.inRetiredSection(r.Passage.Path, r.Passage.Line) {
				continue
			}
			steps = append(steps, step{reading: r, position: i})
			if r.Follows(previous) {
				steps[len(steps)-1].previous = previous
			}
			if role := r.Passage.Role; role != archive.Assistant && role != archive.Tool && !r.Passage.IsQuoted() {
				previous = r
			}
			for j := 0; r.IsUsers() && j < len(r.Sentences); j++ {
				if _, repeated := last[r.Sentences[j].Occurrence.ID]; repeated {
					steps[len(steps)-1].last = last
				}
				last[r.Sentences[j].Occurrence.ID] = i
			}
		}
	}
	when := map[*consolidate.Reading]string{}
	for _, s := range steps {
		when[s.reading] = s.reading.Passage.When()
	}
	slices.SortStableFunc(steps, func(a, b step) int { return dates.Compare(when[a.reading], when[b.reading]) })
	for _, s := range steps {
		d.timing = Timing(d.changesBack(s))
		d.Take(s.reading, func() *consolidate.Reading { return s.previous })
	}
	d.timing = Replayed
}

// changesBack recognises a sentence that is written again on one day, below the one that superseded it.
// The two copies are one occurrence, so only their order tells which holds.
func (d *Draft) changesBack(s step) bool {
	return s.last != nil && slices.ContainsFunc(s.reading.Sentences, func(sentence consolidate.Sentence) bool {
		e := d.ledger.Retirement(sentence.Occurrence)
		if e == nil || e.Kind != archive.Supersede || e.Reason != consolidate.Said || s.last[sentence.Occurrence.ID] != s.position {
			return false
		}
		position, inChunk := s.last[e.ByOccurrence]
		return inChunk && position < s.position
	})
}
