package consolidate

import (
	"math"

	"memfs/archive"
)

// A Reading is a passage with its sentences classified. Making one needs no ledger, so it can be done in parallel.
type Reading struct {
	Passage *archive.Passage
	// Sentences is empty for a tool's output, of which nothing is ever made.
	Sentences []Sentence
	voice     voice
	// weighed and reply are set by Weigh.
	weighed bool
	reply   string
}

// A Sentence is a sentence of a passage, with what it takes to make its record.
type Sentence struct {
	*sentence
	reading *Reading
	weighing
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
		s := Sentence{sentence: &sentences[i], reading: r, weighing: weighing{odds: math.MinInt8}}
		s.Occurrence = s.occurrence()
		r.Sentences[i] = s
	}
	return r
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

// IsProse reports whether it is words, and not code, a log or a quotation.
func (s Sentence) IsProse() bool { return s.mood != pastes && Normal(s.quote) != "" }

// Asks reports whether it is a question or a request.
func (s Sentence) Asks() bool { return s.mood == asks || s.mood == requests }

// MayBeCorrectedBy reports whether it is a person's claim that shares a word with a later one.
func (s Sentence) MayBeCorrectedBy(later string) bool {
	return s.reading.voice >= stranger && s.Claims() && GistOf(later).Touches(GistOf(s.fact)) && Normal(s.fact) != Normal(later)
}

func (s Sentence) occurrence() Occurrence {
	p := s.reading.Passage
	if p.Record != nil {
		return OccurrenceOf(p.Record)
	}
	return Occurrence{
		ID: OccurrenceID(p, s.Text()), Record: s.recordID(p.Project), When: p.When(),
		Derived: true, InNote: !archive.IsOwn(p.Path),
	}
}
