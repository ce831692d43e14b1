package recall

import (
	"slices"

	"memfs/internal/text"
	"memfs/internal/text/words"
	"memfs/recall/index"
)

// A word that the archive never uses cannot match. Its translations then stand in for it, at a discount,
// so that a question in the other language still finds its note. Synonyms from WordNet gain no more than noise.
const (
	substituteWeight = 0.75
	// mostSubstituted bounds the extra lookups, since an off-topic prompt is full of unknown words.
	mostSubstituted = 8
)

// termOf returns the one term that best stands for a table's word: a stem, or the last pair of a Chinese word.
func termOf(word string) text.Term {
	if !text.HasCJK(word) {
		return text.Key("", word)
	}
	tokens := text.Tokens(word)
	return tokens[max(len(tokens)-2, 0)].Term
}

// substitute finds the passages of an unknown term's stand-ins, and notes those on the term for the reader.
func (s *search) substitute(t *term) (postings []index.Posting, err error) {
	stats := s.ix.Stats()
	if isChinese := text.HasCJK(t.word); isChinese && stats.ChinesePassages == stats.Passages || !isChinese && stats.ChinesePassages == 0 {
		return nil, nil
	}
	for _, word := range words.Translations(t.word) {
		list, err := s.ix.Lookup(termOf(word))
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
		postings, t.standIns = append(postings, found...), append(t.standIns, termOf(word))
	}
	slices.Sort(postings)
	return slices.CompactFunc(postings, func(a, b index.Posting) bool { return a.Doc() == b.Doc() }), nil
}
