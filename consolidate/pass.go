package consolidate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"memfs/archive"
)

// A Pass turns passages into ledger rows. It writes nothing: the rows are collected, and counted by its Ledger at once.
type Pass struct {
	Ledger *Ledger
	Voices Voices
	// Similar finds passages like a text that a speaker in the given project can see.
	Similar func(text, project string) []archive.Passage
	// Now is the created_at of new rows.
	Now string

	Records []*archive.Record
	Events  []*archive.Event
}

// A Reading is a passage with its sentences classified. Making one needs no ledger, so it can be done in parallel.
type Reading struct {
	passage    *archive.Passage
	voice      voice
	sentences  []sentence
	statements []statement
	// Occurrences has one for each sentence, and Lines the line where that sentence starts.
	Occurrences []string
	Lines       []int
}

// Read classifies a passage.
func (v Voices) Read(p *archive.Passage) *Reading {
	r := &Reading{passage: p, voice: v.of(p)}
	if r.voice == nobody {
		return r
	}
	r.sentences = readSentences(p)
	for _, s := range r.sentences {
		r.Occurrences, r.Lines = append(r.Occurrences, Occurrence(p, s.Of(p.Body()))), append(r.Lines, p.LineAt(p.BodyStart+s.Start))
	}
	if p.Record == nil {
		r.statements = statementsOf(p, r.voice, r.sentences)
	}
	return r
}

// Prepare does ahead, and so in parallel, the costly part of making the records.
func (r *Reading) Prepare() {
	for _, s := range r.statements {
		if r.voice == owner {
			s.frameOnce()
		}
	}
}

func (s *sentence) frameOnce() string {
	if s.frame == nil {
		s.frame = new(FrameOf(s.fact))
	}
	return *s.frame
}

// Passage returns what was read.
func (r *Reading) Passage() *archive.Passage { return r.passage }

// Lasting reports whether a sentence, by its position, is one that gets a record.
func (r *Reading) Lasting(position int) bool {
	return slices.ContainsFunc(r.statements, func(s statement) bool { return s.sentence == &r.sentences[position] })
}

// Follows reports whether r is what its speaker said next after previous, a reply in between aside.
func (r *Reading) Follows(previous *Reading) bool {
	return previous != nil && r.passage.Session == previous.passage.Session && r.passage.Role == previous.passage.Role && (r.passage.Role != archive.NoRole || !r.passage.StartsSection)
}

