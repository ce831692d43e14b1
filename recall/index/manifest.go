package index

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
	"memfs/internal/dates"
)

// version changes with the layout, and with anything that makes the same file give other passages or terms.
const version = 9

const manifestName = "manifest"

// A chunk is the manifest's entry for an archive.Chunk: where it is in its file, and where its passages are indexed.
type chunk struct {
	Sum                      uint64
	ContextSum               uint32
	File, Offset, Size, Line uint32
	Segment, First, Count    uint32
	// Of what can be recalled: how many passages, how many of them in Chinese, and their size.
	Passages, Chinese uint16
	TextBytes         uint32
	// FirstDay and LastDay bound the dates of its passages.
	FirstDay, LastDay dates.Day
}

func (c *chunk) bounds() archive.Bounds {
	return archive.Bounds{Offset: int64(c.Offset), Size: int(c.Size), Line: int(c.Line), Sum: c.Sum}
}

// A file is the manifest's entry for a file.
type file struct {
	archive.File
	doubt doubt
	// lastContext lets an append be read from the start of the last chunk.
	lastContext string
}

// doubt says why a file must be looked at again although its stamp is unchanged.
type doubt uint8

const (
	unsettled  doubt = 1 << iota // it was read within a tick of its last change
	unverified                   // it grew, and only its end was read
	unfinished                   // time ran out
)

// A problem belongs to a chunk, from whose start its line counts, or with a zero chunkSum to the whole file.
type problem struct {
	archive.Problem
	chunkSum uint64
}

// manifestHeader starts the manifest. It is followed by the chunks, the segments, and then as varints and
// counted strings the files and problems. The checksum covers all that follows it.
type manifestHeader struct {
	Checksum                          uint64
	Version, Zone                     uint32
	Chunks, Segments, Files, Problems uint32
}

// zone identifies the time zone, by which UTC times were given their day.
func zone() uint32 {
	_, winter := time.Unix(1_800_000_000, 0).Zone()
	_, summer := time.Unix(1_815_000_000, 0).Zone()
	return uint32(winter*31 + summer)
}

func (ix *Index) saveManifest() error {
	header := []manifestHeader{{0, version, zone(), uint32(len(ix.chunks)), uint32(len(ix.segments)), uint32(len(ix.files)), uint32(len(ix.problems))}}
	out := encoder(make([]byte, 0, len(asBytes(ix.chunks))+64*len(ix.files)+1024))
	out = append(append(out, asBytes(header)...), asBytes(ix.chunks)...)
	for _, s := range ix.segments {
		out = append(out, asBytes([]segmentInfo{s.segmentInfo})...)
	}
	for _, f := range ix.files {
		out = append(out, asBytes([]archive.Stamp{f.Stamp})...).number(uint64(f.doubt)).text(f.Path).text(f.lastContext)
	}
	for _, p := range ix.problems {
		out = out.number(p.chunkSum).number(uint64(p.Line)).text(p.Path).text(p.Cause).text(p.Fix)
	}
	ix.loaded = xxhash.Sum64(out[8:])
	binary.NativeEndian.PutUint64(out, ix.loaded)
	return archive.WriteCache(filepath.Join(ix.dir, manifestName), out)
}

// loadManifest leaves the index empty if there is no manifest or it is of another version.
func (ix *Index) loadManifest() error {
	data, err := os.ReadFile(filepath.Join(ix.dir, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || len(data) < int(unsafe.Sizeof(manifestHeader{})) || binary.NativeEndian.Uint64(data) != xxhash.Sum64(data[8:]) {
		return ErrDamaged
	}
	in := decoder(data)
	header := fixed[manifestHeader](&in, 1)[0]
	if header.Version != version || header.Zone != zone() {
		return nil
	}
	ix.loaded, ix.chunks = header.Checksum, fixed[chunk](&in, header.Chunks)
	for _, info := range fixed[segmentInfo](&in, header.Segments) {
		ix.segments = append(ix.segments, &segment{segmentInfo: info})
	}
	ix.files = make([]file, header.Files)
	for i := range ix.files {
		f := &ix.files[i]
		in = in[copy(asBytes(unsafe.Slice(&f.Stamp, 1)), in):]
		f.doubt, f.Path, f.lastContext = doubt(in.number()), in.text(), in.text()
	}
	ix.problems = make([]problem, header.Problems)
	for i := range ix.problems {
		p := &ix.problems[i]
		p.chunkSum, p.Line, p.Path, p.Cause, p.Fix = in.number(), int(in.number()), in.text(), in.text(), in.text()
	}
	return nil
}

// IsLatest reports whether no other process has updated the index since this one read it.
func (ix *Index) IsLatest() bool { return ix.storedManifest() == ix.loaded }

// storedManifest returns the checksum of the manifest on disk, or 0.
func (ix *Index) storedManifest() uint64 {
	var head [8]byte
	if f, err := os.Open(filepath.Join(ix.dir, manifestName)); err == nil {
		defer f.Close()
		_, _ = io.ReadFull(f, head[:]) // a short one matches nothing
	}
	return binary.NativeEndian.Uint64(head[:])
}

type encoder []byte

func (e encoder) number(n uint64) encoder { return binary.AppendUvarint(e, n) }
func (e encoder) text(s string) encoder   { return append(e.number(uint64(len(s))), s...) }

// A decoder reads a manifest whose checksum has been verified. What it returns shares the manifest's memory.
type decoder []byte

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(*d)
	*d = (*d)[size:]
	return n
}

func (d *decoder) text() string {
	size := d.number()
	s := unsafe.String(unsafe.SliceData(*d), size)
	*d = (*d)[size:]
	return s
}

// fixed takes count values, which must lie at a multiple of eight bytes.
func fixed[T any](d *decoder, count uint32) []T {
	if count == 0 {
		return nil
	}
	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(*d))), count)
	*d = (*d)[len(asBytes(values)):]
	return values
}
