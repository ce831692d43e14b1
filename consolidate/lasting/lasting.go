// Package lasting decides whether a sentence is worth keeping, as what type, and for whom.
// It is a few linear models over words, cues and meaning, which `go run ./eval -only lasting -refit` fits.
package lasting

import (
	_ "embed"
	"math"
	"slices"

	"memfs/archive"
	"memfs/internal/linear"
)

// A Head is one of the models.
type Head int

// The heads. A sentence lasts, or asks to forget, by what it says as a whole, plus what its most telling clause says.
const (
	WholeLasts Head = iota
	ClauseLasts
	ReplyTells
	ClauseBelongs
	IsPersonal
	WholeForgets
	ClauseForgets
	// FirstPointer and FirstType are followed by one for each other Pointer and each other of Types.
	FirstPointer
	FirstType = FirstPointer + Head(Pointers)
	Heads     = FirstType + Head(len(Types))
)

// A Pointer is how a request to forget says which message it means.
type Pointer int

// The pointers.
const (
	LastMessage Pointer = iota
	ThisMessage
	Named
	Pointers
)

// Types are those that a statement can get.
var Types = [...]string{archive.Fact, archive.Decision, archive.Constraint, archive.Preference}

// A Model has the weights of each head in turn.
type Model string

// Shipped is the model that memfs uses.
//
//go:embed weights.bin
var Shipped Model

func (m Model) score(head Head, input linear.Input) float32 {
	return linear.Weights(m[int(head)*linear.SizeWithValues:]).Score(input)
}

// Odds returns the log-odds that a sentence lasts.
func (m Model) Odds(e Evidence) float32 {
	best := float32(math.Inf(-1))
	for _, clause := range e.Clauses {
		best = max(best, m.score(ClauseLasts, clause))
	}
	return best + m.score(WholeLasts, e.Whole) + e.Prior
}

// ByReply returns what the reply adds to those odds.
func (m Model) ByReply(e Evidence) float32 { return m.score(ReplyTells, e.Reply) }

// Forget returns the log-odds that a sentence asks for something to be forgotten.
func (m Model) Forget(e Evidence) float32 {
	return slices.Max(m.forgetting(e)) + m.score(WholeForgets, e.Whole)
}

// ForgettingClause returns the first clause that is about as likely to ask for it as any.
func (m Model) ForgettingClause(e Evidence) int {
	const about = 2
	scores := m.forgetting(e)
	best := slices.Max(scores)
	return slices.IndexFunc(scores, func(score float32) bool { return score >= best-about })
}

func (m Model) forgetting(e Evidence) []float32 {
	scores := make([]float32, len(e.Clauses))
	for i, clause := range e.Clauses {
		scores[i] = m.score(ClauseForgets, clause)
	}
	return scores
}

// PointerOdds returns, for each Pointer, the log-odds that such a request uses it.
func (m Model) PointerOdds(e Evidence) []float32 {
	return m.scores(FirstPointer, int(Pointers), e.Whole)
}

// Personal returns the log-odds that it is about the user, and so holds in every project.
func (m Model) Personal(e Evidence) float32 { return m.score(IsPersonal, e.Whole) }

// Type returns the likeliest of Types.
func (m Model) Type(e Evidence) string {
	scores := m.scores(FirstType, len(Types), e.Whole)
	return Types[slices.Index(scores, slices.Max(scores))]
}

func (m Model) scores(first Head, count int, input linear.Input) []float32 {
	scores := make([]float32, count)
	for i := range scores {
		scores[i] = m.score(first+Head(i), input)
	}
	return scores
}

// Statement returns the first and last clause of what lasts. It leaves out only those that are plainly a request
// or an aside, since a quote that lacks a part is worse than one that is too long.
func (m Model) Statement(e Evidence) (from, to int) {
	const plainly = -2.5
	from, to = 0, len(e.Clauses)-1
	for from < to && m.score(ClauseBelongs, e.Clauses[to]) < plainly {
		to--
	}
	for from < to && m.score(ClauseBelongs, e.Clauses[from]) < plainly {
		from++
	}
	return from, to
}
