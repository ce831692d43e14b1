package memfs

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/recall"
)

// An Inspection is a record or hit with its source and its history.
type Inspection struct {
	// Record is the record, or for a hit that is no record, as much of one as it has.
	Record
	// Surroundings are the passages around the source, the source included.
	Surroundings []Hit  `json:"surroundings"`
	History      []Step `json:"history"`
}

// A Step is something that happened to a record.
type Step struct {
	Time string `json:"time"`
	// What is "said", or the kind of event.
	What string `json:"what"`
	// Other is the record on the other side of a link, with its words, and Outward says that this record is the one that acted.
	Other      string `json:"other,omitempty"`
	OtherQuote string `json:"other_quote,omitempty"`
	Outward    bool   `json:"outward,omitempty"`
	Undone     bool   `json:"undone,omitempty"`
}

// Relation says the step in words that Other can follow: "superseded by", "conflicts with".
func (s Step) Relation() string {
	switch {
	case s.What == archive.Supersede && s.Outward:
		return "supersedes"
	case s.What == archive.Supersede && s.Other == "":
		return "superseded"
	case s.What == archive.Supersede:
		return "superseded by"
	case s.What == archive.Conflict:
		return "conflicts with"
	}
	return s.What
}

// Inspect shows a record or a hit in full.
func (m *Memory) Inspect(ctx context.Context, id string) (Inspection, error) {
	var result Inspection
	_, err := m.look(ctx, complete, func(v *view) error {
		named, err := v.resolve(id)
		if err != nil {
			return err
		}
		if result = (Inspection{History: []Step{}}); named.record == "" {
			p := named.passages[0]
			c := v.forPeople()
			hit := c.whole(&p)
			if v.annotate(&hit); len(hit.Records) != 1 {
				result.Record = Record{consolidate.State{Record: archive.Record{
					ID: hit.ID, Type: "passage", Quote: hit.Text, EventTime: hit.Time, Status: consolidate.Active, Project: hit.Project,
				}}, hit.Path, hit.Line}
				result.Surroundings, err = v.surroundings(result.Path, result.Line)
				return err
			}
			named.record = hit.Records[0].ID
		}
		result.Record = v.located(v.state(named.record))
		result.History = v.history(result.State)
		if result.Surroundings = []Hit{}; result.Path != "" && !archive.IsLedger(result.Path) && result.Origin != archive.FromSkill {
			result.Surroundings, err = v.surroundings(result.Path, result.Line)
		}
		return err
	})
	return result, err
}

func (v *view) history(state consolidate.State) (steps []Step) {
	for _, saying := range state.Sayings {
		steps = append(steps, Step{Time: saying.EventTime, What: "said"})
	}
	for _, e := range slices.CompactFunc(slices.Clone(state.History), func(a, b *archive.Event) bool { return a.ID == b.ID }) {
		step := Step{Time: e.CreatedAt, What: e.Kind, Other: e.By, Outward: e.By == state.ID, Undone: !v.ledger.InForce(e)}
		if step.Outward {
			step.Other = e.Record
		}
		if other, _ := v.ledger.State(step.Other); other.Status != consolidate.Purged {
			step.OtherQuote = other.Quote
		}
		steps = append(steps, step)
	}
	return steps
}

// surroundings returns the passage that holds a line, with two on each side.
func (v *view) surroundings(path string, line int) ([]Hit, error) {
	passages, err := v.ix.Around(path, line, 2, 2)
	if errors.Is(err, fs.ErrNotExist) {
		err = hint("`memfs search` shows paths", "%s is not a memory file", path)
	}
	hits, c := []Hit{}, v.forPeople()
	for _, p := range passages {
		if p.Text != "" && c.Admit(&p) {
			hits = append(hits, c.whole(&p))
		}
	}
	return hits, err
}

// whole shows all of a passage, but for the sentences that the censor holds back.
func (c *censor) whole(p *archive.Passage) Hit {
	hit := recall.Quote(p, text.Span{End: len(p.Text)})
	hit.Text = withoutSentences(p, func(sentence string) bool { return !c.shows(p, sentence) })
	return hit
}

// withoutSentences returns a passage's text with a mark in place of each sentence that is to go.
// Its full stop stays, or the mark would join the next sentence, which would lose its record and its history.
func withoutSentences(p *archive.Passage, goes func(sentence string) bool) string {
	kept := p.Text
	for _, span := range slices.Backward(archive.Sentences(p.Body())) {
		if sentence := span.Of(p.Body()); goes(sentence) {
			end := span.Start + len(strings.TrimRight(sentence, `.!?。！？"'”’）)」』*`))
			kept = kept[:p.BodyStart+span.Start] + purgedMark + kept[p.BodyStart+end:]
		}
	}
	return kept
}
