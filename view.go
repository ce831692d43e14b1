package memfs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/recall"
	"memfs/recall/index"
)

// A view is the folder at one moment: its index, and its ledger read through that index.
type view struct {
	m      *Memory
	ix     *index.Index
	ledger *consolidate.Ledger
	// err is the first failure of a lookup. Verbs go on without the rows, and look discards their result.
	err error

	rows            map[text.Term][]consolidate.Row
	sources         map[string]*source
	foreign         map[string]foreignSection
	retiredSections []foreignSection
	skills          []*readSkill
}

// A source is where a record's words stand now.
type source struct {
	archive.Passage
	sentence text.Span // in Text
}

func (m *Memory) newView(ix *index.Index) *view {
	v := &view{m: m, ix: ix, rows: map[text.Term][]consolidate.Row{}, sources: map[string]*source{}}
	v.ledger = &consolidate.Ledger{Stored: v.storedRows, Stands: func(r *archive.Record) bool {
		return r.Origin != archive.Derived && !r.Foreign() || v.source(r) != nil
	}}
	return v
}

func (v *view) keyed(key text.Term, limit int) []archive.Passage {
	passages, err := v.ix.Keyed(key, limit)
	v.err = cmp.Or(v.err, err)
	return passages
}

func (v *view) count(key text.Term) int {
	list, err := v.ix.Lookup(key)
	v.err = cmp.Or(v.err, err)
	return list.Count
}

func (v *view) any(key text.Term) bool { return v.count(key) > 0 }

func (v *view) storedRows(key text.Term) []consolidate.Row {
	rows, known := v.rows[key]
	if !known {
		for _, p := range v.keyed(key, 0) {
			rows = append(rows, consolidate.Row{Record: p.Record, Event: p.Event})
		}
		v.rows[key] = rows
	}
	return rows
}

func (v *view) similar(to string, limit int, options recall.Options) []archive.Passage {
	options.Now, options.Limit = v.m.Now(), limit
	passages, err := recall.Similar(v.ix, to, options)
	v.err = cmp.Or(v.err, err)
	return passages
}

// source finds a record's words in the folder, or returns nil if they have left it.
func (v *view) source(r *archive.Record) *source {
	found, known := v.sources[r.Occurrence]
	if !known {
		found = v.findSource(r)
		v.sources[r.Occurrence] = found
	}
	return found
}

// located adds to a record the place where its words stand, if they still do.
func (v *view) located(state consolidate.State) Record {
	r := Record{State: state}
	if found := v.source(&state.Record); found != nil {
		r.Path, r.Line = found.Path, found.LineAt(found.sentence.Start)
	}
	return r
}

func (v *view) findSource(r *archive.Record) *source {
	const searched = 60
	var places []archive.Passage
	switch {
	case r.Foreign():
		return v.foreignSource(r)
	case r.Origin == archive.FromSkill:
		return v.ruleSource(r, "")
	case r.Origin != archive.Derived:
		for _, p := range v.keyed(archive.OccurrenceKey(r.Occurrence), 0) {
			if p.Record != nil {
				return &source{p, text.Span{End: len(p.Text)}}
			}
		}
	case r.Turn != "":
		places = v.keyed(archive.TurnKey(r.Turn), 0)
	default: // a note's sentence mostly stands where its record says, which spares a search
		line, _ := strconv.Atoi(r.SourceID[strings.LastIndexByte(r.SourceID, ':')+1:])
		places, _ = v.ix.Around(sourcePath(r), line, 0, 0) // the search reports what is wrong
		if found := v.sourceAmong(places, r); found != nil {
			return found
		}
		places = v.similar(r.Quote, searched, recall.Options{AllProjects: true})
	}
	return v.sourceAmong(places, r)
}

func (v *view) sourceAmong(places []archive.Passage, r *archive.Record) *source {
	for _, p := range places {
		if found := sourceIn(p, r.Occurrence); found != nil && p.Record == nil && !v.inRetiredForeignSection(&p) {
			return found
		}
	}
	return nil
}

