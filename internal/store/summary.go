package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"maps"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/recall/index"
)

// A summary is the one cache of what is consolidated. It has the occurrences in each chunk of the folder, and so
// tells which chunks are new, which records have lost their words, and where each stands. It holds no text.
type summary struct {
	// Purges stands for the tombstones that were carried out.
	Purges string
	Chunks map[uint64]*chunkSummary // by identity
}

type chunkSummary struct {
	// Keys are the archive.OccurrenceKey of each sentence or, in a ledger, of each row and purged sentence.
	Keys []text.Term
	// Lines count from the chunk's first.
	Lines []int32
	// Derived marks the sentences that get a record or, in a ledger, the rows that were made so.
	Derived []bool
	// Unweighed is set for a ledger that has rows or guesses of the first release.
	Unweighed bool
	// Taken is set once the chunk's rows are in the ledger.
	Taken bool
}

// SummaryCache is the name of its file.
const SummaryCache = "consolidated"

// A summaryHead comes first in the file, so that it can be read alone.
type summaryHead struct {
	// Voices stands for the setting that the chunks were read under.
	Voices string
	// Taken are the identities of the chunks whose rows are in the ledger, in order.
	Taken []uint64
}

func (s *Store) voicesDigest() string {
	const version = "5" // changes with what is taken from a chunk
	return consolidate.Digest(16, append([]string{version}, s.Settings.UserNames...)...)
}

// openSummary returns no decoder if the cache is missing, damaged or unreadable, which costs only time.
func (s *Store) openSummary() (head summaryHead, rest *gob.Decoder) {
	data, err := os.ReadFile(s.CachePath(SummaryCache))
	if err != nil || len(data) <= 8 || binary.NativeEndian.Uint64(data) != xxhash.Sum64(data[8:]) {
		return summaryHead{}, nil
	}
	if rest = gob.NewDecoder(bytes.NewReader(data[8:])); rest.Decode(&head) != nil || head.Voices != s.voicesDigest() {
		return summaryHead{}, nil
	}
	return head, rest
}

func (s *Store) loadSummary() *summary {
	var read summary
	if _, rest := s.openSummary(); rest == nil || rest.Decode(&read) != nil {
		return &summary{}
	}
	return &read
}

// saveSummary may fail, as any cache may. `memfs index` says why.
func (s *Store) saveSummary(sum *summary) {
	head := summaryHead{Voices: s.voicesDigest()}
	for _, identity := range slices.Sorted(maps.Keys(sum.Chunks)) {
		if sum.Chunks[identity].Taken {
			head.Taken = append(head.Taken, identity)
		}
	}
	data := bytes.NewBuffer(make([]byte, 8))
	if out := gob.NewEncoder(data); out.Encode(head) == nil && out.Encode(sum) == nil {
		binary.NativeEndian.PutUint64(data.Bytes(), xxhash.Sum64(data.Bytes()[8:]))
		_ = archive.WriteCache(s.CachePath(SummaryCache), data.Bytes())
	}
}

// keepOnly forgets the chunks that are gone, and reports whether there were any.
func (sum *summary) keepOnly(chunks []index.Chunk) (changed bool) {
	live := make(map[uint64]*chunkSummary, len(chunks))
	for _, c := range chunks {
		if known := sum.Chunks[c.Identity]; known != nil {
			live[c.Identity] = known
		}
	}
	changed = len(live) < len(sum.Chunks)
	sum.Chunks = live
	return changed
}

// summarize reads chunks into a summary. With take set, it hands over each batch of their passages.
func (s *Snapshot) summarize(sum *summary, chunks []index.Chunk, take func([][]*consolidate.Reading)) {
	read := func(c archive.Chunk) (readings []*consolidate.Reading) {
		passages := passagesOf(c)
		for i := range passages {
			r := &consolidate.Reading{Passage: &passages[i]}
			if !archive.IsLedger(c.Path) {
				r = s.Read(r.Passage)
			}
			if take != nil {
				r.Weigh(replyAfter(passages, i))
			}
			readings = append(readings, r)
		}
		return readings
	}
	for batch := range inBatches(s, chunks, read) {
		for _, readings := range batch {
			sum.Chunks[chunks[0].Identity] = summaryOf(readings, chunks[0].Line, take != nil)
			chunks = chunks[1:]
		}
		if take != nil {
			take(batch)
		}
	}
}

// replyAfter returns what the assistant answered to a user's turn, if the same chunk holds that.
func replyAfter(passages []archive.Passage, at int) string {
	const lookedAhead = 60
	prompt := &passages[at]
	for i := at + 1; prompt.Role == archive.User && i < min(len(passages), at+lookedAhead); i++ {
		switch p := &passages[i]; {
		case p.Session != prompt.Session || p.Line == prompt.Line:
		case p.Role == archive.Assistant:
			return p.Body()
		case p.Role == archive.User:
			return ""
		}
	}
	return ""
}

func summaryOf(readings []*consolidate.Reading, firstLine int, taken bool) *chunkSummary {
	c := &chunkSummary{Taken: taken}
	add := func(occurrence string, line int, derived bool) {
		c.Keys = append(c.Keys, archive.OccurrenceKey(occurrence))
		c.Lines = append(c.Lines, int32(line-firstLine))
		c.Derived = append(c.Derived, derived)
	}
	for _, r := range readings {
		for _, s := range r.Sentences {
			add(s.Occurrence.ID, s.Line(), s.Lasting != "")
		}
		p := r.Passage
		c.Unweighed = c.Unweighed || p.Event != nil && isGuess(p.Event) || p.Record != nil && p.Record.Origin == archive.Derived && p.Record.Strength == 0
		if p.Record != nil {
			add(p.Record.Occurrence, p.Line, p.Record.Origin == archive.Derived)
		} else if p.Event != nil && p.Event.Kind == archive.Purge {
			for _, occurrence := range p.Event.Occurrences {
				add(occurrence, p.Line, false)
			}
		}
	}
	return c
}

// locateAll finds every sentence at once, which is quicker than a search for each record.
func (s *Snapshot) locateAll() {
	sum := s.store.loadSummary()
	chunks := slices.DeleteFunc(s.Index.Chunks(), func(c index.Chunk) bool { return archive.IsLedger(c.Path) })
	unread := slices.DeleteFunc(slices.Clone(chunks), func(c index.Chunk) bool { return sum.Chunks[c.Identity] != nil })
	if len(unread) > 0 {
		sum.keepOnly(s.Index.Chunks())
		s.summarize(sum, unread, nil)
		s.store.saveSummary(sum)
	}
	s.locate(sum, chunks, func(text.Term) bool { return true })
}

func (s *Snapshot) locate(sum *summary, chunks []index.Chunk, wanted func(occurrence text.Term) bool) {
	s.places = map[text.Term]place{}
	for _, c := range chunks {
		known := cmp.Or(sum.Chunks[c.Identity], &chunkSummary{}) // after a failed read, which Read returns
		for i, key := range known.Keys {
			if wanted(key) {
				s.notePlace(key, place{c.Path, c.Line + int(known.Lines[i])})
			}
		}
	}
}
