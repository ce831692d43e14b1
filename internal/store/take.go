package store

import (
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/text"
)

// Take adds the rows for a passage: its lasting statements, and what it corrects or contradicts.
// previous, if set, returns what its speaker said just before, or nil.
func (d *Draft) Take(r *consolidate.Reading, previous func() *consolidate.Reading) {
	p := r.Passage
	if len(r.Sentences) == 0 || d.TurnPurged(p.Turn) {
		return
	}
	corrected := r.IsUsers() && d.isNew(r) && d.correct(r, previous)
	for _, s := range r.Sentences {
		if s.Lasting == "" {
			continue
		}
		if row, isNew := d.RowFor(s, false); isNew && !corrected {
			d.noteRival(row, p)
		}
	}
	if p.Record != nil && !corrected {
		d.noteRival(p.Record, p)
	}
	// A model's diary entry was held against its own project only. A row keeps consolidate from trying the others.
	if !d.AllProjects && archive.IsDiary(p.Path) && r.MayCorrect() && !d.hasRecord(p) {
		d.RowFor(r.Sentences[0], false)
	}
}

// TakeEntry is Take for a diary entry. If a session's model wrote it, each sentence gets a row that says so.
func (d *Draft) TakeEntry(r *consolidate.Reading, session string) {
	d.Take(r, nil)
	for i := 0; session != "" && i < len(r.Sentences); i++ {
		if row, _ := d.RowFor(r.Sentences[i], false); slices.Contains(d.NewRecords, row) {
			row.Session = session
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
func (d *Draft) RowFor(s consolidate.Sentence, everywhere bool) (row *archive.Record, isNew bool) {
	if row = d.rowOf(s); row != nil {
		return row, false
	}
	if d.anyPurged() {
		s.Occurrence.Bare = consolidate.BareIDs(s.Passage(), s.Text())
		if consolidate.StatusAfter(d.ledger.Retirement(s.Occurrence)) == consolidate.Purged {
			return nil, false
		}
	}
	row = s.Row(everywhere)
	d.Add(row)
	return row, true
}

// Earlier finds passages like a text that the speaker of a passage may correct.
func (f *Filter) Earlier(like string, p *archive.Passage) []archive.Passage {
	const searched = 12
	return f.similar(like, searched, f.within(p.Project).Projects, f.reachesAll(p))
}

// reachesAll reports whether words can be about any project: they are the person's own, and said in none.
// A session speaks only of what it can see.
func (f *Filter) reachesAll(p *archive.Passage) bool {
	return f.AllProjects && p.Project == "" && !archive.IsDialogue(p.Path)
}

// Holds reports whether a sentence is not retired.
func (f *Filter) Holds(s consolidate.Sentence) bool { return f.ledger.Retirement(s.Occurrence) == nil }

func (d *Draft) correct(r *consolidate.Reading, previous func() *consolidate.Reading) (corrected bool) {
	ledger := d.within(r.Passage.Project)
	past := consolidate.Past{
		Voices: d.voices(), Previous: previous, Live: d.timing == Live && r.Passage.Turn == "",
		Similar: func(like string) []archive.Passage { return d.Earlier(like, r.Passage) },
		Holds:   func(o consolidate.Occurrence) bool { return ledger.Retirement(o) == nil },
	}
	for c := range r.Corrections(past) {
		var olds []*archive.Record
		for _, s := range c.Olds {
			old, _ := d.RowFor(s, false)
			if old != nil && !slices.ContainsFunc(olds, func(o *archive.Record) bool { return o.ID == old.ID }) {
				olds = append(olds, old)
			}
		}
		if len(olds) == 0 {
			continue
		}
		corrected = true
		by, isNew := d.RowFor(c.By, c.Plain && olds[0].Project == "") // it holds as widely as what it corrects
		if isNew && by.SaidIn != "" {
			consolidate.NarrowTo(by, olds[0].Fact)
		}
		for _, old := range olds {
			switch {
			case by == nil || by.ID == old.ID:
			case c.Plain:
				d.Supersede(old, by, "")
			default:
				d.Conflict(old, by, "")
			}
		}
	}
	return corrected
}

// noteRival marks a conflict with a statement that differs in one value. Three or more such are a series.
func (d *Draft) noteRival(row *archive.Record, p *archive.Passage) {
	const longestSeries = 8
	if row.Frame == "" || d.count(archive.FrameKey(row.Frame)) > longestSeries {
		return
	}
	ledger := d.within(p.Project)
	holds := func(r *archive.Record) bool { return ledger.Retirement(consolidate.OccurrenceOf(r)) == nil }
	rivals := map[string]*archive.Record{}
	for _, other := range d.Rows(archive.FrameKey(row.Frame)) {
		inScope := d.reachesAll(p) || consolidate.InScope(other.Project, ledger.Projects...)
		differs := consolidate.Normal(other.Fact) != consolidate.Normal(row.Fact)
		if inScope && differs && holds(other) && !consolidate.SameValue(other.Fact, row.Fact) {
			rivals[other.ID] = other
		}
	}
	for _, rival := range rivals {
		if len(rivals) == 1 && holds(row) {
			d.Conflict(rival, row, "")
		}
	}
}

// A step is a passage that is due, with the one that its speaker said before.
type step struct {
	reading, previous *consolidate.Reading
	// last gives the position of the last copy of each sentence in the chunk, and position is this passage's.
	last     map[string]int
	position int
}

// takeInOrder goes by date, so that a chain of corrections is followed in the order in which it was made.
func (d *Draft) takeInOrder(chunks [][]*consolidate.Reading) {
	var steps []step
	for _, readings := range chunks {
		var previous *consolidate.Reading
		last := map[string]int{}
		for i, r := range readings {
			if d.inRetiredSection(r.Passage.Path, r.Passage.Line) {
				continue
			}
			steps = append(steps, step{reading: r, position: i})
			if r.Follows(previous) {
				steps[len(steps)-1].previous = previous
			}
			if role := r.Passage.Role; role != archive.Assistant && role != archive.Tool && !r.Passage.IsQuoted() {
				previous = r
			}
			for j := 0; r.IsUsers() && j < len(r.Sentences); j++ {
				if _, repeated := last[r.Sentences[j].Occurrence.ID]; repeated {
					steps[len(steps)-1].last = last
				}
				last[r.Sentences[j].Occurrence.ID] = i
			}
		}
	}
	when := map[*consolidate.Reading]string{}
	for _, s := range steps {
		when[s.reading] = s.reading.Passage.When()
	}
	slices.SortStableFunc(steps, func(a, b step) int { return dates.Compare(when[a.reading], when[b.reading]) })
	for _, s := range steps {
		d.timing = Timing(d.changesBack(s))
		d.Take(s.reading, func() *consolidate.Reading { return s.previous })
	}
	d.timing = Replayed
}

// changesBack recognises a sentence that is written again on one day, below the one that superseded it.
// The two copies are one occurrence, so only their order tells which holds.
func (d *Draft) changesBack(s step) bool {
	return s.last != nil && slices.ContainsFunc(s.reading.Sentences, func(sentence consolidate.Sentence) bool {
		e := d.ledger.Retirement(sentence.Occurrence)
		if e == nil || e.Kind != archive.Supersede || e.Reason != "" || s.last[sentence.Occurrence.ID] != s.position {
			return false
		}
		position, inChunk := s.last[e.ByOccurrence]
		return inChunk && position < s.position
	})
}
