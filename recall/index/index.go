// Package index keeps an inverted index of a memory folder in a cache folder.
//
// The index is a set of immutable segments and one manifest, which maps each chunk of each file to its
// passages in a segment. A change adds a segment for the chunks that differ and replaces the manifest;
// passages that no chunk names any more are gaps until a merge drops them. Readers take no lock.
package index

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"memfs/archive"
)

// An Index is the index as it was opened or last updated. It is not safe for concurrent use.
type Index struct {
	folder *archive.Folder
	dir    string
	reader *archive.Reader
	buffer []byte
	// moved names the files in which a passage was not found again.
	moved map[string]bool
	// scanProblems are those of the last scan; the others are kept in the manifest.
	scanProblems []archive.Problem
	contents

	lacksLedger bool
}

// contents is the manifest and what follows from it.
type contents struct {
	loaded uint64 // the manifest's checksum
	// ahead is set once something has been indexed in memory only, which no manifest may name.
	ahead    bool
	segments []*segment
	files    []file  // by path
	chunks   []chunk // by segment and first passage
	problems []problem

	bases    []uint32 // the number of each segment's first passage, and the total
	gaps     [][]gap
	sketches []Sketch
	stats    Stats
}

// Stats describes what is indexed.
type Stats struct {
	Files           int   `json:"files"`
	Passages        int   `json:"passages"`
	TextBytes       int64 `json:"text_bytes"`
	ChinesePassages int   `json:"-"`
	// IndexBytes is the size of the segments.
	IndexBytes int64 `json:"index_bytes"`
}

// Open returns the folder's index as dir holds it. One that is missing or damaged opens empty, and Update fills it.
func Open(folder *archive.Folder, dir string) *Index {
	ix := &Index{folder: folder, dir: dir, reader: folder.NewReader(), moved: map[string]bool{}}
	ix.load()
	return ix
}

// load tries again if a writer has replaced the manifest and removed a segment in between.
func (ix *Index) load() {
	for range 3 {
		ix.clear()
		err := ix.loadManifest()
		for _, s := range ix.segments {
			err = cmp.Or(err, s.open(filepath.Join(ix.dir, s.fileName())))
		}
		if err == nil {
			ix.derive()
			return
		}
	}
	ix.clear()
}

func (ix *Index) clear() {
	ix.Close()
	ix.contents = contents{}
	ix.derive()
}

// Reset forgets the index, here and on disk.
func (ix *Index) Reset() {
	ix.clear()
	ix.loaded = ix.storedManifest() // so that it is not loaded again, should it prove impossible to remove
	os.Remove(filepath.Join(ix.dir, manifestName))
}

// Destroy removes every file of the index, waiting for any update under way.
func (ix *Index) Destroy(ctx context.Context) error {
	unlock, err := ix.lock(ctx, 0)
	if err != nil {
		return err
	}
	defer unlock()
	ix.Reset()
	return errors.Join(archive.RemoveIfAny(filepath.Join(ix.dir, manifestName)), ix.sweep())
}

// Release closes the memory files that Read has opened. On Windows nobody can replace a file while it is open.
func (ix *Index) Release() { ix.reader.Close() }

// Close closes the index's files.
func (ix *Index) Close() {
	ix.reader.Close()
	for _, s := range ix.segments {
		s.close()
	}
}

// arrange drops the segments that no chunk needs, and puts the chunks back in order.
func (ix *Index) arrange() {
	used := make([]bool, len(ix.segments))
	for i := range ix.chunks {
		used[ix.chunks[i].Segment] = true
	}
	position := make([]uint32, len(ix.segments))
	var kept []*segment
	for i, s := range ix.segments {
		if position[i] = uint32(len(kept)); used[i] {
			kept = append(kept, s)
		} else {
			s.close()
		}
	}
	for i := range ix.chunks {
		ix.chunks[i].Segment = position[ix.chunks[i].Segment]
	}
	ix.segments = kept
	sortNearlySorted(ix.chunks)
	ix.derive()
}

// sortNearlySorted is cheap in the usual case, where a few chunks were added after many that are in order.
func sortNearlySorted(chunks []chunk) {
	compare := func(a, b chunk) int {
		return cmp.Or(cmp.Compare(a.Segment, b.Segment), cmp.Compare(a.First, b.First), cmp.Compare(a.Count, b.Count))
	}
	if !slices.IsSortedFunc(chunks, compare) {
		slices.SortFunc(chunks, compare)
	}
}

func (ix *Index) derive() {
	ix.bases, ix.gaps, ix.sketches = make([]uint32, len(ix.segments)+1), make([][]gap, len(ix.segments)), nil
	ix.stats = Stats{Files: len(ix.files)}
	rest := ix.chunks
	for i, s := range ix.segments {
		base, next := ix.bases[i], uint32(0)
		skipTo := func(first uint32) {
			if first > next {
				ix.gaps[i] = append(ix.gaps[i], gap{int(base + next), int(base + first)})
			}
		}
		for ; len(rest) > 0 && int(rest[0].Segment) == i; rest = rest[1:] {
			c := &rest[0]
			skipTo(c.First)
			next = c.First + c.Count
			ix.stats.Passages += int(c.Passages)
			ix.stats.ChinesePassages += int(c.Chinese)
			ix.stats.TextBytes += int64(c.TextBytes)
		}
		skipTo(s.Docs)
		ix.bases[i+1] = base + s.Docs
		ix.stats.IndexBytes += s.size()
	}
}

// Stats describes what is indexed.
func (ix *Index) Stats() Stats { return ix.stats }

// Moved reports whether a Read has found a file changed behind an unchanged stamp. The next Update reads it again.
func (ix *Index) Moved() bool { return len(ix.moved) > 0 }

// Problems returns what could not be read, by path and line.
func (ix *Index) Problems() []archive.Problem {
	all := slices.Clone(ix.scanProblems)
	type key struct {
		path string
		sum  uint64
	}
	firstLine := map[key]int{}
	for _, p := range ix.problems {
		firstLine[key{p.Path, p.chunkSum}] = 0
	}
	for i := 0; i < len(ix.chunks) && len(firstLine) > 0; i++ {
		c := &ix.chunks[i]
		k := key{ix.files[c.File].Path, c.Sum}
		if _, ok := firstLine[k]; ok {
			firstLine[k] = int(c.Line)
		}
	}
	for _, p := range ix.problems {
		p.Line += firstLine[key{p.Path, p.chunkSum}]
		all = append(all, p.Problem)
	}
	slices.SortStableFunc(all, func(a, b archive.Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	return slices.Compact(all)
}
