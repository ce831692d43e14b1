package main

import (
	"math"
	"slices"

	"memfs"
	"memfs/recall"
)

// A ranking is the candidates for one question, and which of them are evidence.
type ranking struct {
	set      string
	fold     int
	features [][]float32
	right    []bool
}

// setShare is how much each set counts in a fit, whatever its size. The small ones count less, being noisier.
func setShare(set string) float32 {
	switch set {
	case "memorybank-zh", "notes":
		return 0.25
	case "cross-language", "paraphrase":
		return 0.15
	case "sessions", "vaults":
		return 0.2
	case ownStories, "everyday", "prefeval":
		return 0.25
	case "techtalk":
		return 0.4
	case "cmrc2018-sent", "lifebench-zh":
		return 1.4
	}
	return 1
}

// collectRankings runs every question, and keeps either all its candidates or those that were read.
func collectRankings(corpora []*corpus, model *recall.Model, all bool) []ranking {
	return slices.Concat(eachCorpus(corpora, func(c *corpus) (rankings []ranking) {
		f := c.open(rows)
		defer f.Close()
		f.Model = model
		for _, q := range c.questions {
			r := ranking{set: c.set, fold: q.fold}
			add := func(hit memfs.Hit) {
				r.features, r.right = append(r.features, slices.Clone(hit.Features)), append(r.right, f.isEvidence(q, memfs.Hit{Line: hit.Line, Passage: hit.Passage}))
			}
			if all {
				f.search(q, recall.Options{Observe: add})
			} else {
				for _, hit := range f.search(q, recall.Options{Limit: recall.ReadCount}) {
					add(hit)
				}
			}
			if slices.Contains(r.right, true) {
				rankings = append(rankings, r)
			}
		}
		return rankings
	})...)
}

// fitRanking finds weights under which a softmax over each question's candidates favours its evidence.
// firstOnly is how much the loss is content with any one piece of evidence on top, rather than all of them high.
func fitRanking(rankings []ranking, use func(ranking) bool, firstOnly float32) []float32 {
	rankings = slices.DeleteFunc(slices.Clone(rankings), func(r ranking) bool { return !use(r) })
	shares := sharesOf(rankings)
	var scores, slopes []float32
	return descend(len(rankings[0].features[0]), len(rankings), 25, 4e-4, func(example int, weights, sum []float32) {
		r := rankings[example]
		scores = scores[:0]
		for _, features := range r.features {
			scores = append(scores, dot(weights, features))
		}
		slopes = r.slopes(slopes[:0], scores, firstOnly)
		for i, features := range r.features {
			addScaled(sum, features, shares[r.set]*slopes[i])
		}
	})
}

// sharesOf gives the weight of one question of each set.
func sharesOf(rankings []ranking) map[string]float32 {
	shares := map[string]float32{}
	for _, r := range rankings {
		shares[r.set]++
	}
	for set, size := range shares {
		shares[set] = setShare(set) * float32(len(rankings)) / size / 4
	}
	return shares
}

// slopes appends the loss's slope in each score, and turns the scores into probabilities.
func (r ranking) slopes(out, scores []float32, firstOnly float32) []float32 {
	var total, rightTotal, rightCount float32
	best := slices.Max(scores)
	for i := range scores {
		scores[i] = float32(math.Exp(float64(scores[i]-best))) + 1e-20
		if total += scores[i]; r.right[i] {
			rightTotal, rightCount = rightTotal+scores[i], rightCount+1
		}
	}
	for i, odds := range scores {
		scores[i] = odds / total
		out = append(out, scores[i]-float32(one(r.right[i]))*(firstOnly*odds/rightTotal+(1-firstOnly)/rightCount))
	}
	return out
}

// firstOnly is that of the final ranking, which serves both hit@1 and R@10.
const firstOnly = 0.45

// A trainer fits ranking models on parts of the data.
type trainer struct {
	corpora []*corpus
	picks   []ranking
}

func newTrainer(corpora []*corpus) *trainer {
	return &trainer{corpora, collectRankings(corpora, recall.DefaultModel(), true)}
}

// fit returns a model whose Pick and Rank have seen only the questions that use accepts.
func (t *trainer) fit(use func(set string, fold int) bool) *recall.Model {
	accept := func(r ranking) bool { return use(r.set, r.fold) }
	model := new(recall.Model)
	copy(model.Pick[:], fitRanking(t.picks, accept, 0))
	copy(model.Rank[:], model.Pick[:])
	used := slices.DeleteFunc(slices.Clone(t.corpora), func(c *corpus) bool { return c.fold >= 0 && !use(c.set, c.fold) })
	read := slices.DeleteFunc(collectRankings(used, model, false), func(r ranking) bool { return !accept(r) })
	copy(model.Rank[:], fitRanking(read, accept, firstOnly))
	model.Trees = fitTrees(read, model.Rank[:])
	return model
}
