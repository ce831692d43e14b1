package main

import (
	"math/rand/v2"
	"slices"
	"sort"

	"memfs/recall"
)

const (
	treeCount, treeRate = 700, 0.12
	// smoothing keeps a leaf with little evidence near zero.
	smoothing = 30
	bins      = 24
)

// A column is one feature of every candidate, cut into bins.
type column struct {
	thresholds []float32
	bin        []uint8
}

func columnsOf(rankings []ranking) []column {
	columns := make([]column, len(rankings[0].features[0]))
	for f := range columns {
		var values []float32
		for _, r := range rankings {
			for _, features := range r.features {
				values = append(values, features[f])
			}
		}
		sorted, c := slices.Sorted(slices.Values(values)), &columns[f]
		for i := range bins - 1 {
			c.thresholds = append(c.thresholds, sorted[(i+1)*len(sorted)/bins])
		}
		c.thresholds = slices.Compact(c.thresholds)
		for _, value := range values {
			c.bin = append(c.bin, uint8(sort.Search(len(c.thresholds), func(i int) bool { return value <= c.thresholds[i] })))
		}
	}
	return columns
}

// A moment is the loss's slope and curvature, for one candidate or summed over many.
type moment struct{ slope, curve float32 }

func (m moment) gain() float32 { return m.slope * m.slope / (m.curve + smoothing) }

// fitTrees boosts trees on what the linear weights leave unexplained, under the same loss.
func fitTrees(rankings []ranking, linear []float32) (forest recall.Forest) {
	columns, shares, random := columnsOf(rankings), sharesOf(rankings), rand.New(rand.NewPCG(9, 9))
	var scores, odds, slopes []float32
	for _, r := range rankings {
		for _, features := range r.features {
			scores = append(scores, dot(linear, features))
		}
	}
	for range treeCount {
		moments := make([]moment, 0, len(scores))
		for _, r := range rankings {
			odds = append(odds[:0], scores[len(moments):][:len(r.right)]...)
			slopes = r.slopes(slopes[:0], odds, firstOnly)
			for i, p := range odds {
				moments = append(moments, moment{shares[r.set] * slopes[i], shares[r.set] * p * (1 - p)})
			}
		}
		tree, leaves := growTree(columns, moments, random.Perm(len(columns))[:len(columns)/3])
		for i, leaf := range leaves {
			scores[i] += tree.Leaves[leaf]
		}
		forest = forest.With(tree)
	}
	return forest
}

func growTree(columns []column, moments []moment, features []int) (tree recall.Tree, leaves []uint8) {
	leaves = make([]uint8, len(moments))
	for level := range recall.TreeDepth {
		bestGain, bestBin := float32(-1), 0
		for _, f := range features {
			if gain, bin := bestSplit(columns[f], moments, leaves); gain > bestGain {
				bestGain, bestBin, tree.Features[level] = gain, bin, uint8(f)
			}
		}
		chosen := columns[tree.Features[level]]
		tree.Thresholds[level] = chosen.thresholds[bestBin]
		for i, bin := range chosen.bin {
			leaves[i] |= uint8(one(int(bin) > bestBin)) << level
		}
	}
	var sums [len(tree.Leaves)]moment
	for i, m := range moments {
		sums[leaves[i]] = moment{sums[leaves[i]].slope + m.slope, sums[leaves[i]].curve + m.curve}
	}
	for leaf, sum := range sums {
		tree.Leaves[leaf] = -treeRate * sum.slope / (sum.curve + smoothing)
	}
	return tree, leaves
}

func bestSplit(c column, moments []moment, leaves []uint8) (bestGain float32, bestBin int) {
	var upTo [1 << (recall.TreeDepth - 1)][bins]moment
	for i, m := range moments {
		sum := &upTo[leaves[i]][c.bin[i]]
		sum.slope, sum.curve = sum.slope+m.slope, sum.curve+m.curve
	}
	for leaf := range upTo {
		for bin := 1; bin < bins; bin++ {
			upTo[leaf][bin] = moment{upTo[leaf][bin].slope + upTo[leaf][bin-1].slope, upTo[leaf][bin].curve + upTo[leaf][bin-1].curve}
		}
	}
	for bin := range c.thresholds {
		gain := float32(0)
		for _, sums := range upTo {
			below, all := sums[bin], sums[bins-1]
			gain += below.gain() + moment{all.slope - below.slope, all.curve - below.curve}.gain()
		}
		if gain > bestGain {
			bestGain, bestBin = gain, bin
		}
	}
	return bestGain, bestBin
}
