package index

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"

	"memfs/archive"
	"memfs/internal/text"
)

// A segmentWriter streams a segment: its docs, then its sketches, then its terms in order.
type segmentWriter struct {
	info      segmentInfo
	out       *bufio.Writer
	file      *os.File
	memory    bytes.Buffer
	offset    uint32
	bucket    []byte
	directory []uint32
}

// newSegmentWriter writes into dir or, if dir is "", into memory.
func newSegmentWriter(dir string, expectedTerms int) (*segmentWriter, error) {
	const termsPerBucket = 32
	w := &segmentWriter{info: segmentInfo{ID: rand.Uint64(), BucketBits: uint32(bits.Len(uint(expectedTerms / termsPerBucket)))}}
	if dir == "" {
		w.out = bufio.NewWriter(&w.memory)
		return w, nil
	}
	var err error
	w.file, err = os.OpenFile(filepath.Join(dir, w.info.fileName()), os.O_RDWR|os.O_CREATE|os.O_EXCL, archive.PrivateFile)
	w.out = bufio.NewWriterSize(w.file, min(expectedTerms*16, 256<<10))
	return w, err
}

func (w *segmentWriter) write(data []byte) {
	_, _ = w.out.Write(data) // the error stays, and finish reports it
	w.offset += uint32(len(data))
}

func (w *segmentWriter) block(data []byte) (offset uint32) {
	offset = w.offset
	w.write(data)
	w.write(binary.NativeEndian.AppendUint32(w.out.AvailableBuffer(), checksum(data, offset)))
	return offset
}

func (w *segmentWriter) addDocs(docs []Doc) {
	w.write(asBytes(docs))
	w.info.Docs += uint32(len(docs))
}

func (w *segmentWriter) addSketches(sketches []Sketch) { w.block(asBytes(sketches)) }

// addTerm adds a term with its list of count postings, as appendList encodes it.
func (w *segmentWriter) addTerm(term text.Term, count int, list []byte) {
	w.endBuckets(int(term >> (text.TermBits - w.info.BucketBits)))
	w.info.Terms++
	w.bucket = append(binary.LittleEndian.AppendUint32(w.bucket, uint32(term)), byte(term>>32))
	w.bucket = binary.AppendUvarint(binary.AppendUvarint(w.bucket, uint64(count)), uint64(len(list)))
	if len(list) <= longestInline {
		w.bucket = append(w.bucket, list...)
	} else {
		w.bucket = binary.AppendUvarint(w.bucket, uint64(w.block(list)))
	}
}

// endBuckets writes out every bucket before the given one.
func (w *segmentWriter) endBuckets(before int) {
	for len(w.directory)/2 < before {
		w.directory = append(w.directory, w.block(w.bucket), uint32(len(w.bucket)))
		w.bucket = w.bucket[:0]
	}
}

// finish returns the segment, open for reading.
func (w *segmentWriter) finish() (*segment, error) {
	w.endBuckets(1 << w.info.BucketBits)
	w.info.directoryAt = w.offset
	w.write(asBytes(w.directory))
	if err := w.out.Flush(); err != nil {
		return nil, errors.Join(err, w.file.Close())
	}
	if w.file == nil {
		return &segment{w.info, bytes.NewReader(w.memory.Bytes())}, nil
	}
	return &segment{w.info, w.file}, nil
}
