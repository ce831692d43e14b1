// Package linear is what the small fitted classifiers share: features that are hashes, and weights that are read in place.
package linear

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"memfs/internal/meaning"

	"github.com/cespare/xxhash/v2"
)

// A Feature is the place of a weight.
type Feature uint32

// Size is how many weights a model has.
const Size = 1 << 17

// Scale is how many steps of a stored weight make 1.
const Scale = 40

// Weights holds a signed byte for each feature.
type Weights string

// Sum adds up the weights of some features.
func (w Weights) Sum(features []Feature) float32 {
	sum := 0
	for _, f := range features {
		sum += int(int8(w[f]))
	}
	return float32(sum) / Scale
}

// An Input is features, and the values of a unit vector.
type Input struct {
	Features []Feature
	Values   [meaning.Dimensions]float32
}

// SizeWithValues is how many weights a model of Inputs has. Those of the values come last.
const SizeWithValues = Size + meaning.Dimensions

// ValueGain makes a value count about as much as a feature does.
const ValueGain = 4

// Damping is what each feature counts for. Many words say more than a few, but not in proportion.
func (in *Input) Damping() float32 {
	const usual = 30
	return float32(math.Sqrt(2 * usual / float64(usual+len(in.Features))))
}

// Score weighs an input.
func (w Weights) Score(in Input) float32 {
	sum := float32(0)
	for i, weight := range []byte(w[Size:SizeWithValues]) {
		sum += float32(float32(int8(weight)) * in.Values[i]) // not fused, so that all machines agree
	}
	return float32(w.Sum(in.Features)*in.Damping()) + float32(sum*ValueGain/Scale)
}

// Named returns the feature of that name.
func Named(name string) Feature { return Feature(xxhash.Sum64String(name) % Size) }

// With returns the feature that holds where two do.
func (f Feature) With(other Feature) Feature {
	return Feature((uint64(f)<<20 | uint64(other)) * 0x9E3779B97F4A7C15 >> 40 % Size)
}

// In appends some features, as they count in a role.
func In(out []Feature, role Feature, features []Feature) []Feature {
	for _, f := range features {
		out = append(out, role.With(f))
	}
	return out
}

// Words returns a feature for each word, Chinese character and mark of a folded text. Numbers are all one.
func Words(folded string) (words []Feature) {
	for at := 0; at < len(folded); {
		r, size := utf8.DecodeRuneInString(folded[at:])
		end := at + size
		for r < utf8.RuneSelf && isInWord(folded[at]) && end < len(folded) && (isInWord(folded[end]) || folded[end] == '\'') {
			end++
		}
		switch word := folded[at:end]; {
		case unicode.IsDigit(r):
			words = append(words, Named("0"))
		case endsWithRun(folded[:at], word): // or a ruler would outweigh all else
		case !unicode.IsSpace(r):
			words = append(words, Named(word[:min(len(word), longestWord)]))
		}
		at = end
	}
	return words
}

func endsWithRun(s, word string) (found bool) {
	const longestRun = 3
	for range longestRun {
		if s, found = strings.CutSuffix(s, word); !found {
			break
		}
	}
	return found
}

// longestWord cuts off most endings.
const longestWord = 7

func isInWord(c byte) bool { return c >= 'a' && c <= 'z' || c >= '0' && c <= '9' }

// Grams returns some words and each pair of neighbours.
func Grams(words []Feature) []Feature {
	grams := append(make([]Feature, 0, 2*len(words)), words...)
	for i := 1; i < len(words); i++ {
		grams = append(grams, words[i-1].With(words[i]))
	}
	return grams
}
