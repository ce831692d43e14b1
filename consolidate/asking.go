package consolidate

import (
	"slices"
	"strings"
	"sync"

	"memfs/consolidate/lasting"
	"memfs/internal/text"
)

// sureRequest are the log-odds from which a sentence asks to forget. In a prompt past longestAsking bytes they do not count.
const sureRequest, longestAsking = 1, 600

// weighForgetting reports whether a sentence asks for something to be forgotten.
// One that only starts like that counts if it repeats a statement, and in a long prompt no other does.
func (s *Sentence) weighForgetting(e lasting.Evidence) bool {
	model, isLong := lasting.Shipped, len(s.reading.Passage.Text) > longestAsking
	if last := lastClause(s.quote, e.Spans); !isLong && last.Start > 0 {
		if apart, asks := s.asAfterthought(last); asks {
			s.noteRequest(last, apart)
			return true
		}
	}
	unsure := isLong || model.Forget(e) < sureRequest
	if unsure && !s.cues.Has("forget") {
		return false
	}
	clause := e.Spans[model.ForgettingClause(e)]
	words := text.Fold(clause.Of(s.quote))
	dismisses := unsure && len(e.Spans) > 1 && countWords(words) <= 2 // "Forget npm, we use pnpm"
	if dismisses || s.asksToKeep(words) {
		return false
	}
	s.unsure = unsure
	s.noteRequest(clause, e)
	return true
}

// noteRequest works out which message a clause that asks to forget means.
func (s *Sentence) noteRequest(clause text.Span, e lasting.Evidence) {
	odds := lasting.Shipped.PointerOdds(e)
	s.forgets, s.clause = true, clause
	s.pointsBack = odds[lasting.LastMessage] - odds[lasting.Named]
	s.followsStatement = !s.unsure && s.hasStatementBefore(clause)
	s.meansItself = !s.unsure && odds[lasting.ThisMessage] == slices.Max(odds) || s.followsStatement && s.pointsBack > 0
}

var keeping = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("keeping") })

// asksToKeep recognises "don't forget this" and "remember this", which have the words of a request to forget.
func (s *Sentence) asksToKeep(clause string) bool {
	return framing().Find(clause).Has("keeps") || keeping().Find(clause).Has("stores") && !keeping().Find(s.lower).Has("denies")
}

// lastClause returns that of a sentence, or the bracket with which it ends.
func lastClause(quote string, clauses []text.Span) text.Span {
	last := clauses[len(clauses)-1]
	if at := strings.LastIndexAny(last.Of(quote), "(（"); at > 0 && strings.TrimRight(last.Of(quote), ")）") != last.Of(quote) {
		last.Start += at
	}
	return last
}

// asAfterthought recognises the last clause of "I have gout, don't keep this". The model knows such a request best
// as a sentence of its own, so that is the evidence.
func (s *Sentence) asAfterthought(clause text.Span) (e lasting.Evidence, asks bool) {
	words := text.Fold(clause.Of(s.quote))
	if cues := keeping().Find(words); !cues.Has("stores", "drops") || !cues.Has("denies") || s.asksToKeep(words) {
		return e, false
	}
	request := readSentence(strings.Trim(clause.Of(s.quote), "()（）"))
	e = evidenceOf([]lasting.Sentence{s.leadOf(clause).forModel(), request.forModel()}, 1, "")
	return e, len(e.Clauses) > 0 && lasting.Shipped.Forget(e) >= sureRequest && s.hasStatementBefore(clause)
}

// hasStatementBefore reports whether a request's own message has just told something, and speaks of no earlier one.
// That is weighed alone, since nothing seems to last beside a request to forget.
func (s *Sentence) hasStatementBefore(clause text.Span) bool {
	const least = -1
	lead := s.leadOf(clause)
	if lead.mood != claims || keeping().Find(lead.lower+" "+s.lower).Has("earlier") {
		return false
	}
	e := lead.evidenceAlone()
	return len(e.Clauses) > 0 && lasting.Shipped.Odds(e) >= least && lasting.Shipped.Forget(e) < 0
}

// leadOf returns what stands before a clause: the start of its sentence, or else the sentence before.
func (s *Sentence) leadOf(clause text.Span) *sentence {
	lead := s.quote[:clause.Start]
	if at := s.position(); at > 0 && countWords(lead) < fewestWords {
		lead = s.reading.Sentences[at-1].quote
	}
	return new(readSentence(strings.TrimRight(lead, " ,(-，（")))
}
