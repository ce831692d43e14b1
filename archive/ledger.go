package archive

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/internal/dates"
	"memfs/internal/secret"
	"memfs/internal/text"
)

const recordsFolder = "records/"

func ledgerName(writer string) string { return recordsFolder + "structured." + writer + ".jsonl" }

// Types of record.
const (
	Fact         = "fact"
	Decision     = "decision"
	Constraint   = "constraint"
	Preference   = "preference"
	OpenQuestion = "open_question"
	Proposal     = "proposal"
)

// Types returns them all.
func Types() []string {
	return []string{Fact, Decision, Constraint, Preference, OpenQuestion, Proposal}
}

// Origins of a record.
const (
	// Derived records quote a passage, and last only as long as it does.
	Derived    = "derived"
	Remembered = "remembered"
	Imported   = "imported"
	// FromSkill records are the rules of a SKILL.md.
	FromSkill = "skill"
)

// ModelsWording marks a record that a model saved in words that the user did not say.
const ModelsWording = "model"

// A Record is a row of the ledger for one occurrence of a statement. docs/format.md describes the fields.
type Record struct {
	ID         string  `json:"id"`
	Type       string  `json:"type"`
	Fact       string  `json:"fact"`
	Quote      string  `json:"quote"`
	SourceID   string  `json:"source_id"`
	EventTime  string  `json:"event_time"`
	Status     string  `json:"status"`
	Supersedes *string `json:"supersedes"`
	CreatedAt  string  `json:"created_at"`

	Occurrence string   `json:"occurrence"`
	Origin     string   `json:"origin"`
	Zone       string   `json:"zone,omitempty"`
	Project    string   `json:"project,omitempty"`
	SaidIn     string   `json:"said_in,omitempty"`
	Session    string   `json:"session,omitempty"`
	Turn       string   `json:"turn,omitempty"`
	Dir        string   `json:"dir,omitempty"`
	Strength   int      `json:"strength,omitempty"`
	Lead       int      `json:"lead,omitempty"`
	Frame      string   `json:"frame,omitempty"`
	Conditions []string `json:"conditions,omitempty"`
	Numbers    []string `json:"numbers,omitempty"`
	Tags       []string `json:"tags,omitempty"`
	Aliases    []string `json:"aliases,omitempty"`
	Review     string   `json:"review,omitempty"`
	Wording    string   `json:"wording,omitempty"`
}

// Kinds of event.
const (
	Supersede = "supersede"
	Forget    = "forget"
	Purge     = "purge"
	Conflict  = "conflict"
	Pin       = "pin"
	Accept    = "accept"
	// Follow says that By is a later statement on the subject of Record.
	Follow = "follow"
	// Keep says that a record was looked at, and is right.
	Keep = "keep"
	// Copy names what came from another copy of the memory.
	Copy = "copy"
	// Upgrade says that the rows which the first release derived have been looked at again.
	Upgrade = "upgrade"
	// Link says that two names are one project's.
	Link = "link"
	// Restore undoes other events, of any kind but Purge.
	Restore = "restore"
)

// An Event is a row of the ledger for something that happened to a record. It never holds the record's text.
type Event struct {
	ID           string   `json:"id"`
	Kind         string   `json:"event"`
	Record       string   `json:"record,omitempty"`
	Records      []string `json:"records,omitempty"`
	Occurrences  []string `json:"occurrences,omitempty"`
	By           string   `json:"by,omitempty"`
	ByOccurrence string   `json:"by_occurrence,omitempty"`
	Undoes       []string `json:"undoes,omitempty"`
	Turns        []string `json:"turns,omitempty"`
	Words        []string `json:"words,omitempty"`
	Copied       []string `json:"copied,omitempty"`
	Reason       string   `json:"reason,omitempty"`
	Project      string   `json:"project,omitempty"`
	Projects     []string `json:"projects,omitempty"`
	EventTime    string   `json:"event_time,omitempty"`
	Zone         string   `json:"zone,omitempty"`
	CreatedAt    string   `json:"created_at"`
}

