package consolidate

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"memfs/internal/meaning"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// A subject is a request to forget without the words that any such request has.
type subject struct {
	text   string
	vector meaning.Vector
	// weights say how much each of its terms tells.
	weights map[text.Term]float32
}

var framing = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("forgetting") })

func subjectOf(request string) subject {
	var left strings.Builder
	said, from := text.Fold(request), 0
	for _, word := range framing().Find(said) {
		left.WriteString(said[from:word.Start] + " ")
		from = word.End
	}
	left.WriteString(said[from:])
	s := subject{text: left.String(), vector: meaning.OfText(left.String()), weights: map[text.Term]float32{}}
	// Chinese counts by its listed pairs and its other characters, since a name is cut differently each time.
	tokens := text.Tokens(s.text)
	var listedPairs []text.Token
	for _, token := range tokens {
		if _, listed := words.Usage(s.text[token.Start:token.End]); listed && token.Kind == text.Pair {
			listedPairs = append(listedPairs, token)
		}
	}
	for _, token := range tokens {
		isPart := slices.ContainsFunc(listedPairs, func(pair text.Token) bool { return pair.Start <= token.Start && token.End <= pair.End })
		if token.Kind == text.Word || token.Kind == text.Pair && isPart || token.Kind == text.Char && !isPart {
			s.weights[token.Term] = weightOf(s.text[token.Start:token.End], token.Kind)
		}
	}
	return s
}

// weightOf is 1 for a rare word. A character says less than a word that is as rare.
func weightOf(word string, kind text.Kind) float32 {
	use, listed := words.Usage(text.WordForm(word))
	if !listed {
		use.Rarity = text.UnlistedRarity
	}
	if kind == text.Char {
		return min(max(float32(use.Rarity-10)/6, 0), 0.8)
	}
	return min(max(float32(use.Rarity-6)/9, 0.3), 1)
}

// discount lowers the weight of the terms that several of some messages have, since those tell none of them apart.
func (s subject) discount(sentences []Sentence) {
	holders := map[text.Term][]string{}
	for _, sentence := range sentences {
		for _, token := range text.Tokens(sentence.fact) {
			if s.weights[token.Term] > 0 {
				holders[token.Term] = Union(holders[token.Term], []string{sentence.origin()})
			}
		}
	}
	for term, messages := range holders {
		s.weights[term] *= 3 / float32(2+len(messages))
	}
}

// A fit is how well a sentence suits a subject: the weight of the terms that it has, that of all, and its likeness.
type fit struct{ shared, total, likeness float32 }

func (s subject) fitOf(sentence string) (f fit) {
	tokens := text.Tokens(sentence)
	for _, term := range slices.Sorted(maps.Keys(s.weights)) { // so that each machine rounds alike
		weight := s.weights[term]
		if f.total += weight; slices.ContainsFunc(tokens, func(t text.Token) bool { return t.Term == term }) {
			f.shared += weight
		}
	}
	f.likeness = max(s.vector.Likeness(new(meaning.OfText(sentence))), 0)
	return f
}

func (f fit) score() float32 { return min(f.shared, 3)/2 + f.likeness }

// isEnough holds for a sentence that is very like the request. It also holds for a rare word in common, or a commoner
// one in a like sentence, unless the request mostly names other things.
func (f fit) isEnough() bool {
	const veryLike, rareWord, leastShare, leastScore, muchShared = 0.55, 0.95, 0.3, 0.75, 1.5
	if f.likeness >= veryLike || f.shared >= muchShared {
		return true
	}
	return f.shared > 0 && f.shared >= leastShare*f.total && (f.shared >= rareWord || f.score() >= leastScore)
}

// isPlain holds where the request names the sentence too well to mean another.
func (f fit) isPlain() bool {
	const tellingWord, leastShare = 0.7, 0.45
	return f.shared >= tellingWord && f.shared >= leastShare*f.total
}

// mayMean reports whether a request can be about some sentences. One that says so much, and nothing like them, is not.
func (s subject) mayMean(sentences []Sentence, soMuch float32) bool {
	const someShared, leastAlike = 0.5, 0.15
	return slices.ContainsFunc(sentences, func(sentence Sentence) bool {
		f := s.fitOf(sentence.fact)
		return f.total < soMuch || f.shared >= someShared || f.likeness >= leastAlike
	})
}
