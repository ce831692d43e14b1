package turn

import (
	"cmp"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/internal/ringlog"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/protocol"
	"memfs/recall"
)

// largestReport bounds each of the logs of reports.
const largestReport = 2 << 20

// An Explanation says why a prompt got what it got.
type Explanation struct {
	Time    string `json:"time"`
	Session string `json:"session"`
	// Turn is the prompt's id. It is empty for the start of a session, and for a tool's failure.
	Turn string `json:"turn,omitempty"`
	// Prompt is the start of its words, unless capture is off. IsAcknowledgement says that they ask for nothing.
	Prompt            string `json:"prompt,omitempty"`
	IsAcknowledgement bool   `json:"acknowledgement,omitempty"`
	// Brief has the items of a brief that was given. IsStart is set if it came with no prompt.
	Brief   []ExplainedItem `json:"brief,omitempty"`
	IsStart bool            `json:"start,omitempty"`
	// Parts are those of the prompt that the gate looked at, the most convincing first.
	Parts []ExplainedPart `json:"parts"`
	// Items are what was offered for the block.
	Items []ExplainedItem `json:"items"`
	// Judge is why the judge let nothing through, if it failed.
	Judge  string `json:"judge,omitempty"`
	Tokens int    `json:"tokens"`
	// Milliseconds is the time from reading the event to having the answer.
	Milliseconds float64 `json:"ms"`
}

// An ExplainedPart is the gate's verdict on one part of a prompt.
type ExplainedPart struct {
	// Text is empty when capture is off.
	Text string `json:"text"`
	// Gate is the log-odds that the part is answered; the gate opens at 0.
	Gate       float64              `json:"gate"`
	Open       bool                 `json:"open"`
	Candidates []ExplainedCandidate `json:"candidates"`
}

// An ExplainedCandidate is a passage that was ranked near the top.
type ExplainedCandidate struct {
	ID    string  `json:"id"`
	Path  string  `json:"path"`
	Line  int     `json:"line"`
	Text  string  `json:"text"`
	Score float64 `json:"score"`
	// Cut is why it was no answer, or "".
	Cut string `json:"cut"`
	// Through says which words of the prompt it matched by near ones.
	Through []recall.Through `json:"through,omitempty"`
	// Shares and GateShares are what each feature added to Score and to the gate's odds, the largest first.
	Shares     []recall.Share `json:"features"`
	GateShares []recall.Share `json:"gate_features,omitempty"`
}

// An ExplainedItem is a memory that passed the gate, or needed none.
type ExplainedItem struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Cut is why it was left out all the same, or "".
	Cut string `json:"cut"`
	// Why is one of the reasons for an offer or, in a brief, the section. Words are those that matched the prompt's.
	Why   string   `json:"why,omitempty"`
	Words []string `json:"words,omitempty"`
}

const explainedText = 160

func (t *turn) explain(offers []offer) error {
	e := Explanation{
		Time: t.store.Timestamp(), Session: t.session.ID, Judge: t.judgeFailure, Tokens: protocol.Tokens(t.response.Context),
		Parts: []ExplainedPart{}, Items: []ExplainedItem{},
	}
	if e.IsStart = t.question == ""; t.Kind == Prompted {
		e.Turn, e.IsAcknowledgement = t.session.LastPrompt, recall.IsAcknowledgement(t.question)
	}
	if t.keeps {
		e.Prompt = text.Cut(t.question, 2*explainedText)
	}
	for _, item := range t.brief.Items {
		e.Brief = append(e.Brief, ExplainedItem{ID: cmp.Or(append(item.Sources, item.ID)...), Text: text.Cut(item.Text, explainedText), Why: item.Section})
	}
	for i, v := range t.answers.Verdicts {
		part := ExplainedPart{Gate: math.Round(v.Gate*100) / 100, Open: v.Open(), Candidates: []ExplainedCandidate{}}
		if t.keeps {
			part.Text = text.Cut(v.Part, 2*explainedText)
		}
		for j := 0; (i == 0 || part.Open) && j < len(v.Candidates); j++ {
			hit := v.Candidates[j]
			shares, gateShares := recall.DefaultModel().Shares(hit)
			if !t.keeps { // they are the prompt's words
				hit.Through = nil
			}
			part.Candidates = append(part.Candidates, ExplainedCandidate{
				hit.ID, hit.Path, hit.Line, text.Cut(hit.Text, explainedText), hit.Score, v.Cut[j], hit.Through, shares, gateShares,
			})
		}
		e.Parts = append(e.Parts, part)
	}
	for _, o := range offers {
		item := ExplainedItem{ID: o.ID, Text: text.Cut(o.Text, explainedText), Cut: o.cut, Why: o.why}
		if t.keeps {
			item.Words = o.matched
		}
		e.Items = append(e.Items, item)
	}
	e.Milliseconds = float64(time.Since(t.started).Microseconds()) / 1000
	return ringlog.Append(explanationLog(t.store), archive.Encode(e), largestReport)
}

func explanationLog(st *store.Store) string { return filepath.Join(st.State.ReportsDir(), "log") }

// Explanations returns those of recent prompts, the latest first, in the sessions whose id starts as given.
// withStarts adds those of the briefs that came with no prompt.
func Explanations(st *store.Store, session string, limit int, withStarts bool) ([]Explanation, error) {
	const shortestPrefix = 8
	return ringlog.Latest[Explanation](explanationLog(st), limit, func(row []byte) bool {
		its := gjson.GetBytes(row, "session").Str
		isIn := session == "" || its == session || len(session) >= shortestPrefix && strings.HasPrefix(its, session)
		return isIn && (withStarts || !gjson.GetBytes(row, "start").Bool())
	})
}
