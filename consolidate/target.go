package consolidate

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"memfs/consolidate/change"
	"memfs/internal/text"
)

// A Target is an earlier message that a request to forget may mean.
type Target struct {
	// Sentence is the one that suits the request best.
	Sentence
	IsLast bool
	// Measures are what TargetWeights weigh, in the order of TargetMeasures.
	Measures []float32
	// differs is set if it has another number or day than the request.
	differs bool
}

// TargetMeasures names them. Each has a weight, and a second one that is added for the message just before.
var TargetMeasures = []string{
	"bias", "points_back", "likeness", "clause_likeness", "word_likeness", "shared", "any_shared", "coverage", "names_shared", "names_lacking",
	"lacking", "clause_lacking", "clause_coverage", "shared_with_reasons", "likeness_with_reasons", "lasting", "claim",
	"all_shared",
}

// targetWeights has a line for each measure, which `go run ./eval -only targets -refit` fits.
//
//go:embed targets.txt
var targetWeights string

// TargetWeights returns the first weights, and then the second.
var TargetWeights = sync.OnceValue(func() []float32 {
	weights := make([]float32, 2*len(TargetMeasures))
	for line := range strings.Lines(targetWeights) {
		fields := strings.Fields(line)
		for i, field := range fields[1:] {
			weight, _ := strconv.ParseFloat(field, 32) // a test reads the file
			weights[i*len(TargetMeasures)+slices.Index(TargetMeasures, fields[0])] = float32(weight)
		}
	}
	return weights
})

// Chances returns that of each target. What they leave of 1 is the chance that none is meant.
func Chances(targets []Target, weights []float32) []float32 {
	chances, total := make([]float32, len(targets)), float32(1)
	for i, t := range targets {
		var odds float32
		for j, measure := range t.Measures {
			odds += float32(weights[j] * measure) // not fused, so that all machines agree
		}
		chances[i] = float32(math.Exp(float64(min(odds, 30))))
		total += chances[i]
	}
	for i := range chances {
		chances[i] /= total
	}
	return chances
}

// A subject is what a request to forget names: in its own clause, with what leads up to that, and with its reasons too.
type subject struct {
	text                       string
	clause, named, withReasons *change.Statement
	// pointsBack are the log-odds that it means the last message.
	pointsBack float32
}

var framing = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("forgetting") })

func subjectOf(request []Sentence) subject {
	asking := request[len(request)-1]
	lead := ""
	if len(request) > 1 {
		lead = request[0].quote + " "
	}
	named := unframed(lead + asking.quote[:asking.clause.End])
	return subject{
		text: named, named: change.OfSubject(named), pointsBack: asking.pointsBack,
		clause: change.OfSubject(unframed(asking.clause.Of(asking.quote))), withReasons: change.OfSubject(unframed(lead + asking.quote)),
	}
}

// unframed returns a request without the words that any such request has.
func unframed(request string) string { return without(framing(), request) }

func without(listed *text.Phrases, s string) string {
	plain := []byte(text.Plain(s))
	for _, word := range listed.Find(text.LowerASCII(string(plain))) {
		copy(plain[word.Start:], strings.Repeat(" ", word.End-word.Start))
	}
	return string(plain)
}

// targetOf measures a sentence, and also says roughly how well it fits, to pick one of a message.
func (s subject) targetOf(sentence Sentence, isLast bool) (t Target, fit float32) {
	said := change.OfSubject(sentence.fact)
	named, clause, all := change.Compare(s.named, said, false), change.Compare(s.clause, said, false), change.Compare(s.withReasons, said, false)
	clauseLikeness := max(named.ClauseLikeness, named.Kept/2) // a rare name has no vector
	measures := map[string]float32{
		"bias": 1, "points_back": bounded(s.pointsBack), "lasting": bounded(sentence.Odds()),
		"likeness": 2 * named.Likeness, "clause_likeness": 2 * clauseLikeness, "word_likeness": 2 * named.WordLikeness,
		"shared": min(named.Shared, 3), "coverage": named.Kept, "lacking": min(named.OldBesides, 4) / 2,
		"clause_lacking": min(clause.OldBesides, 3) / 2, "clause_coverage": clause.Kept,
		"shared_with_reasons": min(all.Shared-named.Shared, 2), "likeness_with_reasons": 2 * all.Likeness,
	}
	holds := map[string]bool{
		"claim": sentence.mood == claims, "any_shared": named.Shared > 0, "all_shared": named.Kept > 0.9,
		"names_shared": named.ValuesKept > 0, "names_lacking": named.ValuesGone > 0,
	}
	t = Target{Sentence: sentence, IsLast: isLast, differs: named.Swap >= change.Number, Measures: make([]float32, 2*len(TargetMeasures))}
	for i, name := range TargetMeasures {
		t.Measures[i] = measures[name]
		if holds[name] {
			t.Measures[i] = 1
		}
	}
	if isLast {
		copy(t.Measures[len(TargetMeasures):], t.Measures)
	}
	return t, named.Shared/2 + named.Likeness
}

// bounded brings log-odds between -1 and 1.
func bounded(odds float32) float32 { return min(max(odds, -4), 4) / 4 }

// targets returns one for each message of the user's that is like the subject, or came just before.
// One that is retired counts too, or its successor would be taken for it.
func (s subject) targets(r *Reading, previous []Sentence, past Past) (targets []Target) {
	type fitted struct {
		Target
		fit float32
	}
	var all []fitted
	for _, sentence := range slices.Concat(previous, r.nearest(s.named.Vector(), past), r.similar(s.text, past)) {
		if sentence.reading.IsUsers() && !sentence.forgets && sentence.IsProse() {
			t, fit := s.targetOf(sentence, previous != nil && sentence.origin() == previous[0].origin())
			all = append(all, fitted{t, fit})
		}
	}
	slices.SortStableFunc(all, func(a, b fitted) int { return cmp.Compare(b.fit, a.fit) })
	for _, next := range all {
		if !slices.ContainsFunc(targets, func(t Target) bool { return t.isOneWith(next.Sentence) }) {
			targets = append(targets, next.Target)
		}
	}
	return targets
}

// isOneWith reports whether two sentences are of one message, or say the same.
func (s Sentence) isOneWith(other Sentence) bool {
	return s.origin() == other.origin() || strings.Contains(s.fact, other.fact) || strings.Contains(other.fact, s.fact) || SameValue(s.fact, other.fact)
}

// origin is the same for the sentences of one turn and of its records. Outside a turn it is the sentence itself.
func (s Sentence) origin() string {
	p := s.reading.Passage
	if p.Record != nil {
		return cmp.Or(p.Record.Turn, s.fact)
	}
	return cmp.Or(p.Turn, s.fact)
}
