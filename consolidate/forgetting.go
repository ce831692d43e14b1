package consolidate

import "slices"

// request returns the sentence of a weighed prompt that asks to forget, after the one before it, which may
// name its target: "That address is her house. Forget it."
func (r *Reading) request() []Sentence {
	at := slices.IndexFunc(r.Sentences, func(s Sentence) bool { return s.forgets })
	if at < 0 || !r.IsUsers() {
		return nil
	}
	return r.Sentences[max(at-1, 0) : at+1]
}

// Targets returns the earlier messages that a weighed prompt may ask to have forgotten.
func (r *Reading) Targets(past Past) []Target { return r.targetsOf(r.request(), past) }

func (r *Reading) targetsOf(request []Sentence, past Past) []Target {
	if request == nil || request[len(request)-1].meansItself {
		return nil
	}
	var previous []Sentence
	if past.Previous != nil {
		if reading := past.Previous(); reading != nil && reading.IsUsers() && len(reading.Sentences) > 0 {
			previous = reading.Weigh("").Sentences
		}
	}
	return subjectOf(request).targets(r, previous, past)
}

// Unwanted is what a prompt asks to have forgotten.
type Unwanted struct {
	Sentences []Sentence
	// WholeTurn is set if the rest of their turn is meant too.
	WholeTurn bool
	// Request has the prompt's own sentences that ask for it.
	Request []Sentence
	// Possibly has what may be meant where that is not clear. It is for the model to decide.
	Possibly []Sentence
}

// Unwanted returns that of a weighed prompt.
func (r *Reading) Unwanted(past Past) (u Unwanted) {
	// A message that is pointed at is seldom mistaken, but one that is named often shares a word with another.
	const clearIfPointedAt, clearIfNamed, possible = 0.6, 0.85, 0.25
	request := r.request()
	if request == nil {
		return u
	}
	asking := request[len(request)-1]
	if asking.meansItself {
		return Unwanted{Sentences: r.Sentences, WholeTurn: true}
	}
	targets := r.targetsOf(request, past)
	for i, chance := range Chances(targets, TargetWeights()) {
		t := targets[i]
		if asking.unsure && !GistOf(asking.fact).Repeats(GistOf(t.fact)) {
			continue
		}
		// After a statement of its own message, only a word in common makes it clear that a request means another.
		touches := func(s Sentence) bool { return GistOf(s.fact).Touches(GistOf(t.fact)) }
		mayBeClear := asking.lead == noStatement || slices.ContainsFunc(request, touches)
		switch {
		case mayBeClear && chance >= clearIfPointedAt && t.IsLast && asking.pointsBack > 0 && !asking.unsure:
			return Unwanted{Sentences: past.Previous().Sentences, WholeTurn: true, Request: []Sentence{asking}}
		case mayBeClear && chance >= clearIfNamed && !t.differs:
			return Unwanted{Sentences: []Sentence{t.Sentence}, Request: request}
		case chance >= possible:
			u.Possibly = append(u.Possibly, t.Sentence)
		}
	}
	if asking.lead == ownFact {
		u.Sentences = withItsFact(request)
	}
	return u
}

// withItsFact leaves out the sentence before a request, if the fact is in the request's own.
func withItsFact(request []Sentence) []Sentence {
	if asking := request[len(request)-1]; countWords(asking.quote[:asking.clause.Start]) >= fewestWords {
		return []Sentence{asking}
	}
	return request
}
