package consolidate

import (
	"cmp"
	"slices"

	"memfs/archive"
)

// A State is what holds for one record.
type State struct {
	// Record is the latest row that holds, in the plainest wording, or else the latest of all,
	// with Status, Type and Supersedes as they are now.
	archive.Record
	SupersededBy string   `json:"superseded_by,omitempty"`
	Conflicts    []string `json:"conflicts,omitempty"`
	// FollowedBy are the later records on the same subject, which may have changed it.
	FollowedBy []string `json:"followed_by,omitempty"`
	Pinned     bool     `json:"pinned,omitempty"`

	// Rows has one for each occurrence, and History every event that names the record.
	Rows    []*archive.Record `json:"-"`
	History []*archive.Event  `json:"-"`

	retirement *archive.Event
}

// State folds a record. Its Status is "" if it is unknown, or none of its words are still in the folder.
func (l Ledger) State(id string) State {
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
		case e.Kind == archive.Follow && e.Record == id:
			s.FollowedBy = Union(s.FollowedBy, []string{e.By})
		case e.Kind == archive.Pin:
			s.Pinned = true
		case e.Kind == archive.Accept && s.Type == archive.Proposal:
			s.Type = archive.Decision
		case e.Kind == archive.Conflict && s.Status == Active && l.status(other).Status == Active:
			s.Conflicts = Union(s.Conflicts, []string{other})
		}
	}
	return s
}

func (l Ledger) status(id string) State {
	s := State{Rows: l.Records(archive.RecordKey(id)), History: l.Events(archive.HistoryKey(id))}
	for _, row := range slices.Backward(plainestLast(s.Rows)) {
		if !l.Stands(row) {
			continue
		}
		e := l.Retirement(OccurrenceOf(row))
		if e == nil {
			s.Record, s.retirement = *row, nil
			s.Status, s.SupersededBy = l.ownStatus(row)
			break
		}
		if s.Status == "" {
			s.Record, s.retirement = *row, e
			s.Status, s.SupersededBy = StatusAfter(e), e.By
		}
	}
	for _, row := range s.Rows {
		s.Tags, s.Aliases = Union(s.Tags, row.Tags), Union(s.Aliases, row.Aliases)
		if row.Origin == archive.Remembered && row.Type != archive.Proposal { // given, and not guessed
			s.Type = row.Type
		}
	}
	s.Rows = slices.CompactFunc(s.Rows, func(a, b *archive.Record) bool { return a.Occurrence == b.Occurrence })
	return s
}

// plainestLast moves to the end the rows that have the words of the strongest. The others say it again in passing.
func plainestLast(rows []*archive.Record) []*archive.Record {
	if len(rows) < 2 {
		return rows
	}
	plainest := Normal(slices.MaxFunc(rows, func(a, b *archive.Record) int { return a.Weight() - b.Weight() }).Fact)
	var others, same []*archive.Record
	for _, row := range rows {
		if Normal(row.Fact) == plainest {
			same = append(same, row)
		} else {
			others = append(others, row)
		}
	}
	return append(others, same...)
}

// ownStatus is Active but for a row of dsh-memory-core, which has a status edited by hand and a link that wins over it.
func (l Ledger) ownStatus(r *archive.Record) (status, supersededBy string) {
	if !r.FromCore() {
		return Active, ""
	}
	for _, other := range l.Records(archive.CoreSuccessorKey(r.ID)) {
		if other.ID != r.ID {
			return Superseded, other.ID
		}
	}
	return cmp.Or(r.Status, Active), ""
}

// Occurrences returns the id of each.
func (s State) Occurrences() (ids []string) {
	for _, row := range s.Rows {
		ids = append(ids, row.Occurrence)
	}
	return ids
}

// Union returns the distinct values of both lists, sorted.
func Union(a, b []string) []string {
	if len(b) == 0 {
		return a
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