// readLedgerRow is by hand because a prompt reads a few rows, and reflection's first use costs more than all of them.
func readLedgerRow(raw string) (Passage, bool) {
	var r Record
	var e Event
	gjson.Parse(raw).ForEach(func(key, value gjson.Result) bool {
		switch field, list := stringField(&r, &e, key.Str), listField(&r, &e, key.Str); {
		case field != nil:
			*field = value.Str
		case list != nil:
			*list = StringsOf(value)
		case key.Str == "supersedes" && value.Str != "":
			r.Supersedes = &value.Str
		case key.Str == "strength":
			r.Strength = int(value.Int())
		case key.Str == "lead":
			r.Lead = int(value.Int())
		}
		return true
	})
	if e.Kind != "" {
		e.ID, e.EventTime, e.CreatedAt = r.ID, r.EventTime, r.CreatedAt
		e.Project, e.Zone = r.Project, r.Zone
		return e.Passage(), true
	}
	return r.Passage(), r.ID != "" && r.Quote != ""
}

func stringField(r *Record, e *Event, name string) *string {
	switch name {
	case "id":
		return &r.ID
	case "type":
		return &r.Type
	case "fact":
		return &r.Fact
	case "quote":
		return &r.Quote
	case "source_id":
		return &r.SourceID
	case "event_time":
		return &r.EventTime
	case "zone":
		return &r.Zone
	case "status":
		return &r.Status
	case "created_at":
		return &r.CreatedAt
	case "occurrence":
		return &r.Occurrence
	case "origin":
		return &r.Origin
	case "project":
		return &r.Project
	case "said_in":
		return &r.SaidIn
	case "session":
		return &r.Session
	case "turn":
		return &r.Turn
	case "dir":
		return &r.Dir
	case "frame":
		return &r.Frame
	case "wording":
		return &r.Wording
	case "review":
		return &r.Review
	case "event":
		return &e.Kind
	case "record":
		return &e.Record
	case "by":
		return &e.By
	case "by_occurrence":
		return &e.ByOccurrence
	case "reason":
		return &e.Reason
	}
	return nil
}

func listField(r *Record, e *Event, name string) *[]string {
	switch name {
	case "conditions":
		return &r.Conditions
	case "numbers":
		return &r.Numbers
	case "tags":
		return &r.Tags
	case "aliases":
		return &r.Aliases
	case "occurrences":
		return &e.Occurrences
	case "records":
		return &e.Records
	case "projects":
		return &e.Projects
	case "undoes":
		return &e.Undoes
	case "copied":
		return &e.Copied
	case "turns":
		return &e.Turns
	case "words":
		return &e.Words
	}
	return nil
}

// When returns the time at which it was said, in the form that dates.Before compares.
func (r *Record) When() string { return r.EventTime + r.Zone }

// When returns the time at which the superseding words were said, in the form that dates.Before compares.
func (e *Event) When() string { return e.EventTime + e.Zone }

// FromCore reports whether dsh-memory-core wrote the record, which then stands for a section of its dialogue file.
func (r *Record) FromCore() bool { return r.Origin == "" }

// Weight is how surely the record lasts: 0 or 1 if it does not, and up to 9. What was saved on purpose has 10.
func (r *Record) Weight() int {
	switch {
	case r.Type == Proposal || r.Origin == FromSkill:
		return 0
	case r.Origin == Derived:
		return min(max(r.Strength, 0), 9)
	}
	return 10
}

// Lasts reports whether it is one of the user's lasting statements.
func (r *Record) Lasts() bool { return r.Weight() > 1 }

// IsInstruction reports whether it is of a type that says how things are to be done.
func (r *Record) IsInstruction() bool { return r.Type == Constraint || r.Type == Preference }

// FirstPlace is where a derived record's words stood when it was made. A turn has no line.
func (r *Record) FirstPlace() (path string, line int) {
	colon := strings.LastIndexByte(r.SourceID, ':')
	if r.Turn == "" {
		line, _ = strconv.Atoi(r.SourceID[colon+1:])
	}
	return r.SourceID[:max(colon, 0)], line
}

