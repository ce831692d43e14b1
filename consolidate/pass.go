package consolidate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"memfs/archive"
	"memfs/internal/text"
)

// A Pass turns passages into ledger rows. It writes nothing: the rows are collected, and counted by its Ledger at once.
type Pass struct {
	Ledger *Ledger
	Voices Voices
	// Similar finds passages like a text that a speaker in the given project can see.
	Similar func(text, project string) []archive.Passage
	// Now is the created_at of new rows.
	Now string
	// Weights are DefaultWeights if nil.
	Weights Signs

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
		row.Frame = FrameOf(row.Fact)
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
	for _, e := range pass.Ledger.Events(archive.RecordKey(row.ID)) {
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

// A target is an earlier sentence that a message may correct.
type target struct {
	reading  *Reading
	sentence *sentence
	odds     float32
}

// correct looks for what a passage takes back, and links the two. A long passage is judged a few sentences at a time.
func (pass *Pass) correct(r *Reading, previous func() *Reading) (corrected bool) {
	const longestWhole = 400
	if len(r.passage.Text) <= longestWhole {
		return pass.correctWith(r, r.sentences, previous)
	}
	for i := range r.sentences {
		if s := &r.sentences[i]; s.canCorrect() && correctionWords().Find(s.lower).Has("explicit", "stops", "change") && len(s.lower) <= longestWhole/2 {
			corrected = pass.correctWith(r, r.sentences[i:i+1], nil) || corrected
		}
	}
	return corrected
}

func (pass *Pass) correctWith(r *Reading, sentences []sentence, previous func() *Reading) bool {
	message := asserted(sentences)
	if message == "" || !hasCorrectionCue(correctionWords().Find(text.Fold(message))) {
		return false
	}
	said := readWords(message)
	targets := pass.targets(r, &said, message, previous)
	if len(targets) == 0 {
		return false
	}
	best, kind := targets[0], archive.Supersede
	// The same thing may have been said in several ways, and all of them go. Two different things that fit alike leave it unclear.
	alike := func(t target) bool { return sameValue(t.sentence.fact, best.sentence.fact) }
	const clearLead = 0.7
	if best.odds < 0 || slices.ContainsFunc(targets, func(t target) bool { return t.odds > best.odds-clearLead && t.odds >= 0 && !alike(t) }) {
		kind = archive.Conflict
	}
	var olds []*archive.Record
	for _, t := range targets {
		if t == best || alike(t) && t.odds >= 0 && (t.odds > best.odds-2*clearLead || Normal(t.sentence.fact) == Normal(best.sentence.fact)) {
			if old, _ := pass.record(t.reading, t.sentence, "", false); old != nil && !slices.ContainsFunc(olds, func(o *archive.Record) bool { return o.ID == old.ID }) {
				olds = append(olds, old)
			}
		}
	}
	if len(olds) == 0 {
		return false
	}
	// A correction holds as widely as what it corrects.
	by, _ := pass.record(r, newStatement(sentences, best.sentence.fact), "", olds[0].Project == "" && kind == archive.Supersede)
	for _, old := range olds {
		if by != nil && old.ID != by.ID {
			if pass.Link(kind, old, by, ""); kind == archive.Supersede && slices.Contains(pass.Records, by) {
				by.Supersedes = &old.ID
			}
		}
	}
	return true
}

// targets returns the earlier sentences that the message may correct, the likeliest first.
func (pass *Pass) targets(r *Reading, said *wording, message string, previous func() *Reading) (targets []target) {
	weights := pass.Weights
	if weights == nil {
		weights = DefaultWeights()
	}
	seen := map[string]bool{}
	consider := func(earlier *Reading, adjacent bool) {
		for i := range earlier.sentences {
			s, occurrence := &earlier.sentences[i], earlier.Occurrences[i]
			if s.mood != claims || seen[occurrence+s.fact] || slices.Contains(r.Occurrences, occurrence) || !adjacent && !said.sharesWord(s.lower) {
				continue
			}
			seen[occurrence+s.fact] = true
			c := readClaim(s.fact)
			signs := c.signs(said, adjacent)
			if odds := signs.Odds(weights); signs != nil && odds >= conflictOdds && Normal(s.fact) != Normal(message) && pass.Ledger.Retirement(occurrence) == nil {
				targets = append(targets, target{earlier, s, odds})
			}
		}
	}
	if previous != nil {
		if earlier := previous(); earlier != nil && earlier.voice == owner {
			consider(earlier, true)
		}
	}
	for _, p := range pass.Similar(message, r.passage.Project) {
		if who := pass.Voices.of(&p); who >= stranger && precedes(&p, r.passage) && (p.Record == nil || p.Record.SaidIn == "" || p.Record.SaidIn != r.passage.Project) {
			consider(pass.Voices.Read(&p), false)
		}
	}
	slices.SortStableFunc(targets, func(a, b target) int {
		return cmp.Or(cmp.Compare(b.odds, a.odds), cmp.Compare(a.sentence.fact, b.sentence.fact))
	})
	return targets
}

// sharesWord is a quick test that spares most sentences from being taken apart.
func (w *wording) sharesWord(lower string) bool {
	return slices.ContainsFunc(w.words, func(o word) bool { return strings.Contains(lower, text.Cut(o.form, 4)) && !w.isCue(o.Span) })
}

// precedes reports whether a was said before b, as far as dates and lines tell. What has no date is old.
func precedes(a, b *archive.Passage) bool {
	switch {
	case b.Line == 0: // being said now
		return true
	case a.Time.Day != b.Time.Day && b.Time.Day != 0:
		return a.Time.Day < b.Time.Day
	case a.Time.Clock != b.Time.Clock && a.Time.Clock != 0 && b.Time.Clock != 0:
		return a.Time.Clock < b.Time.Clock
	case a.Path == b.Path:
		return a.Line < b.Line
	}
	return b.Time.Day != 0
}

// newStatement picks the sentence of a correction that says what holds now.
func newStatement(sentences []sentence, old string) (best *sentence) {
	c, bestScore := readClaim(old), float32(-1)
	for i := range sentences {
		if s := &sentences[i]; s.canCorrect() {
			w := readWords(s.fact)
			signs := c.signs(&w, true)
			if score := 2*signs["swap"] + w.coverage(c.topic) + 0.3*(signs["change"]+signs["now"]+signs["ended_name"]) + 0.02*float32(len(w.words)); score > bestScore {
				best, bestScore = s, score
			}
		}
	}
	return best
}
