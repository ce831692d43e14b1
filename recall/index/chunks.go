package index

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
)

// A Chunk is a chunk as the index knows it.
type Chunk struct {
	archive.File
	archive.Bounds
	// Identity is the same for two chunks if they give the same passages.
	Identity uint64
}

// Chunk returns a chunk by its number.
func (ix *Index) Chunk(number int) Chunk {
	c := &ix.chunks[number]
	file := ix.files[c.File].File
	mixed := (c.Sum ^ xxhash.Sum64String(file.Path) ^ uint64(c.ContextSum)) * 0x9E3779B97F4A7C15
	return Chunk{file, c.bounds(), mixed ^ mixed>>32}
}

// Chunks lists the chunks of all files, by path and position.
func (ix *Index) Chunks() []Chunk {
	list := make([]Chunk, len(ix.chunks))
	for i := range list {
		list[i] = ix.Chunk(i)
	}
	slices.SortFunc(list, func(a, b Chunk) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Offset, b.Offset))
	})
	return list
}

// Fingerprint changes whenever a chunk is added, changed or removed, and not when one only moves.
func (ix *Index) Fingerprint() (sum uint64) {
	for i := range ix.chunks {
		sum += ix.Chunk(i).Identity
	}
	return sum
}

// Docs reads the Docs of a chunk, by its number.
func (ix *Index) Docs(number int) ([]Doc, error) {
	c := &ix.chunks[number]
	docs := make([]Doc, c.Count)
	return docs, ix.segments[c.Segment].docs(docs, c.First)
}

// Text returns the unmasked text of a chunk, also if its file has grown since. If the file no longer holds it,
// that is an error, and the next Update reads the file again.
func (ix *Index) Text(c Chunk) (string, error) {
	data, err := ix.reader.ReadChunk(c.Path, c.Bounds)
	if err != nil {
		ix.moved[c.Path] = true
		return "", fmt.Errorf("read %s: %w", c.Path, err)
	}
	return data, nil
}

// ReadChunks yields chunks, which are in file order, ready to be parsed. None is skipped: it ends at an error.
func (ix *Index) ReadChunks(chunks []Chunk) iter.Seq2[archive.Chunk, error] {
	return func(yield func(archive.Chunk, error) bool) {
		var contexts map[int64]string
		var contextsOf string
		for _, c := range chunks {
			data, err := ix.Text(c)
			read := archive.Chunk{Bounds: c.Bounds, Path: c.Path, Data: data}
			if err == nil && c.Offset > 0 && !archive.IsLog(c.Path) {
				if contextsOf != c.Path {
					contextsOf = c.Path
					contexts, err = ix.contextsIn(c.File)
				}
				read.Context = contexts[c.Offset]
			}
			if !yield(read, err) || err != nil {
				return
			}
		}
	}
}

// contextsIn returns the Markdown that is in force at the offset of each chunk of a file.
func (ix *Index) contextsIn(file archive.File) (map[int64]string, error) {
	contexts := map[int64]string{}
	for c, err := range ix.folder.Chunks(file, archive.Chunk{}) {
		if err != nil {
			return nil, err
		}
		contexts[c.Offset] = c.Context
	}
	return contexts, nil
}

// Files lists the indexed files, by path.
func (ix *Index) Files() []archive.File { return ix.FilesUnder("", "") }

// FilesUnder lists the indexed files whose path starts with a prefix and does not sort before from.
func (ix *Index) FilesUnder(prefix, from string) []archive.File {
	start := sort.Search(len(ix.files), func(i int) bool { return ix.files[i].Path >= max(prefix, from) })
	rest := ix.files[start:]
	rest = rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].Path, prefix) })]
	files := make([]archive.File, len(rest))
	for i, f := range rest {
		files[i] = f.File
	}
	return files
}
