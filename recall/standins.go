package recall

import (
	"slices"

	"memfs/internal/meaning"
	"memfs/recall/index"
)

// A word that the archive never uses cannot match. Its near words then stand in for it, at a discount,
// so that a question in other words, or in the other language, finds its note in an archive of any size.
const (
	substituteWeight = 0.6
	// mostSubstituted bounds the extra lookups, since an off-topic prompt is full of unknown words.
	mostSubstituted = 8
)

// substitute finds the passages of an unknown term's stand-ins, and notes those on the term for the reader.
func (s *search) substitute(t *term) (postings []index.Posting, err error) {
	word, known := meaning.Lookup(t.Term)
	if !known {
		return nil, nil
	}
	for _, near := range word.Near() {
		if slices.ContainsFunc(s.terms, func(o term) bool { return o.Term == near }) {
			continue
		}
		list, err := s.ix.Lookup(near)
		if err != nil {
			return nil, err
		}
		if list.Count == 0 || list.Count > postingBudget/32 {
			continue
		}
		found, err := s.ix.Postings(list)
		if err != nil {
			return nil, err
		}
		postings, t.standIns = append(postings, found...), append(t.standIns, near)
	}
	slices.Sort(postings)
	return slices.CompactFunc(postings, func(a, b index.Posting) bool { return a.Doc() == b.Doc() }), nil
}
