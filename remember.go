package memfs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/dates"
	"memfs/internal/secret"
	"memfs/internal/store"
)

// LongestMemory is the most that one remembered text may hold. Longer things belong in a note.
const LongestMemory = 16 << 10

// RememberOptions describes a memory.
type RememberOptions struct {
	// Type is one of Types, or "" to tell it from the words.
	Type string
	Tags []string
	// Aliases are other words that should find it: synonyms, translations.
	Aliases []string
	// Scope is "global", "project", "session", or "" for the project of Cwd unless the memory is about the user.
	Scope        string
	Cwd, Session string
	// Supersedes is the id of the record or hit that this one replaces.
	// Without it a correction is found from the words.
	Supersedes string
}

// A Saved is the result of Remember.
type Saved struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	Project string `json:"project,omitempty"`
	// Supersedes and Conflicts are the records that it replaced, and those that it disagrees with.
	Supersedes []string `json:"supersedes,omitempty"`
	Conflicts  []string `json:"conflicts,omitempty"`
	// OnlyHere is set if what it replaced goes on holding outside its own scope.
	OnlyHere bool `json:"supersedes_only_in_this_scope,omitempty"`
	// Review says why the judge could not vouch for it, if so.
	Review  string  `json:"review,omitempty"`
	Receipt Receipt `json:"-"`
}

// Remember saves a memory in the user's name. It is on disk when Remember returns.
func (m *Memory) Remember(ctx context.Context, memory string, options RememberOptions) (Saved, error) {
	r, err := m.newRecord(ctx, memory, options)
	if err != nil {
		return Saved{}, err
	}
	if options.Supersedes != "" && r.Type != archive.Proposal { // that replaces nothing until it is accepted
		return m.replace(ctx, options.Supersedes, r, func(consolidate.State) {})
	}
	verdict, err := m.askJudge(ctx, r)
	if err != nil {
		return Saved{}, err
	}
	return m.save(ctx, store.Unblocked, r, func(d *store.Draft) error {
		state := d.State(r.ID)
		if options.Type == "" && state.Origin == archive.Remembered && state.Type != archive.Proposal {
			r.Type = state.Type
		}
		if !addsTo(r, state) {
			return nil
		}
		d.Add(r)
		if !verdict.answered {
			d.Take(d.Read(new(r.Passage())), nil)
		} else if verdict.replaces != nil {
			if old, _ := d.RowFor(*verdict.replaces); old != nil {
				d.Supersede(old, r, "judged")
			}
		}
		return nil
	})
}

// addsTo reports whether a memory has anything that its saved record lacks.
func addsTo(r *archive.Record, saved consolidate.State) bool {
	return saved.Status != consolidate.Active || saved.Origin == archive.Derived || saved.Type != r.Type ||
		len(consolidate.Union(saved.Tags, r.Tags)) > len(saved.Tags) ||
		len(consolidate.Union(saved.Aliases, r.Aliases)) > len(saved.Aliases)
}

// Correct replaces a record or hit with new words. Unlike Remember with Supersedes, it needs no working folder:
// the new record holds where the old one did, and keeps its type unless that was tentative.
func (m *Memory) Correct(ctx context.Context, id, words string) (Saved, error) {
	r, err := m.newRecord(ctx, words, RememberOptions{Scope: GlobalScope})
	if err != nil {
		return Saved{}, err
	}
	return m.replace(ctx, id, r, func(old consolidate.State) {
		if old.Type == archive.Decision || old.Type == archive.Constraint || old.Type == archive.Preference {
			r.Type = old.Type
		}
		r.Project, r.ID = old.Project, consolidate.RecordID(r.Fact, old.Project)
	})
}

// replace saves a record in place of those that an id names. adjust is shown the first of them beforehand.
func (m *Memory) replace(ctx context.Context, id string, r *archive.Record, adjust func(consolidate.State)) (Saved, error) {
	if err := m.store.CatchUp(ctx); err != nil {
		return Saved{}, err
	}
	return m.save(ctx, store.Complete, r, func(d *store.Draft) error {
		olds, err := d.States(id)
		if err != nil {
			return err
		}
		adjust(olds[0])
		d.Add(r)
		for _, old := range olds {
			d.Supersede(&old.Record, r, "replaced")
		}
		return nil
	})
}

