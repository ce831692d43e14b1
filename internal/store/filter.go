package store

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/project"
	"memfs/internal/text"
	"memfs/recall"
	"memfs/recall/index"
)

// An Audience is who is looking.
type Audience struct {
	// Projects are seen besides what is global, unless AllProjects is set.
	Projects    []string
	AllProjects bool
	// Place is where a model works.
	Place project.Place
	// Retired also shows what was superseded or forgotten. Nobody sees what was purged.
	Retired bool
	// Host, if set, limits rules to the skills that it has enabled.
	Host string
	// AsOf, if set, asks what was known on that day.
	AsOf dates.Day
}

// Person is the folder's owner, who may see all but what was purged.
var Person = Audience{AllProjects: true, Retired: true}

// ModelIn is a model that works in a place, and in a session if that is known.
func ModelIn(place project.Place, session string) Audience {
	return Audience{Projects: append([]string{place.Name, archive.SessionScope(session)}, place.Also...), Place: place}
}

// Within narrows an audience of all projects to one, unless that is "".
func (a Audience) Within(name string) Audience {
	if a.AllProjects && name != "" {
		a.AllProjects, a.Projects = false, []string{name}
	}
	return a
}

// A Filter is a snapshot as an audience may see it. It is the one place that decides whether text is hidden.
type Filter struct {
	*Snapshot
	Audience
	ledger consolidate.Ledger
	// gists are those of the sentences of retired records.
	gists map[string][]consolidate.Gist
}

// For returns the snapshot as an audience may see it.
func (s *Snapshot) For(who Audience) *Filter {
	who.Projects = s.Linked(slices.Concat(who.Projects, s.unlinked(who.Place))...)
	ledger := consolidate.Ledger{Rows: s.rowsOf, Stands: s.stands, Projects: who.Projects, AsOf: who.AsOf.String()}
	return &Filter{s, who, ledger, map[string][]consolidate.Gist{}}
}

// Afresh returns the same filter without what it has looked up so far.
func (f *Filter) Afresh() *Filter {
	fresh := f.store.newSnapshot()
	fresh.err, fresh.drafted = f.err, f.drafted
	return fresh.For(f.Audience)
}

// Sees reports whether the audience may see what belongs to a project.
func (f *Filter) Sees(project string) bool {
	return f.AllProjects || consolidate.InScope(project, f.Projects...)
}

// MaySee is Sees for a passage that has not been read.
func (f *Filter) MaySee(d *index.Doc) bool {
	return f.AllProjects || d.Project == 0 || slices.ContainsFunc(f.Projects, func(name string) bool { return index.ProjectHash(name) == d.Project })
}

// Admit reports whether a passage may be shown at all. For a row of the ledger it puts the source in its place.
func (f *Filter) Admit(p *archive.Passage) bool {
	if r := p.Record; r != nil && archive.IsLedger(p.Path) {
		if r.Origin == archive.FromSkill && f.ruleSource(r, f.Host) == nil {
			return false
		}
		if r.Origin == archive.Derived || r.Origin == archive.FromSkill {
			cited := f.cite(r, true)
			if cited == nil {
				return false
			}
			*p = *cited
		}
	}
	if strings.HasPrefix(p.Text, consolidate.PurgedMark) && consolidate.Normal(strings.ReplaceAll(p.Text, consolidate.PurgedMark, "")) == "" {
		return false
	}
	if p.Text == "" || !f.Sees(p.Project) || f.anyRetired() && f.TurnPurged(p.Turn) {
		return false
	}
	return f.Retired || !f.inRetiredSection(p.Path, p.Line)
}

// TurnPurged reports whether a whole captured turn was purged.
func (f *Filter) TurnPurged(turn string) bool { return f.ledger.TurnPurged(turn) }

// anyRetired spares most lookups in a folder that has retired nothing.
func (s *Snapshot) anyRetired() bool {
	kinds := []string{archive.Supersede, archive.Forget, archive.Purge}
	return slices.ContainsFunc(kinds, func(kind string) bool { return s.count(archive.EventKey(kind)) > 0 })
}

// retirements returns the event that retires each sentence of a passage, by its position.
// If only one kind of event matters, it may leave out the others.
func (f *Filter) retirements(p *archive.Passage, only string) map[int]*archive.Event {
	if !f.anyRetired() {
		return nil
	}
	retired, reading := map[int]*archive.Event{}, f.Read(p)
	prompt := sync.OnceValue(func() consolidate.Gist { return f.promptOf(p) })
	for i, sentence := range archive.SentenceTexts(p.Body()) {
		// Words that claim nothing of their own, such as a question or a tool's output, can only repeat a memory.
		var o consolidate.Occurrence
		repeats := true
		if reading.Sentences == nil {
			o.ID = consolidate.OccurrenceID(p, sentence)
		} else {
			if id := reading.Sentences[i].GlobalID(); id != "" && f.count(archive.HistoryKey(id)) > 0 {
				reading.Weigh("") // to see whether that record is this sentence's
			}
			o = reading.Sentences[i].Occurrence
			repeats = p.Role == archive.Assistant || archive.IsDialogue(p.Path) && reading.Sentences[i].Asks()
		}
		if row := f.maskedSince(p, sentence); row != nil {
			o = consolidate.OccurrenceOf(row)
		}
		if f.anyPurged() {
			o.Bare = consolidate.BareIDs(p, sentence)
		}
		e := f.ledger.Retirement(o)
		e = consolidate.MoreFinal(f.retiredInPieces(p, sentence), e)
		if repeats && (p.Record == nil || p.Record.Origin == archive.Derived) {
			e = consolidate.MoreFinal(f.withdrawnSource(p, o.ID), e)
			e = consolidate.MoreFinal(f.revealed(p, sentence, only, prompt), e)
		}
		if e != nil {
			retired[i] = e
		}
	}
	return retired
}