// RecordAll returns a record for each sentence of a passage, making those that it lacks, so that an event can name them.
func (pass *Pass) RecordAll(r *Reading) (rows []*archive.Record) {
	for i := range r.sentences {
		if row := pass.RecordOf(r, i); row != nil && !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// RecordOf is RecordAll for one sentence, by its position. It is nil for one that was purged.
func (pass *Pass) RecordOf(r *Reading, position int) *archive.Record {
	kind := ""
	if r.voice == assistant {
		kind = archive.Proposal
	}
	row, _ := pass.record(r, &r.sentences[position], kind, false)
	return row
}

// MayBeCorrectedBy reports whether a sentence, by its position, is a person's claim that shares a word with a later one.
func (r *Reading) MayBeCorrectedBy(position int, later string) bool {
	if r.voice < stranger || position >= len(r.sentences) {
		return false
	}
	s, said := r.sentences[position], readWords(later)
	return s.mood == claims && said.sharesWord(s.lower) && Normal(s.fact) != Normal(later)
}

// Take adds the rows for a passage. previous, if set, returns what its speaker said just before, or nil.
func (pass *Pass) Take(r *Reading, previous func() *Reading) {
	if r.voice == nobody || r.voice != owner && len(r.statements) == 0 || pass.Ledger.TurnPurged(r.passage.Turn) {
		return
	}
	// A sentence with a row has been judged already, here or on another machine, and the user may have overruled that since.
	judged := r.passage.Record == nil && slices.ContainsFunc(r.Occurrences, pass.known)
	corrected := r.voice == owner && !judged && pass.correct(r, previous)
	for _, s := range r.statements {
		if row, isNew := pass.record(r, s.sentence, s.kind, false); isNew && r.voice == owner {
			pass.inheritCorrection(row)
			if !corrected {
				pass.noteRival(row)
			}
		}
	}
	if saved := r.passage.Record; saved != nil && !corrected {
		pass.noteRival(saved)
	}
}

func (pass *Pass) known(occurrence string) bool {
	key := archive.OccurrenceKey(occurrence)
	if pass.Ledger.Known != nil {
		return pass.Ledger.Known(occurrence) || pass.Ledger.Added(key)
	}
	return len(pass.Ledger.rows(key)) > 0
}

// record returns the row of a sentence, making it if need be. It is nil for a sentence that was purged.
func (pass *Pass) record(r *Reading, s *sentence, kind string, global bool) (row *archive.Record, isNew bool) {
	p := r.passage
	if p.Record != nil {
		return p.Record, false
	}
	occurrence := Occurrence(p, s.Of(p.Body()))
	if pass.known(occurrence) {
		if rows := pass.Ledger.Records(archive.OccurrenceKey(occurrence)); len(rows) > 0 {
			return rows[0], false
		}
		if e := pass.Ledger.Retirement(occurrence); e != nil && e.Kind == archive.Purge {
			return nil, false
		}
	}
	row = &archive.Record{
		Type: kind, SourceID: p.Path + ":" + strconv.Itoa(p.LineAt(p.BodyStart+s.Start)), EventTime: p.Time.String(), CreatedAt: pass.Now,
		Occurrence: occurrence, Origin: archive.Derived, Project: p.Project, Session: p.Session,
	}
	s.describe(row, r.voice)
	if archive.IsOwn(p.Path) {
		row.Turn, row.SourceID = p.Turn, p.Path+":"+p.Turn
		if r.voice == owner && p.Project != archive.SessionScope(p.Session) && (global || s.isPersonal()) {
			row.Project, row.SaidIn = "", p.Project
		}
	}
	if row.ID = RecordID(row.Fact, row.Project); r.voice == owner {
		row.Frame = s.frameOnce()
	} else if r.voice == assistant { // never one record with the same words from the user
		row.ID = RecordID(row.Fact, row.Project+" "+archive.Proposal)
	}
	pass.Add(row)
	return row, true
}

// FrameOf returns what a statement shares with those that differ from it in one value only, or "".
func FrameOf(fact string) string {
	const longest = 100
	if len(fact) > longest || strings.Contains(fact, "ed ") && !strings.Contains(fact, " is ") && !strings.Contains(fact, " are ") {
		return ""
	}
	c := readClaim(fact)
	return c.frame()
}

// Add collects a record.
func (pass *Pass) Add(row *archive.Record) {
	pass.Records = append(pass.Records, row)
	pass.Ledger.Add(row.Passage())
}

// AddEvent collects an event.
func (pass *Pass) AddEvent(e *archive.Event) {
	e.CreatedAt = cmp.Or(e.CreatedAt, pass.Now)
	pass.Events = append(pass.Events, e)
	pass.Ledger.Add(e.Passage())
}

// Link records that one record supersedes, or conflicts with, the sayings of another that hold now.
// The id comes from the two, so machines that draw the same link agree, and one restore undoes both.
func (pass *Pass) Link(kind string, old, by *archive.Record, reason string) {
	e := &archive.Event{
		ID: "evt-" + Digest(16, kind, old.ID, by.Occurrence), Kind: kind, Record: old.ID, By: by.ID, ByOccurrence: by.Occurrence,
		EventTime: by.EventTime, Reason: reason,
	}
	if kind == archive.Supersede {
		e.Words = Fingerprints(old.Quote)
		for _, saying := range pass.Ledger.Records(archive.RecordKey(old.ID)) {
			if reason != "" || saying.EventTime <= by.EventTime || by.EventTime == "" || sameDay(saying.EventTime, by.EventTime) {
				e.Occurrences = append(e.Occurrences, saying.Occurrence)
			}
		}
	}
	pass.AddEvent(e)
}

// sameDay is for a dated note and a timed turn, of which neither is known to be the later.
func sameDay(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

// inheritCorrection retires a saying that arrives late, from an import or another machine, of what has since been corrected.
func (pass *Pass) inheritCorrection(row *archive.Record) {
	for _, e := range pass.Ledger.Events(archive.HistoryKey(row.ID)) {
		if e.Kind == archive.Supersede && e.Record == row.ID && row.EventTime != "" && row.EventTime < e.EventTime && !sameDay(row.EventTime, e.EventTime) && pass.Ledger.InForce(e) {
			late := *e
			late.Occurrences, late.CreatedAt = []string{row.Occurrence}, ""
			pass.AddEvent(&late)
			return
		}
	}
}

// noteRival marks a conflict with a statement that differs in one value. Three or more such are a series, not a conflict.
func (pass *Pass) noteRival(row *archive.Record) {
	const longestSeries = 8
	if row.Frame == "" || len(pass.Ledger.rows(archive.FrameKey(row.Frame))) > longestSeries {
		return
	}
	var rivals []*archive.Record
	for _, other := range pass.Ledger.Records(archive.FrameKey(row.Frame)) {
		inScope := other.Project == "" || row.Project == "" || strings.EqualFold(other.Project, row.Project)
		if inScope && Normal(other.Fact) != Normal(row.Fact) && pass.Ledger.Retirement(other.Occurrence) == nil && !sameValue(other.Fact, row.Fact) &&
			!slices.ContainsFunc(rivals, func(r *archive.Record) bool { return r.ID == other.ID }) {
			rivals = append(rivals, other)
		}
	}
	if len(rivals) == 1 && pass.Ledger.Retirement(row.Occurrence) == nil {
		pass.Link(archive.Conflict, rivals[0], row, "")
	}
}

func sameValue(a, b string) bool {
	first, second := readClaim(a), readClaim(b)
	return first.coverage(second.value) > 0.9 && second.coverage(first.value) > 0.9
}
