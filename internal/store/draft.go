package store

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
	"memfs/internal/advice"
	"memfs/internal/dates"
)

// A Draft collects rows for the ledger. It writes nothing, but its snapshot counts the rows at once.
type Draft struct {
	*Filter
	NewRecords []*archive.Record
	NewEvents  []*archive.Event
	// MayChange has the ids of the records that what was taken in is likely, but not sure, to change.
	MayChange []string
	// MayForget has those that it may ask to have forgotten.
	MayForget []string
	timing    Timing
	compared  map[string]*change.Statement
	// captured is the turn that is being taken in before it is indexed.
	captured []archive.Passage
}

// Timing says whether what a draft takes in is happening now.
type Timing bool

// What is said or done Live comes after all that is stored, whatever any clock says. What is Replayed goes by its date.
const (
	Live     Timing = true
	Replayed Timing = false
)

// Draft starts one.
func (f *Filter) Draft(timing Timing) *Draft {
	return &Draft{Filter: f, timing: timing, compared: map[string]*change.Statement{}}
}

// Encode puts the records first, so that a crash leaves no event without its record. A nil draft has no rows.
func (d *Draft) Encode() []byte {
	if d == nil {
		return nil
	}
	return append(archive.Encode(d.NewRecords...), archive.Encode(d.NewEvents...)...)
}

// Add adds a record's row.
func (d *Draft) Add(r *archive.Record) {
	r.CreatedAt = d.store.Timestamp()
	d.NewRecords = append(d.NewRecords, r)
	addRow(d.drafted, new(r.Passage()))
	if r.Lasts() {
		d.noteStatement(r)
	}
}

// AddEvent adds an event, with a random id unless it has one.
func (d *Draft) AddEvent(e *archive.Event) {
	e.ID, e.CreatedAt = cmp.Or(e.ID, "evt-"+RandomID()), d.store.Timestamp()
	d.NewEvents = append(d.NewEvents, e)
	addRow(d.drafted, new(e.Passage()))
}

// RandomID returns an id for something that no other machine will derive.
func RandomID() string { return consolidate.Digest(16, rand.Text()) }

// derivedID is the same on machines that draw the same conclusion, so that one restore undoes it on all.
// If it was undone, only a live act may do it again.
func (d *Draft) derivedID(parts ...string) string {
	id := "evt-" + consolidate.Digest(16, parts...)
	for d.timing == Live && d.ledger.Undone(id) {
		id = "evt-" + consolidate.Digest(16, id)
	}
	return id
}

// Supersede replaces a record by another, which takes over its tags, aliases and pin. With no other, it is only
// out of date. A replacement of a narrower scope replaces it only there, or everyone else would lose both.
func (d *Draft) Supersede(old, by *archive.Record, reason string) {
	e := &archive.Event{
		Kind: archive.Supersede, Record: old.ID, Occurrences: []string{old.Occurrence}, Reason: reason,
		Words: WordsOf(old),
	}
	if by == nil {
		e.ID, e.EventTime = d.derivedID(e.Kind, old.Occurrence, reason), dates.StampOf(d.store.Now()).String()
		d.AddEvent(e)
		return
	}
	if by.ID == old.ID {
		return
	}
	state := d.State(old.ID)
	for _, row := range state.Rows {
		if d.timing == Live || !dates.Before(by.When(), row.When()) {
			e.Occurrences = consolidate.Union(e.Occurrences, []string{row.Occurrence})
		}
	}
	if !strings.EqualFold(by.Project, old.Project) && (old.Project == "" || by.Project == archive.SessionScope(by.Session)) {
		e.Project = by.Project
	}
	d.link(e, by)
	d.inherit(by, state)
}

func (d *Draft) inherit(by *archive.Record, from consolidate.State) {
	if from.Pinned {
		d.AddEvent(&archive.Event{ID: d.derivedID(archive.Pin, by.Occurrence), Kind: archive.Pin, Record: by.ID})
	}
	if from.Origin == archive.FromSkill { // its tag is the skill's name
		from.Tags = nil
	}
	tags, aliases := consolidate.Union(by.Tags, from.Tags), consolidate.Union(by.Aliases, from.Aliases)
	if !slices.Contains(d.NewRecords, by) {
		if len(tags)+len(aliases) == len(by.Tags)+len(by.Aliases) || by.FromCore() {
			return
		}
		by = new(*by) // a stored row never changes, so the labels come in a second one
		defer d.Add(by)
	}
	by.Tags, by.Aliases, by.Supersedes = tags, aliases, &from.ID
}

// Conflict notes that two records disagree.
func (d *Draft) Conflict(old, rival *archive.Record, reason string) {
	d.link(&archive.Event{Kind: archive.Conflict, Record: old.ID, Reason: reason}, rival)
}

func (d *Draft) link(e *archive.Event, by *archive.Record) {
	e.ID = d.derivedID(e.Kind, e.Record, by.Occurrence)
	e.By, e.ByOccurrence, e.EventTime, e.Zone = by.ID, by.Occurrence, by.EventTime, by.Zone
	d.AddEvent(e)
}