// Hidden implements recall.Filter.
func (f *Filter) Hidden(p *archive.Passage) map[int]*archive.Passage {
	hidden := map[int]*archive.Passage{}
	for i, e := range f.retirements(p, "") {
		// Machines may have different versions of a skill, so whether a rule has changed is for its file to say.
		changedRule := e.Kind == archive.Supersede && e.By == "" && p.Record != nil && p.Record.Origin == archive.FromSkill
		if changedRule || f.Retired && e.Kind != archive.Purge {
			continue
		}
		hidden[i] = nil
		if successor := f.ledger.Successor(e); successor != nil {
			hidden[i] = f.cite(successor, false)
		}
	}
	return hidden
}

// Visible returns the text of an admitted passage, with a mark in place of each sentence that is hidden.
func (f *Filter) Visible(p *archive.Passage) string { return withMarks(p, f.Hidden(p)) }

// withMarks replaces the sentences at some positions. Their full stops stay, or a mark would join the next
// sentence, which would lose its record and its history.
func withMarks[T any](p *archive.Passage, positions map[int]T) string {
	kept := p.Text
	if len(positions) == 0 {
		return kept
	}
	for i, span := range slices.Backward(archive.Sentences(p.Body())) {
		if _, goes := positions[i]; goes {
			end := span.Start + len(strings.TrimRight(span.Of(p.Body()), `.!?。！？"'”’）)」』*`))
			kept = kept[:p.BodyStart+span.Start] + consolidate.PurgedMark + kept[p.BodyStart+end:]
		}
	}
	return kept
}

// Show returns as much of a whole passage as may be shown, and false if none may.
func (f *Filter) Show(p archive.Passage) (recall.Hit, bool) {
	if !f.Admit(&p) {
		return recall.Hit{}, false
	}
	hit := recall.Quote(&p, text.Span{End: len(p.Text)})
	hit.Text = f.Visible(&p)
	if !strings.Contains(p.Text, consolidate.PurgedMark) && len(f.PurgedIn(&p)) == 0 {
		hit.Text = strings.ReplaceAll(hit.Text, consolidate.PurgedMark, "[hidden]")
	}
	f.annotate(&hit)
	return hit, true
}

// ShowRecord returns a record by itself, if it holds and may be seen.
func (f *Filter) ShowRecord(id string) (recall.Hit, bool) { return f.showState(f.State(id)) }

func (f *Filter) showState(state consolidate.State) (recall.Hit, bool) {
	if state.Status != consolidate.Active || !f.Sees(state.Project) {
		return recall.Hit{}, false
	}
	p := f.cite(&state.Record, true)
	if p == nil {
		return recall.Hit{}, false
	}
	hit := recall.Quote(p, text.Span{End: len(p.Text)})
	if state.Lead > 0 {
		hit.Text = f.withLead(&state.Record)
	}
	hit.Records, hit.Conflicts = []*archive.Record{&state.Record}, state.Conflicts
	f.date(&hit)
	return hit, true
}

// annotate adds to a hit the records that are quoted from it, each with the status of that one occurrence.
func (f *Filter) annotate(hit *recall.Hit) {
	// A sentence that is said again and again, and to which nothing has happened, is not worth folding.
	const manyRows = 8
	defer f.date(hit)
	p := &hit.Passage
	for _, span := range archive.Sentences(p.Body()) {
		sentence := span.Of(p.Body())
		if !strings.Contains(hit.Text, sentence) || p.Record != nil && hit.Records != nil {
			continue
		}
		row := f.rowOfSentence(p, sentence)
		if row == nil {
			continue
		}
		if row.Origin == archive.Derived && row.Strength == 0 && f.isUpgraded() && f.isJunk(new(f.State(row.ID))) {
			continue
		}
		if p.Record == nil && row.Origin == archive.Derived {
			f.sources[row.Occurrence] = &source{*p, p.BodyStart + span.Start}
		}
		state := consolidate.State{Record: *row}
		if f.count(archive.RecordKey(row.ID)) <= manyRows || f.count(archive.HistoryKey(row.ID)) > 0 {
			state = f.State(row.ID)
		}
		if e := f.Retirement(row); e != nil && row.Origin != archive.FromSkill {
			state.Status = consolidate.StatusAfter(e)
		}
		hit.Records = append(hit.Records, &state.Record)
		hit.Conflicts = consolidate.Union(hit.Conflicts, state.Conflicts)
	}
}

// date says which days a hit meant, and whether its one statement is a plan or a rule that is over.
func (f *Filter) date(hit *recall.Hit) {
	said := hit.Passage.Time.Day
	if said == 0 {
		return
	}
	hit.Meant = dates.Resolve(hit.Text, said)
	if len(hit.Records) == 1 {
		hit.Ended = f.ended(hit.Records[0])
	}
}

// Today is the day from which the audience looks.
func (f *Filter) Today() dates.Day { return cmp.Or(f.AsOf, dates.DayOf(f.store.Now())) }

func (f *Filter) ended(r *archive.Record) string {
	if end := consolidate.EndOf(r); end != 0 && end < f.Today() {
		return end.String()
	}
	return ""
}
