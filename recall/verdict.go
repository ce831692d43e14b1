package recall

import (
	"cmp"
	"math"
	"slices"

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
	for _, part := range partsOf(prompt) {
		s := newSearch(ix, part.text, options)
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
	const closed = -100
	hits, candidates := s.hits(ranked, max(s.Limit, gated))
	v := Verdict{Part: part.text, Gate: closed, Candidates: hits, Cut: make([]string, len(hits))}
	for i := range hits {
		features := s.gateFeaturesOf(candidates[i], ranked[len(ranked)/2].score, part.whole)
		hits[i].GateFeatures, hits[i].Gate = features[:], float64(dot(s.Model.Gate[:], features[:]))
		if s.asksForADay(candidates[i]) {
			hits[i].Gate, hits[i].Coverage = max(hits[i].Gate, 0), 1
		}
		if i < gated {
			v.Gate = max(v.Gate, hits[i].Gate)
		}
	}
	for i, hit := range hits {
		switch {
		case v.Gate < 0:
			v.Cut[i] = "gate closed"
		case hit.Coverage < thresholds.MinCoverage:
			v.Cut[i] = "below min_coverage"
		case math.Exp(hit.Score-hits[0].Score) < thresholds.MinRatio:
			v.Cut[i] = "below min_ratio"
		}
	}
	return v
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
