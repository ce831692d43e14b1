package change

import (
	_ "embed"
	"math"
	"slices"

	"memfs/internal/linear"
)

// A Relation is how a later statement bears on an earlier one.
type Relation uint8

// The relations.
const (
	Unrelated Relation = iota
	// Follows is for one on the same subject, which may change it. Both stay, and are shown together.
	Follows
	Replaces
	// Repeats is for the same thing in other words.
	Repeats
	Relations
)

// A Model has the weights for Follows and for Repeats, which `go run ./eval -only changes -refit` fits.
type Model string

// Shipped is the model that memfs uses.
//
//go:embed weights.bin
var Shipped Model

// Fitted are the relations that a Model has, in its order. Whether something is replaced is never left to one.
var Fitted = [...]Relation{Follows, Repeats}

// Decide names the relation, and gives the chance that the later is about the earlier's subject.
func (m Model) Decide(e *Evidence) (Relation, float32) {
	const mayFollow, sureToRepeat = 0.5, 0.6
	if e.Plainly != NotPlainly {
		return Replaces, 1
	}
	switch follows, repeats := m.Chance(Follows, e), m.Chance(Repeats, e); {
	case repeats >= sureToRepeat || e.Allows(Repeats) && min(e.Kept, e.Known) >= 0.75 && !e.Opposed && !e.Changes:
		return Repeats, 1
	case follows >= mayFollow:
		return Follows, follows
	}
	return Unrelated, 0
}

// Chance returns that of one of the fitted relations.
func (m Model) Chance(r Relation, e *Evidence) float32 {
	if !e.Allows(r) {
		return 0
	}
	odds := linear.Weights(m[slices.Index(Fitted[:], r)*linear.SizeWithValues:]).Score(e.Input())
	return float32(1 / (1 + math.Exp(-float64(odds))))
}

// Allows reports whether the evidence is of the kind that a fitted relation needs, whatever a model says.
func (e *Evidence) Allows(r Relation) bool {
	const mostLost, leastAlike = 2, 0.2
	if r == Repeats {
		return e.ValuesGone+e.ValuesNew == 0 && max(e.OldBesides, e.NewBesides) <= mostLost && !e.ElsewhereInOld && e.Likeness >= leastAlike
	}
	return e.Adjacent || e.Shared > 0 || max(e.WithReply, e.ClauseLikeness) >= leastAlike
}

// Input is what the models read: each measure, as it is and in steps, and the later's words.
func (e *Evidence) Input() (in linear.Input) {
	measures := []float32{
		4 * e.Kept, 3 * e.KeptInReply, 4 * e.Known, 8 * e.Likeness, 8 * e.WithReply, 8 * e.ClauseLikeness, 4 * e.SwapLikeness, 8 * e.WordLikeness,
		min(1.5*e.Shared+0.9, 4), min(e.OldBesides+0.9, 6), min(e.NewBesides+0.9, 6), float32(min(e.Swap, Number)),
	}
	for _, n := range []int{
		e.Swapped, e.ValuesKept, e.ValuesGone, e.ValuesNew, count(e.Adjacent), count(e.Opposed),
		count(e.Changes) + count(e.Explicit), count(e.Reserved), count(e.ElsewhereInOld),
	} {
		measures = append(measures, float32(min(n, 2)))
	}
	for i, measure := range measures {
		in.Features = append(in.Features, linear.Named("measure").With(linear.Feature(i)).With(linear.Feature(max(measure, 0))))
		in.Values[i] = measure / 4
	}
	in.Features = append(in.Features, linear.Grams(linear.Words(e.later.lower))...)
	return in
}
