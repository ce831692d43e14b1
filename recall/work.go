package recall

import "memfs/archive"

// A Moment says where in a session a prompt stands.
type Moment uint8

// The moments.
const (
	// OnRequest is that of a question that was put to the memory itself.
	OnRequest Moment = iota
	// Opening is a session's first prompt, which has to name its subject.
	Opening
	// Underway is any later one, which mostly speaks of the work at hand.
	Underway
)

// freshDays is how long a report on a project's work mostly stays true.
const freshDays = 3

// isWorkTalk reports whether a hit comes unasked from a project's sessions. All of those are about the same things,
// so that some of them resemble any prompt.
func isWorkTalk(hit *Hit, moment Moment) bool {
	return moment != OnRequest && archive.IsDialogue(hit.Passage.Path) && hit.Passage.Project != ""
}

// workMargin returns how much more than the gate asks such a hit needs. It can be less.
func (s *search) workMargin(hit *Hit, c *candidate, part part, moment Moment) float64 {
	if c.gate == ForExchange {
		return s.exchangeMargin(hit, c, part, moment)
	}
	return s.statementMargin(hit, c, part, moment)
}

func (s *search) exchangeMargin(hit *Hit, c *candidate, part part, moment Moment) float64 {
	const manyWords, alike, crowded = 4, 1.2, 200
	sharesMuch := (c.own & s.core).count() >= manyWords
	bothHalvesFit := c.features[likeness]+c.features[partnerLikeness] >= alike
	crowding := min(float64(s.ix.Stats().Passages)/crowded, 1) // among a few exchanges, none fits by chance
	switch {
	case sharesMuch && bothHalvesFit && !hit.Aged: // the same work goes on
		return -1
	case moment == Opening && sharesMuch:
		return -0.5
	case moment == Opening:
		return 0
	}
	margin := 3.0
	if s.isAskedFor(hit, part) || part.whole && s.asks && s.cues.Has("way") {
		margin = 1
	}
	if hit.Aged {
		margin += 2
	}
	return margin * crowding
}

// statementMargin is strict, since the surest of the user's words are in the brief already.
func (s *search) statementMargin(hit *Hit, c *candidate, part part, moment Moment) float64 {
	const sureOdds, halfOfQuestion = 1.3, 0.5
	switch {
	case moment == Opening && part.whole, s.isAskedFor(hit, part) && hit.GateFeatures[gateCoverage] >= halfOfQuestion:
		return 0
	case part.whole && s.asks && c.odds >= sureOdds:
		return 2
	}
	return 5
}

// isAskedFor reports whether a prompt is a question about the past, or one that a hit has most words of.
func (s *search) isAskedFor(hit *Hit, part part) bool {
	const mostOfQuestion = 0.8
	holdsMost := hit.GateFeatures[gateExchangeCoverage] >= mostOfQuestion && hit.GateFeatures[gateOneMatch] == 0
	return part.whole && s.asks && (s.cues.Has("past") || holdsMost)
}
