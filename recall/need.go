package recall

import (
	_ "embed"
	"math/bits"
	"strings"

	"memfs/internal/linear"
	"memfs/internal/meaning"
	"memfs/internal/text"
)

// needWeights tell a prompt that may need memory from one that plainly does not, by its own words.
//
//go:embed need.bin
var needWeights string

// NeedInput returns what that model reads of a prompt.
func NeedInput(prompt string) linear.Input {
	words := linear.Words(text.Fold(strings.TrimRight(prompt, ".。?？!！ ")))
	features := append(linear.Grams(words), linear.Named("size").With(linear.Feature(bits.Len(uint(len(words))))))
	features = linear.In(features, linear.Named("first"), linear.Grams(words[:min(len(words), 2)]))
	return linear.Input{Features: features, Values: new(meaning.OfText(prompt)).Unit()}
}

// need returns the log-odds that the question needs memory, within bounds, since it is only a prior.
func (q *question) need() float32 {
	return max(min(linear.Weights(needWeights).Score(NeedInput(q.plain)), 4), -5)
}
