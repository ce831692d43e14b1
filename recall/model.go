package recall

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A GateKind is one of the gates.
type GateKind int

// There is one for a stray line, one for a statement of the user's and one for the outcome of an exchange.
// ForWords added to each gives the one that goes by words alone.
const (
	ForLine GateKind = iota
	ForLasting
	ForExchange
	ForWords
	GateKinds = 2 * ForWords
)

// Is reports whether a gate is of a kind, with meaning or without.
func (k GateKind) Is(kind GateKind) bool { return k%ForWords == kind }

// A Model is the fitted weights, one for each feature.
type Model struct {
	// Pick chooses which candidates to read, and Rank orders those.
	Pick [indexFeatures]float32
	Rank [rankFeatures]float32
	// Gates decide whether a passage is an answer.
	Gates [GateKinds][gateFeatures]float32
	// Trees add to Rank what depends on several features at once.
	Trees Forest
}

//go:embed weights.txt
var weights string

//go:embed trees.bin
var trees string

// DefaultModel returns the weights that memfs ships. `go run ./eval -refit` rewrites them.
var DefaultModel = sync.OnceValue(func() *Model {
	m := &Model{Trees: Forest(trees)}
	stages := m.stages()
	for line := range strings.Lines(weights) {
		name, rest, _ := strings.Cut(line, " ")
		feature, number, _ := strings.Cut(rest, " ")
		for _, stage := range stages {
			if stage.name != name {
				continue
			}
			if at := slices.Index(stage.features, feature); at >= 0 {
				weight, _ := strconv.ParseFloat(strings.TrimSpace(number), 32) // a test checks that the file reads back as itself
				stage.weights[at] = float32(weight)
			}
		}
	}
	return m
})

// Score ranks a passage that has been read.
func (m *Model) Score(features []float32) float32 {
	return dot(m.Rank[:], features) + m.Trees.score(features)
}

type stage struct {
	name     string
	features []string
	weights  []float32
}

func (m *Model) stages() []stage {
	stages := []stage{{"pick", RankFeatureNames[:indexFeatures], m.Pick[:]}, {"rank", RankFeatureNames[:], m.Rank[:]}}
	for kind, name := range [GateKinds]string{"gate", "gate_lasting", "gate_exchange", "gate_words", "gate_lasting_words", "gate_exchange_words"} {
		stages = append(stages, stage{name, GateFeatureNames[:], m.Gates[kind][:]})
	}
	return stages
}

// String returns the model as weights.txt holds it.
func (m *Model) String() string {
	var out strings.Builder
	for _, stage := range m.stages() {
		for i, name := range stage.features {
			if weight := stage.weights[i]; max(weight, -weight) >= 0.001 {
				fmt.Fprintf(&out, "%s %-24s %7.3f\n", stage.name, name, stage.weights[i])
			}
		}
	}
	return out.String()
}

// A Share is what one feature added to a score.
type Share struct {
	Feature string  `json:"feature"`
	Share   float32 `json:"share"`
}

// Shares takes a hit's score, and its odds at the gate, apart. Features that added next to nothing are left out.
func (m *Model) Shares(hit Hit) (rank, gate []Share) {
	products := func(weights, features []float32) []float32 {
		parts := slices.Clone(features)
		for i := range parts {
			parts[i] *= weights[i]
		}
		return parts
	}
	parts := products(m.Rank[:], hit.Features)
	if len(parts) > 0 {
		m.Trees.addShares(parts, hit.Features)
	}
	return sharesOf(RankFeatureNames[:], parts), sharesOf(GateFeatureNames[:], products(m.Gates[hit.GateKind][:], hit.GateFeatures))
}

func sharesOf(names []string, parts []float32) (shares []Share) {
	for i, part := range parts {
		if share := float32(math.Round(float64(part)*100) / 100); share*share >= 0.01 {
			shares = append(shares, Share{names[i], share})
		}
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Share*b.Share, a.Share*a.Share) })
	return shares
}

func dot(weights, features []float32) float32 {
	sum := float32(0)
	for i, weight := range weights {
		sum += weight * features[i]
	}
	return sum
}
