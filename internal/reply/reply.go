// Package reply finds what is worth showing later in an assistant's reply: the cause, the fix, the command, and what
// is still open. A fitted model tells those from praise, narration and what was true only for the moment.
package reply

import (
	_ "embed"
	"math"
	"math/bits"
	"strings"

	"memfs/internal/linear"
	"memfs/internal/text"
)

// A Kind is what a sentence of a reply does.
type Kind int

// The kinds.
const (
	Done Kind = iota
	Cause
	Fact
	Open
	Moment
	Filler
	Kinds
)

// A Model has the weights of each kind, which `go run ./eval -only replies -refit` fits.
type Model string

// Shipped is the model that memfs uses.
//
//go:embed weights.bin
var Shipped Model

// Features returns what the model reads of a sentence, as it counts for one kind after another.
func Features(sentence string) (features [Kinds][]linear.Feature) {
	const longest = 300
	words := linear.Words(text.Fold(strings.Trim(text.Cut(sentence, longest), "-*•# .。")))
	common := append(linear.Grams(words), linear.Named("size").With(linear.Feature(bits.Len(uint(len(words))))))
	common = linear.In(common, linear.Named("first"), linear.Grams(words[:min(len(words), 2)]))
	common = linear.In(common, linear.Named("last"), words[max(len(words)-1, 0):])
	for kind := range features {
		features[kind] = linear.In(make([]linear.Feature, 0, len(common)), linear.Feature(kind+1), common)
	}
	return features
}

// Chances returns those of each kind for a sentence.
func (m Model) Chances(sentence string) (chances [Kinds]float32) {
	total := float32(0)
	for kind, features := range Features(sentence) {
		chances[kind] = float32(math.Exp(float64(min(linear.Weights(m).Sum(features), 30))))
		total += chances[kind]
	}
	for kind := range chances {
		chances[kind] /= total
	}
	return chances
}
