package memfs

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/secret"
)

// LongestMemory is the most that one remembered text may hold. Longer things belong in a note.
const LongestMemory = 16 << 10

// Types are the types that a record can have.
func Types() []string {
	return []string{archive.Fact, archive.Decision, archive.Constraint, archive.Preference, archive.OpenQuestion, archive.Proposal}
}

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
	// Supersedes is the id of the record or hit that this one replaces. Without it a correction is found from the words.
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
	// Review says why the judge could not vouch for it, if so.
	Review string `json:"review,omitempty"`
}

// Remember saves a memory in the user's name. It is on disk when Remember returns.
func (m *Memory) Remember(ctx context.Context, memory string, options RememberOptions) (Saved, error) {
	r, err := m.newRecord(memory, options)
	if err != nil {
		return Saved{}, err
	}
	var pass *consolidate.Pass
	if options.Supersedes != "" {
		pass, err = m.change(ctx, []string{options.Supersedes}, func(pass *consolidate.Pass, olds []consolidate.State) error {
			pass.Add(r)
			supersedeAll(pass, olds, r, "replaced")
			return nil
		})
	} else if _, err = m.look(ctx, unblocked, func(v *view) error { pass = v.passFor(ctx, r, options.Type != ""); return nil }); err == nil {
		err = m.commit(ctx, pass)
	}
	if err != nil {
		return Saved{}, err
	}
	return savedOf(r, pass), nil
}

func savedOf(r *archive.Record, pass *consolidate.Pass) Saved {
	saved := Saved{ID: r.ID, Type: r.Type, Project: r.Project, Review: r.Review}
	for _, e := range pass.Events {
		switch e.Kind {
		case archive.Supersede:
			saved.Supersedes = append(saved.Supersedes, e.Record)
		case archive.Conflict:
			saved.Conflicts = append(saved.Conflicts, e.Record)
		}
	}
	return saved
}

// passFor adds a new memory and what follows from it. One that is there already, with nothing new to it, adds nothing.
func (v *view) passFor(ctx context.Context, r *archive.Record, typeGiven bool) *consolidate.Pass {
	pass := v.newPass()
	state, _ := v.ledger.State(r.ID)
	if !typeGiven && state.Origin == archive.Remembered && state.Type != archive.Proposal {
		r.Type = state.Type
	}
	if state.Status == consolidate.Active && state.Origin != archive.Derived && state.Type == r.Type &&
		len(consolidate.Union(state.Tags, r.Tags)) == len(state.Tags) && len(consolidate.Union(state.Aliases, r.Aliases)) == len(state.Aliases) {
		return pass
	}
	pass.Add(r)
	if !v.m.JudgeEnabled() || !v.review(ctx, pass, r) {
		pass.Take(pass.Voices.Read(new(r.Passage())), nil)
	}
	return pass
}

func supersedeAll(pass *consolidate.Pass, olds []consolidate.State, by *archive.Record, reason string) {
	for _, old := range olds {
		if old.ID != by.ID {
			pass.Link(archive.Supersede, &old.Record, by, reason)
			by.Supersedes = &old.ID
		}
	}
}

func (m *Memory) newRecord(memory string, options RememberOptions) (*archive.Record, error) {
	options.Type = strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(options.Type))
	labels := strings.Join(slices.Concat(options.Tags, options.Aliases), "")
	switch {
	case len(memory)+len(labels) > LongestMemory:
		return nil, hint("save it as a Markdown file in the folder", "a memory can hold at most %d KB", LongestMemory>>10)
	case !utf8.ValidString(memory):
		return nil, hint("set the terminal to UTF-8", "the text is not UTF-8")
	case options.Type != "" && !slices.Contains(Types(), options.Type):
		return nil, hint("use one of "+strings.Join(Types(), ", "), "%q is not a type", options.Type)
	}
	r := &archive.Record{
		Type: options.Type, Quote: ownWords(memory), SourceID: "remember", EventTime: dates.StampOf(m.Now()).String(), CreatedAt: m.timestamp(),
		Occurrence: randomID(16), Origin: archive.Remembered, Session: options.Session, Tags: labelsOf(options.Tags), Aliases: labelsOf(options.Aliases),
	}
	if consolidate.Normal(strings.ReplaceAll(r.Quote, secret.Placeholder, "")) == "" {
		return nil, hint("say it in words; secrets and <private> text are never stored", "there is nothing to remember")
	}
	personal := consolidate.Describe(r)
	switch scope := cmp.Or(options.Scope, m.Settings.Scope); {
	case scope == SessionScope && options.Session != "":
		r.Project = archive.SessionScope(options.Session)
	case options.Scope == SessionScope:
		return nil, hint("name it with --session", "the session is not known")
	case scope == GlobalScope, options.Scope == "" && personal:
	case scope == ProjectScope, scope == SessionScope:
		r.Project = ProjectOf(options.Cwd)
	default:
		return nil, hint("use global, project or session", "%q is not a scope", scope)
	}
	r.ID, r.Frame = consolidate.RecordID(r.Fact, r.Project), consolidate.FrameOf(r.Fact)
	return r, nil
}

func labelsOf(values []string) (labels []string) {
	for _, value := range values {
		if value = strings.TrimSpace(secret.Mask(value)); value != "" {
			labels = append(labels, value)
		}
	}
	return consolidate.Union(nil, labels)
}
