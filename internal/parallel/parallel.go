// Package parallel spreads work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns the result of work for each input, in their order.
func Map[In, Out any](inputs []In, work func(In) Out) []Out {
	outputs := make([]Out, len(inputs))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(inputs)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(inputs); i = int(taken.Add(1)) - 1 {
				outputs[i] = work(inputs[i])
			}
		})
	}
	workers.Wait()
	return outputs
}
