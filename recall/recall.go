// Package recall finds the passages that answer a question, and decides whether any does.
//
// A question (question.go) becomes weighted terms. BM25 picks candidates from the index (candidates.go); features
// of their surroundings, speaker and date choose which to read (context.go); features of their text order
// those (reading.go); and the gate (gate.go) judges each part of a prompt (parts.go) by its best passages.
// Each step is a weighted sum of named features, so every score can be explained.
package recall

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/recall/index"
)

// Options narrows a search.
type Options struct {
	Now   time.Time
	Limit int
	// Project is seen besides what is global, unless AllProjects is set.
	Project     string
	AllProjects bool
	// ToolOutput lets tools' results be found.
	ToolOutput bool
	// AsOf, if set, leaves out what is dated later.
	AsOf dates.Day
	// Hide, if set, is asked about each sentence before it is shown.
	Hide func(p *archive.Passage, sentence string) bool
	// Model is DefaultModel if nil.
	Model *Model
	// Observe, if set, is shown every candidate before the best are read. Fitting needs them all.
	Observe func(Hit)
}

// A Hit is a passage that was found.
type Hit struct {
	// ID is the same for equal passages, wherever they stand.
	ID string `json:"id"`
	// Path is relative to the folder, with forward slashes. Line counts from 1.
	Path    string `json:"path"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	// Time is empty when the passage has no date.
	Time    string `json:"time"`
	Speaker string `json:"speaker,omitempty"`
	Project string `json:"project,omitempty"`
	// Text is the passage or, of a long one, the sentences that match best.
	Text  string  `json:"text"`
	Score float64 `json:"score"`

	// Marks are the matching words in Text.
	Marks    []text.Span     `json:"-"`
	Passage  archive.Passage `json:"-"`
	Features []float32       `json:"-"`
	// Coverage is the share of the question that the passage and its neighbours hold.
	Coverage float64 `json:"-"`
	// Gate is the log-odds that the passage answers the prompt, from GateFeatures. Only Recall sets them.
	Gate         float64   `json:"-"`
	GateFeatures []float32 `json:"-"`
}

// PassageID returns the ID of the hits whose passage has the given sum.
func PassageID(sum uint64) string { return fmt.Sprintf("p%012x", sum>>16) }

func newSearch(ix *index.Index, query string, options Options) *search {
	if options.Model == nil {
		options.Model = DefaultModel()
	}
	today := dates.DayOf(options.Now)
	return &search{question: parseQuestion(query, today), Options: options, ix: ix, today: today}
}

// Search ranks passages for a query, with no gate.
func Search(ix *index.Index, query string, options Options) ([]Hit, error) {
	const longestQuery = 4 * longestPart
	if len(query) > longestQuery {
		query = text.Cut(query, longestQuery/2) + "\n" + strings.ToValidUTF8(query[len(query)-longestQuery/2:], "")
	}
	s := newSearch(ix, query, options)
	ranked, err := s.rank(options.Limit)
	hits, _ := s.hits(ranked, options.Limit)
	return hits, err
}

// hits turns the best candidates that have something to show into hits, and returns those candidates too.
func (s *search) hits(ranked []*candidate, limit int) (hits []Hit, shownOf []*candidate) {
	r := newReader(s.question)
	for _, c := range ranked {
		if len(hits) == limit {
			break
		}
		if !s.related(c) {
			continue
		}
		shown, marks := s.excerpt(r, c)
		if shown.End == 0 {
			continue
		}
		p := c.passage
		hit := Hit{
			ID: PassageID(c.doc.Sum), Path: p.Path, Time: p.Time.String(), Speaker: p.Speaker, Project: p.Project, Text: shown.Of(p.Text),
			Score: math.Round(float64(c.score)*1e4) / 1e4, Marks: marks, Passage: p, Features: c.features[:],
			Coverage: float64(ratio(s.mass((c.own|c.near)&s.core), s.mass(s.core&s.known))),
		}
		hit.Line, hit.EndLine = p.LineAt(shown.Start), p.LineAt(shown.End)
		hits, shownOf = append(hits, hit), append(shownOf, c)
	}
	return hits, shownOf
}

// related rules out a note that was a candidate only for standing next to a match, or for a date in another year.
// A turn of a conversation may well answer without repeating a word.
func (s *search) related(c *candidate) bool {
	f := &c.features
	return c.own != 0 || f[onTheDay]+f[inTheWeeks]+f[inTheMonths] > 0 || f[answersQuestion] > 0 || c.doc.Speaker != 0 && f[windowCoverage] > 0
}

func (s *search) observePicks(candidates []*candidate) {
	for _, c := range candidates {
		if p, err := s.ix.Read(c.number, c.doc); err == nil {
			s.Observe(Hit{Path: p.Path, Line: p.Line, Features: slices.Clone(c.features[:indexFeatures])})
		}
	}
}
