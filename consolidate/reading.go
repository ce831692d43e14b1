package consolidate

import (
	"slices"
	"strconv"
	"strings"

	"memfs/archive"
	"memfs/internal/text"
)

// A Reading is a passage with its sentences classified. Making one needs no ledger, so it can be done in parallel.
type Reading struct {
	Passage *archive.Passage
	// Sentences is empty for a tool's output, of which nothing is ever made.
	Sentences []Sentence
	voice     voice
}

// A Sentence is a sentence of a passage, with what it takes to make its record.
type Sentence struct {
	*sentence
	reading *Reading
	// Lasting is the type of record that it gets unasked, or "".
	Lasting    string
	Occurrence Occurrence
}

// Read classifies a passage.
func (v Voices) Read(p *archive.Passage) *Reading {
	r := &Reading{Passage: p, voice: v.of(p)}
	if r.voice == nobody {
		return r
	}
	sentences := readSentences(p)
	r.Sentences = make([]Sentence, len(sentences))
	for i := range sentences {
		s := Sentence{sentence: &sentences[i], reading: r}
		s.Occurrence = s.occurrence()
		r.Sentences[i] = s
	}
	if p.Record == nil {
		markLasting(r, sentences)
	}
	return r
}

// Prepare does ahead, and so in parallel, the costly part of making the records.
func (r *Reading) Prepare() {
	for _, s := range r.Sentences {
		if s.Lasting != "" && r.IsUsers() {
			s.frameOnce()
		}
	}
}

// IsUsers reports whether the words are the user's own, which alone can correct anything.
func (r *Reading) IsUsers() bool { return r.voice == owner }

// Follows reports whether r is what its speaker said next after previous, a reply in between aside.
func (r *Reading) Follows(previous *Reading) bool {
	if previous == nil || r.Passage.Session != previous.Passage.Session || r.Passage.Role != previous.Passage.Role {
		return false
	}
	return r.Passage.Role != archive.NoRole || !r.Passage.StartsSection
}

// Text returns the sentence as it stands in the passage's body.
func (s Sentence) Text() string { return s.Of(s.reading.Passage.Body()) }

// Passage returns the one that it is in.
func (s Sentence) Passage() *archive.Passage { return s.reading.Passage }

// Line returns the line on which it starts.
func (s Sentence) Line() int { return s.reading.Passage.LineAt(s.reading.Passage.BodyStart + s.Start) }

// Claims reports whether it says how things are, as a question, a request or pasted material does not.
func (s Sentence) Claims() bool { return s.mood == claims }

// Asks reports whether it is a question or a request.
func (s Sentence) Asks() bool { return s.mood == asks || s.mood == requests }

// MayBeCorrectedBy reports whether it is a person's claim that shares a word with a later one.
func (s Sentence) MayBeCorrectedBy(later string) bool {
	said := readWords(later)
	return s.reading.voice >= stranger && s.Claims() && said.sharesWord(s.lower) && Normal(s.fact) != Normal(later)
}

func (s Sentence) occurrence() Occurrence {
	p := s.reading.Passage
	if p.Record != nil {
		return OccurrenceOf(p.Record)
	}
	return Occurrence{
		ID: OccurrenceID(p, s.Text()), Record: s.recordID(s.project(false)), When: p.When(),
		Derived: true, InNote: !archive.IsOwn(p.Path),
	}
}

// project is where the statement holds. A captured one about the user holds everywhere.
func (s Sentence) project(everywhere bool) string {
	p := s.reading.Passage
	mayWiden := s.reading.IsUsers() && archive.IsOwn(p.Path) && p.Project != archive.SessionScope(p.Session)
	if mayWiden && (everywhere || s.isPersonal()) {
		return ""
	}
	return p.Project
}

func (s Sentence) recordID(project string) string {
	if s.reading.voice == assistant { // never one record with the same words from the user
		project += " " + archive.Proposal
	}
	return RecordID(s.fact, project)
}

// Row returns the ledger's row for the sentence. With everywhere set, the user's captured words leave their project.
func (s Sentence) Row(everywhere bool) *archive.Record {
	p := s.reading.Passage
	if p.Record != nil {
		return p.Record
	}
	row := &archive.Record{
		Type: s.Lasting, Origin: archive.Derived, Occurrence: s.Occurrence.ID,
		SourceID: p.Path + ":" + strconv.Itoa(s.Line()), EventTime: p.Time.String(), Zone: p.Zone,
		Project: s.project(everywhere), Session: p.Session,
	}
	row.ID = s.recordID(row.Project)
	if row.Project != p.Project {
		row.SaidIn = p.Project
	}
	if archive.IsOwn(p.Path) {
		row.Turn, row.SourceID = p.Turn, p.Path+":"+p.Turn
	}
	if s.reading.voice == assistant {
		row.Type = archive.Proposal
	}
	if s.reading.IsUsers() {
		row.Frame = s.frameOnce()
	}
	s.describe(row, s.reading.voice)
	return row
}

func (s *sentence) frameOnce() string {
	if s.frame == nil {
		s.frame = new(FrameOf(s.fact))
	}
	return *s.frame
}

// FrameOf returns what a statement shares with those that differ from it in one value only, or "".
func FrameOf(fact string) string {
	const longest = 100
	words := strings.Fields(text.Cut(fact, longest))
	narrates := slices.ContainsFunc(words[:max(len(words)-1, 0)], isPastTense)
	if len(fact) > longest || narrates && !slices.Contains(words, "is") && !slices.Contains(words, "are") {
		return ""
	}
	c := readClaim(fact)
	return c.frame()
}

// SameValue reports whether two statements of one frame give the same value.
func SameValue(a, b string) bool {
	first, second := readClaim(a), readClaim(b)
	return first.coverage(second.value) > 0.9 && second.coverage(first.value) > 0.9
}
