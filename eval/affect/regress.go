package affecteval

import (
	"maps"
	"math"
	"slices"
)

type feature struct {
	key    string
	weight float64
}

// A sample asks that the tanh of its weighted features come close to target.
type sample struct {
	features       []feature
	target, weight float64
}

// A belief is a value before the fit, and the price of moving away from it.
type belief struct{ value, stiffness float64 }

// regress is ridge regression by coordinate descent. It visits keys in sorted order for a fixed
// number of sweeps, so the same samples give the same values.
func regress(samples []sample, prior func(key string) belief) map[string]float64 {
	const sweeps = 20
	type use struct {
		sample int
		weight float64
	}
	uses := map[string][]use{}
	values := map[string]float64{}
	sums := make([]float64, len(samples))
	for i, s := range samples {
		for _, f := range s.features {
			if list := uses[f.key]; len(list) > 0 && list[len(list)-1].sample == i {
				list[len(list)-1].weight += f.weight
			} else {
				uses[f.key] = append(list, use{i, f.weight})
			}
			values[f.key] = prior(f.key).value
			sums[i] += f.weight * values[f.key]
		}
	}
	keys := slices.Sorted(maps.Keys(uses))
	for range sweeps {
		for _, key := range keys {
			b := prior(key)
			slope, curve := b.stiffness*(b.value-values[key]), b.stiffness
			for _, u := range uses[key] {
				s, y := &samples[u.sample], math.Tanh(sums[u.sample])
				slope += s.weight * u.weight * (s.target - y) * (1 - y*y)
				curve += s.weight * u.weight * u.weight
			}
			values[key] += slope / curve
			for _, u := range uses[key] {
				sums[u.sample] += u.weight * slope / curve
			}
		}
	}
	return values
}

// pearson returns the correlation of two series of equal length.
func pearson(xs, ys []float64) float64 {
	var x, y, xx, yy, xy float64
	for i := range xs {
		x, y = x+xs[i], y+ys[i]
		xx, yy, xy = xx+xs[i]*xs[i], yy+ys[i]*ys[i], xy+xs[i]*ys[i]
	}
	n := float64(len(xs))
	return (n*xy - x*y) / math.Sqrt((n*xx-x*x)*(n*yy-y*y))
}