// Forget hides some occurrences of a record.
func (d *Draft) Forget(r *archive.Record, occurrences []string, reason string) {
	d.AddEvent(&archive.Event{Kind: archive.Forget, Record: r.ID, Occurrences: occurrences, Words: WordsOf(r), Reason: reason})
}

// ForgetRequest hides what a prompt, by its id, said of a memory in asking for it to be forgotten.
func (d *Draft) ForgetRequest(turn string, memory *archive.Record) {
	gist := consolidate.GistOf(memory.Quote)
	for _, p := range d.Keyed(archive.TurnKey(turn), 0) {
		for _, s := range d.Read(&p).Sentences {
			if !consolidate.GistOf(s.Text()).Touches(gist) {
				continue
			}
			if row, _ := d.RowFor(s); row != nil && d.Retirement(row) == nil {
				d.forgetRequest(row, memory)
			}
		}
	}
}

func (d *Draft) forgetRequest(request, memory *archive.Record) {
	d.AddEvent(&archive.Event{
		ID: d.derivedID(consolidate.Requested, request.Occurrence), Kind: archive.Forget, Record: request.ID,
		Occurrences: []string{request.Occurrence}, By: memory.ID, Reason: consolidate.Requested,
	})
}

// Twins returns the other records that hold the same memory: its words under a wider or a linked scope, and what
// the model saved of it in the very exchange in which the user said it.
func (f *Filter) Twins(state consolidate.State) (twins []consolidate.State) {
	scopes, gist := append(f.Linked(state.Project), ""), consolidate.GistOf(state.Fact)
	var ids []string
	for _, row := range state.Rows {
		scopes = append(scopes, row.SaidIn)
		if row.Turn == "" {
			continue
		}
		for _, other := range f.Rows(archive.ExchangeKey(row.Turn)) {
			if other.Origin != row.Origin && other.Type != archive.Proposal && consolidate.GistOf(other.Fact).Restates(gist) {
				ids = append(ids, other.ID)
			}
		}
	}
	for _, scope := range scopes {
		ids = append(ids, consolidate.RecordID(state.Fact, scope))
	}
	for _, id := range consolidate.Union(nil, ids) {
		if twin := f.State(id); id != state.ID && twin.Status != "" && f.Sees(twin.Project) {
			twins = append(twins, twin)
		}
	}
	return twins
}

// WordsOf returns the hashes by which an event is found from a reply that repeats the record.
func WordsOf(r *archive.Record) []string {
	const most = 48
	words := consolidate.GistOf(r.Quote).Words
	return words[:min(most, len(words))]
}

// Undo undoes the events in a record's history that are of one of the kinds, and returns them.
// A supersession counts as that of the record that it replaced.
func (d *Draft) Undo(state consolidate.State, kinds ...string) (undone []*archive.Event) {
	restore := &archive.Event{Kind: archive.Restore, Record: state.ID}
	for _, e := range state.History {
		ours := e.Record == state.ID || e.Kind == archive.Conflict && slices.Contains(state.Conflicts, e.Record)
		if ours && slices.Contains(kinds, e.Kind) && d.InForce(e) {
			undone = append(undone, e)
			restore.Undoes = consolidate.Union(restore.Undoes, []string{e.ID})
		}
	}
	if len(undone) > 0 {
		d.AddEvent(restore)
	}
	return undone
}

// within returns the ledger as it also looks from another project.
func (f *Filter) within(project string) consolidate.Ledger {
	ledger := f.ledger
	ledger.Projects = append(slices.Clip(ledger.Projects), f.Linked(project)...)
	return ledger
}

// Successor returns the record that holds in place of what an event superseded, or nil.
func (f *Filter) Successor(e *archive.Event) *archive.Record { return f.within(e.Project).Successor(e) }

// States returns the records that some ids name. A passage's sentences get records if they have none.
func (d *Draft) States(ids ...string) (states []consolidate.State, err error) {
	const many = 300
	if len(ids) >= many {
		d.locateAll()
	}
	var records []string
	for _, id := range ids {
		subject, err := d.Resolve(id)
		if err != nil {
			return nil, err
		}
		if len(subject.Passages) > 0 && subject.Passages[0].Role == archive.Tool {
			return nil, advice.Errorf("it is never recalled; `memfs purge` removes it", "%s is a tool's output", id)
		}
		records = append(records, d.RecordsOf(subject)...)
	}
	seen := map[string]bool{}
	for _, id := range records {
		if state := d.State(id); state.Status != "" && !seen[id] {
			states, seen[id] = append(states, state), true
		}
	}
	if len(states) == 0 {
		return nil, advice.Errorf("nothing can bring it back", "%s was purged", strings.Join(ids, ", "))
	}
	return states, nil
}

// RecordsOf returns the ids of a subject's records, making those that it lacks so that an event can name them.
func (d *Draft) RecordsOf(subject Subject) (ids []string) {
	if subject.Record != "" {
		return []string{subject.Record}
	}
	for _, p := range subject.Passages {
		for _, s := range d.Read(&p).Sentences {
			if row, _ := d.RowFor(s); row != nil {
				ids = append(ids, row.ID)
			}
		}
	}
	return ids
}
