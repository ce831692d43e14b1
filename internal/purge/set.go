package purge

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
	"memfs/internal/advice"
	"memfs/internal/store"
)

// A set is everything that a purge has seen of its subject. Its tombstones name exactly that,
// so what is said later, even in the same words or project, is not affected.
type set struct {
	records, occurrences, turns map[string]bool
	// bare are the ids of its sentences in notes, under any date.
	bare map[string]bool
	// reason is consolidate.WithTurns for a session or project.
	reason string
	// sentences are the subject's, in normal form, with the scopes in which they hold.
	sentences map[string][]string
	// codes are its values that nothing else would share by chance.
	codes consolidate.Gist
	// values are the same as words, which are quicker to look for.
	values change.Forms
	// earlier are the records that it replaced.
	earlier map[string]bool
	sieve
}

// shortestSought is the length from which a sentence is looked for inside others, or beside those of its own memory.
const shortestSought = 10

// findSet adds the subject's tombstones to a draft that is never committed. The set is then whatever the filter
// takes for purged, so a purge and a forget agree on which replies go with a memory.
func findSet(d *store.Draft, subject Subject) (*set, error) {
	s := &set{
		records: map[string]bool{}, occurrences: map[string]bool{}, turns: map[string]bool{},
		sentences: map[string][]string{}, earlier: map[string]bool{}, bare: map[string]bool{},
		sieve: sieve{endings: map[string]bool{}},
	}
	d.LoadLedger()
	find := s.addMemory
	if subject.ID == "" {
		find = s.addTurns
	}
	if err := find(d, subject); err != nil {
		return nil, err
	}
	for id := range s.records {
		state := d.State(id)
		e := &archive.Event{Kind: archive.Purge, Record: id, Occurrences: state.Occurrences(), Reason: s.reason}
		// A whole session has many a "The tests pass.", which other sessions' replies say on their own.
		if s.reason == "" || len(consolidate.GistOf(state.Quote).Values) > 0 {
			e.Words = store.WordsOf(&state.Record)
		}
		d.AddEvent(e)
	}
	s.addTombstones(d)
	var replies []string
	for _, p := range s.passages(d.Filter) {
		if archive.IsLedger(p.Path) {
			continue
		}
		for i, e := range d.PurgedIn(&p) {
			if slices.Contains(d.NewEvents, e) {
				sentence := archive.SentenceTexts(p.Body())[i]
				s.occurrences[consolidate.OccurrenceID(&p, sentence)], replies = true, append(replies, sentence)
			}
		}
	}
	s.narrow(replies)
	s.addTombstones(d)
	return s, nil
}

// addMemory adds a record or passage, and the same sentences wherever it was known.
func (s *set) addMemory(d *store.Draft, subject Subject) error {
	named, err := d.Resolve(subject.ID)
	if err != nil {
		return err
	}
	for _, p := range named.Passages { // a tool's output has no records
		s.seek(p.Body(), d.Linked(p.Project))
		for _, sentence := range archive.SentenceTexts(p.Body()) {
			s.occurrences[consolidate.OccurrenceID(&p, sentence)] = true
		}
	}
	if named.Record != "" {
		state := d.State(named.Record)
		s.seek(state.Fact, d.Linked(state.Project))
		s.addRecord(d, state.ID)
		for _, twin := range d.Twins(state) {
			s.addRecord(d, twin.ID)
		}
	}
	for _, passage := range s.passages(d.Filter) {
		p := &passage
		if r := p.Record; r != nil {
			if s.isAll(r.Fact, r.Project) && r.Origin != archive.Derived {
				s.addRecord(d, r.ID)
			}
			continue
		}
		for i, sentence := range archive.SentenceTexts(p.Body()) {
			labelled := i == 0 && p.BodyStart > 0 && s.isAll(p.Text[:p.BodyStart]+sentence, p.Project)
			if occurrence := consolidate.OccurrenceID(p, sentence); labelled || s.isAll(sentence, p.Project) || s.occurrences[occurrence] {
				s.occurrences[occurrence] = true
				s.addSentence(d, p, i)
				if bare := consolidate.BareIDs(p, sentence); bare != nil {
					s.bare[bare[0]] = true
				}
			}
		}
	}
	return nil
}

func (s *set) addSentence(d *store.Draft, p *archive.Passage, position int) {
	if sentences := d.Read(p).Sentences; sentences != nil {
		// "Thanks." beside the real sentence must not take every other "Thanks." with it.
		if row, _ := d.RowFor(sentences[position]); row != nil && s.sentences[consolidate.Normal(sentences[position].Text())] != nil {
			s.addRecord(d, row.ID)
		}
	}
}

