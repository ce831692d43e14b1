package memfs

import (
	"maps"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
)

// A doom is everything that a purge has seen of its subject. A tombstone names exactly that,
// so what is said later, even in the same words or project, is not affected.
type doom struct {
	quotes                           []string
	records                          map[string]bool
	occurrences, turns, turnsTouched map[string]bool
	places                           []place
}

func (v *view) findDoomed(options PurgeOptions) (*doom, error) {
	d := &doom{records: map[string]bool{}, occurrences: map[string]bool{}, turns: map[string]bool{}, turnsTouched: map[string]bool{}}
	if options.ID == "" {
		for p := range v.passages(archive.IsOwn) {
			d.considerWhole(p, options)
		}
		if len(d.places) == 0 {
			return nil, hint("`memfs search --json` shows sessions and projects", "nothing is stored for %s", options.Session+options.Project)
		}
		return d, nil
	}
	named, err := v.resolve(options.ID)
	if err != nil {
		return nil, err
	}
	if state, ok := v.ledger.State(named.record); ok {
		d.quotes, d.records[state.ID] = sentencesOf(state.Fact), true
		for _, occurrence := range state.Occurrences() {
			d.occurrences[occurrence] = true
		}
	} else {
		d.quotes = sentencesOf(named.passages[0].Body())
		for _, p := range named.passages { // also its sentences that are too short to be looked for elsewhere
			for _, sentence := range d.quotes {
				d.occurrences[consolidate.Occurrence(&p, sentence)] = true
			}
		}
	}
	matches := matcherOf(d.quotes)
	for p := range v.passages(func(string) bool { return true }) {
		d.considerSentences(p, matches)
	}
	return d, nil
}

func sentencesOf(s string) (sentences []string) {
	for _, span := range archive.Sentences(s) {
		sentences = append(sentences, span.Of(s))
	}
	return sentences
}

// matcherOf recognises a sentence that holds one of the quotes or, from an assistant or a tool, repeats it in other words.
func matcherOf(quotes []string) func(p *archive.Passage, sentence string) bool {
	const shortestContained = 10 // a shorter one turns up inside other words
	var normals []string
	var prints [][]string
	for _, quote := range quotes {
		// "Thanks." beside the real sentence must not take every other "Thanks." with it.
		if normal := consolidate.Normal(quote); normal != "" && (len(quotes) == 1 || len(normal) >= shortestContained) {
			normals, prints = append(normals, normal), append(prints, consolidate.Fingerprints(quote))
		}
	}
	return func(p *archive.Passage, sentence string) bool {
		normal := consolidate.Normal(sentence)
		for i, wanted := range normals {
			if normal == wanted || len(wanted) >= shortestContained && containsWhole(normal, wanted) ||
				(p.Role == archive.Assistant || p.Role == archive.Tool) && consolidate.Repeats(sentence, prints[i]) {
				return true
			}
		}
		return false
	}
}

// containsWhole does not find "locker 5" in "locker 52".
func containsWhole(s, part string) bool {
	_, after, found := strings.Cut(s, part)
	const digits = "0123456789"
	return found && (after == "" || !strings.ContainsAny(after[:1], digits) || !strings.ContainsAny(part[len(part)-1:], digits))
}

func (d *doom) considerWhole(p *archive.Passage, options PurgeOptions) {
	inProject := func(name string) bool { return options.Project != "" && strings.EqualFold(name, options.Project) }
	switch r := p.Record; {
	case (options.Session == "" || p.Session != options.Session) && !inProject(p.Project) && (r == nil || !inProject(r.SaidIn)):
		return
	case r != nil:
		d.records[r.ID], d.occurrences[r.Occurrence] = true, true
	case p.Turn != "":
		d.turns[p.Turn], d.turns[transcriptID(p.Session)], d.turnsTouched[p.Turn] = true, true, true
	}
	d.places = append(d.places, place{p.Path, p.Line})
}

func (d *doom) considerSentences(p *archive.Passage, matches func(*archive.Passage, string) bool) {
	body := p.Body()
	if p.Record != nil {
		body = p.Record.Quote
	}
	found := p.Record != nil && d.occurrences[p.Record.Occurrence]
	for i, sentence := range sentencesOf(body) {
		if matches(p, sentence) || i == 0 && p.BodyStart > 0 && matches(p, p.Text[:p.BodyStart]+sentence) {
			d.occurrences[consolidate.Occurrence(p, sentence)], found = true, true
		}
	}
	if !found {
		return
	}
	if d.places = append(d.places, place{p.Path, p.Line}); p.Record != nil {
		d.records[p.Record.ID] = true
	} else if archive.IsOwn(p.Path) {
		d.turnsTouched[p.Turn] = true
	}
}

func (d *doom) addTombstones(pass *consolidate.Pass) {
	const perRow = 200
	for occurrences := range slices.Chunk(slices.Sorted(maps.Keys(d.occurrences)), perRow) {
		e := newEvent(archive.Purge, "")
		e.Occurrences = occurrences
		pass.AddEvent(e)
	}
	for turns := range slices.Chunk(slices.Sorted(maps.Keys(d.turns)), perRow) {
		e := newEvent(archive.Purge, "")
		e.Turns = turns
		pass.AddEvent(e)
	}
}
