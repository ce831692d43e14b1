package recall

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestATreeGivesItsLeafAndSharesThatAddUpToIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var tree Tree
		features, leaf, mean := make([]float32, TreeDepth), 0, float32(0)
		for level := range TreeDepth {
			tree.Features[level], tree.Thresholds[level], features[level] = uint8(level), float32(random.IntN(3)-1), float32(random.IntN(3)-1)
			if features[level] > tree.Thresholds[level] {
				leaf |= 1 << level
			}
		}
		for i := range tree.Leaves {
			tree.Leaves[i] = random.Float32()
			mean += tree.Leaves[i] / float32(len(tree.Leaves))
		}
		forest, shares := Forest("").With(tree), make([]float32, TreeDepth)
		forest.addShares(shares, features)
		total := mean + dot(shares, slices.Repeat([]float32{1}, TreeDepth))
		if got := forest.score(features); got != tree.Leaves[leaf] || math.Abs(float64(total-got)) > 1e-4 {
			t.Fatalf("%v against %v: the score is %v and the shares give %v, want %v", features, tree.Thresholds, got, total, tree.Leaves[leaf])
		}
	}
}