// addRecord adds a record with any merged one that holds its words.
func (s *set) addRecord(d *store.Draft, id string) {
	if s.records[id] {
		return
	}
	s.records[id] = true
	state := d.State(id)
	s.addRows(state.Rows)
	for _, occurrence := range state.Occurrences() {
		s.occurrences[occurrence] = true
	}
	for _, e := range state.History {
		if e.Reason == consolidate.Merged && e.Record == id && d.State(e.By).Status != "" {
			s.addRecord(d, e.By)
		}
		if e.Reason == consolidate.Requested && e.By == id {
			s.addRows(d.State(e.Record).Rows)
			for _, request := range e.Occurrences {
				s.occurrences[request] = true
			}
		}
	}
	s.addEarlier(d, state)
}

func (s *set) addEarlier(d *store.Draft, state consolidate.State) {
	for _, e := range state.History {
		if e.Kind == archive.Supersede && e.Reason != consolidate.Merged && e.By == state.ID && !s.earlier[e.Record] {
			s.earlier[e.Record] = true
			s.addEarlier(d, d.State(e.Record))
		}
	}
}

// addTurns adds a session or project, and the memories that were said nowhere else.
func (s *set) addTurns(d *store.Draft, subject Subject) (err error) {
	s.reason = consolidate.WithTurns
	if subject.Session, err = d.Session(subject.Session); err != nil {
		return err
	}
	records, names := map[string]bool{}, d.Linked(subject.Project)
	for p := range d.Passages(archive.IsOwn) {
		switch {
		case !subject.holds(p, names):
		case p.Record != nil:
			records[p.Record.ID], s.occurrences[p.Record.Occurrence] = true, true
		case p.Turn != "":
			s.turns[p.Turn], s.turns[store.TranscriptID(p.Session)] = true, true
		}
	}
	if len(s.turns)+len(s.occurrences) == 0 {
		return advice.Errorf("`memfs search --json` shows sessions and projects", "nothing is stored for %s", subject.Session+subject.Project)
	}
	for id := range records {
		state := d.State(id)
		s.seek(state.Fact, d.Linked(state.Project))
		if !slices.ContainsFunc(state.Occurrences(), func(o string) bool { return !s.occurrences[o] }) {
			s.addRecord(d, id)
		}
	}
	return nil
}

func (subject Subject) holds(p *archive.Passage, names []string) bool {
	inProject := func(name string) bool { return name != "" && consolidate.InScope(name, names...) }
	inSession := subject.Session != "" && p.Session == subject.Session
	return inSession || inProject(p.Project) || inProject(p.SaidIn) || p.Record != nil && inProject(p.Record.SaidIn)
}

// seek notes a text of the subject, to be known again elsewhere.
func (s *set) seek(text string, scopes []string) {
	s.addText(text)
	sentences := archive.SentenceTexts(text)
	for _, sentence := range sentences {
		normal := consolidate.Normal(sentence)
		if len(normal) >= shortestSought || normal != "" && len(sentences) == 1 {
			s.sentences[normal] = append(s.sentences[normal], scopes...)
			gist := consolidate.GistOf(sentence)
			s.codes.Codes = slices.Concat(s.codes.Codes, gist.Codes, gist.Rare)
			s.values.Add(sentence, func(w change.Word) bool { return consolidate.IsRare(w) || consolidate.IsCode(w) })
		}
	}
}

// isAll reports whether a text is nothing but the subject's sentences, said where the subject holds.
func (s *set) isAll(text, project string) bool {
	sentences := archive.SentenceTexts(text)
	return len(sentences) > 0 && !slices.ContainsFunc(sentences, func(sentence string) bool {
		scopes := s.sentences[consolidate.Normal(sentence)]
		return !slices.ContainsFunc(scopes, func(scope string) bool { return consolidate.InScope(scope, project) })
	})
}

// isIn reports whether a sentence holds one of the subject's, or one of its codes.
func (s *set) isIn(sentence string) bool { return s.isInNormal(sentence, consolidate.Normal(sentence)) }

func (s *set) isInNormal(sentence, normal string) bool {
	const mostSoughtInside = 32
	if s.sentences[normal] != nil {
		return true
	}
	if len(s.sentences) <= mostSoughtInside {
		for sought := range s.sentences {
			if len(sought) >= shortestSought && strings.Contains(normal, sought) {
				return true
			}
		}
	}
	return strings.ContainsAny(sentence, "0123456789") && s.values.MayBeIn(sentence) && consolidate.GistOf(sentence).HasCodeOf(s.codes)
}

func (s *set) addTombstones(d *store.Draft) {
	const perRow = 200
	rows := func(ids map[string]bool) iter.Seq[[]string] {
		return slices.Chunk(slices.Sorted(maps.Keys(ids)), perRow)
	}
	for ids := range rows(s.occurrences) {
		d.AddEvent(&archive.Event{Kind: archive.Purge, Reason: s.reason, Occurrences: ids})
	}
	for ids := range rows(s.records) {
		d.AddEvent(&archive.Event{Kind: archive.Purge, Reason: s.reason, Records: ids})
	}
	for ids := range rows(s.bare) {
		d.AddEvent(&archive.Event{Kind: archive.Purge, Records: ids})
	}
	for ids := range rows(s.turns) {
		d.AddEvent(&archive.Event{Kind: archive.Purge, Reason: s.reason, Turns: ids})
	}
}
