package consolidate

import (
	"cmp"
	"slices"
	"strings"

	"memfs/consolidate/lasting"
	"memfs/internal/text"
)

// weighForgetting reports whether a sentence asks for something to be forgotten.
// One that only starts like that counts if it repeats a statement.
func (s *Sentence) weighForgetting(e lasting.Evidence) bool {
	const sure = 1
	model := lasting.Shipped
	odds := model.Forget(e)
	if odds < sure && !s.cues.Has("forget") {
		return false
	}
	clause := e.Spans[model.ForgettingClause(e)]
	if framing().Find(text.Fold(clause.Of(s.quote))).Has("keeps") {
		return false
	}
	s.forgets, s.target, s.request = true, model.Target(e), clause
	if odds < sure {
		s.target, s.unsure = lasting.Named, true
	}
	// "The recruiter's figure, forget it" starts with what is meant, and "that is private, forget it" with a reason.
	lead := readSentence(s.quote[:clause.Start])
	if s.target == lasting.LastMessage && len(GistOf(lead.quote).Words) >= fewestWords && !lead.cues.Has("copula", "verb") {
		s.target = lasting.Named
	}
	return true
}

// Unwanted returns what a weighed prompt asks to have forgotten, and its own sentences that ask for it.
func (r *Reading) Unwanted(past Past) (unwanted, request []Sentence) {
	const muchSaid, oneName = 3, 0.7
	at := slices.IndexFunc(r.Sentences, func(s Sentence) bool { return s.forgets })
	if at < 0 || !r.IsUsers() {
		return nil, nil
	}
	asking, own := r.Sentences[at], r.Sentences[at:at+1]
	if asking.target == lasting.ThisMessage {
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
	subject, clause := subjectOf(askedIn(request)), subjectOf(asking.request.Of(asking.quote))
	named, fit := r.named(subject, previous, past)
	pointsBack := asking.target == lasting.LastMessage && subject.mayMean(previous, muchSaid) && clause.mayMean(previous, oneName)
	switch {
	case pointsBack && (!fit.isEnough() || named.origin() == previous[0].origin()):
		return previous, own
	case pointsBack && !fit.isPlain() && subjectOf(askedIn(own)).fitOf(named.fact).shared == 0: // only its reason touches another
		return previous, own
	case pointsBack && !fit.isPlain(): // either may be meant
	case fit.isEnough() && (!asking.unsure || GistOf(asking.fact).Repeats(GistOf(named.fact))):
		return []Sentence{named}, request
	}
	return nil, nil
}

// askedIn returns the words of a request, without the reasons that follow.
func askedIn(request []Sentence) (words string) {
	for _, s := range request {
		words += s.quote[:cmp.Or(s.request.End, len(s.quote))] + " "
	}
	return words
}

// origin is the same for the sentences of one turn and of its records. Outside a turn it is the sentence itself.
func (s Sentence) origin() string {
	p := s.reading.Passage
	if p.Record != nil {
		return cmp.Or(p.Record.Turn, s.fact)
	}
	return cmp.Or(p.Turn, s.fact)
}

// named returns the earlier sentence of the user's that a request speaks of, and how well it fits.
// Where two different ones fit alike, neither does.
func (r *Reading) named(subject subject, previous []Sentence, past Past) (best Sentence, bestFit fit) {
	const clearLead = 0.15
	found := slices.Concat(previous, r.nearest(&subject.vector, past), r.similar(subject.text, past))
	found = slices.DeleteFunc(found, func(s Sentence) bool {
		return !s.reading.IsUsers() || s.forgets || !s.IsProse() || !past.Holds(s.Occurrence)
	})
	subject.discount(found)
	fits := make([]fit, len(found))
	for i, s := range found {
		if fits[i] = subject.fitOf(s.fact); fits[i].score() > bestFit.score() {
			best, bestFit = s, fits[i]
		}
	}
	if !bestFit.isEnough() {
		return Sentence{}, fit{}
	}
	for i, s := range found {
		isSame := s.origin() == best.origin() || strings.Contains(s.fact, best.fact) || strings.Contains(best.fact, s.fact) || SameValue(s.fact, best.fact)
		if !isSame && bestFit.score()-fits[i].score() < clearLead {
			return Sentence{}, fit{}
		}
	}
	return best, bestFit
}
