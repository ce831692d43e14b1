package store

import (
	"cmp"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
)

// NoSession stands for the session of a turn that has none.
const NoSession = "no session"

// MayInstruct reports whether a passage may be given to a model as something to follow: the user has vouched for the
// folder on this machine, and it did not come from another copy.
func (f *Filter) MayInstruct(p *archive.Passage) bool {
	if f.trusted == nil {
		f.trusted = new(f.store.State.IsTrusted())
	}
	if !*f.trusted || f.count(archive.EventKey(archive.Copy)) == 0 {
		return *f.trusted
	}
	names := []string{p.Path}
	if archive.IsDialogue(p.Path) {
		names = []string{cmp.Or(p.Session, NoSession)}
	}
	if p.Record != nil {
		names = append(names, p.Record.Occurrence)
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(f.ledger.Events(archive.CopiedKey(name)), f.InForce)
	})
}

// NoteCopied adds the events that name the sessions, saved occurrences and notes that came from another copy.
func (d *Draft) NoteCopied(names []string) {
	const mostInOne = 5000
	for part := range slices.Chunk(names, mostInOne) {
		d.AddEvent(&archive.Event{Kind: archive.Copy, Copied: part})
	}
}

// Copies returns those events, as far as they are in force.
func (f *Filter) Copies() []*archive.Event {
	return slices.DeleteFunc(f.ledger.Events(archive.EventKey(archive.Copy)), func(e *archive.Event) bool { return !f.InForce(e) })
}

// TrustCopies undoes them.
func (d *Draft) TrustCopies() {
	for _, e := range d.Copies() {
		d.AddEvent(&archive.Event{Kind: archive.Restore, Undoes: []string{e.ID}})
	}
}

// IsUsersRecord reports whether a record's words are the user's own, and not those of a note at large.
func (f *Filter) IsUsersRecord(r *archive.Record) bool {
	found := f.source(r)
	return found != nil && (f.voices().IsUsers(&found.Passage) || found.Role == archive.Assistant && r.Type != archive.Proposal)
}

// UserSaid reports whether the words of a record that is being saved stand in something that the user said.
func (f *Filter) UserSaid(r *archive.Record) bool {
	const searched = 8
	words := consolidate.Normal(r.Fact)
	passages := append(f.similar(r.Fact, searched, f.Projects, false), f.Keyed(archive.TurnKey(r.Turn), 0)...)
	return slices.ContainsFunc(passages, func(p archive.Passage) bool {
		return f.voices().IsUsers(&p) && strings.Contains(consolidate.Normal(p.Text), words) && !f.hasModelsWording(&p)
	})
}

func (f *Filter) hasModelsWording(p *archive.Passage) bool {
	return slices.ContainsFunc(archive.SentenceTexts(p.Body()), func(sentence string) bool {
		row := f.rowOfSentence(p, sentence)
		return row != nil && row.Wording != ""
	})
}
