package archive

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// Bounds say where a chunk lies in its file and what it held.
type Bounds struct {
	Offset int64
	Size   int
	Line   int
	Sum    uint64
}

// A Chunk is a run of whole lines that can be parsed alone. Where chunks end depends only on the text nearby,
// so an edit changes one or two of them and an append only the last.
type Chunk struct {
	Bounds
	Path string
	// Context is the Markdown that is in force where the chunk starts: front matter, headings, an open code fence.
	Context string
	Data    string
}

// seam says how good a place the start of a line is for ending a chunk.
type seam uint8

const (
	noSeam seam = iota
	lineSeam
	blockSeam
	sectionSeam
	// freeSeam costs next to nothing, because the rows on either side have little bearing on each other.
	freeSeam
)

// A cutter follows a file's structure line by line.
type cutter interface {
	// seamBefore rates the start of line. It is not asked while the chunk is still small.
	seamBefore(line, previous []byte) seam
	take(line, previous []byte)
	context() string
}

// Ranking looks at a passage's neighbours only within its chunk, so chunks end between sections if they can.
// Past the smallest size only some seams are taken, picked by the line's hash, which puts the cuts
// back in step after an insertion.
const smallestChunk = 8 << 10

func cuts(at seam, size int, line []byte) bool {
	switch {
	case at == freeSeam:
		return true
	case at >= lineSeam && size >= 64<<10, at >= blockSeam && size >= 48<<10, at == sectionSeam && size >= 24<<10:
		return true
	case at == sectionSeam, at == blockSeam && size >= 32<<10:
		return xxhash.Sum64(line)%3 == 0
	}
	return false
}

var lineReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 32<<10) }}

// Chunks yields the chunks of a file, starting at one that an earlier call gave (with its Context) or, for
// the zero Chunk, at the top.
func (f *Folder) Chunks(file File, from Chunk) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		if file.Stamp.Size > MaxFileSize {
			yield(Chunk{}, tooLarge(file.Path))
			return
		}
		src, err := f.open(file.Path)
		if err != nil {
			yield(Chunk{}, err)
			return
		}
		defer src.Close()
		lines := lineReaders.Get().(*bufio.Reader)
		defer lineReaders.Put(lines)
		lines.Reset(io.NewSectionReader(src, from.Offset, MaxFileSize))

		var cut cutter = rowCutter{ledger: IsLedger(file.Path), own: IsOwn(file.Path)}
		if formatOf(file.Path) == org {
			cut = orgCutter{newMarkdownCutter(from.Context)}
		} else if !IsLog(file.Path) {
			cut = newMarkdownCutter(from.Context)
		}
		if head, _ := lines.Peek(512); from.Offset == 0 && bytes.Count(head, []byte{0}) > 1 && !bytes.HasPrefix(head, []byte(`{"`)) {
			yield(Chunk{}, binary(file.Path))
			return
		}
		first := Chunk{Bounds: Bounds{Offset: from.Offset, Line: max(from.Line, 1)}, Path: file.Path, Context: from.Context}
		if err := split(lines, cut, first, int(min(max(file.Stamp.Size-from.Offset, 0), 64<<10)), yield); err != nil {
			yield(Chunk{}, err)
		}
	}
}

func split(lines *bufio.Reader, cut cutter, next Chunk, expectedSize int, yield func(Chunk, error) bool) error {
	data := make([]byte, 0, expectedSize)
	emit := func(size int) bool {
		next.Data, next.Size, next.Sum = string(data[:size]), size, xxhash.Sum64(data[:size])
		return yield(next, nil)
	}
	previousStart, lineCount := 0, 0
	for {
		start := len(data)
		piece, err := lines.ReadSlice('\n')
		for data = append(data, piece...); errors.Is(err, bufio.ErrBufferFull); data = append(data, piece...) {
			piece, err = lines.ReadSlice('\n')
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(data) == start {
			if start > 0 {
				emit(start)
			}
			return nil
		}
		// A last line with no end may still grow, so no cut can depend on it.
		if line := data[start:]; start >= smallestChunk && err == nil && cuts(cut.seamBefore(line, data[previousStart:start]), start, line) {
			if !emit(start) {
				return nil
			}
			next.Offset, next.Line, next.Context = next.Offset+int64(start), next.Line+lineCount, cut.context()
			data = data[:copy(data, line)]
			start, previousStart, lineCount = 0, 0, 0
		}
		cut.take(data[start:], data[previousStart:start])
		previousStart = start
		lineCount++
	}
}

// Holds reports whether the file still has the given chunks in the same places.
func (f *Folder) Holds(name string, bounds []Bounds) bool {
	src, err := f.open(name)
	if err != nil {
		return false
	}
	defer src.Close()
	buffer := make([]byte, 32<<10)
	for _, e := range bounds {
		digest := xxhash.New()
		if _, err := io.CopyBuffer(digest, io.NewSectionReader(src, e.Offset, int64(e.Size)), buffer); err != nil || digest.Sum64() != e.Sum {
			return false
		}
	}
	return true
}
