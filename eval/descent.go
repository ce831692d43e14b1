package main

import (
	"math"
	"math/rand/v2"
)

// descend minimises a loss over count examples with Adam. gradient adds that of one example to its last argument.
// The order is seeded, so that a refit on the same data gives the same weights.
func descend(size, count, epochs int, decay float32, gradient func(example int, weights, sum []float32)) []float32 {
	const batch, rate, beta1, beta2 = 64, 0.06, 0.9, 0.999
	weights, sum, mean, variance := make([]float32, size), make([]float32, size), make([]float32, size), make([]float32, size)
	random := rand.New(rand.NewPCG(1, 2))
	step, steps := 0, epochs*(count/batch)
	for range epochs {
		for i, example := range random.Perm(count) {
			if gradient(example, weights, sum); (i+1)%batch != 0 {
				continue
			}
			step++
			pace := rate * (1 - float64(step-1)/float64(steps)) * math.Sqrt(1-math.Pow(beta2, float64(step))) / (1 - math.Pow(beta1, float64(step)))
			for j := range weights {
				g := sum[j]/batch + decay*weights[j]
				mean[j], variance[j] = beta1*mean[j]+(1-beta1)*g, beta2*variance[j]+(1-beta2)*g*g
				weights[j] -= float32(pace * float64(mean[j]) / (math.Sqrt(float64(variance[j])) + 1e-6))
			}
			clear(sum)
		}
	}
	return weights
}

func dot(weights, features []float32) (sum float32) {
	for i, w := range weights {
		sum += w * features[i]
	}
	return sum
}

func addScaled(sum, features []float32, scale float32) {
	for i := range sum {
		sum[i] += scale * features[i]
	}
}
