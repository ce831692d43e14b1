package recall

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/text"
)

// wording is the set of a passage's terms, folded into a few machine words.
type wording [32]uint64

func (w *wording) add(term text.Term) { w[term>>6%text.Term(len(w))] |= 1 << (term & 63) }

// likeness is the cosine of two sets, less the overlap that chance gives sets of their size.
func (w *wording) likeness(other *wording) float32 {
	var shared, mine, theirs int
	for i := range w {
		shared += bits.OnesCount64(w[i] & other[i])
		mine += bits.OnesCount64(w[i])
		theirs += bits.OnesCount64(other[i])
	}
	chance := float32(mine*theirs) / float32(64*len(w))
	return max(float32(shared)-chance, 0) / float32(math.Sqrt(float64((mine+4)*(theirs+4))))
}

// addConsensusFeatures takes a second hop: an event leaves several passages, and those that share no word with
// the question still share words, a section or a day with the ones that do. The candidates are best first.
func addConsensusFeatures(candidates []*candidate) {
	const voters = 6
	distances := [...]int{1, 2, -1, -2} // of afterTheBest and the features that follow it
	best := candidates[:min(voters, len(candidates))]
	votes, total := make([]float32, len(best)), float32(0)
	for i, c := range best {
		votes[i] = float32(math.Exp(float64(c.score-best[0].score) / 2))
		total += votes[i]
	}
	for _, c := range candidates {
		f, others := &c.features, total
		for i, voter := range best {
			if voter == c {
				others -= votes[i]
				continue
			}
			f[likeTheBest] += 4 * votes[i] * c.wording.likeness(&voter.wording)
			if c.sectionStart == voter.sectionStart {
				f[besideTheBest] += votes[i]
				if at := slices.Index(distances[:], c.number-voter.number); at >= 0 {
					f[afterTheBest+Feature(at)] += votes[i] / total
				}
			}
			if apart := math.Abs(float64(c.doc.Time.Day - voter.doc.Time.Day)); c.doc.Time.Day != 0 {
				f[dayOfTheBest] += votes[i] * flag(apart == 0)
				f[nearTheBest] += votes[i] * float32(math.Exp(-apart/7))
			}
		}
		for _, share := range []Feature{likeTheBest, besideTheBest, dayOfTheBest, nearTheBest} {
			f[share] = ratio(f[share], others+0.2)
		}
	}
}

// addComparingFeatures compares each candidate with the best of those read. A weighted sum is blind to that, but the trees use it.
func (s *search) addComparingFeatures(candidates []*candidate) {
	var coverage, sentence, rarest float32
	var anywhere termSet
	for _, c := range candidates {
		coverage, sentence, anywhere = max(coverage, c.features[ownCoverage]), max(sentence, c.features[sentenceCoverage]), anywhere|c.own
	}
	for i := range (anywhere & s.core).each {
		rarest = max(rarest, s.weight[i])
	}
	for _, c := range candidates {
		f := &c.features
		f[pickBehind], f[coverageBehind], f[sentenceBehind] = (candidates[0].score-c.score)/5, coverage-f[ownCoverage], sentence-f[sentenceCoverage]
		for i := range (anywhere & s.core &^ c.own).each {
			f[missingRarest] = max(f[missingRarest], ratio(s.weight[i], rarest))
		}
		f[isTurn], f[questionTerms] = flag(c.doc.Speaker != 0), float32(s.core.count())/10
	}
}

// addRivalFeatures looks for another day on which the same speaker matched the question in the same words.
// The later of the two may give a new value.
func (s *search) addRivalFeatures(candidates []*candidate) {
	for _, c := range candidates {
		f, matched := &c.features, s.mass(c.sentence)
		for _, rival := range candidates {
			shared := rival.sentence & c.sentence
			if shared == 0 || rival.doc.Time.Day == c.doc.Time.Day || rival.doc.Role != c.doc.Role || rival.doc.Speaker != c.doc.Speaker {
				continue
			}
			strength := ratio(s.mass(shared), matched) * rival.features[sentenceCoverage]
			if rival.doc.Time.Day > c.doc.Time.Day {
				f[laterRival] = max(f[laterRival], strength)
				f[laterChange] = max(f[laterChange], strength*flag(rival.features[tellsOfChange] > 0))
			} else {
				f[earlierRival] = max(f[earlierRival], strength)
			}
		}
	}
}

// demoteBystanders moves down what has none of the question's words in its text, once another passage has them all.
// The model learns to trust a neighbour from replies, and a note or the user's own next turn is no reply.
func (s *search) demoteBystanders(ranked []*candidate) {
	const penalty = 4 // past the default min_ratio
	defer slices.SortStableFunc(ranked, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range ranked {
		if !s.unasked && s.asks && c.doc.Role == archive.User && strings.EqualFold(text.Plain(c.passage.Body()), s.plain) {
			c.score -= 2 * penalty // an earlier copy of the question
		}
	}
	at := slices.IndexFunc(ranked, func(c *candidate) bool { return c.features[textCoverage] > 0.99 && c.features[onlyInQuestion] == 0 })
	if at < 0 || len(s.dates) > 0 {
		return
	}
	for _, c := range ranked {
		isBesideMatch := c.doc.Speaker != 0 && (c.near|c.partner)&s.core != 0
		mayReply := c.doc.Role != archive.User && (c.features[answersQuestion] > 0 || isBesideMatch)
		if (c.features[textCoverage] == 0 || c.own&^s.substituted == 0) && s.known&^c.own != 0 && !mayReply {
			c.score = min(c.score, ranked[at].score-penalty)
		} else if s.isKeywords() && s.known&^c.own != 0 && !mayReply {
			c.score = min(c.score, ranked[at].score-1)
		}
	}
}

// promotePlans puts first what was said of the day that a question is about, whenever that was said.
func (s *search) promotePlans(ranked []*candidate) {
	if len(s.dates) == 0 || len(ranked) == 0 {
		return
	}
	best := ranked[0].score
	for _, c := range ranked {
		if c.features[mentionsTheDate]*c.features[lasts] > 0 && s.asksForADay(c) {
			c.score = max(c.score, best+0.01)
		}
	}
	slices.SortStableFunc(ranked, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
}
