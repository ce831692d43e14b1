// Package recall finds the passages that answer a question, and decides whether any does.
//
// A question (question.go) becomes weighted terms. BM25 picks candidates from the index (candidates.go); features
// of their surroundings, speaker and date choose which to read (context.go); features of their text order
// those (reading.go); and the gate (gate.go) decides on each part of a prompt (parts.go) by its best passages.
// Each step is a weighted sum of named features, so every score can be explained.
package recall

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/internal/meaning"
	"memfs/internal/text"
	"memfs/recall/index"
)

// Options narrows a search.
type Options struct {
	Now   time.Time
	Limit int
	// Projects are seen besides what is global, unless AllProjects is set.
	Projects    []string
	AllProjects bool
	// ToolOutput lets tools' results be found.
	ToolOutput bool
	// WordsAlone leaves meaning out.
	WordsAlone bool
	// AsOf, if set, leaves out what is dated later.
	AsOf dates.Day
	Only Only
	// Filter has the last word on what Search and Gate show.
	Filter Filter
	// Model is DefaultModel if nil.
	Model *Model
	// Observe, if set, is shown every candidate before the best are read. Fitting needs them all.
	Observe func(Hit)
}

// A Filter knows what the index does not: which words were corrected, forgotten, or said too lately to need recalling.
type Filter interface {
	// Admit reports whether a passage may be shown at all. It may put a better citation in its place.
	Admit(p *archive.Passage) bool
	// Hidden returns the sentences of a passage that must not be shown, by their position among archive.Sentences.
	// Each has the passage that says what holds instead, or nil.
	Hidden(p *archive.Passage) map[int]*archive.Passage
	// Lasts reports whether a passage holds one of the user's lasting statements.
	Lasts(p *archive.Passage) bool
	// Weigh says what a turn of the user's tells. For any other passage it says nothing.
	Weigh(p *archive.Passage) Weighing
	// Nearest returns the numbers of the passages with the lasting statements that are closest to a meaning.
	Nearest(to *meaning.Vector) []int
}

// A Weighing is what a turn tells that may still hold.
type Weighing struct {
	// Odds are the log-odds that each sentence lasts, and Tells marks those that are worth showing by that.
	Odds  []float32
	Tells []bool
	// States is set unless the turn only asks.
	States bool
}

// IsRequest reports whether it is a turn that tells nothing.
func (w Weighing) IsRequest() bool { return w.Tells != nil && !slices.Contains(w.Tells, true) }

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
	// Records are those quoted from Text, and Conflicts the ids of records that say otherwise and are not settled.
	Records   []*archive.Record `json:"records,omitempty"`
	Conflicts []string          `json:"conflicts,omitempty"`
	// Follows is the id of the hit that this one is a later statement to. Meant says which days its relative dates were,
	// and Ended is the last day of a plan or rule that is over.
	Follows string   `json:"follows,omitempty"`
	Meant   []string `json:"meant,omitempty"`
	Ended   string   `json:"ended,omitempty"`
	// Under is the line that the text belongs to: its parent in an outline, or the head of its table.
	Under string `json:"under,omitempty"`
	// More counts the passages of its list, section or day that there was no room for.
	More int `json:"more,omitempty"`
	// Through says which words of the question were matched by near ones.
	Through []Through `json:"through,omitempty"`
	// Probability is the judge's, when it was asked.
	Probability *float64 `json:"probability,omitempty"`

	// Marks are the matching words in Text.
	Marks    []text.Span     `json:"-"`
	Passage  archive.Passage `json:"-"`
	Features []float32       `json:"-"`
	// Coverage is the share of the question that the passage and its neighbours hold.
	Coverage float64 `json:"-"`
	// Gate is the log-odds that the passage answers the prompt, from GateFeatures. Only Gate sets them.
	Gate         float64   `json:"-"`
	GateFeatures []float32 `json:"-"`
	GateKind     GateKind  `json:"-"`
	// Aged marks a report on work that has had time to move on.
	Aged bool `json:"-"`
}

// ShownID is the id by which a model knows the hit: that of its record, if it has just one.
func (h Hit) ShownID() string {
	if len(h.Records) == 1 {
		return h.Records[0].ID
	}
	return h.ID
}

// Matched returns the first few different words at its marks.
func (h Hit) Matched() (words []string) {
	const most = 8
	for _, mark := range h.Marks {
		if word := strings.ToLower(mark.Of(h.Text)); len(words) < most && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// PassageID returns the ID of the hits whose passage has the given sum.
func PassageID(sum uint64) string { return fmt.Sprintf("p%012x", sum>>16) }

func newSearch(ix *index.Index, query string, options Options) *search {
	if options.Model == nil {
		options.Model = DefaultModel()
	}
	today := dates.DayOf(options.Now)
	s := &search{question: parseQuestion(query, today), Options: options, ix: ix, today: today}
	for _, project := range options.Projects {
		s.scopes = append(s.scopes, index.ProjectHash(project))
	}
	return s
}

// WarmUp loads what a question will need, so that a caller can have it done while it waits for something else.
func WarmUp(query string) {
	parseQuestion(query, 0)
	DefaultModel()
	answerWords()
}

// Search ranks passages for a query, with no gate.
func Search(ix *index.Index, query string, options Options) ([]Hit, error) {
	const longestQuery = 4 * longestPart
	if len(query) > longestQuery {
		query = text.Cut(query, longestQuery/2) + "\n" + strings.ToValidUTF8(query[len(query)-longestQuery/2:], "")
	}
	s := newSearch(ix, query, options)
	lookNear(s)
	ranked, err := s.rank(options.Limit)
	hits, _ := s.hits(ranked, options.Limit)
	return hits, err
}

// related rules out a note that was a candidate only for standing next to a match, or for a date in another year.
// A turn of a conversation may well answer without repeating a word.
func (s *search) related(c *candidate) bool {
	f := &c.features
	oneCharacter := c.own.count() == 1 && c.own&s.core == 0 // 书 in 读书会 and 书店
	isNear := f[sentenceLikeness] >= 0.35 || f[lasts] > 0 && f[sentenceLikeness] >= 0.2 || f[nearestWord] >= 0.5
	return isNear || f[mentionsTheDate] > 0 || c.own != 0 && !oneCharacter || f[onTheDay]+f[inTheWeeks]+f[inTheMonths] > 0 || f[answersQuestion] > 0 || c.doc.Speaker != 0 && c.near&s.core != 0
}

func (s *search) observePicks(candidates []*candidate) {
	for _, c := range candidates {
		if p, err := s.ix.Read(c.number, c.doc); err == nil {
			s.Observe(Hit{Path: p.Path, Line: p.Line, Passage: p, Features: slices.Clone(c.features[:indexFeatures])})
		}
	}
}

// HasPassageID reports whether the ID of a passage with the given sum starts with prefix.
func HasPassageID(sum uint64, prefix string) bool {
	for i := 1; i < len(prefix); i++ {
		if i > 12 || prefix[i] != "0123456789abcdef"[sum>>(64-4*i)&15] {
			return false
		}
	}
	return true
}