func (m *Memory) save(ctx context.Context, pace store.Pace, r *archive.Record, fill func(*store.Draft) error) (saved Saved, err error) {
	err = m.store.Change(ctx, pace, m.audience, func(d *store.Draft) error {
		if m.isModel() && !d.UserSaid(r) {
			r.Wording = archive.ModelsWording
		}
		err := fill(d)
		saved = Saved{ID: r.ID, Type: r.Type, Project: r.Project, Review: r.Review, Receipt: receiptOf(d)}
		for _, e := range d.NewEvents {
			switch e.Kind {
			case archive.Supersede:
				saved.Supersedes = append(saved.Supersedes, e.Record)
				saved.OnlyHere = saved.OnlyHere || e.Project != ""
			case archive.Conflict:
				saved.Conflicts = append(saved.Conflicts, e.Record)
			}
		}
		return err
	})
	if err != nil {
		return Saved{}, err
	}
	return saved, m.noteHandled(ctx, r)
}

// savedRecord returns a record that is said now, and quotes no passage.
func (m *Memory) savedRecord(source, quote string) *archive.Record {
	return &archive.Record{
		Quote: quote, SourceID: source, Origin: archive.Remembered, Occurrence: store.RandomID(),
		EventTime: dates.StampOf(m.Now()).String(), Zone: dates.ZoneOf(m.Now()),
	}
}

func (m *Memory) newRecord(ctx context.Context, memory string, options RememberOptions) (r *archive.Record, err error) {
	labels := strings.Join(slices.Concat(options.Tags, options.Aliases), "")
	in, err := m.intake(ctx)
	if err != nil {
		return nil, err
	}
	r = m.savedRecord("remember", in.Words(memory))
	r.Type = strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(options.Type))
	r.Tags, r.Aliases = in.Labels(options.Tags), in.Labels(options.Aliases)
	switch {
	case len(memory)+len(labels) > LongestMemory:
		return nil, advice.Errorf("save it as a Markdown file in the folder", "a memory can hold at most %d KB", LongestMemory>>10)
	case !utf8.ValidString(memory):
		return nil, advice.Errorf("set the terminal to UTF-8", "the text is not UTF-8")
	case consolidate.Normal(strings.ReplaceAll(r.Quote, secret.Placeholder, "")) == "":
		return nil, advice.Errorf("say it in words; secrets and <private> text are never stored", "there is nothing to remember")
	}
	if err := checkType(r.Type, Types()); err != nil {
		return nil, err
	}
	personal := consolidate.Describe(r)
	session, err := m.wholeSession(ctx, cmp.Or(m.session, options.Session))
	if err != nil {
		return nil, err
	}
	calling, callingErr := m.callingSession()
	r.Session = cmp.Or(session, calling)
	switch scope := cmp.Or(options.Scope, m.Settings.Scope); {
	case scope == SessionScope && r.Session != "":
		r.Project = archive.SessionScope(r.Session)
	case options.Scope == SessionScope:
		return nil, advice.Errorf("name it with --session", "the session is not known")
	case scope == GlobalScope, options.Scope == "" && personal:
	case scope == ProjectScope, scope == SessionScope:
		r.Project = cmp.Or(m.audience.Place.Name, ProjectOf(options.Cwd))
	default:
		return nil, advice.Errorf("use global, project or session", "%q is not a scope", scope)
	}
	r.ID, r.Frame = consolidate.RecordID(r.Fact, r.Project), consolidate.FrameOf(r)
	if in.Scripted || in.Playing { // no person is behind it, until one accepts it
		r.Type, r.Frame = archive.Proposal, ""
		r.ID = consolidate.RecordID(r.Fact, r.Project+" "+archive.Proposal)
	}
	r.Turn, err = m.promptUnderWay(ctx)
	return r, errors.Join(callingErr, err)
}
