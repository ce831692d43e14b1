// Package change compares two statements, and says how the later bears on the earlier.
//
// Compare lines up their words (align.go) and returns Evidence. A statement is replaced only where the later plainly
// says so (plain.go); for the rest a fitted model weighs the evidence (relation.go). It reads no file and keeps no state.
package change

import (
	"slices"
	"strconv"
	"strings"

	"memfs/internal/meaning"
	"memfs/internal/text"
)

// A Statement is something that was said, ready to be compared.
type Statement struct {
	Wording
	clauses []text.Span
	vector  meaning.Vector
	// reply is the start of what the assistant answered, which often says the same more fully.
	reply                      Wording
	withReply                  meaning.Vector
	wordVectors, clauseVectors []meaning.Measured
}

// Of reads a statement. The reply may be "".
func Of(said, reply string) *Statement { return of(said, reply, nil) }

// OfSubject reads a text for what it is about, which may well be a change: a move, a divorce.
func OfSubject(said string) *Statement { return of(said, "", []string{"change", "becomes", "stops"}) }

func of(said, reply string, ordinary []string) *Statement {
	const longestReply = 300
	reply = text.Cut(reply, longestReply)
	s := &Statement{Wording: read(said, ordinary), vector: meaning.OfText(said), reply: Read(reply)}
	s.withReply = s.vector.Plus(new(meaning.OfText(reply)))
	for _, sentence := range text.Sentences(s.lower) {
		for _, clause := range text.Clauses(sentence.Of(s.lower)) {
			s.clauses = append(s.clauses, text.Span{Start: sentence.Start + clause.Start, End: sentence.Start + clause.End})
		}
	}
	for _, clause := range s.clauses {
		s.clauseVectors = append(s.clauseVectors, meaning.OfText(clause.Of(s.lower)).Measured())
	}
	if reply != "" {
		s.clauseVectors = append(s.clauseVectors, meaning.OfText(reply).Measured())
	}
	s.wordVectors = make([]meaning.Measured, len(s.Words))
	for i, w := range s.Words {
		s.wordVectors[i] = meaning.OfText(w.Of(s.lower)).Measured()
	}
	return s
}

// Vector is the meaning of the statement with its reply.
func (s *Statement) Vector() *meaning.Vector { return &s.withReply }

// wordsOfChange are the groups of cues by which a text may take something back.
var wordsOfChange = []string{"explicit", "hesitates", "change", "becomes", "stops", "now"}

// MayChange reports whether a folded text has a word of change. Most have none, and need no search.
func MayChange(lower string) bool {
	w := Wording{lower: lower, Cues: cueWords().Find(lower)}
	return w.mayChange()
}

// OwnsMistake reports whether a folded text says that what it corrects was never so.
func OwnsMistake(lower string) bool {
	cues := cueWords().Find(lower)
	return cues.Has("explicit") && !cues.Has("now")
}

func (w *Wording) mayChange() bool {
	return w.Cues.Has(wordsOfChange...) || w.Cues.Has("denies") && text.HasPhrase(w.lower, "but")
}

// isIn reports whether a plain word is part of a phrase of one of some groups.
func (w *Wording) isIn(word Word, groups ...string) bool {
	return word.Kind == Plain && slices.ContainsFunc(w.Cues, func(cue text.Match) bool {
		return cue.Start <= word.Start && word.End <= cue.End && isAny(cue, groups...)
	})
}

// Says reports whether a text has all the words of another in their order, and denies something only if that does.
func (w *Wording) Says(other *Wording) bool {
	rest := other.Words
	for _, word := range w.Words {
		if len(rest) > 0 && word.Form == rest[0].Form {
			rest = rest[1:]
		}
	}
	return len(rest) == 0 && w.Cues.Has("denies", "stops") == other.Cues.Has("denies", "stops")
}

// Topic returns the text without its words of change, or a search for "now" would find every other correction.
func (w *Wording) Topic() string {
	topic := []byte(w.lower)
	for _, cue := range w.Cues {
		if isAny(cue, wordsOfChange...) {
			copy(topic[cue.Start:], strings.Repeat(" ", cue.End-cue.Start))
		}
	}
	return string(topic)
}

// Frame returns what a statement shares with those that give another value for the same thing, or "" if it does
// not give exactly one value for something.
func (w *Wording) Frame() string {
	var parts []string
	runs, inValue := 0, false
	for i, word := range w.Words {
		// In "my train on Friday is 45 euros" the first value only says which thing is meant.
		inValue = inValue && !slices.ContainsFunc(w.Cues, func(cue text.Match) bool {
			return cue.Is("single") && w.Words[i-1].End <= cue.Start && cue.End <= word.Start
		})
		// One can use, like or visit any number of named things.
		isValue := word.isQuantity() || word.Kind == Name && len(parts) > 0 && w.Cues.Has("single")
		if isValue && !inValue {
			runs, parts = runs+1, append(parts, "="+strconv.Itoa(int(min(word.Kind, Number))))
		} else if !isValue && !w.isIn(word, units...) {
			parts = append(parts, word.Form)
		}
		inValue = isValue || inValue && w.isIn(word, units...)
	}
	if runs != 1 || len(parts) < 2 || w.Cues.Has("adds", "once") {
		return ""
	}
	return strings.Join(parts, " ")
}