func sourceIn(p archive.Passage, occurrence string) *source {
	for _, span := range archive.Sentences(p.Body()) {
		if consolidate.Occurrence(&p, span.Of(p.Body())) == occurrence {
			return &source{p, text.Span{Start: p.BodyStart + span.Start, End: p.BodyStart + span.End}}
		}
	}
	return nil
}

// passageOf returns a record as a passage that cites its source: the whole of a short one, so that "make that
// Friday" keeps the words around it, and otherwise, or if alone is set, just the sentence.
func (v *view) passageOf(r *archive.Record, alone bool) *archive.Passage {
	const longestWhole = 400
	found := v.source(r)
	if found == nil {
		return nil
	}
	p := found.Passage
	if p.Record == nil && (alone || r.SaidIn != "" && len(p.Text) > longestWhole/2 || len(p.Text) > longestWhole) {
		p.Line, p.Text, p.BodyStart, p.Record = p.LineAt(found.sentence.Start), r.Quote, 0, r
	}
	p.Project = r.Project
	return &p
}

// annotate adds to a hit the records that are quoted from it.
func (v *view) annotate(hit *Hit) {
	p := &hit.Passage
	hit.Records, hit.Conflicts = nil, nil
	for _, span := range archive.Sentences(p.Body()) {
		sentence := span.Of(p.Body())
		if !strings.Contains(hit.Text, sentence) {
			continue
		}
		occurrence := consolidate.Occurrence(p, sentence)
		for _, r := range v.ledger.Records(archive.OccurrenceKey(occurrence)) {
			if _, known := v.sources[occurrence]; !known && p.Record == nil {
				v.sources[occurrence] = sourceIn(*p, occurrence)
			}
			state := consolidate.State{Record: *r}
			if v.worthFolding(r.ID) {
				state = v.state(r.ID)
			}
			hit.Records, hit.Conflicts = append(hit.Records, &state.Record), consolidate.Union(hit.Conflicts, state.Conflicts)
		}
		if p.Record != nil {
			return
		}
	}
}

// worthFolding spares a hit the rows of a sentence that is said again and again, and to which nothing has happened.
func (v *view) worthFolding(id string) bool {
	const manySayings = 8
	return v.count(archive.RecordKey(id)) <= manySayings || v.any(archive.HistoryKey(id)) || v.ledger.Added(archive.HistoryKey(id))
}

// state folds a record, with the settings' word on the class of a rule. Its Status is "" if it is unknown.
func (v *view) state(id string) consolidate.State {
	state, _ := v.ledger.State(id)
	if state.Origin == archive.FromSkill {
		state.Type = v.m.Settings.Skills.classOf(&state.Record)
	}
	return state
}

func (v *view) newPass() *consolidate.Pass {
	const searched = 12
	return &consolidate.Pass{
		Ledger: v.ledger, Voices: v.m.voices(), Now: v.m.timestamp(),
		Similar: func(to, project string) []archive.Passage {
			// What is said globally can correct any project; what is said in one, only that and what is global.
			found := v.similar(to, searched, recall.Options{Projects: []string{project}, AllProjects: project == ""})
			return slices.DeleteFunc(found, func(p archive.Passage) bool { return v.inRetiredForeignSection(&p) })
		},
	}
}

func (m *Memory) voices() consolidate.Voices {
	return consolidate.Voices{UserNames: m.Settings.UserNames}
}

func (m *Memory) timestamp() string { return m.Now().Format(archive.TimeLayout) }

// hasRecord reports whether any sentence of a passage was worth a record, as a correction put as a request is.
func (v *view) hasRecord(p *archive.Passage) bool {
	return slices.ContainsFunc(sentencesOf(p.Body()), func(sentence string) bool {
		return len(v.ledger.Records(archive.OccurrenceKey(consolidate.Occurrence(p, sentence)))) > 0
	})
}
