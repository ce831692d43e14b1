package index

import (
	"math/bits"
	"sort"
	"strconv"
	"strings"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/internal/meaning"
	"memfs/internal/text"
)

// A Doc is what the index keeps of a passage: enough to rank it and read it again, and none of its text.
type Doc struct {
	Sum uint64
	// Meaning is that of the text or, for a lasting record, of its quote.
	Meaning meaning.Code
	Time    dates.Stamp
	// Speaker is the first term of the speaker's name, and Project the hash of the project's; 0 for none.
	Speaker, Project uint32
	// Session is the hash of the session's id.
	Session uint32
	_       uint32
	// offset and line count from the start of the chunk, which can move without being indexed again.
	offset, size, line uint32
	piece              uint32
	Role               archive.Role
	Form               archive.Form
	masked             bool
	// Weight is that of a record.
	Weight uint8
	check  uint32
}

func (d *Doc) checksum() uint32 {
	return checksum(asBytes(unsafe.Slice(d, 1))[:docBytes-checksumBytes], 1)
}

// IsInRowOf reports whether two passages that stand close are pieces of one row.
func (d *Doc) IsInRowOf(other *Doc) bool { return d.line == other.line && d.size == other.size }

// ProjectHash returns the Project of a Doc in the named project.
func ProjectHash(project string) uint32 {
	if project == "" {
		return 0
	}
	return uint32(xxhash.Sum64String(strings.ToLower(project))) | 1
}

// SpeakerNamed returns the Speaker of a Doc whose speaker's name has these tokens, or 0.
func SpeakerNamed(tokens []text.Token) uint32 {
	for _, token := range tokens {
		if token.Kind != text.Char {
			return SpeakerOf(token.Term)
		}
	}
	return 0
}

// SpeakerOf returns the Speaker of a Doc whose speaker's name starts with term.
func SpeakerOf(term text.Term) uint32 { return uint32(term) }

// A Sketch is the little that ranking needs to know of every passage, read for the whole archive at once.
type Sketch uint16

// The low five bits are the length class, and the high byte is the project's.
const (
	lengthBits    Sketch = 1<<5 - 1
	startsSection Sketch = 1 << 5
	asks          Sketch = 1 << 6
	fromTool      Sketch = 1 << 7
)

// LengthClasses is how many classes of length there are.
const LengthClasses = int(lengthBits) + 1

func sketchOf(p *archive.Passage) Sketch {
	s := Sketch(lengthClass(len(p.Body()))) | Sketch(projectByte(ProjectHash(p.Project)))<<8
	if p.StartsSection {
		s |= startsSection
	}
	if strings.Contains(p.Text, "?") || strings.Contains(p.Text, "？") {
		s |= asks
	}
	if p.Role == archive.Tool {
		s |= fromTool
	}
	return s
}

// lengthClass has two steps an octave. Lengths are in bytes, where Chinese and English say about equally much.
func lengthClass(size int) int {
	size = max(size, 2)
	top := bits.Len(uint(size)) - 1
	return min(2*top+(size>>(top-1))&1, LengthClasses-1)
}

// ClassLength returns the typical length of a passage in a class.
func ClassLength(class int) float32 {
	return float32(int(1)<<(class/2)) * (1.25 + 0.5*float32(class%2))
}

func projectByte(hash uint32) byte { return byte(hash) }

// LengthClass returns the passage's class of length.
func (s Sketch) LengthClass() int { return int(s & lengthBits) }

// StartsSection reports whether the passage is the first of a section, session or chunk.
func (s Sketch) StartsSection() bool { return s&startsSection != 0 }

// Asks reports whether the passage holds a question mark.
func (s Sketch) Asks() bool { return s&asks != 0 }

// FromTool reports whether the passage is a tool's output.
func (s Sketch) FromTool() bool { return s&fromTool != 0 }

// MayBelongTo reports whether the passage is global or could be the project's. Its Doc tells for sure.
func (s Sketch) MayBelongTo(project uint32) bool {
	return s>>8 == 0 || byte(s>>8) == projectByte(project)
}

// Sketches returns the sketch of every passage, by number.
func (ix *Index) Sketches() ([]Sketch, error) {
	if ix.sketches == nil {
		total := ix.bases[len(ix.segments)]
		all := make([]Sketch, total, total+checksumBytes)
		for i, s := range ix.segments {
			if err := s.sketches(all[ix.bases[i]:ix.bases[i+1]]); err != nil {
				return nil, err
			}
		}
		ix.sketches = all
	}
	return ix.sketches, nil
}

// Doc reads the record of one passage.
func (ix *Index) Doc(number int) (Doc, error) {
	var one [1]Doc
	c := ix.chunkOf(number)
	err := ix.segments[c.Segment].docs(one[:], uint32(number)-ix.bases[c.Segment])
	return one[0], err
}

func (ix *Index) chunkOf(number int) *chunk { return &ix.chunks[ix.chunkNumber(number)] }

func (ix *Index) chunkNumber(number int) int {
	return sort.Search(len(ix.chunks), func(i int) bool { return ix.Range(i).End > number })
}

// Read returns a passage as its file holds it now, or archive.ErrMoved.
func (ix *Index) Read(number int, d Doc) (archive.Passage, error) {
	c := ix.chunkOf(number)
	path := ix.files[c.File].Path
	p, err := ix.reader.Read(archive.Citation{
		Path: path, Chunk: c.bounds(), Form: d.Form, Sum: d.Sum, Scoped: d.Project != 0,
		Place: archive.Place{Offset: int(d.offset), Size: int(d.size), Piece: int(d.piece), Masked: d.masked},
	})
	if err != nil {
		ix.moved[path] = true
		return p, err
	}
	p.Line, p.Time, p.Role = int(c.Line+d.line), d.Time, d.Role
	return p, nil
}

// A Range is the numbers of one chunk's passages.
type Range struct {
	Start, End int
	// Order sorts chunks by path and position. Numbers depend on the history of the index; ties must not.
	Order uint64
}

// ChunkCount returns how many chunks there are. They are numbered in the order of their passages' numbers.
func (ix *Index) ChunkCount() int { return len(ix.chunks) }

// Range returns the passages of a chunk, by its number.
func (ix *Index) Range(i int) Range {
	c := &ix.chunks[i]
	start := int(ix.bases[c.Segment] + c.First)
	return Range{start, start + int(c.Count), uint64(c.File)<<32 | uint64(c.Offset)}
}

// RangeOf returns the passages of the chunk that holds one.
func (ix *Index) RangeOf(number int) Range { return ix.Range(ix.chunkNumber(number)) }

// End returns the number after the last passage's.
func (ix *Index) End() int {
	if len(ix.chunks) == 0 {
		return 0
	}
	return ix.Range(len(ix.chunks) - 1).End
}

// MonthKey is the term of every passage dated in that month of any year.
func MonthKey(month int) text.Term { return text.Key("month", strconv.Itoa(month)) }

// DayKey is the term of every passage dated on that day of any year.
func DayKey(month, day int) text.Term { return text.Key("day", strconv.Itoa(month*100+day)) }
