package consolidate

import (
	"cmp"
	"slices"

	"memfs/archive"
	"memfs/internal/text"
)

// Statuses of a record.
const (
	Active     = "active"
	Superseded = "superseded"
	Forgotten  = "forgotten"
	Purged     = "purged"
)

// Merged is the reason of the events by which a merged record supersedes its parts.
const Merged = "merged"

// A Row is a record or an event.
type Row struct {
	Record *archive.Record
	Event  *archive.Event
}

// A Ledger answers questions about records by folding the rows that concern them. The result depends only on
// which rows exist, never on their order, their repetition or any machine's clock.
type Ledger struct {
	// Stored returns the rows on disk that carry a key. It may be nil.
	Stored func(key text.Term) []Row
	// Stands reports whether the words of a record are still in the folder. If nil, they are.
	Stands func(*archive.Record) bool
	// Known, if set, says whether any stored row names an occurrence, which spares a lookup for each new sentence.
	Known func(occurrence string) bool
	// AsOf, if set, ignores corrections made after that time.
	AsOf string

	added map[text.Term][]Row
}

// Add makes the ledger count a row that is not stored, or not indexed yet.
func (l *Ledger) Add(row archive.Passage) {
	if l.added == nil {
		l.added = map[text.Term][]Row{}
	}
	for _, key := range row.Keys {
		l.added[key] = append(l.added[key], Row{row.Record, row.Event})
	}
}

func (l *Ledger) rows(key text.Term) []Row {
	if l.Stored == nil {
		return l.added[key]
	}
	return append(slices.Clip(l.Stored(key)), l.added[key]...)
}

// Records returns the record rows that carry a key, one for each occurrence.
func (l *Ledger) Records(key text.Term) (records []*archive.Record) {
	for _, row := range l.rows(key) {
		if row.Record != nil {
			records = append(records, row.Record)
		}
	}
	slices.SortFunc(records, func(a, b *archive.Record) int {
		return cmp.Or(cmp.Compare(a.EventTime, b.EventTime), cmp.Compare(a.Occurrence, b.Occurrence), cmp.Compare(a.ID, b.ID), cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.SourceID, b.SourceID))
	})
	return slices.CompactFunc(records, func(a, b *archive.Record) bool { return a.Occurrence == b.Occurrence && a.ID == b.ID })
}

