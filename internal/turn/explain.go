package turn

import (
	"math"
	"path/filepath"
	"strings"
	"time"

	"memfs/archive"
	"memfs/internal/ringlog"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/protocol"
	"memfs/recall"
)

// largestReport bounds each of the logs of reports.
const largestReport = 512 << 10

// An Explanation says why a prompt got what it got.
type Explanation struct {
	Time    string `json:"time"`
	Session string `json:"session"`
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
}

const explainedText = 160

func (t *turn) explain(offers []offer) error {
	e := Explanation{
		Time: t.store.Timestamp(), Session: t.session.ID, Judge: t.judgeFailure, Tokens: protocol.Tokens(t.response.Context),
		Parts: []ExplainedPart{}, Items: []ExplainedItem{},
	}
	for i, v := range t.answers.Verdicts {
		part := ExplainedPart{Gate: math.Round(v.Gate*100) / 100, Open: v.Open(), Candidates: []ExplainedCandidate{}}
		if t.keeps {
			part.Text = text.Cut(v.Part, 2*explainedText)
		}
		for j := 0; (i == 0 || part.Open) && j < len(v.Candidates); j++ {
			hit := v.Candidates[j]
			shares, gateShares := recall.DefaultModel().Shares(hit)
			part.Candidates = append(part.Candidates, ExplainedCandidate{
				hit.ID, hit.Path, hit.Line, text.Cut(hit.Text, explainedText), hit.Score, v.Cut[j], hit.Through, shares, gateShares,
			})
		}
		e.Parts = append(e.Parts, part)
	}
	for _, o := range offers {
		e.Items = append(e.Items, ExplainedItem{o.ID, text.Cut(o.Text, explainedText), o.cut})
	}
	e.Milliseconds = float64(time.Since(t.started).Microseconds()) / 1000
	return ringlog.Append(explanationLog(t.store), archive.Encode(e), largestReport)
}

func explanationLog(st *store.Store) string { return filepath.Join(st.State.ReportsDir(), "log") }

// Explanations returns those of recent prompts, the latest first, in the sessions whose id starts as given.
func Explanations(st *store.Store, session string, limit int) ([]Explanation, error) {
	const shortestPrefix = 8
	return ringlog.Latest(explanationLog(st), limit, func(e Explanation) bool {
		return session == "" || e.Session == session || len(session) >= shortestPrefix && strings.HasPrefix(e.Session, session)
	})
}
