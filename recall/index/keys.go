package index

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"sort"
	"strings"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
	"memfs/internal/text"
)

// Keyed returns the passages that carry a key, in the order of their paths and lines. If there are more than
// limit, it returns the last ones, which in dated logs are the latest. A limit of 0 means all.
func (ix *Index) Keyed(key text.Term, limit int) ([]archive.Passage, error) {
	postings, err := ix.Find(key)
	if err != nil || len(postings) == 0 {
		return nil, err
	}
	type place struct {
		order  uint64
		number int
	}
	places, run := make([]place, len(postings)), Run{}
	for i, p := range postings {
		if p.Doc() >= run.End {
			run = ix.Run(ix.runOf(p.Doc()))
		}
		places[i] = place{run.Order, p.Doc()}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(a.order, b.order), a.number-b.number) })
	if limit > 0 {
		places = places[max(0, len(places)-limit):]
	}
	passages := make([]archive.Passage, 0, len(places))
	for _, at := range places {
		if passages, err = ix.appendPassage(passages, at.number); err != nil {
			return nil, err
		}
	}
	return passages, nil
}

// EachKeyed visits the passages that carry a key, in no order and without holding them all.
func (ix *Index) EachKeyed(key text.Term, visit func(*archive.Passage)) error {
	postings, err := ix.Find(key)
	var one []archive.Passage
	for i := 0; i < len(postings) && err == nil; i++ {
		if one, err = ix.appendPassage(one[:0], postings[i].Doc()); len(one) == 1 {
			visit(&one[0])
		}
	}
	return err
}

// appendPassage leaves out one that has moved, which Moved then reports.
func (ix *Index) appendPassage(passages []archive.Passage, number int) ([]archive.Passage, error) {
	doc, err := ix.Doc(number)
	if err != nil {
		return nil, err
	}
	p, err := ix.Read(number, doc)
	if errors.Is(err, archive.ErrMoved) {
		return passages, nil
	}
	return append(passages, p), err
}

// WithSum returns the passages whose sum is accepted. It reads every Doc, so it is not for a prompt's path.
func (ix *Index) WithSum(accept func(sum uint64) bool) (passages []archive.Passage, err error) {
	var docs []Doc
	for i := range ix.chunks {
		c := &ix.chunks[i]
		docs = slices.Grow(docs[:0], int(c.Count))[:c.Count]
		if err := ix.segments[c.Segment].docs(docs, c.First); err != nil {
			return nil, err
		}
		for n := range docs {
			if accept(docs[n].Sum) {
				if passages, err = ix.appendPassage(passages, ix.Run(i).Start+n); err != nil {
					return nil, err
				}
			}
		}
	}
	return passages, nil
}

// A Stretch is a chunk as the index knows it.
type Stretch struct {
	archive.File
	archive.Extent
	// Identity is the same for two chunks if they give the same passages.
	Identity uint64
}

// Stretches lists the chunks of all files, by path and position.
func (ix *Index) Stretches() []Stretch {
	chunks := slices.SortedFunc(slices.Values(ix.chunks), func(a, b chunk) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Offset, b.Offset)) })
	list := make([]Stretch, len(chunks))
	for i, c := range chunks {
		list[i] = Stretch{ix.files[c.File].File, c.extent(), ix.identity(&c)}
	}
	return list
}

// Fingerprint changes whenever a chunk is added, changed or removed, and not when one only moves.
func (ix *Index) Fingerprint() (sum uint64) {
	for i := range ix.chunks {
		sum += ix.identity(&ix.chunks[i])
	}
	return sum
}

func (ix *Index) identity(c *chunk) uint64 {
	x := (c.Sum ^ xxhash.Sum64String(ix.files[c.File].Path) ^ uint64(c.ContextSum)) * 0x9E3779B97F4A7C15
	return x ^ x>>32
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

// Around returns the passages of a file near a line, in order: the last that starts at or before it, and some on each side.
func (ix *Index) Around(path string, line, before, after int) (passages []archive.Passage, err error) {
	file, found := slices.BinarySearchFunc(ix.files, path, func(f file, path string) int { return cmp.Compare(f.Path, path) })
	if !found {
		return nil, fs.ErrNotExist
	}
	var runs []int
	for i := range ix.chunks {
		if int(ix.chunks[i].File) == file {
			runs = append(runs, i)
		}
	}
	slices.SortFunc(runs, func(a, b int) int { return cmp.Compare(ix.chunks[a].Offset, ix.chunks[b].Offset) })
	var numbers []int
	for _, i := range runs {
		for number := ix.Run(i).Start; number < ix.Run(i).End; number++ {
			numbers = append(numbers, number)
		}
	}
	next := sort.Search(len(numbers), func(i int) bool {
		doc, docErr := ix.Doc(numbers[i])
		err = cmp.Or(err, docErr)
		return int(ix.chunkOf(numbers[i]).Line+doc.line) > line
	})
	for _, number := range numbers[max(next-1-before, 0):min(max(next, 1)+after, len(numbers))] {
		if err == nil {
			passages, err = ix.appendPassage(passages, number)
		}
	}
	return passages, err
}
