package consolidate

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"memfs/archive"
	"memfs/internal/text"
)

// Signs are what speaks for (1) and against (-1) a later message correcting an earlier statement, by name.
//
// Weights have the same type. Each of their keys is a rule: the signs that must all be there, with ! before one
// that must not. The weights of the rules that hold add up to the odds of a correction.
type Signs map[string]float32

//go:embed weights.txt
var weightsFile string

// DefaultWeights returns the weights that memfs ships.
var DefaultWeights = sync.OnceValue(func() Signs {
	weights := make(Signs, strings.Count(weightsFile, "\n"))
	for line := range strings.Lines(weightsFile) {
		number, rule, _ := strings.Cut(strings.TrimSpace(line), " ")
		if weight, err := strconv.ParseFloat(number, 32); err == nil { // else a comment
			weights[rule] = float32(weight)
		}
	}
	return weights
})

// A correction supersedes at odds of 0 and above. Down to conflictOdds both statements stay, marked as a conflict.
const conflictOdds = -1

// Odds weighs the signs. It sums in whole thousandths, so that the order of a map cannot change a verdict.
func (s Signs) Odds(weights Signs) float32 {
	sum := 0
	for rule, weight := range weights {
		if s.satisfy(rule) {
			sum += int(1000 * weight)
		}
	}
	return float32(sum) / 1000
}

func (s Signs) satisfy(rule string) bool {
	for condition := range strings.SplitSeq(rule, " ") {
		if name, absent := strings.CutPrefix(condition, "!"); absent != (s[name] == 0) {
			return false
		}
	}
	return true
}

// hasCorrectionCue reports whether a message has any sign of taking something back. Most have none, and need no search.
// A long message nearly always has a "not" or a "now" somewhere, so it needs more than that, and no reservation.
func hasCorrectionCue(lower string) bool {
	const longestWithWeakCue = 120
	cues := correctionWords().Find(lower)
	if len(lower) > longestWithWeakCue {
		return hasStrongCue(cues) && !cues.Has(reservations...)
	}
	return hasStrongCue(cues) || cues.Has("hesitates", "now", "recent", "denies", "result")
}

func hasStrongCue(cues text.Matches) bool {
	return cues.Has("explicit", "change", "becomes", "swaps", "stops", "gone", "instead", "lasting")
}

// SignsOf measures a later message against an earlier statement. adjacent says that nothing was said between them.
// It returns nil if the two have too little to do with each other for the question to arise.
func SignsOf(earlier, later string, adjacent bool) Signs {
	message := archive.Passage{Text: later, Role: archive.User}
	c, said := readClaim(readSentence(earlier).fact), parse(asserted(Voices{}.Read(&message).Sentences))
	if !hasCorrectionCue(said.lower) {
		return nil
	}
	return c.signs(&said, adjacent)
}

// asserted returns the part of a message that can correct: not its questions, suppositions or pasted material.
func asserted(sentences []Sentence) string {
	var kept []string
	for _, s := range sentences {
		if s.canCorrect() {
			kept = append(kept, withoutQuotations(s.fact))
		}
	}
	return strings.Join(kept, " ")
}

// canCorrect lets a request through, since "make that Friday" and 把会议改到周五 are put as one.
func (s *sentence) canCorrect() bool {
	return (s.mood == claims || s.mood == requests && !s.cues.Has("material")) && !s.cues.Has("hypothetical", "open")
}

// canBeCorrected lets a short request through, since "send invoices to Marta" may be a standing one.
func (s *sentence) canBeCorrected() bool {
	const longestRequest = 80
	return s.mood == claims || s.canCorrect() && len(s.lower) <= longestRequest
}

// withoutQuotations drops quoted speech, and keeps a quoted name.
func withoutQuotations(s string) string {
	const longestName = 20
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}, {"「", "」"}} {
		before, rest, opened := strings.Cut(s, marks[0])
		if quoted, after, _ := strings.Cut(rest, marks[1]); opened && len(quoted) > longestName {
			s = before + after
		}
	}
	return s
}
