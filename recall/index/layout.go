package index

import (
	"cmp"
	"io/fs"
	"math"
	"slices"
	"sort"
	"strings"

	"memfs/archive"
	"memfs/internal/secret"
)

// A Layout is the numbers of a file's passages, in the file's order. It lasts until the next Update.
type Layout []int

// LayoutOf lays out a file, or returns fs.ErrNotExist if it is not indexed.
func (ix *Index) LayoutOf(path string) (Layout, error) { return ix.LayoutNear(path, 0, math.MaxInt) }

// LayoutNear is a part of that, with at least so many passages on each side of a line. A file can have millions.
func (ix *Index) LayoutNear(path string, line, reach int) (Layout, error) {
	file, found := slices.BinarySearchFunc(ix.files, path, func(f file, path string) int {
		return cmp.Compare(f.Path, path)
	})
	if !found {
		return nil, fs.ErrNotExist
	}
	var chunks []Range
	for i := range ix.chunks {
		if int(ix.chunks[i].File) == file && ix.chunks[i].Count > 0 {
			chunks = append(chunks, ix.Range(i))
		}
	}
	slices.SortFunc(chunks, func(a, b Range) int { return cmp.Compare(a.Order, b.Order) })
	at := max(sort.Search(len(chunks), func(i int) bool { return int(ix.chunkOf(chunks[i].Start).Line) > line })-1, 0)
	from, to := at, min(at+1, len(chunks))
	for count := 0; from > 0 && count < reach; from-- {
		count += chunks[from-1].End - chunks[from-1].Start
	}
	for count := 0; to < len(chunks) && count < reach; to++ {
		count += chunks[to].End - chunks[to].Start
	}
	var layout Layout
	for _, chunk := range chunks[from:to] {
		for number := chunk.Start; number < chunk.End; number++ {
			layout = append(layout, number)
		}
	}
	return layout, nil
}

// Step returns the passage after another in its file or, with a step of -1, the one before.
func (ix *Index) Step(number, step int) (next int, found bool) {
	at := ix.chunkNumber(number)
	if within := ix.Range(at); number+step >= within.Start && number+step < within.End {
		return number + step, true
	}
	from := &ix.chunks[at]
	for i := range ix.chunks {
		switch c := &ix.chunks[i]; {
		case c.File != from.File || c.Count == 0:
		case step > 0 && c.Offset == from.Offset+from.Size:
			return ix.Range(i).Start, true
		case step < 0 && c.Offset+c.Size == from.Offset:
			return ix.Range(i).End - 1, true
		}
	}
	return 0, false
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
	// Tail is what follows the last passage of a chunk.
	Tail string
}

// HeadingLevels returns those of the headings in the markup.
func (f Framed) HeadingLevels() (levels []int) {
	for line := range strings.Lines(f.Markup) {
		if rest := strings.TrimLeft(line, "#"); rest != line && strings.HasPrefix(rest, " ") {
			levels = append(levels, len(line)-len(rest))
		}
	}
	return levels
}

// Frame reads passages with their markup.
func (ix *Index) Frame(layout Layout) (framed []Framed, err error) {
	chunk, blanked := -1, ""
	var docs []Doc
	for _, number := range layout {
		if next := ix.chunkNumber(number); next != chunk {
			chunk = next
			if docs, err = ix.Docs(chunk); err != nil {
				return nil, err
			}
			data, err := ix.Text(ix.Chunk(chunk))
			if err != nil {
				return nil, err
			}
			blanked = archive.AsMarkdown(ix.Chunk(chunk).Path, archive.WithLineFeeds(secret.Blank(data)))
			blanked = archive.WithoutConflictMarkers(blanked, func(int) {})
		}
		at := number - ix.Range(chunk).Start
		p, err := ix.Read(number, docs[at])
		if err != nil {
			return nil, err
		}
		from, to := uint32(0), docs[at].offset
		if at > 0 {
			from = min(docs[at-1].offset+docs[at-1].size, to)
		}
		next := Framed{Passage: p, Markup: asShown(blanked[from:to])}
		if at == len(docs)-1 {
			next.Tail = asShown(blanked[min(int(to+docs[at].size), len(blanked)):])
		}
		framed = append(framed, next)
	}
	return framed, nil
}

func asShown(blanked string) string { return strings.ReplaceAll(secret.Collapse(blanked), "\r", "") }

// Widen moves the bounds of a part of a layout out to those of its chunks, which can each be rendered alone.
func (ix *Index) Widen(layout Layout, from, to int) (int, int) {
	if from >= to {
		return from, to
	}
	first, last := layout[from], layout[to-1]
	return from - (first - ix.Range(ix.chunkNumber(first)).Start), to + ix.Range(ix.chunkNumber(last)).End - 1 - last
}

// Around returns the passages of a file near a line: the last that starts at or before it, and some on each side.
func (ix *Index) Around(path string, line, before, after int) (passages []archive.Passage, err error) {
	layout, err := ix.LayoutNear(path, line, max(before, after))
	if err != nil {
		return nil, err
	}
	at, err := ix.Position(layout, line)
	for i := max(at-before, 0); i <= at+after && i < len(layout) && err == nil; i++ {
		passages, err = ix.appendPassage(passages, layout[i])
	}
	return passages, err
}
