package memfs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/store"
)

// A Record is a quoted statement as it stands now, and where its words are.
type Record = store.Record

// Types are the types that a record can have.
func Types() []string { return archive.Types() }

func checkType(name string, known []string) error {
	if name == "" || slices.Contains(known, name) {
		return nil
	}
	return advice.Errorf("use one of "+strings.Join(known, ", "), "%q is not a type", name)
}

// ListOptions narrows a list.
type ListOptions struct {
	// All includes what was superseded or forgotten, and plans and rules that are over.
	All bool
	// Project, if set, leaves out the other projects.
	Project   string
	Type, Tag string
	// Conflicts keeps only the records that are in an unsettled conflict.
	Conflicts bool
	// Standing, if set, keeps only those that are "active", "superseded", "forgotten", "pinned" or in "conflict".
	Standing string
	// Words must stand in the quote, in any letter case.
	Words string
	// Alone leaves out what is global or, with no Project, all that is not.
	Alone bool
}

func (o ListOptions) filter(f *store.Filter) store.RecordFilter {
	wanted := store.RecordFilter{Standing: o.Standing, Type: o.Type, Tag: o.Tag, Words: o.Words}
	if o.Conflicts {
		wanted.Standing = store.InConflict
	} else if !o.All {
		wanted.Standing = cmp.Or(o.Standing, store.Current)
	}
	if o.Alone && o.Project == "" {
		wanted.Scopes = []string{""}
	} else if o.Alone {
		wanted.Scopes = f.Linked(o.Project)
	}
	return wanted
}

func (o ListOptions) check() error {
	return checkType(o.Type, slices.Concat(Types(), consolidate.RuleClasses()))
}

// List returns records, oldest first.
func (m *Memory) List(ctx context.Context, options ListOptions) ([]Record, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	return store.Get(ctx, m.store, m.audience.Within(options.Project), func(f *store.Filter) ([]Record, error) {
		wanted := options.filter(f)
		return slices.DeleteFunc(f.Records(), func(r Record) bool { return !wanted.Accepts(&r) }), nil
	})
}

// A RecordPage is some records, and how many there are.
type RecordPage = store.RecordPage

// Latest returns a page of the same records as List, the last said first. It costs what it shows.
func (m *Memory) Latest(ctx context.Context, options ListOptions, page Window) (RecordPage, error) {
	if err := options.check(); err != nil {
		return RecordPage{}, err
	}
	return store.Get(ctx, m.store, m.audience.Within(options.Project), func(f *store.Filter) (RecordPage, error) {
		return f.Latest(options.filter(f), page.From, page.Limit), nil
	})
}

// A Skill is a SKILL.md that this machine has indexed.
type Skill = store.Skill

// Skills returns the skills that have been indexed and are not excluded.
func (m *Memory) Skills() ([]Skill, error) {
	skills, err := m.store.Skills()
	return slices.DeleteFunc(skills, func(s Skill) bool { return !m.Settings.Skills.Wants(s.Name) }), err
}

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
	// Other is the record on the other side of a link, with its words.
	// Outward says that this record is the one that acted.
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
	case s.What == archive.Follow && s.Outward:
		return "follows"
	case s.What == archive.Follow:
		return "followed by"
	}
	return s.What
}

// Inspect shows a record or a hit in full.
func (m *Memory) Inspect(ctx context.Context, id string) (Inspection, error) {
	found, err := store.Get(ctx, m.store, m.audience, func(f *store.Filter) (Inspection, error) {
		subject, err := f.Resolve(id)
		if err != nil {
			return Inspection{}, err
		}
		found := Inspection{Record: recordOf(f, subject), Surroundings: []Hit{}}
		found.History = history(f, found.State)
		if archive.IsLedger(found.Path) || found.Origin == archive.FromSkill {
			return found, nil
		}
		for _, p := range f.Around(found.Path, found.Line, 2, 2) {
			if hit, ok := f.Show(p); ok {
				found.Surroundings = append(found.Surroundings, hit)
			}
		}
		return found, nil
	})
	if err != nil {
		return found, err
	}
	return found, m.noteHandled(ctx, &found.Record.Record)
}

func recordOf(f *store.Filter, subject store.Subject) Record {
	if subject.Record != "" {
		r, _ := f.Record(subject.Record)
		return r
	}
	hit, _ := f.Show(subject.Passages[0])
	if len(hit.Records) == 1 {
		if r, ok := f.Record(hit.Records[0].ID); ok {
			return r
		}
	}
	r := Record{Path: hit.Path, Line: hit.Line}
	r.ID, r.Type, r.Status = hit.ID, "passage", consolidate.Active
	r.Quote, r.EventTime, r.Project = hit.Text, hit.Time, hit.Project
	return r
}

func history(f *store.Filter, state consolidate.State) []Step {
	steps := []Step{}
	for _, row := range state.Rows {
		steps = append(steps, Step{Time: row.EventTime, What: "said"})
	}
	for _, e := range slices.CompactFunc(slices.Clone(state.History), func(a, b *archive.Event) bool { return a.ID == b.ID }) {
		step := Step{Time: e.CreatedAt, What: e.Kind, Other: e.By, Outward: e.By == state.ID, Undone: !f.InForce(e)}
		if e.Reason == consolidate.Requested {
			continue
		}
		if step.Outward {
			step.Other = e.Record
		}
		other, known := f.Record(step.Other)
		if step.Other == "" || known || f.AllProjects {
			step.OtherQuote = other.Quote
			steps = append(steps, step)
		}
	}
	return steps
}
