package store

import (
	"iter"
	"slices"
	"sync"

	"memfs/archive"
	"memfs/internal/parallel"
	"memfs/recall/index"
)

// Passages yields every passage of the files that wanted accepts. They have yet to pass a Filter.
func (s *Snapshot) Passages(wanted func(path string) bool) iter.Seq[*archive.Passage] {
	chunks := slices.DeleteFunc(s.Index.Chunks(), func(c index.Chunk) bool { return !wanted(c.Path) })
	return func(yield func(*archive.Passage) bool) {
		for batch := range inBatches(s, chunks, passagesOf) {
			for _, passages := range batch {
				for i := range passages {
					if !yield(&passages[i]) {
						return
					}
				}
			}
		}
	}
}

// Clear has the chunks of which a test accepted nothing.
type Clear map[archive.Chunk]bool

// Sift returns the passages of the whole folder that keep accepts. It calls keep on all cores.
// A chunk that is still what it was when it proved clear is read, but not parsed again.
func (s *Snapshot) Sift(keep func(*archive.Passage) bool, before Clear) (kept []archive.Passage, now Clear) {
	type sifted struct {
		chunk archive.Chunk
		kept  []archive.Passage
	}
	sift := func(c archive.Chunk) sifted {
		result := sifted{chunk: c}
		if result.chunk.Data = ""; !before[result.chunk] { // its sum stands for its text
			result.kept = slices.DeleteFunc(passagesOf(c), func(p archive.Passage) bool { return !keep(&p) })
		}
		return result
	}
	kept, now = []archive.Passage{}, Clear{}
	for batch := range inBatches(s, s.Index.Chunks(), sift) {
		for _, result := range batch {
			kept, now[result.chunk] = append(kept, result.kept...), len(result.kept) == 0
		}
	}
	return kept, now
}

// passagesOf leaves out the chunk's problems, which the index reports.
func passagesOf(c archive.Chunk) []archive.Passage {
	passages, _ := c.Passages()
	return passages
}

// inBatches reads chunks a bounded amount at a time, works on them in parallel, and yields the results in order.
// The work on the next batch goes on while the caller has one.
func inBatches[T any](s *Snapshot, chunks []index.Chunk, work func(archive.Chunk) T) iter.Seq[[]T] {
	const batchBytes = 2 << 20
	return func(yield func([]T) bool) {
		var batch []archive.Chunk
		var read, started, total int64
		for _, c := range chunks {
			total += int64(c.Size)
		}
		var ready, next []T
		var working sync.WaitGroup
		defer working.Wait()
		for chunk, err := range s.Index.ReadChunks(chunks) {
			if err != nil {
				s.Fail(err)
				return
			}
			batch, read = append(batch, chunk), read+int64(chunk.Size)
			if read < total && read-started < batchBytes {
				continue
			}
			working.Wait()
			ready, next = next, nil
			full := batch
			working.Go(func() { next = parallel.Map(full, work) })
			if ready != nil && !yield(ready) {
				return
			}
			if s.store.Progress != nil {
				s.store.Progress(started, total)
			}
			batch, started = nil, read
		}
		if working.Wait(); next != nil && yield(next) && s.store.Progress != nil {
			s.store.Progress(total, total)
		}
	}
}
