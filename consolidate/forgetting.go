package consolidate

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"memfs/consolidate/change"
	"memfs/consolidate/lasting"
	"memfs/internal/text"
)

func (s *Sentence) askToForget(target lasting.Target, clause text.Span) {
	s.forgets, s.target, s.request = true, target, s.quote[:clause.End]
	// "The recruiter's figure, forget it" starts with what is meant, and "that is private, forget it" with a reason.
	lead := readSentence(s.quote[:clause.Start])
	if target == lasting.LastMessage && len(GistOf(lead.quote).Words) >= fewestWords && !lead.cues.Has("copula", "verb") {
		s.target = lasting.Named
	}
}

// Unwanted returns what a weighed prompt asks to have forgotten, and its own sentences that ask for it.
func (r *Reading) Unwanted(past Past) (unwanted, request []Sentence) {
	at := slices.IndexFunc(r.Sentences, func(s Sentence) bool { return s.forgets })
	if at < 0 || !r.IsUsers() {
		return nil, nil
	}
	if r.Sentences[at].target == lasting.ThisMessage {
		return r.Sentences, nil
	}
	// "That address is her house. Forget it." names its target in the sentence before.
	request = r.Sentences[max(at-1, 0) : at+1]
	var previous []Sentence
	if past.Previous != nil {
		if reading := past.Previous(); reading != nil && reading.IsUsers() {
			previous = reading.Sentences
		}
	}
	subject := change.Of(subjectOf(request), "")
	named, fit := r.named(subject, previous, past)
	const leastNamed, leastOverPrevious = 0.75, 1.3
	switch pointsBack := r.Sentences[at].target == lasting.LastMessage && mayMean(subject, previous); {
	case pointsBack && (fit < leastOverPrevious || named.reading.Passage.Turn == previous[0].reading.Passage.Turn):
		return previous, r.Sentences[at : at+1]
	case fit >= leastNamed && (!r.Sentences[at].unsure || GistOf(r.Sentences[at].fact).Repeats(GistOf(named.fact))):
		return []Sentence{named}, request
	}
	return nil, nil
}

// mayMean reports whether a request can be about some sentences. One that says much, and nothing like them, is not.
func mayMean(subject *change.Statement, sentences []Sentence) bool {
	const manyWords, leastAlike = 5, 0.15
	return slices.ContainsFunc(sentences, func(s Sentence) bool {
		e := change.Compare(change.Of(s.fact, ""), subject, true)
		return len(subject.Words) < manyWords || e.Shared > 0 || e.ClauseLikeness >= leastAlike
	})
}

// named returns the earlier sentence of the user's that a request speaks of, and how well it fits.
// Where two different ones fit alike, neither does.
func (r *Reading) named(subject *change.Statement, previous []Sentence, past Past) (best Sentence, fit float32) {
	const clearLead, leastKnown, muchShared = 0.15, 0.5, 1.5
	second := float32(0)
	for _, s := range slices.Concat(previous, r.nearest(subject, past), r.similar(subject, past)) {
		if !s.reading.IsUsers() || s.forgets || !s.IsProse() || !past.Holds(s.Occurrence) || best.sentence != nil && s.Occurrence.ID == best.Occurrence.ID {
			continue
		}
		e := change.Compare(change.Of(s.fact, ""), subject, false)
		switch score := min(e.Shared, 2)/2 + 1.5*e.Likeness; {
		case e.Known < leastKnown && e.Shared < muchShared: // it lacks most of what the request names
		case best.sentence != nil && SameValue(s.fact, best.fact):
		case score > fit:
			best, fit, second = s, score, fit
		default:
			second = max(second, score)
		}
	}
	if fit-second < clearLead {
		return Sentence{}, 0
	}
	return best, fit
}

var framing = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("forgetting") })

// subjectOf returns a request without the words that any such request has.
func subjectOf(request []Sentence) string {
	var subject strings.Builder
	for _, s := range request {
		said, from := text.Fold(cmp.Or(s.request, s.fact)), 0
		for _, word := range framing().Find(said) {
			subject.WriteString(said[from:word.Start] + " ")
			from = word.End
		}
		subject.WriteString(said[from:] + " ")
	}
	return subject.String()
}
