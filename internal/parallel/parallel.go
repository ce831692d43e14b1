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
	var left sync.WaitGroup
	left.Add(len(inputs))
	takeAll := func() {
		for i := int(taken.Add(1)) - 1; i < len(inputs); i = int(taken.Add(1)) - 1 {
			outputs[i] = work(inputs[i])
			left.Done()
		}
	}
	// The caller works too, so that a small job need not wait for another core to wake.
	for range min(runtime.GOMAXPROCS(0), len(inputs)) - 1 {
		go takeAll()
	}
	takeAll()
	left.Wait()
	return outputs
}
