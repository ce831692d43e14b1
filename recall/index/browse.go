package index

import (
	"cmp"
	"io/fs"
	"slices"
	"sort"
	"strings"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
	"memfs/internal/secret"
)

// RunStretch returns the chunk that a run's passages come from.
func (ix *Index) RunStretch(run int) Stretch {
	c := &ix.chunks[run]
	return Stretch{ix.files[c.File].File, c.extent(), ix.identity(c)}
}

// RunDocs reads the Docs of a run at once.
func (ix *Index) RunDocs(run int) ([]Doc, error) {
	c := &ix.chunks[run]
	docs := make([]Doc, c.Count)
	return docs, ix.segments[c.Segment].docs(docs, c.First)
}

// RunText returns the unmasked text of a run's chunk. If the file no longer holds it, ok is false and Moved says so.
func (ix *Index) RunText(run int) (data string, ok bool) {
	s := ix.RunStretch(run)
	// Without the context in force there, the cuts may fall elsewhere.
	for c, err := range ix.folder.Chunks(s.File, archive.Chunk{Extent: archive.Extent{Offset: s.Offset}}) {
		if data += c.Data; err != nil || len(data) >= s.Size {
			break
		}
	}
	if len(data) < s.Size || xxhash.Sum64String(data[:s.Size]) != s.Sum {
		ix.moved[s.Path] = true
		return "", false
	}
	return data[:s.Size], true
}

// A Layout is the numbers of a file's passages, in the file's order. It lasts until the next Update.
type Layout []int

// LayoutOf lays out a file, or returns fs.ErrNotExist if it is not indexed.
func (ix *Index) LayoutOf(path string) (Layout, error) {
	file, found := slices.BinarySearchFunc(ix.files, path, func(f file, path string) int { return cmp.Compare(f.Path, path) })
	if !found {
		return nil, fs.ErrNotExist
	}
	var runs []Run
	for i := range ix.chunks {
		if int(ix.chunks[i].File) == file {
			runs = append(runs, ix.Run(i))
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(a.Order, b.Order) })
	var layout Layout
	for _, run := range runs {
		for number := run.Start; number < run.End; number++ {
			layout = append(layout, number)
		}
	}
	return layout, nil
}

// Position returns where in a layout the last passage stands that starts at or before a line.
func (ix *Index) Position(layout Layout, line int) (position int, err error) {
	next := sort.Search(len(layout), func(i int) bool {
		doc, docErr := ix.Doc(layout[i])
		err = cmp.Or(err, docErr)
		return int(ix.chunkOf(layout[i]).Line+doc.line) > line
	})
	return max(next-1, 0), err
}

// A Framed is a passage with the markup that leads up to it.
type Framed struct {
	archive.Passage
	// Markup is what stands between the previous passage and this one, masked: headings, a bullet, a table's head.
	Markup string
}

// Frame reads passages with their markup, leaving out those that have moved.
func (ix *Index) Frame(layout Layout) (framed []Framed, err error) {
	run, blanked := -1, ""
	var docs []Doc
	for _, number := range layout {
		if next := ix.runOf(number); next != run {
			run = next
			if docs, err = ix.RunDocs(run); err != nil {
				return nil, err
			}
			data, _ := ix.RunText(run)
			blanked = secret.Blank(data)
		}
		at := number - ix.Run(run).Start
		p, moved := ix.Read(number, docs[at])
		if moved != nil || blanked == "" {
			continue
		}
		from, to := uint32(0), docs[at].offset
		if at > 0 {
			from = min(docs[at-1].offset+docs[at-1].size, to)
		}
		framed = append(framed, Framed{p, strings.ReplaceAll(secret.Collapse(blanked[from:to]), "\r", "")})
	}
	return framed, nil
}
