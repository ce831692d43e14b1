package recall

import (
	"slices"
	"sync"

	"memfs/internal/meaning"
	"memfs/internal/text"
	"memfs/recall/index"
)

const (
	// scanned is how many of the latest passages are compared with the question's meaning. Older ones are found by
	// their words, by near words, and through their records.
	scanned = 12_000
	// nearCount of those become candidates.
	nearCount = 24
	// leastNear is the likeness from which one word counts in part for another.
	leastNear = 0.3
)

// nearest is the passages that are closest to a question in meaning. They are looked for beside its words.
type nearest struct {
	passages shortlist
	// statements are the sources of the closest lasting records.
	statements []int
	scan       func() error
}

func (n *nearest) wait() (found []scored, err error) {
	if n.scan == nil {
		return nil, nil
	}
	err = n.scan()
	n.passages.trim()
	found = slices.Clone(n.passages.items)
	for _, number := range n.statements {
		found = append(found, scored{number: int32(number)})
	}
	return found, err
}

// lookNear starts to compare the latest passages with some questions, in one pass.
func lookNear(searches ...*search) {
	const leastLikeness = 0.12
	if len(searches) == 0 || searches[0].WordsAlone {
		return
	}
	first, done := searches[0], make(chan error, 1)
	wait := sync.OnceValue(func() error { return <-done })
	for _, s := range searches {
		s.readMeaning()
		s.near = nearest{passages: shortlist{size: nearCount, floor: leastLikeness}, scan: wait}
	}
	go func() {
		done <- first.ix.Newest(scanned, func(chunk index.Range, docs []index.Doc) {
			for i := range docs {
				for j := 0; docs[i].Weight == 0 && j < len(searches); j++ {
					s := searches[j]
					if likeness := s.probe.Likeness(&docs[i].Meaning); likeness >= s.near.passages.floor && s.mayShow(&docs[i]) {
						s.near.passages.offer(scored{likeness, int32(chunk.Start + i), chunk.Order})
					}
				}
			}
		})
	}()
	for _, s := range searches {
		s.near.statements = s.Filter.Nearest(&s.vector)
	}
}

// A questionWord is a term of the question that the table has.
type questionWord struct {
	meaning.Word
	signs meaning.Signs
	term  int
}

func (s *search) readMeaning() {
	s.vector = meaning.Of(s.tokens)
	s.probe = s.vector.Probe()
	for i, t := range s.terms {
		if word, known := meaning.Lookup(t.Term); known && t.core() {
			s.words = append(s.words, questionWord{word, word.Signs(), i})
		}
	}
}

func (s *search) addLikeness(candidates []*candidate) {
	best := float32(0)
	for _, c := range candidates {
		c.features[likeness] = s.probe.Likeness(&c.doc.Meaning)
		best = max(best, c.features[likeness])
	}
	for _, c := range candidates {
		f := &c.features
		f[likenessBehind], f[nearStatement] = best-f[likeness], flag(slices.Contains(s.near.statements, c.number))
		f[likenessOfUnmatched] = f[likeness] * (1 - f[ownCoverage])
	}
}

// A nearWord is the word of a passage that comes nearest to a term.
type nearWord struct {
	text.Span
	likeness float32
}

// credit is how much of its term the word counts for.
func (w nearWord) credit() float32 { return max(w.likeness-leastNear, 0) / (1 - leastNear) }

// addMeaningFeatures measures the best sentence of a passage that has just been read, and its near words.
// Of a long passage it looks at the first sentences and those that match.
func (s *search) addMeaningFeatures(c *candidate, r *reader, sentences []sentence) {
	const firstSentences, mostTokens = 4, 160
	f := &c.features
	f[lasts] = flag(s.Filter.Lasts(&c.passage))
	if s.WordsAlone {
		return
	}
	c.through = make([]nearWord, len(s.terms))
	f[sentenceLikeness] = f[likeness]
	for i, spent := 0, 0; i < len(sentences) && spent < mostTokens; i++ {
		next := sentences[i]
		if i >= firstSentences && next.terms&s.core == 0 && f[lasts] == 0 {
			continue
		}
		tokens := r.tokens[next.from:next.to]
		own := s.vector.Likeness(new(meaning.Of(tokens)))
		if spent += len(tokens); own > f[sentenceLikeness] || len(sentences) == 1 {
			f[sentenceLikeness] = own
		}
		s.findNearWords(c, tokens, next.Start)
	}
	for i, word := range c.through {
		f[nearWords] += ratio(s.weight[i]*word.credit(), s.mass(s.core))
		f[nearestWord] = max(f[nearestWord], word.likeness*min(float32(s.terms[i].rarity)/12, 1))
	}
	f[lastingLikeness] = f[lasts] * f[sentenceLikeness]
}

func (s *search) findNearWords(c *candidate, tokens []text.Token, start int) {
	literal := c.own &^ s.substituted
	for _, token := range tokens {
		word, known := meaning.Lookup(token.Term)
		if !known {
			continue
		}
		signs := word.Signs()
		for _, asked := range s.words {
			if literal.has(asked.term) || !asked.signs.MayBeNear(signs) {
				continue
			}
			if likeness := asked.Likeness(word); likeness > max(c.through[asked.term].likeness, leastNear) {
				c.through[asked.term] = nearWord{text.Span{Start: start + int(token.Start), End: start + int(token.End)}, likeness}
			}
		}
	}
}

// coverage is the share of the question that a passage and its neighbours hold. A near word counts in part, and so
// does a near meaning. A word that the archive never uses counts only as far as it is matched.
func (s *search) coverage(c *candidate) float32 {
	var held, total float32
	for i := range s.core.each {
		credit := flag((c.own | c.near | c.partner).has(i))
		if c.through != nil && (credit == 0 || s.substituted.has(i)) {
			credit = max(c.through[i].credit(), 0.8*c.features[sentenceLikeness])
		}
		held, total = held+s.weight[i]*credit, total+s.weight[i]*flag(s.known.has(i) || credit > 0)
	}
	literal := s.core & s.known &^ s.substituted
	return max(ratio(held, total), ratio(s.mass((c.own|c.near)&literal), s.mass(s.core&s.known)))
}

// A Through says that a word of the question was matched through a near one.
type Through struct {
	Word string `json:"word"`
	Near string `json:"through"`
}

func (s *search) throughOf(c *candidate) (pairs []Through) {
	const worthTelling = 0.4
	for i, word := range c.through {
		pair := Through{s.plain[s.terms[i].Start:s.terms[i].End], word.Of(c.passage.Body())}
		if word.likeness >= worthTelling && !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
