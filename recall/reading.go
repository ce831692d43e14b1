package recall

import (
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"memfs/archive"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// answerKind is a set of the kinds of answer that a text can give.
type answerKind uint8

const (
	timeAnswer answerKind = 1 << iota
	numberAnswer
	reasonAnswer
	placeAnswer
	nameAnswer
)

// A termTable tells at one probe whether a token is a term of the question or marks a kind of answer.
// Every token of every passage that is read goes through it, and a map is several times slower.
type termTable [1024]struct {
	term     text.Term
	position int8 // in the question, plus one
	kind     answerKind
}

func (t *termTable) slot(term text.Term) int {
	at := int(term) % len(t)
	for t[at].term != term && t[at].term != 0 {
		at = (at + 1) % len(t)
	}
	return at
}

var answerWords = sync.OnceValue(func() *termTable {
	kinds := map[string]answerKind{"time": timeAnswer, "number": numberAnswer, "reason": reasonAnswer, "place": placeAnswer}
	table := new(termTable)
	for group, entry := range words.Groups("answers") {
		term := lastTerm(entry)
		slot := &table[table.slot(term)]
		slot.term, slot.kind = term, slot.kind|kinds[group]
	}
	return table
})

// lastTerm returns the one term that best stands for a listed word: its stem, or the last pair of a Chinese one.
func lastTerm(word string) text.Term {
	if !text.HasCJK(word) {
		return text.Key("", text.Stem(word))
	}
	tokens := text.Tokens(word)
	return tokens[max(len(tokens)-2, 0)].Term
}

// A reader finds a question's terms in text.
type reader struct {
	table     termTable
	tokenizer *text.Tokenizer
	// tokens are those of the last text read. Their offsets count from their sentence.
	tokens []text.Token
	// wording is that of the last text read, less the question's terms.
	wording wording
}

func (s *search) reader() *reader {
	if s.madeReader != nil {
		return s.madeReader
	}
	q, r := s.question, &reader{table: *answerWords(), tokenizer: text.NewTokenizer(16 << 10)}
	s.madeReader = r
	for i := range q.terms {
		for _, term := range append(q.terms[i].standIns, q.terms[i].Term) {
			slot := &r.table[r.table.slot(term)]
			slot.term, slot.position = term, int8(i+1)
		}
	}
	return r
}

// A match is one occurrence of a question's term.
type match struct {
	text.Span
	term int
}

// A sentence is a sentence of a passage, with what it holds.
type sentence struct {
	text.Span
	terms termSet
	kinds answerKind
	// from and to bound its tokens among the reader's.
	from, to int
}

func (r *reader) read(body string) (sentences []sentence, matches []match) {
	r.wording, r.tokens = wording{}, r.tokens[:0]
	for _, span := range archive.Sentences(body) {
		next := sentence{Span: span, from: len(r.tokens)}
		r.tokens = r.tokenizer.Append(r.tokens, span.Of(body))
		next.to = len(r.tokens)
		for _, token := range r.tokens[next.from:] {
			slot := &r.table[r.table.slot(token.Term)]
			if slot.position > 0 {
				next.terms |= 1 << (slot.position - 1)
				matches = append(matches, match{text.Span{Start: span.Start + int(token.Start), End: span.Start + int(token.End)}, int(slot.position - 1)})
				continue // what the question says already is no answer to it
			}
			if next.kinds |= slot.kind; token.Kind != text.Char {
				r.wording.add(token.Term)
			}
			switch first := body[span.Start+int(token.Start)]; {
			case first >= '0' && first <= '9':
				next.kinds |= numberAnswer
			case first >= 'A' && first <= 'Z' && token.Start > 0:
				next.kinds |= nameAnswer
			}
		}
		sentences = append(sentences, next)
	}
	return sentences, matches
}

// addTextFeatures measures what only the words of a passage can show: their order, closeness and kind.
func (s *search) addTextFeatures(candidates []*candidate) {
	r, total := s.reader(), s.mass(s.known)
	for _, c := range candidates {
		f, body := &c.features, c.passage.Body()
		sentences, matches := r.read(body)
		var inText, stated termSet
		var best sentence
		for i, next := range sentences {
			inText |= next.terms
			if !isQuestion(next.Of(body)) {
				stated |= next.terms
			}
			if coverage := ratio(s.mass(next.terms), total); coverage > f[sentenceCoverage] {
				f[sentenceCoverage], best = coverage, next
			}
			three := next.terms | sentences[max(i-1, 0)].terms | sentences[max(i-2, 0)].terms
			f[excerptCoverage] = max(f[excerptCoverage], ratio(s.mass(three), total))
		}
		c.own, c.sentence, c.wording = c.own|inText, best.terms, r.wording
		f[textCoverage], f[onlyInQuestion] = ratio(s.mass(inText), total), ratio(s.mass(inText&^stated), total)
		f[endsInQuestion] = flag(isQuestion(body))
		s.addOrderFeatures(c, matches, total)
		s.addMeaningFeatures(c, r, sentences)
		s.addAnswerFeatures(c, sentences, best)
	}
}

// addOrderFeatures rewards terms that stand as they do in the question, or at least near each other.
func (s *search) addOrderFeatures(c *candidate, matches []match, total float32) {
	const near = 40 // bytes
	var inPhrase, seen, again termSet
	var closeness [mostTerms]float32
	matchedBytes, end := 0, 0
	for i, m := range matches {
		again, seen = again|seen&(1<<m.term), seen|1<<m.term
		matchedBytes, end = matchedBytes+max(m.End-max(m.Start, end), 0), max(end, m.End)
		for j := i - 1; j >= 0 && m.Start-matches[j].End <= near; j-- {
			before := matches[j]
			if before.term == m.term || before.End > m.Start || !s.core.has(m.term) || !s.core.has(before.term) {
				continue
			}
			gap, asked := m.Start-before.End, int(s.terms[m.term].Start-s.terms[before.term].End)
			if asked >= 0 && asked <= 8 && gap <= asked+1 {
				inPhrase |= 1<<m.term | 1<<before.term
			}
			nearness := 1 - float32(gap)/(near+1)
			closeness[m.term], closeness[before.term] = max(closeness[m.term], nearness), max(closeness[before.term], nearness)
		}
	}
	f := &c.features
	var focus, focusTotal float32
	for i := range s.known.each {
		f[proximity] += ratio(s.weight[i]*closeness[i], total)
		if t := s.terms[i]; s.focus >= 0 {
			weight := s.weight[i] / (1 + float32(math.Abs(float64(int(t.Start)-s.focus)))/9)
			focus, focusTotal = focus+weight*flag(seen.has(i)), focusTotal+weight
		}
	}
	f[focusCoverage], f[phrases], f[repeated] = ratio(focus, focusTotal), ratio(s.mass(inPhrase), total), ratio(s.mass(again), total)
	f[precision] = ratio(float32(matchedBytes), float32(len(c.passage.Body())))
}

func isQuestion(sentence string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(sentence, func(r rune) bool { return unicode.IsSpace(r) || r == '"' || r == '”' }))
	return last == '?' || last == '？'
}
