package store

import (
	"cmp"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
)

// takeRequest forgets what a prompt asks to have forgotten, with the request and the replies to what it names.
func (d *Draft) takeRequest(unwanted consolidate.Unwanted) {
	if d.timing == Live {
		d.noteMayForget(unwanted.Possibly)
	}
	var first *archive.Record
	sentences, pasted := unwanted.Sentences, []string(nil)
	if unwanted.WholeTurn {
		sentences, pasted = d.wholeTurn(sentences)
	}
	for _, s := range sentences {
		row, _ := d.RowFor(s)
		if row == nil {
			continue
		}
		first = cmp.Or(first, row)
		state := d.State(row.ID)
		occurrences := slices.Concat(state.Occurrences(), d.replyTo(row), pasted)
		// A "yes" or an "ok" tells nothing, and would take the same word elsewhere with it.
		if gist := consolidate.GistOf(row.Quote); !row.Lasts() && len(gist.Words) < 2 && !gist.Personal && pasted == nil {
			continue
		}
		for _, same := range d.Twins(state) {
			d.forgetAsAsked(&same.Record, same.Occurrences())
		}
		d.forgetAsAsked(row, occurrences)
		pasted = nil // one event carries them
	}
	for _, s := range unwanted.Request {
		if row, _ := d.RowFor(s); row != nil && first != nil {
			d.forgetRequest(row, first)
		}
	}
}

func (d *Draft) noteMayForget(sentences []consolidate.Sentence) {
	for _, s := range sentences {
		if row, _ := d.RowFor(s); row != nil {
			d.MayForget = append(d.MayForget, row.ID)
		}
	}
}

// wholeTurn returns all the user's sentences in the turn of some, and the occurrences of what was pasted among them.
func (d *Draft) wholeTurn(some []consolidate.Sentence) (own []consolidate.Sentence, pasted []string) {
	id, passages := some[0].Passage().Turn, d.captured
	if id == "" {
		return some, nil
	}
	if len(passages) == 0 || passages[0].Turn != id {
		passages = d.Keyed(archive.TurnKey(id), 0)
	}
	for _, p := range passages {
		if !p.IsQuoted() {
			own = append(own, d.Read(&p).Weigh("").Sentences...)
			continue
		}
		for _, sentence := range archive.SentenceTexts(p.Body()) {
			pasted = append(pasted, consolidate.OccurrenceID(&p, sentence))
		}
	}
	return own, pasted
}

func (d *Draft) forgetAsAsked(r *archive.Record, occurrences []string) {
	d.AddEvent(&archive.Event{
		ID: d.derivedID(archive.Forget, r.Occurrence), Kind: archive.Forget, Record: r.ID,
		Occurrences: occurrences, Words: WordsOf(r), Reason: consolidate.Said,
	})
}

// replyTo returns the occurrences in the reply to a prompt that was little but a record's words.
func (d *Draft) replyTo(r *archive.Record) (occurrences []string) {
	const lookedAhead, longestShort = 8, 400
	if r.Turn == "" || d.source(r) == nil || len(d.source(r).Text) > 2*len(r.Quote) {
		return nil
	}
	prompt := d.source(r)
	for _, p := range d.Around(prompt.Path, prompt.Line, 0, lookedAhead) {
		switch {
		case p.Session != r.Session || p.Line <= prompt.Line:
		case p.Role == archive.User:
			return occurrences
		case p.Role == archive.Assistant && len(p.Text) <= longestShort:
			for _, sentence := range archive.SentenceTexts(p.Body()) {
				occurrences = append(occurrences, consolidate.OccurrenceID(&p, sentence))
			}
		}
	}
	return occurrences
}
