package archive

import (
	"errors"
	"io"

	"github.com/cespare/xxhash/v2"

	"memfs/internal/secret"
)

// ErrMoved reports that a passage is no longer where it was, or cannot be read. Reading the whole file again tells which.
var ErrMoved = errors.New("the passage has changed or moved")

// A Citation is what the index keeps of a passage in order to read it again. The text is only ever in the file.
type Citation struct {
	Path  string
	Chunk Bounds
	Place Place
	Form  Form
	Sum   uint64
	// Scoped is set when the passage belongs to a project.
	Scoped bool
}

// A Reader reads passages back, keeping their files open until Close.
type Reader struct {
	folder *Folder
	open   map[string]source
	// last is the row that was read last, since a long one has many passages and they are often read together.
	last struct {
		path   string
		offset int64
		pieces []Passage
	}
}

// NewReader returns a Reader for the folder.
func (f *Folder) NewReader() *Reader { return &Reader{folder: f, open: map[string]source{}} }

// Close closes the files.
func (r *Reader) Close() {
	for _, src := range r.open {
		src.Close()
	}
	clear(r.open)
	r.last.path = ""
}

// Read returns the passage that the file holds now, or ErrMoved if that is not the one cited.
// What a passage inherits from its surroundings (line, labels, and in Markdown time and role) is left to the caller.
func (r *Reader) Read(c Citation) (Passage, error) {
	read := r.inNote
	if formatOf(c.Path) == jsonLines {
		read = r.inRow
	}
	p, err := read(c)
	if err != nil || p.Sum() != c.Sum {
		return Passage{}, ErrMoved
	}
	p.Path, p.Place = c.Path, c.Place
	return p, nil
}

func (r *Reader) inRow(c Citation) (Passage, error) {
	if offset := c.Chunk.Offset + int64(c.Place.Offset); r.last.path != c.Path || r.last.offset != offset || len(r.last.pieces) < 2 {
		raw, err := r.bytes(c.Path, offset, c.Place.Size)
		if err != nil || len(raw) < c.Place.Size {
			return Passage{}, ErrMoved
		}
		row := ReadRow(c.Path, trimRow(raw))
		r.last.path, r.last.offset, r.last.pieces = c.Path, offset, row.Pieces()
	}
	if c.Place.Piece >= len(r.last.pieces) {
		return Passage{}, ErrMoved
	}
	return r.last.pieces[c.Place.Piece], nil
}

func (r *Reader) inNote(c Citation) (Passage, error) {
	offset, size := c.Chunk.Offset+int64(c.Place.Offset), c.Place.Size
	if c.Place.Masked {
		offset, size = c.Chunk.Offset, c.Chunk.Size
	}
	raw, err := r.bytes(c.Path, offset, size)
	if err != nil || len(raw) < size {
		return Passage{}, ErrMoved
	}
	if c.Place.Masked {
		raw = secret.Blank(raw)[c.Place.Offset:][:c.Place.Size]
	}
	p := noteText(raw, c.Form)
	if c.Scoped {
		p.Project = r.project(c.Path)
	}
	return p, nil
}

func (r *Reader) project(name string) string {
	var n note
	top, _ := r.bytes(name, 0, longestFrontMatter) // the passage itself was just read
	yaml, _ := FrontMatter(WithLineFeeds(secret.Blank(top)))
	n.readFrontMatter(yaml)
	return n.project
}

func (r *Reader) bytes(name string, offset int64, size int) (string, error) {
	const mostOpen = 64
	src, ok := r.open[name]
	if !ok {
		if len(r.open) >= mostOpen {
			r.Close()
		}
		var err error
		if src, err = r.folder.open(name); err != nil {
			return "", err
		}
		r.open[name] = src
	}
	data := make([]byte, size)
	n, err := src.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(data[:n]), err
}

// ReadChunk returns the text within a chunk's bounds, or ErrMoved if that is not what the chunk held.
func (r *Reader) ReadChunk(name string, bounds Bounds) (string, error) {
	data, err := r.bytes(name, bounds.Offset, bounds.Size)
	if err == nil && xxhash.Sum64String(data) != bounds.Sum {
		err = ErrMoved
	}
	return data, err
}
