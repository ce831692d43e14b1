package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"memfs/internal/text"
)

// A segment is an immutable file that indexes some chunks. In order it holds:
//
//	docs       one Doc a passage, each with its own checksum
//	sketches   a block of one Sketch a passage
//	buckets    for each bucket of terms: a block for each of its long lists, then a block of its entries
//	directory  for each bucket, the offset and size of its block of entries, as two uint32
//
// A term's bucket is the top bits of its hash. An entry is the term (5 bytes), then as varints its number of
// passages and the size of its list, then the list itself if that is short, or else the list's offset.
// A block ends with a checksum of its bytes and offset, so that damage is noticed by whoever reads it.
// The cache never leaves its machine, so fixed-size values are in the machine's byte order.
type segment struct {
	segmentInfo
	data io.ReaderAt
}

// segmentInfo is what the manifest knows of a segment.
type segmentInfo struct {
	ID                      uint64
	Docs, Terms             uint32
	BucketBits, directoryAt uint32
}

const (
	termBytes     = text.TermBits / 8
	checksumBytes = 4
	longestInline = 24
	docBytes      = int(unsafe.Sizeof(Doc{}))
)

// ErrDamaged reports that the cache does not hold what was written to it. The folder is intact; Reset and update.
var ErrDamaged = errors.New("the index is damaged")

func (s segmentInfo) fileName() string { return fmt.Sprintf("%016x.seg", s.ID) }
func (s segmentInfo) size() int64      { return int64(s.directoryAt) + 8<<s.BucketBits }

// open reads a small segment whole, which is cheaper than a system call for each term.
func (s *segment) open(path string) error {
	const small = 128 << 10
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	if s.data = file; s.size() > small {
		return nil
	}
	defer file.Close()
	whole := make([]byte, s.size())
	err = s.read(whole, 0)
	s.data = bytes.NewReader(whole)
	return err
}

func (s *segment) close() {
	if file, ok := s.data.(io.Closer); ok {
		file.Close()
	}
}

func (s *segment) read(into []byte, offset int64) error {
	if _, err := s.data.ReadAt(into, offset); err != nil && len(into) > 0 {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}

// A place is that of a block, without its checksum.
type place struct{ offset, size uint32 }

func (p place) end() uint32 { return p.offset + p.size + checksumBytes }

// A window is the bytes of a segment from some offset on.
type window struct {
	data   []byte
	offset uint32
}

// block checks and returns one.
func (w window) block(at place) ([]byte, error) {
	from := int64(at.offset) - int64(w.offset)
	if from < 0 || from+int64(at.size)+checksumBytes > int64(len(w.data)) {
		return nil, ErrDamaged
	}
	data := w.data[from:]
	if binary.NativeEndian.Uint32(data[at.size:]) != checksum(data[:at.size], at.offset) {
		return nil, ErrDamaged
	}
	return data[:at.size], nil
}

// block reads and checks a block into *buffer, which it grows as needed.
func (s *segment) block(buffer *[]byte, at place) ([]byte, error) {
	if int64(at.offset)+int64(at.size) > s.size() {
		return nil, ErrDamaged
	}
	if need := int(at.size) + checksumBytes; cap(*buffer) < need {
		*buffer = make([]byte, max(need, 2*cap(*buffer)))
	}
	held := window{(*buffer)[:at.size+checksumBytes], at.offset}
	if err := s.read(held.data, int64(at.offset)); err != nil {
		return nil, err
	}
	return held.block(at)
}

func checksum(data []byte, offset uint32) uint32 { return uint32(xxhash.Sum64(data)) ^ offset }

func (s *segment) docs(into []Doc, first uint32) error {
	if err := s.read(asBytes(into), int64(first)*int64(docBytes)); err != nil {
		return err
	}
	for i := range into {
		if into[i].check != into[i].checksum() {
			return ErrDamaged
		}
	}
	return nil
}

// sketches fills into, which must have room for a checksum past its end.
func (s *segment) sketches(into []Sketch) error {
	buffer := asBytes(into[:cap(into)])
	_, err := s.block(&buffer, place{s.Docs * uint32(docBytes), uint32(len(asBytes(into)))})
	return err
}

// An entry is a term's place in one segment.
type entry struct {
	term         text.Term
	count        uint32
	size, offset uint32
	inline       []byte
}

func (s *segment) bucketOf(term text.Term) uint64 {
	return uint64(term) >> (text.TermBits - s.BucketBits)
}

// nextEntry decodes the first entry of a bucket, and returns the rest.
func nextEntry(bucket []byte) (entry, []byte) {
	e := entry{term: text.Term(binary.LittleEndian.Uint32(bucket)) | text.Term(bucket[4])<<32}
	at := termBytes
	e.count, at = uvarint(bucket, at)
	e.size, at = uvarint(bucket, at)
	if e.size <= longestInline {
		e.inline = bucket[at:][:e.size]
		return e, bucket[at+int(e.size):]
	}
	e.offset, at = uvarint(bucket, at)
	return e, bucket[at:]
}

// find returns the zero entry for a term that the segment lacks.
func (s *segment) find(buffer *[]byte, term text.Term) (entry, error) {
	var at [1]place
	if err := s.read(asBytes(at[:]), int64(s.directoryAt)+8*int64(s.bucketOf(term))); err != nil {
		return entry{}, err
	}
	bucket, err := s.block(buffer, at[0])
	for len(bucket) > 0 {
		var e entry
		if e, bucket = nextEntry(bucket); e.term == term {
			e.inline = bytes.Clone(e.inline)
			return e, nil
		}
	}
	return entry{}, err
}

func (s *segment) list(buffer *[]byte, e entry) ([]byte, error) {
	if e.size <= longestInline {
		return e.inline, nil
	}
	return s.block(buffer, place{e.offset, e.size})
}

// asBytes views values that hold no pointers as their bytes, which spares a prompt from decoding them.
func asBytes[T any](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}
