package main

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memfs/internal/linear"
)

// A sparseModel is the weights of a classifier in package linear, while AdaGrad fits them.
type sparseModel struct {
	weights, squares []float32
	// valueRate is how fast the weights of an input's values move, beside those of its features.
	valueRate float32
}

func newSparseModel(size int) *sparseModel {
	return &sparseModel{make([]float32, size), make([]float32, size), 0.4}
}

func (m *sparseModel) sum(features []linear.Feature) (sum float32) {
	for _, f := range features {
		sum += m.weights[f]
	}
	return sum
}

// step moves the weights of some features against a slope of the loss.
func (m *sparseModel) step(features []linear.Feature, slope, rate float32) {
	const smallest, start = 1e-4, 0.3
	for i := 0; i < len(features) && max(slope, -slope) > smallest; i++ {
		f := features[i]
		m.squares[f] += slope * slope
		m.weights[f] -= rate * slope / float32(math.Sqrt(float64(m.squares[f])+start))
	}
}

func (m *sparseModel) score(in *linear.Input) float32 {
	return m.sum(in.Features)*in.Damping() + linear.ValueGain*dot(in.Values[:], m.weights[linear.Size:])
}

// stepInput is step for the weights of an input.
func (m *sparseModel) stepInput(in *linear.Input, slope, rate float32) {
	m.step(in.Features, slope*in.Damping(), rate)
	for i, value := range in.Values {
		m.step([]linear.Feature{linear.Feature(linear.Size + i)}, slope*linear.ValueGain*value, rate*m.valueRate)
	}
}

func sigmoid(odds float32) float32 { return float32(1 / (1 + math.Exp(-float64(odds)))) }

func (m *sparseModel) stored() linear.Weights {
	stored := make([]byte, len(m.weights))
	for f, weight := range m.weights {
		stored[f] = byte(int8(max(-127, min(127, math.Round(float64(weight)*linear.Scale)))))
	}
	return linear.Weights(stored)
}

// averaged returns the mean of several fits, since one alone depends much on the order of its examples.
func averaged(fit func(*rand.Rand) []*sparseModel) (stored linear.Weights) {
	const fits = 6
	sums := fit(rand.New(rand.NewPCG(1, 0)))
	for seed := range uint64(fits - 1) {
		for head, next := range fit(rand.New(rand.NewPCG(1, seed+1))) {
			addScaled(sums[head].weights, next.weights, 1)
		}
	}
	for _, sum := range sums {
		for i := range sum.weights {
			sum.weights[i] /= fits
		}
		stored += sum.stored()
	}
	return stored
}

// thinned leaves out features at random, so that the model cannot lean on a few.
func thinned(features []linear.Feature, share float64, random *rand.Rand) []linear.Feature {
	return slices.DeleteFunc(slices.Clone(features), func(linear.Feature) bool { return random.Float64() < share })
}

func softmax(scores []float32) []float32 {
	best, total, shares := slices.Max(scores), float32(0), make([]float32, len(scores))
	for i, score := range scores {
		shares[i] = float32(math.Exp(float64(score - best)))
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// readTable returns the rows of the tab-separated files that a pattern under testdata names.
func readTable(pattern string) (rows [][]string) {
	for _, path := range must(filepath.Glob("eval/testdata/" + pattern)) {
		for line := range strings.Lines(string(must(os.ReadFile(path)))) {
			rows = append(rows, strings.Split(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), `\n`, "\n"), "\t"))
		}
	}
	return rows
}
