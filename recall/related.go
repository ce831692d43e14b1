package recall

import (
	"slices"

	"memfs/internal/text"
	"memfs/internal/text/words"
	"memfs/recall/index"
)

// A word that the archive never uses cannot match. Its translations and synonyms then stand in for it, at a
// discount, so that a question in the other language, or in other words, still finds its note.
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
	var standIns []string
	if isChinese := text.HasCJK(t.word); isChinese && stats.ChinesePassages < stats.Passages || !isChinese && stats.ChinesePassages > 0 {
		standIns = words.Translations(t.word)
	}
	synonyms, _ := words.Relations(t.word)
	for _, word := range append(standIns, synonyms...) {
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

// relatedTerms yields, for reading only, the words that are synonyms or kinds of a term: "violin" for "instrument".
func (t *term) relatedTerms(yield func(text.Term) bool) {
	if t.class == nameClass || t.Kind != text.Word || !t.core() {
		return
	}
	synonyms, related := words.Relations(t.word)
	for _, word := range append(synonyms, related...) {
		if !yield(termOf(word)) {
			return
		}
	}
}
