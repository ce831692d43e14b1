package machine

import (
	"iter"
	"os"
)

// Ancestors yields the command lines of the few processes above this one, the nearest first.
func Ancestors() iter.Seq[[]string] {
	const most = 5
	return func(yield func([]string) bool) {
		pid := os.Getppid()
		for range most {
			command, parent := process(pid)
			if !yield(command) || parent <= 1 {
				return
			}
			pid = parent
		}
	}
}
