package recall

import (
	"cmp"
	"math"
	"slices"

	"memfs/archive"
	"memfs/internal/shell"
	"memfs/recall/index"
)

// gated is how many of a part's best passages the gate looks at.
const gated = 3

// Thresholds decide which passages are shown once the gate has opened.
type Thresholds struct {
	// MinCoverage is the least share of the question that a passage and its neighbours must hold.
	MinCoverage float64
	// MinRatio is how likely a passage must be the answer, compared with the best.
	MinRatio float64
	// Moment decides how much a project's own talk needs.
	Moment Moment
}

// A Verdict is what became of one part of a prompt.
type Verdict struct {
	Part string
	// Gate is the best log-odds among the first candidates. The gate is open at 0 and above.
	Gate       float64
	Candidates []Hit
	// Cut says why each candidate is not an answer, and is "" for those that are.
	Cut []string
}

// Open reports whether the part is answered.
func (v Verdict) Open() bool { return len(v.Candidates) > 0 && v.Gate >= 0 }

// Gate searches for each part of a prompt that could be its question. The most convincing part comes first.
func Gate(ix *index.Index, prompt string, options Options, thresholds Thresholds) ([]Verdict, error) {
	var verdicts []Verdict
	parts := partsOf(prompt)
	searches := make([]*search, len(parts))
	for i, part := range parts {
		searches[i] = newSearch(ix, part.text, options)
		searches[i].unasked = true
	}
	lookNear(searches...)
	for i, part := range parts {
		s := searches[i]
		ranked, err := s.rank(options.Limit)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, s.gate(part, ranked, thresholds))
	}
	slices.SortStableFunc(verdicts, func(a, b Verdict) int { return cmp.Compare(b.Gate, a.Gate) })
	return verdicts, nil
}

func (s *search) gate(part part, ranked []*candidate, thresholds Thresholds) Verdict {
	// Beside an answer, a passage gets in at odds that would not open the gate.
	const closed, farBehind = -100, 1.5
	besideAnswer := [ForWords]float64{ForLine: -1.5, ForLasting: -0.7, ForExchange: -1.5}
	hits, candidates := s.hits(ranked, max(s.Limit, gated))
	v := Verdict{Part: part.text, Gate: closed, Candidates: hits, Cut: make([]string, len(hits))}
	for i := range hits {
		hit := &hits[i]
		features := s.gateFeaturesOf(candidates[i], ranked[len(ranked)/2].score, part.whole)
		hit.GateKind = candidates[i].gate + ForWords*GateKind(flag(s.WordsAlone))
		hit.GateFeatures, hit.Gate = features[:], float64(dot(s.Model.Gates[hit.GateKind][:], features[:]))
		mayLookUp := part.whole || s.asks
		if moment := thresholds.Moment; isWorkTalk(hit, moment) {
			hit.Aged = candidates[i].gate == ForExchange && s.today-hit.Passage.Time.Day > freshDays
			hit.Gate -= s.workMargin(hit, candidates[i], part, moment)
			mayLookUp = part.whole && (s.asks || moment == Opening) // later, "option B" answers the agent
		}
		if s.asksForADay(candidates[i]) {
			hit.Gate, hit.Coverage = max(hit.Gate, 0), 1
		}
		if mayLookUp && (s.isLookedUp(candidates[i]) || s.namesItsTask(hit, candidates[i])) {
			hit.Gate = max(hit.Gate, 0)
		}
		if i < gated || hit.GateKind.Is(ForLasting) {
			v.Gate = max(v.Gate, hit.Gate)
		}
	}
	var best *Hit
	for i, hit := range hits {
		switch {
		case v.Gate < 0 || hit.Gate < besideAnswer[hit.GateKind%ForWords] && (i > 0 || hit.GateKind.Is(ForLasting) || !opensByLine(hits)):
			v.Cut[i] = "gate closed"
		case isWorkTalk(&hit, thresholds.Moment) && (hit.Gate < 0 || i > 0 && hit.Gate < v.Gate-farBehind):
			v.Cut[i] = "gate closed"
		case hit.Coverage < thresholds.MinCoverage:
			v.Cut[i] = "below min_coverage"
		case best != nil && !outweighs(hit, *best) && math.Exp(hit.Score-best.Score) < thresholds.MinRatio:
			v.Cut[i] = "below min_ratio"
		case best == nil && (hit.GateKind.Is(ForLasting) || hit.Gate >= 0):
			best = &hits[i]
		}
	}
	return v
}

// outweighs reports whether a hit is a lasting statement that passed the gate by itself, and the best is none.
func outweighs(hit, best Hit) bool {
	return hit.Gate >= 0 && hit.Features[lasts] > best.Features[lasts]
}

// isLookedUp reports whether a note or statement has all of some keywords, or one sentence all of a question.
func (s *search) isLookedUp(c *candidate) bool {
	if s.core == 0 || c.own&s.core&^s.substituted != s.core {
		return false
	}
	if s.isKeywords() {
		return c.gate != ForExchange && (c.features[lasts] > 0 || c.doc.Role == archive.NoRole)
	}
	const twoRareWords, fewPassages = 30, 2
	rarity, isSingular := 0, false
	for i := range s.core.each {
		rarity += s.terms[i].rarity
		isSingular = isSingular || s.counts[i] <= fewPassages
	}
	isEnough := rarity >= twoRareWords || c.gate == ForLasting
	if c.gate == ForExchange { // replies use a project's words again and again
		isEnough = isSingular && c.doc.Role == archive.Assistant
	}
	return s.asks && s.core.count() > 1 && isEnough && c.sentence&s.core == s.core && c.features[onlyInQuestion] == 0
}

// namesItsTask reports whether a short prompt is all in an exchange whose outcome has a command: the same is wanted again.
func (s *search) namesItsTask(hit *Hit, c *candidate) bool {
	const mostTerms = 6
	holdsAll := (c.own|c.partner)&s.core&^s.substituted == s.core
	return c.gate == ForExchange && holdsAll && s.core.count() > 1 && s.core.count() <= mostTerms && len(shell.CommandsIn(hit.Text)) > 0
}

// opensByLine reports whether a stray line is sure enough by itself. The one that ranks first then comes too.
func opensByLine(hits []Hit) bool {
	return slices.ContainsFunc(hits[:min(len(hits), gated)], func(h Hit) bool { return h.Gate >= 0 && !h.GateKind.Is(ForLasting) })
}

// Answers returns up to limit passages that passed. The parts take turns, the most convincing first,
// so that a pasted line with many matches cannot crowd out the question.
func Answers(verdicts []Verdict, limit int) []Hit {
	var answers []Hit
	for i := 0; slices.ContainsFunc(verdicts, func(v Verdict) bool { return i < len(v.Candidates) }); i++ {
		for _, v := range verdicts {
			if i < len(v.Candidates) && v.Cut[i] == "" && len(answers) < limit && !slices.ContainsFunc(answers, v.Candidates[i].Repeats) {
				answers = append(answers, v.Candidates[i])
			}
		}
	}
	return answers
}