// Events returns the events that carry a key, including those that were undone.
func (l *Ledger) Events(key text.Term) (events []*archive.Event) {
	for _, row := range l.rows(key) {
		if row.Event != nil {
			events = append(events, row.Event)
		}
	}
	slices.SortFunc(events, func(a, b *archive.Event) int {
		return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return events
}

// InForce reports whether an event has not been undone. A correction also lapses when its own words leave the folder.
func (l *Ledger) InForce(e *archive.Event) bool {
	if e.Kind == archive.Purge {
		return true
	}
	if slices.ContainsFunc(l.Events(archive.UndoKey(e.ID)), func(undo *archive.Event) bool { return slices.Contains(undo.Undoes, e.ID) }) {
		return false
	}
	if e.Kind != archive.Supersede {
		return true
	}
	if l.AsOf != "" && e.EventTime > l.AsOf {
		return false
	}
	purged := slices.ContainsFunc(l.Events(archive.OccurrenceKey(e.ByOccurrence)), func(e *archive.Event) bool { return e.Kind == archive.Purge })
	if purged { // what was corrected stays untrue, but what was merged with purged words stands alone again
		return e.Reason != Merged
	}
	return e.ByOccurrence == "" || slices.ContainsFunc(l.Records(archive.OccurrenceKey(e.ByOccurrence)), l.stands)
}

func (l *Ledger) stands(r *archive.Record) bool { return l.Stands == nil || l.Stands(r) }

// finality orders the kinds of event that retire a saying.
var finality = []string{archive.Supersede, archive.Forget, archive.Purge}

// Retirement returns the most final event in force that retires a saying, or nil if it holds.
func (l *Ledger) Retirement(occurrence string) (final *archive.Event) {
	for _, e := range l.Events(archive.OccurrenceKey(occurrence)) {
		rank := slices.Index(finality, e.Kind)
		if rank >= 0 && (final == nil || rank >= slices.Index(finality, final.Kind)) && slices.Contains(e.Occurrences, occurrence) && l.InForce(e) {
			final = e
		}
	}
	return final
}

// TurnPurged reports whether a whole captured turn was purged.
func (l *Ledger) TurnPurged(turn string) bool {
	return turn != "" && slices.ContainsFunc(l.Events(archive.TurnKey(turn)), func(e *archive.Event) bool { return slices.Contains(e.Turns, turn) })
}

// Successor follows corrections from an event to the saying that holds now, if any does.
func (l *Ledger) Successor(e *archive.Event) *archive.Record {
	for seen := map[string]bool{}; e != nil && e.Kind == archive.Supersede && !seen[e.ID]; {
		seen[e.ID] = true
		rows := l.Records(archive.OccurrenceKey(e.ByOccurrence))
		if len(rows) == 0 {
			return nil
		}
		if e = l.Retirement(e.ByOccurrence); e == nil {
			return rows[0]
		}
	}
	return nil
}

// A State is what holds for one record.
type State struct {
	// Record is the latest saying that holds, or else the latest of all, with Status, Type and Supersedes as they are now.
	archive.Record
	SupersededBy string   `json:"superseded_by,omitempty"`
	Conflicts    []string `json:"conflicts,omitempty"`
	Pinned       bool     `json:"pinned,omitempty"`

	Sayings []*archive.Record `json:"-"`
	// History is every event that names the record.
	History []*archive.Event `json:"-"`
}

// State folds a record. It reports false for one that is unknown, or none of whose words are still in the folder.
func (l *Ledger) State(id string) (State, bool) {
	s := l.status(id)
	for _, e := range s.History {
		other := e.Record
		if other == id {
			other = e.By
		}
		switch {
		case !l.InForce(e):
		case e.Kind == archive.Supersede && e.By == id:
			s.Supersedes = &e.Record
		case e.Kind == archive.Pin:
			s.Pinned = true
		case e.Kind == archive.Accept && s.Type == archive.Proposal:
			s.Type = archive.Decision
		case e.Kind == archive.Conflict && s.Status == Active && !slices.Contains(s.Conflicts, other) && l.status(other).Status == Active:
			s.Conflicts = append(s.Conflicts, other)
		}
	}
	return s, s.Status != ""
}

func (l *Ledger) status(id string) State {
	s := State{Sayings: l.Records(archive.RecordKey(id)), History: l.Events(archive.HistoryKey(id))}
	for _, saying := range slices.Backward(s.Sayings) {
		if saying.ID != id || !l.stands(saying) {
			continue
		}
		e := l.Retirement(saying.Occurrence)
		if e == nil {
			s.Record, s.SupersededBy = *saying, ""
			if s.Status = Active; saying.Foreign() {
				s.Status, s.SupersededBy = l.foreignStatus(saying)
			}
			break
		}
		if s.Status == "" {
			s.Record, s.SupersededBy = *saying, e.By
			s.Status = []string{Superseded, Forgotten, Purged}[slices.Index(finality, e.Kind)]
		}
	}
	for _, saying := range s.Sayings {
		s.Tags, s.Aliases = Union(s.Tags, saying.Tags), Union(s.Aliases, saying.Aliases)
		if saying.ID == id && saying.Origin == archive.Remembered && saying.Type != archive.Proposal { // a type that was given outranks one that was guessed
			s.Type = saying.Type
		}
	}
	return s
}

// foreignStatus reads dsh-memory-core's way: a status edited by hand, and a link that wins over it.
func (l *Ledger) foreignStatus(r *archive.Record) (status, by string) {
	for _, other := range l.Records(archive.LinkKey(r.ID)) {
		if other.ID != r.ID {
			return Superseded, other.ID
		}
	}
	return cmp.Or(r.Status, Active), ""
}

// Union returns the distinct values of both lists, sorted.
func Union(a, b []string) []string {
	if len(b) == 0 {
		return a
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Added reports whether Add has been given a row with the key.
func (l *Ledger) Added(key text.Term) bool { return len(l.added[key]) > 0 }

// Occurrences returns every saying of the record.
func (s State) Occurrences() (occurrences []string) {
	for _, saying := range s.Sayings {
		occurrences = append(occurrences, saying.Occurrence)
	}
	return occurrences
}
