package consolidate

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"memfs/archive"
	"memfs/internal/text"
)

// Signs are the named measures by which a later message is judged to correct an earlier statement.
// Their weighted sum is the log-odds that it does.
type Signs map[string]float32

//go:embed weights.txt
var weightsFile string

// DefaultWeights returns the weights that memfs ships. `go run ./eval -refit` rewrites them.
var DefaultWeights = sync.OnceValue(func() Signs {
	weights := Signs{}
	for line := range strings.Lines(weightsFile) {
		fields := strings.Fields(line)
		weight, _ := strconv.ParseFloat(fields[1], 32)
		weights[fields[0]] = float32(weight)
	}
	return weights
})

// A correction supersedes at odds of 0 and above. Down to conflictOdds both statements stay, marked as a conflict.
const conflictOdds = -1

// Odds weighs the signs. It sums in whole thousandths, so that the order of a map cannot change a verdict.
func (s Signs) Odds(weights Signs) float32 {
	sum := 0
	for name, value := range s {
		sum += int(1000 * value * weights[name])
	}
	return float32(sum) / 1000
}

// mayCorrect reports whether a message has any sign of taking something back. Most have none, and need no search.
func (w *wording) mayCorrect() bool { return hasCorrectionCue(w.cues) }

func hasCorrectionCue(cues text.Matches) bool {
	return cues.Has("explicit", "change", "now", "stops", "denies", "result")
}

// SignsOf measures a later message against an earlier statement. adjacent says that nothing was said between them.
// It returns nil if the two have too little to do with each other for the question to arise.
func SignsOf(earlier, later string, adjacent bool) Signs {
	c, w := readClaim(readSentence(earlier).fact), readWords(Asserted(later))
	if !w.mayCorrect() {
		return nil
	}
	return c.signs(&w, adjacent)
}

// Asserted returns the part of a message that can correct anything: not its questions, suppositions or pasted material.
func Asserted(message string) string {
	return asserted(readSentences(&archive.Passage{Text: message, Role: archive.User}))
}

func asserted(sentences []sentence) string {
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
