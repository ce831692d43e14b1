package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/recall"
)

// A Record is a quoted statement as it stands now, and where its words are.
type Record struct {
	consolidate.State
	Path string `json:"path"`
	Line int    `json:"line"`
	// Ended is the last day of a plan or a rule that is over.
	Ended string `json:"ended,omitempty"`
}

// RowOf returns the strongest row of an occurrence, or nil.
func (f *Filter) RowOf(occurrence string) *archive.Record {
	rows := f.Rows(archive.OccurrenceKey(occurrence))
	if len(rows) == 0 {
		return nil
	}
	return slices.MaxFunc(rows, func(a, b *archive.Record) int { return a.Strength - b.Strength })
}

// Rows returns the record rows that carry a key, the earliest first. They have yet to be folded.
func (f *Filter) Rows(key text.Term) []*archive.Record { return f.ledger.Records(key) }

// Retirement returns the event that retires a row's occurrence, or nil.
func (f *Filter) Retirement(r *archive.Record) *archive.Event {
	return f.ledger.Retirement(consolidate.OccurrenceOf(r))
}

// InForce reports whether an event counts anywhere that the audience can see.
func (f *Filter) InForce(e *archive.Event) bool {
	return f.Sees(e.Project) && f.within(e.Project).InForce(e)
}

// Marked returns the ids of the records that an event of some kind holds for, such as a pin, in that order.
func (f *Filter) Marked(kind string) (ids []string) {
	for _, e := range f.ledger.Events(archive.EventKey(kind)) {
		if f.InForce(e) && !slices.Contains(ids, e.Record) {
			ids = append(ids, e.Record)
		}
	}
	return ids
}

// State folds a record. Its Status is "" if it is unknown. Use Record for what may be shown of it.
func (f *Filter) State(id string) consolidate.State {
	state := f.ledger.State(id)
	state.Conflicts = slices.DeleteFunc(state.Conflicts, func(rival string) bool {
		return !f.Sees(f.Rows(archive.RecordKey(rival))[0].Project)
	})
	state.FollowedBy = slices.DeleteFunc(state.FollowedBy, func(later string) bool {
		rows := f.Rows(archive.RecordKey(later))
		return len(rows) == 0 || !f.Sees(rows[0].Project)
	})
	if state.Origin == archive.FromSkill {
		state.Type = f.store.Settings.Skills.ClassOf(&state.Record)
	}
	if state.Status == "" || !f.anyRetired() {
		return state
	}
	if f.TurnPurged(state.Turn) {
		state.Status = consolidate.Purged
	}
	if state.Status == consolidate.Active && state.Type == archive.Proposal { // it goes with its reply
		if p := f.cite(&state.Record, true); p != nil {
			state.Status = consolidate.StatusAfter(f.retirements(p, "")[0])
		}
	}
	return state
}

// Record returns a record, and false if the audience may not know of it. Unless they may see what is
// retired, it has its words only while it holds, or as the history of a correction that holds.
func (f *Filter) Record(id string) (Record, bool) {
	s := f.State(id)
	if s.Status == "" || s.Status == consolidate.Purged || !f.Sees(s.Project) {
		return Record{}, false
	}
	at, _ := f.placeOf(&s.Record)
	if s.Lead > 0 && s.Status == consolidate.Active {
		s.Quote = f.withLead(&s.Record)
	}
	if s.Status != consolidate.Active && !f.Retired && !f.isHistory(&s.Record) {
		s.Quote, s.Fact, s.Numbers, s.Conditions, s.Aliases, s.Rows = "", "", nil, nil, nil, nil
	}
	return Record{s, at.path, at.line, f.ended(&s.Record)}, true
}

func (f *Filter) isHistory(r *archive.Record) bool {
	successor := f.ledger.Successor(f.Retirement(r))
	return successor != nil && f.Sees(successor.Project)
}

// Records returns every record that the audience may know of, the oldest first.
func (f *Filter) Records() []Record {
	f.locateAll()
	records, seen := []Record{}, map[string]bool{}
	for _, row := range f.LoadLedger() {
		if seen[row.ID] || !f.Sees(row.Project) {
			continue
		}
		seen[row.ID] = true
		if r, ok := f.Record(row.ID); ok && !f.isUnlisted(&r.State) {
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b Record) int {
		if order := dates.Compare(a.When(), b.When()); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
	})
	return records
}

// A Subject is what an id names: a record, or the copies of a passage that was a hit.
type Subject struct {
	Record   string
	Passages []archive.Passage
}

// Resolve takes a whole id or a unique prefix of one, with or without its "mem-". What the audience may not
// know of has no id.
func (f *Filter) Resolve(id string) (Subject, error) {
	const mostNamed = 5
	id = strings.TrimSpace(id)
	if _, ok := f.Record(id); ok {
		return Subject{Record: id}, nil
	}
	prefix := strings.ToLower(id)
	if strings.TrimPrefix(prefix, "mem-") == "" {
		return Subject{}, advice.Errorf("`memfs list` and `memfs search` show ids", "the id is missing")
	}
	found := map[string]Subject{}
	if prefix[0] == 'p' {
		passages, err := f.Index.WithSum(func(sum uint64) bool { return recall.HasPassageID(sum, prefix) })
		f.Fail(err)
		for _, p := range passages {
			if key := recall.PassageID(p.Sum()); p.Record == nil && f.Admit(&p) {
				found[key] = Subject{Passages: append(found[key].Passages, p)}
			}
		}
	} else {
		for p := range f.Passages(archive.IsLedger) {
			if r := p.Record; r != nil && len(found) < mostNamed && hasID(r, prefix) {
				if _, ok := f.Record(r.ID); ok {
					found[r.ID] = Subject{Record: r.ID}
				}
			}
		}
	}
	switch ids := slices.Sorted(maps.Keys(found)); len(ids) {
	case 0:
		return Subject{}, advice.Errorf("`memfs list --all` and `memfs search` show ids",
			"no record or passage has the id %s", id)
	case 1:
		return found[ids[0]], nil
	default:
		return Subject{}, advice.Errorf("give more of it",
			"%s is the start of several ids: %s", id, strings.Join(ids[:min(len(ids), mostNamed)], ", "))
	}
}

// SourceOf returns the passage in which a subject's words stand, if the audience may see that.
func (f *Filter) SourceOf(subject Subject) (archive.Passage, bool) {
	if subject.Record == "" {
		return subject.Passages[0], true
	}
	state := f.State(subject.Record)
	if found := f.source(&state.Record); found != nil && f.Sees(found.Project) {
		return found.Passage, true
	}
	return archive.Passage{}, false
}

func hasID(r *archive.Record, prefix string) bool {
	imported, isImported := strings.CutPrefix(r.SourceID, "import:")
	return strings.HasPrefix(r.ID, prefix) || strings.HasPrefix(r.ID, "mem-"+prefix) ||
		isImported && strings.EqualFold(imported, prefix)
}