// Quoted returns the record's words as a passage, at the time and place where they were said.
func (r *Record) Quoted() Passage {
	p := Passage{Record: r, Text: r.Quote, Project: r.Project, Session: r.Session, Dir: r.Dir}
	p.Time, p.Zone = dates.ParseStamp(r.EventTime), r.Zone
	if r.Origin == Derived {
		p.Path, p.Line = r.FirstPlace()
		p.Turn = r.Turn
	}
	return p
}

// Passage returns the record as the index takes it. It has text to search only if no other passage stands for it:
// it was saved or imported, has aliases, or holds more widely than the project where it was said.
func (r *Record) Passage() Passage {
	if masked := secret.Mask(r.Quote); masked != r.Quote { // whoever wrote the row did not mask it
		r.Quote, r.Fact, r.Numbers, r.Conditions = masked, secret.Mask(r.Fact), nil, nil
	} else if r.Origin != Derived {
		r.Fact = secret.Mask(r.Fact)
	}
	r.Occurrence = cmp.Or(r.Occurrence, r.ID)
	p := Passage{Record: r, Project: r.Project, Session: r.Session, Tags: r.Tags}
	p.Time, p.Keys = dates.ParseStamp(r.EventTime), []text.Term{RecordKey(r.ID), OccurrenceKey(r.Occurrence), TypeKey("")}
	if r.Type != "" {
		p.Keys = append(p.Keys, TypeKey(r.Type))
	}
	if r.Origin == Derived && r.Strength == 0 {
		p.Keys = append(p.Keys, TypeKey(Unweighed))
	}
	saved := r.Origin == Remembered || r.Origin == Imported || r.Origin == FromSkill
	if saved || r.Origin == Derived && (r.SaidIn != "" || len(r.Aliases) > 0) {
		p.Text, p.Zone = tidy(r.Quote), r.Zone
		p.Labels = strings.Join(r.Aliases, "\n") + "\n" + strings.Join(r.Tags, "\n")
	}
	if r.Origin == Derived && strings.Contains(r.Quote, secret.Placeholder) {
		p.Keys = append(p.Keys, MaskedKey(r.EventTime))
	}
	if r.Type == Proposal {
		p.Role = Assistant
	}
	if r.IsInstruction() {
		p.Keys = append(p.Keys, InstructionKey(r.Project))
	}
	if r.Lasts() {
		p.Keys = append(p.Keys, LastingKey(r.Project), LastsKey(cmp.Or(r.Turn, r.Occurrence)))
	}
	if r.Turn != "" {
		p.Keys = append(p.Keys, ExchangeKey(r.Turn))
	}
	if r.Frame != "" {
		p.Keys = append(p.Keys, FrameKey(r.Frame))
	}
	if r.Origin == FromSkill && len(r.Tags) > 0 {
		p.Keys = append(p.Keys, SkillKey(r.Tags[0], r.Project))
	}
	if r.FromCore() {
		p.Keys = append(p.Keys, CoreKey())
		if r.Supersedes != nil {
			p.Keys = append(p.Keys, CoreSuccessorKey(*r.Supersedes))
		}
	}
	return p
}

// Passage returns the event as the index takes it.
func (e *Event) Passage() Passage {
	p := Passage{Event: e, Keys: []text.Term{EventKey(e.Kind)}}
	add := func(key func(string) text.Term, values ...string) {
		for _, value := range values {
			if value != "" {
				p.Keys = append(p.Keys, key(value))
			}
		}
	}
	add(HistoryKey, e.Record, e.By)
	add(HistoryKey, e.Records...)
	add(OccurrenceKey, e.Occurrences...)
	add(LinkedKey, e.Projects...)
	add(UndoKey, e.Undoes...)
	add(TurnKey, e.Turns...)
	add(CopiedKey, e.Copied...)
	add(RetiredWordKey, e.Words...)
	return p
}
