package store

import (
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
)

// Take adds the rows for a passage: its lasting statements, and what it changes, contradicts or wants forgotten.
// previous, if set, returns what its speaker said just before, or nil.
func (d *Draft) Take(r *consolidate.Reading, previous func() *consolidate.Reading) {
	p := r.Weigh("").Passage
	if len(r.Sentences) == 0 || d.TurnPurged(p.Turn) {
		return
	}
	past, isNew := d.PastOf(p, previous), r.IsUsers() && d.isNew(r)
	replaced := r.IsUsers() && d.takeChanges(r.Changes(past), isNew)
	for _, s := range r.Sentences {
		if s.Lasting == "" {
			continue
		}
		if row, added := d.lastingRow(s); (added || isNew && row != nil) && !replaced {
			d.noteRival(row, p)
		}
	}
	if p.Record != nil && !replaced {
		d.noteRival(p.Record, p)
	}
	if isNew && !replaced {
		d.takeRequest(r.Unwanted(past))
	}
}

// TakeEntry is Take for a diary entry. If a model wrote it, each sentence gets a row that says in which session,
// and whether the wording is the model's own. That row also keeps consolidate from holding it against other projects.
func (d *Draft) TakeEntry(r *consolidate.Reading, session string) {
	d.Take(r, nil)
	if isPerson := d.AllProjects; isPerson {
		return
	}
	for _, s := range r.Sentences {
		if row, _ := d.RowFor(s); slices.Contains(d.NewRecords, row) {
			row.Session, row.Wording = session, archive.ModelsWording // first, or the entry would vouch for itself
			if d.UserSaid(row) {
				row.Wording = ""
			}
		}
	}
}

// TakeTurn is Take for the passages of a turn that was just captured, and so is not indexed yet. It returns their
// sentences. What is past the first few is left to the next run of consolidate.
func (d *Draft) TakeTurn(passages []archive.Passage, previousTurn string) (sentences []consolidate.Sentence) {
	const longestTaken, longestQuoted = 16 << 10, 1000
	previous := func() *consolidate.Reading {
		for _, p := range slices.Backward(d.Keyed(archive.TurnKey(previousTurn), 0)) {
			if p.Role == archive.User {
				return d.Read(&p)
			}
		}
		return nil
	}
	d.captured = passages
	size := 0
	for _, p := range passages {
		if p.IsQuoted() {
			p.Text = text.Cut(p.Text, longestQuoted)
		}
		if size += len(p.Text); size > longestTaken {
			break
		}
		r := d.Read(&p)
		for _, s := range r.Sentences {
			d.sources[s.Occurrence.ID] = &source{p, s.Start}
		}
		d.Take(r, previous)
		for _, s := range r.Sentences {
			s.Occurrence.Record = d.RecordID(s)
			sentences = append(sentences, s)
		}
	}
	return sentences
}

// isNew reports whether a passage has yet to be held against the past. One with a row has been, here or on another
// machine, and the user may have overruled the result since.
func (d *Draft) isNew(r *consolidate.Reading) bool {
	if r.Passage.Record != nil {
		return true
	}
	again, known := false, false
	for _, s := range r.Sentences {
		known = known || d.count(archive.OccurrenceKey(s.Occurrence.ID)) > 0
		if d.timing == Live && d.sayAgain(s.Occurrence, r.Passage.Project) {
			again = true
		}
	}
	return again || !known
}

// sayAgain makes a sentence hold that would pass for one that was retired: it has the same words and day,
// or a clock puts it before the retirement.
func (d *Draft) sayAgain(o consolidate.Occurrence, project string) bool {
	ledger := d.within(project)
	if !d.anyRetired() || ledger.Retirement(o) == nil {
		return false
	}
	restore := &archive.Event{Kind: archive.Restore, Record: o.Record, Occurrences: []string{o.ID}}
	for _, e := range ledger.Events(archive.OccurrenceKey(o.ID)) {
		if e.Kind == archive.Purge {
			return false
		}
		if e.Kind != archive.Restore && ledger.InForce(e) {
			restore.Undoes = append(restore.Undoes, e.ID)
		}
	}
	restore.ID = d.derivedID(append([]string{archive.Restore, o.ID}, restore.Undoes...)...)
	d.AddEvent(restore)
	return true
}

// RowFor returns the row of a sentence, making it if need be. It is nil for a sentence that was purged.
func (d *Draft) RowFor(s consolidate.Sentence) (row *archive.Record, isNew bool) {
	return d.rowAs(s, s.Row)
}

func (d *Draft) rowAs(s consolidate.Sentence, made func() *archive.Record) (row *archive.Record, isNew bool) {
	if row = d.rowOf(s); row != nil {
		return row, false
	}
	if d.anyPurged() {
		s.Occurrence.Bare = consolidate.BareIDs(s.Passage(), s.Text())
		if consolidate.StatusAfter(d.ledger.Retirement(s.Occurrence)) == consolidate.Purged {
			return nil, false
		}
	}
	row = made()
	d.Add(row)
	return row, true
}

// lastingRow is RowFor, and gives a second row to a sentence whose first does not say that it lasts.
// That one keeps the first's id and scope, so that it stays pinned or forgotten.
func (d *Draft) lastingRow(s consolidate.Sentence) (row *archive.Record, isNew bool) {
	row, isNew = d.RowFor(s)
	if row == nil || row.Origin != archive.Derived || row.Lasts() || row.Strength > 0 && row.Type == archive.Proposal {
		return row, isNew
	}
	if consolidate.StatusAfter(d.Retirement(row)) == consolidate.Purged {
		return nil, false
	}
	second := s.Row()
	second.Occurrence, second.Session = row.Occurrence, row.Session
	second.ID, second.Project, second.SaidIn = row.ID, row.Project, row.SaidIn
	d.Add(second)
	return second, true
}
