package memfs

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/recall/index"
)

// sayings caches the occurrence of every sentence in the folder, by chunk. It tells consolidate which chunks
// are new and which records have lost their words, and list where each record stands. It holds no text.
type sayings struct {
	// Voices is the setting that the chunks were read under.
	Voices string
	Chunks map[uint64]*chunkSayings
	// Purges stands for the tombstones that this writer's files have been scrubbed for.
	Purges string
}

type chunkSayings struct {
	Occurrences []string
	// Lines count from the chunk's first. Lasting marks the sentences that get a record.
	Lines   []int32
	Lasting []bool
	// Read is set once the lists above are filled, and Taken once the chunk's rows are in the ledger.
	Read, Taken bool
}

// A place is where a sentence stands.
type place struct {
	path string
	line int
}

func (m *Memory) cachePath(name string) string { return filepath.Join(m.cacheDir, name) }

// loadCache leaves value alone if the file is missing or damaged.
func loadCache[T any](path string, value *T) {
	const sumSize = 16
	data, _ := os.ReadFile(path)
	var read T
	if len(data) > sumSize && string(data[:sumSize]) == consolidate.Digest(sumSize, string(data[sumSize:])) && gob.NewDecoder(bytes.NewReader(data[sumSize:])).Decode(&read) == nil {
		*value = read
	}
}

// saveCache may fail in silence: the work is only done again.
func saveCache(path string, value any) {
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(value) == nil {
		_ = archive.WriteCache(path, append([]byte(consolidate.Digest(16, data.String())), data.Bytes()...))
	}
}

func (m *Memory) loadSayings() *sayings {
	var s sayings
	voices := consolidate.Digest(16, m.Settings.UserNames...)
	if loadCache(m.cachePath("sayings"), &s); s.Voices != voices || s.Chunks == nil {
		s = sayings{Voices: voices, Chunks: map[uint64]*chunkSayings{}}
	}
	return &s
}

// refresh reads the chunks that are new or that wanted picks, hands each batch of their passages to take,
// and forgets the chunks that are gone. It reports whether anything changed.
func (s *sayings) refresh(v *view, wanted func(*chunkSayings) bool, take func([][]*consolidate.Reading)) (changed bool) {
	live := map[uint64]*chunkSayings{}
	var due []index.Stretch
	for _, stretch := range v.ix.Stretches() {
		known := s.Chunks[stretch.Identity]
		if _, again := live[stretch.Identity]; !again && !archive.IsLedger(stretch.Path) && (known == nil || !known.Read || wanted(known)) {
			due = append(due, stretch)
		}
		live[stretch.Identity] = cmp.Or(known, new(chunkSayings))
	}
	changed, s.Chunks = len(due) > 0 || len(live) != len(s.Chunks), live
	for batch := range v.m.chunkBatches(due) {
		readings := inParallel(batch, func(c identifiedChunk) []*consolidate.Reading { return v.m.readChunk(c.Chunk, take != nil) })
		for i, c := range batch {
			s.Chunks[c.identity] = sayingsOf(readings[i], c.Line, take != nil)
		}
		if take != nil {
			take(readings)
		}
	}
	return changed
}

func (m *Memory) readChunk(chunk archive.Chunk, forRecords bool) []*consolidate.Reading {
	passages, _ := chunk.Passages()
	readings := make([]*consolidate.Reading, len(passages))
	for i := range passages {
		if readings[i] = m.voices().Read(&passages[i]); forRecords {
			readings[i].Prepare()
		}
	}
	return readings
}

func sayingsOf(readings []*consolidate.Reading, firstLine int, taken bool) *chunkSayings {
	c := &chunkSayings{Read: true, Taken: taken}
	for _, r := range readings {
		for i, occurrence := range r.Occurrences {
			c.Occurrences, c.Lines, c.Lasting = append(c.Occurrences, occurrence), append(c.Lines, int32(r.Lines[i]-firstLine)), append(c.Lasting, r.Lasting(i))
		}
	}
	return c
}

// places says where each saying stands. Of several copies, the one with the shortest path is taken for the original.
func (s *sayings) places(v *view) map[string]place {
	places := map[string]place{}
	for _, stretch := range v.ix.Stretches() {
		c := s.Chunks[stretch.Identity]
		for i, occurrence := range c.Occurrences {
			at := place{stretch.Path, stretch.Line + int(c.Lines[i])}
			if known, ok := places[occurrence]; (!ok || len(at.path) < len(known.path)) && !v.inRetiredForeignSection(&archive.Passage{Path: at.path, Line: at.line}) {
				places[occurrence] = at
			}
		}
	}
	return places
}

type identifiedChunk struct {
	archive.Chunk
	identity uint64
}

// chunkBatches reads the given chunks, which are in file order, a bounded amount at a time.
// One that has changed since it was indexed is left for the next run.
func (m *Memory) chunkBatches(stretches []index.Stretch) iter.Seq[[]identifiedChunk] {
	const batchBytes = 8 << 20
	return func(yield func([]identifiedChunk) bool) {
		var batch []identifiedChunk
		var size, done, total int64
		for _, s := range stretches {
			total += int64(s.Size)
		}
		for rest := stretches; len(rest) > 0; {
			file, wanted := rest[0].File, map[archive.Extent]uint64{}
			for ; len(rest) > 0 && rest[0].Path == file.Path; rest = rest[1:] {
				wanted[rest[0].Extent] = rest[0].Identity
			}
			for chunk := range m.folder.Chunks(file, archive.Chunk{}) {
				if identity, ok := wanted[chunk.Extent]; ok {
					batch, size = append(batch, identifiedChunk{chunk, identity}), size+int64(chunk.Size)
				}
				if size >= batchBytes {
					if !yield(batch) {
						return
					}
					if batch, size, done = nil, 0, done+size; m.Progress != nil {
						m.Progress(done, total)
					}
				}
			}
		}
		if yield(batch) && m.Progress != nil {
			m.Progress(total, total)
		}
	}
}

func inParallel[In, Out any](inputs []In, work func(In) Out) []Out {
	outputs, workers := make([]Out, len(inputs)), runtime.GOMAXPROCS(0)
	var wg sync.WaitGroup
	for first := range min(workers, len(inputs)) {
		wg.Go(func() {
			for i := first; i < len(inputs); i += workers {
				outputs[i] = work(inputs[i])
			}
		})
	}
	wg.Wait()
	return outputs
}

// passages yields every passage of the files that wanted accepts, straight from the folder.
func (v *view) passages(wanted func(path string) bool) iter.Seq[*archive.Passage] {
	return func(yield func(*archive.Passage) bool) {
		var stretches []index.Stretch
		for _, s := range v.ix.Stretches() {
			if wanted(s.Path) {
				stretches = append(stretches, s)
			}
		}
		for batch := range v.m.chunkBatches(stretches) {
			for _, passages := range inParallel(batch, func(c identifiedChunk) []archive.Passage { list, _ := c.Passages(); return list }) {
				for i := range passages {
					if !yield(&passages[i]) {
						return
					}
				}
			}
		}
	}
}
