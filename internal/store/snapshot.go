package store

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/recall"
	"memfs/recall/index"
)

// A Snapshot is the folder at one moment: its index, and its ledger read through that index.
type Snapshot struct {
	store *Store
	Index *index.Index
	// Behind is set when some text is not indexed yet.
	Behind bool
	// err is the first failure of a lookup. The reader goes on without the rows, and Read returns it.
	err error

	// rows are those of the ledger that were asked for or, once allRows is set, all. drafted are not committed yet.
	rows, drafted map[text.Term][]consolidate.Row
	allRows       bool
	// counts are those of the indexed rows, for the keys that were counted.
	counts     map[text.Term]int
	sources    map[string]*source
	statements map[text.Term][]statement
	// places, if set, says where every sentence of the folder stands.
	places  map[text.Term]place
	core    *coreArchive
	skills  []*OpenSkill
	trusted *bool
}

func (s *Store) newSnapshot() *Snapshot {
	return &Snapshot{
		store: s, Index: s.Index(), sources: map[string]*source{}, statements: map[text.Term][]statement{},
		rows: map[text.Term][]consolidate.Row{}, drafted: map[text.Term][]consolidate.Row{}, counts: map[text.Term]int{},
	}
}

// Fail keeps the first error, for Read to return.
func (s *Snapshot) Fail(err error) { s.err = cmp.Or(s.err, err) }

// Err returns that error.
func (s *Snapshot) Err() error { return s.err }

// Keyed returns the last limit passages that carry a key, or with 0 all. They have yet to pass a Filter.
func (s *Snapshot) Keyed(key text.Term, limit int) []archive.Passage {
	passages, err := s.Index.Keyed(key, limit)
	s.Fail(err)
	return passages
}

// Numbers is that of the index.
func (s *Snapshot) Numbers(limit int, keys ...text.Term) []int {
	numbers, err := s.Index.Numbers(limit, keys...)
	s.Fail(err)
	return numbers
}

// Numbered yields some passages, and reads only those whose role is wanted. With no roles, all are.
func (s *Snapshot) Numbered(numbers iter.Seq2[int, int], roles ...archive.Role) iter.Seq[archive.Passage] {
	return func(yield func(archive.Passage) bool) {
		for _, number := range numbers {
			doc, err := s.Index.Doc(number)
			if s.Fail(err); err != nil || roles != nil && !slices.Contains(roles, doc.Role) {
				continue
			}
			if p, err := s.Index.Read(number, doc); err == nil && !yield(p) { // the index notes one that has moved
				return
			}
		}
	}
}

// Around is that of the index, with no passages for a file that is not indexed.
func (s *Snapshot) Around(path string, line, before, after int) []archive.Passage {
	passages, err := s.Index.Around(path, line, before, after)
	if !errors.Is(err, fs.ErrNotExist) {
		s.Fail(err)
	}
	return passages
}

// count returns how many rows carry a key, without reading them.
func (s *Snapshot) count(key text.Term) int {
	if rows, read := s.rows[key]; read || s.allRows {
		return len(rows) + len(s.drafted[key])
	}
	if _, counted := s.counts[key]; !counted {
		list, err := s.Index.Lookup(key)
		s.Fail(err)
		s.counts[key] = list.Count
	}
	return s.counts[key] + len(s.drafted[key])
}

func (s *Snapshot) rowsOf(key text.Term) []consolidate.Row {
	rows, read := s.rows[key]
	if !read && !s.allRows {
		for _, p := range s.Keyed(key, 0) {
			rows = append(rows, consolidate.Row{Record: p.Record, Event: p.Event})
		}
		s.rows[key] = rows
	}
	return append(slices.Clip(rows), s.drafted[key]...)
}

func addRow(to map[text.Term][]consolidate.Row, p *archive.Passage) {
	for _, key := range p.Keys {
		to[key] = append(to[key], consolidate.Row{Record: p.Record, Event: p.Event})
	}
}

// LoadLedger reads every row at once, which for a large job is quicker than a lookup for each sentence.
// It returns the record rows.
func (s *Snapshot) LoadLedger() (records []*archive.Record) {
	s.rows, s.allRows = map[text.Term][]consolidate.Row{}, true
	for p := range s.Passages(archive.IsLedger) {
		addRow(s.rows, p)
		if r := p.Record; r != nil {
			records = append(records, r)
			if s.places != nil && r.Origin != archive.Derived {
				s.notePlace(archive.OccurrenceKey(r.Occurrence), place{p.Path, p.Line})
			}
		}
	}
	return records
}

func (s *Snapshot) similar(to string, limit int, projects []string, allProjects bool) []archive.Passage {
	options := recall.Options{Now: s.store.Now(), Limit: limit, Projects: projects, AllProjects: allProjects}
	passages, err := recall.Similar(s.Index, to, options)
	s.Fail(err)
	return slices.DeleteFunc(passages, func(p archive.Passage) bool { return s.inRetiredSection(p.Path, p.Line) })
}

// Read classifies a passage by whose words it holds.
func (s *Snapshot) Read(p *archive.Passage) *consolidate.Reading { return s.voices().Read(p) }

func (s *Snapshot) voices() consolidate.Voices {
	return consolidate.Voices{UserNames: s.store.Settings.UserNames}
}

// Language is the setting, or else whichever most passages are written in.
func (s *Snapshot) Language() string {
	if stats := s.Index.Stats(); 2*stats.ChinesePassages > stats.Passages {
		return cmp.Or(s.store.Settings.Language, "zh")
	}
	return cmp.Or(s.store.Settings.Language, "en")
}
