package consolidate

import (
	"slices"
	"strings"

	"memfs/consolidate/change"
	"memfs/consolidate/lasting"
)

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
	named, fit := r.named(request, previous, past)
	const leastNamed, leastOverPrevious = 0.9, 1.3
	switch pointsBack := r.Sentences[at].target == lasting.LastMessage && previous != nil; {
	case pointsBack && (fit < leastOverPrevious || named.reading.Passage.Turn == previous[0].reading.Passage.Turn):
		return previous, r.Sentences[at : at+1]
	case fit >= leastNamed && (!r.Sentences[at].unsure || GistOf(r.Sentences[at].fact).Repeats(GistOf(named.fact))):
		return []Sentence{named}, request
	}
	return nil, nil
}

// named returns the earlier sentence of the user's that a request speaks of, and how well it fits.
// Where two different ones fit alike, neither does.
func (r *Reading) named(request, previous []Sentence, past Past) (best Sentence, fit float32) {
	const clearLead = 0.15
	var words []string
	for _, s := range request {
		words = append(words, s.fact)
	}
	asked := change.Of(strings.Join(words, " "), "")
	second := float32(0)
	for _, s := range slices.Concat(previous, r.nearest(asked, past), r.similar(asked, past)) {
		if !s.reading.IsUsers() || s.forgets || !s.IsProse() || !past.Holds(s.Occurrence) || best.sentence != nil && s.Occurrence.ID == best.Occurrence.ID {
			continue
		}
		e := change.Compare(change.Of(s.fact, ""), asked, false)
		switch score := min(e.Shared, 2)/2 + 1.5*e.Likeness; {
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
