package memfs

import (
	"cmp"
	"math"
	"slices"
	"time"

	"memfs/archive"
	"memfs/internal/ringlog"
	"memfs/internal/text"
	"memfs/protocol"
	"memfs/recall"
)

const (
	explanationsFolder  = "explanations"
	largestExplanations = 512 << 10
)

// An Explanation says why a prompt got what it got.
type Explanation struct {
	Time    string `json:"time"`
	Session string `json:"session"`
	// Parts are the stretches of the prompt that were judged, the most convincing first.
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

// ExplainHit returns why a hit ranks where it does.
func (m *Memory) ExplainHit(hit Hit) ExplainedCandidate {
	shares, gateShares := cmp.Or(m.Model, recall.DefaultModel()).Shares(hit)
	return ExplainedCandidate{hit.ID, hit.Path, hit.Line, text.Cut(hit.Text, explainedText), hit.Score, "", shares, gateShares}
}

func (t *turn) explain(rendered string) {
	e := Explanation{Time: t.m.timestamp(), Session: t.session.id, Judge: t.judgeFailure, Tokens: protocol.Tokens(rendered), Parts: []ExplainedPart{}, Items: []ExplainedItem{}}
	for i, v := range t.verdicts {
		part := ExplainedPart{Gate: math.Round(v.Gate*100) / 100, Open: v.Open(), Candidates: []ExplainedCandidate{}}
		if t.m.captures(t.event.project, t.event.Session) {
			part.Text = text.Cut(v.Part, 2*explainedText)
		}
		for j, hit := range v.Candidates {
			if i == 0 || part.Open {
				candidate := t.m.ExplainHit(hit)
				candidate.Cut = v.Cut[j]
				part.Candidates = append(part.Candidates, candidate)
			}
		}
		e.Parts = append(e.Parts, part)
	}
	for _, o := range slices.Concat(t.opening, t.offers) {
		e.Items = append(e.Items, ExplainedItem{o.ID, text.Cut(o.Text, explainedText), o.cut})
	}
	e.Milliseconds = float64(time.Since(t.started).Microseconds()) / 1000
	_ = ringlog.Append(t.m.statePath(explanationsFolder, "log"), archive.Encode(e), largestExplanations) // an answer matters more than its explanation
}

// Explain returns why recent prompts got what they got, the latest first. With a session, only that session's.
func (m *Memory) Explain(session string, limit int) []Explanation {
	return ringlog.Latest(m.statePath(explanationsFolder, "log"), limit, func(e Explanation) bool { return session == "" || e.Session == session })
}
