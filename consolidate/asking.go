package consolidate

import (
	"slices"
	"strings"
	"sync"

	"memfs/archive"
	"memfs/consolidate/change"
	"memfs/consolidate/lasting"
	"memfs/internal/text"
)

// sureRequest are the log-odds from which a sentence asks to forget.
const sureRequest = 1

// A lead is what a request's own message has told just before it.
type lead uint8

const (
	noStatement lead = iota
	// someStatement may be what "that" means, or only the reason for the request.
	someStatement
	// ownFact is a fact about the user, before a request that names nothing else.
	ownFact
)

var askingWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("asking") })

// weighForgetting reports whether a sentence asks for something to be forgotten.
// One that only starts like that counts if it repeats a statement, and in a long prompt no other does.
func (s *Sentence) weighForgetting(e lasting.Evidence) bool {
	const longest = 600
	model, isLong := lasting.Shipped, len(s.reading.Passage.Text) > longest
	unsure := isLong || model.Forget(e) < sureRequest
	if unsure && !s.cues.Has("forget") {
		return !isLong && s.weighAfterthought(lastClause(s.quote, e.Spans))
	}
	clause := e.Spans[model.ForgettingClause(e)]
	words := clause.Of(s.quote)
	dismisses := unsure && len(e.Spans) > 1 && countWords(text.Fold(words)) <= 2 // "Forget npm, we use pnpm"
	if dismisses || asksToKeep(words) {
		return false
	}
	odds := model.PointerOdds(e)
	s.forgets, s.unsure, s.clause = true, unsure, clause
	s.pointsBack = odds[lasting.LastMessage] - odds[lasting.Named]
	if !unsure {
		s.meansItself, s.lead = odds[lasting.ThisMessage] == slices.Max(odds), s.leadOf(clause)
	}
	return true
}

// weighAfterthought recognises "I have gout, don't keep this".
// The model knows such a request best as a sentence of its own, so it is asked about that.
func (s *Sentence) weighAfterthought(clause text.Span) bool {
	if clause.Start == 0 || !isBareRequest(clause.Of(s.quote)) || s.leadOf(clause) != ownFact {
		return false
	}
	request := readSentence(strings.Trim(clause.Of(s.quote), "()（）"))
	e := evidenceOf([]lasting.Sentence{s.before(clause).forModel(), request.forModel()}, 1, "")
	if len(e.Clauses) == 0 || lasting.Shipped.Forget(e) < sureRequest {
		return false
	}
	s.forgets, s.clause, s.lead = true, clause, ownFact
	return true
}

// lastClause takes a bracket at the end of a sentence for a clause too.
func lastClause(quote string, clauses []text.Span) text.Span {
	last := clauses[len(clauses)-1]
	if at := strings.LastIndexAny(last.Of(quote), "(（"); at > 0 && strings.TrimRight(last.Of(quote), ")）") != last.Of(quote) {
		last.Start += at
	}
	return last
}

// asksToKeep recognises "don't forget this" and "remember this", which have the words of a request to forget.
func asksToKeep(clause string) bool {
	cues := askingWords().Find(text.Fold(clause))
	onlyStores := cues.Has("stores") && !cues.Has("negates", "removes") && namesNothing(clause)
	return onlyStores || framing().Find(text.Fold(clause)).Has("keeps")
}

// isBareRequest recognises "don't keep this" and "forget that", and not "forget that recipe".
func isBareRequest(clause string) bool {
	cues := askingWords().Find(text.Fold(clause))
	return cues.Has("stores", "removes") && cues.Has("negates") != cues.Has("removes") && namesNothing(clause)
}

func namesNothing(request string) bool {
	return len(change.Read(without(askingWords(), unframed(request))).Words) == 0
}

// leadOf weighs what stands before a request by itself, since nothing seems to last beside one.
func (s *Sentence) leadOf(clause text.Span) lead {
	told := s.before(clause)
	if told.mood != claims || askingWords().Find(told.lower+" "+s.lower).Has("earlier") {
		return noStatement
	}
	e := told.evidenceAlone()
	switch {
	case len(e.Clauses) == 0 || lasting.Shipped.Odds(e) < -1 || lasting.Shipped.Forget(e) >= 0:
		return noStatement
	case told.cues.Has("singular") && told.typeBy(e) == archive.Fact && isBareRequest(clause.Of(s.quote)):
		return ownFact
	}
	return someStatement
}

// before returns the start of a clause's sentence, or else the sentence before.
func (s *Sentence) before(clause text.Span) *sentence {
	words := s.quote[:clause.Start]
	if at := s.position(); at > 0 && countWords(words) < fewestWords {
		words = s.reading.Sentences[at-1].quote
	}
	return new(readSentence(strings.TrimRight(words, " ,(-，（")))
}
