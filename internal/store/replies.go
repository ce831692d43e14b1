package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/recall"
)

// A reply goes with the memory that it came from. A captured one names its sources. One that does not, or that had
// the memory by a way that memfs could not see, is known by the memory's words.

// MayRepeat reports whether a passage is of a kind that can go with a memory: a reply, a tool's output or a prompt.
func MayRepeat(p *archive.Passage) bool {
	return p.Role == archive.Assistant || archive.IsDialogue(p.Path) || consolidate.Voices{}.IsNobodys(p)
}

// withdrawnSource returns the event that retired a memory which a reply's sentence names as its source, or nil.
func (f *Filter) withdrawnSource(p *archive.Passage, occurrence string) (final *archive.Event) {
	for _, record := range slices.Sorted(maps.Keys(p.About)) {
		if !p.About.Names(record, occurrence) {
			continue
		}
		// A sentence that also came from the correction is about the change, and stands.
		if e := f.ledger.Withdrawal(record); e != nil && !p.About.Names(e.By, occurrence) {
			final = consolidate.MoreFinal(final, e)
		}
	}
	return final
}

// revealed returns the event that retired a memory which a sentence gives away, or nil.
func (f *Filter) revealed(p *archive.Passage, sentence, only string, prompt func() consolidate.Gist) (final *archive.Event) {
	// A tombstone that is committed holds no words, so only the draft of one can be revealed.
	if only == archive.Purge && len(f.drafted[archive.EventKey(only)]) == 0 {
		return nil
	}
	// To ask after an old value is no leak, but what was forgotten is not to be named at all.
	if p.Role == archive.User {
		only = cmp.Or(only, archive.Forget)
	}
	if only != "" && f.count(archive.EventKey(only)) == 0 {
		return nil
	}
	said, tried := consolidate.GistOf(sentence), map[*archive.Event]bool{}
	for _, word := range said.Words {
		for _, e := range f.ledger.Events(archive.RetiredWordKey(word)) {
			if tried[e] || only != "" && e.Kind != only {
				continue
			}
			tried[e] = true
			if f.reveals(p, said, e, prompt) {
				final = consolidate.MoreFinal(final, e)
			}
		}
	}
	return final
}

func (f *Filter) reveals(p *archive.Passage, said consolidate.Gist, e *archive.Event, prompt func() consolidate.Gist) bool {
	rows := f.ledger.Records(archive.RecordKey(e.Record))
	if len(rows) == 0 || !f.Sees(rows[0].Project) || p.Project != "" && !consolidate.InScope(rows[0].Project, f.Linked(p.Project)...) {
		return false
	}
	if f.gists[e.Record] == nil {
		for _, sentence := range archive.SentenceTexts(rows[0].Quote) {
			f.gists[e.Record] = append(f.gists[e.Record], consolidate.GistOf(sentence))
		}
	}
	// The summary of a session has what was said in it in other words, but with the same names. One alone may be chance.
	sumsUp := e.Kind != archive.Supersede && archive.IsDialogue(p.Path) && p.Speaker == "system" &&
		slices.ContainsFunc(rows, func(r *archive.Record) bool { return r.Session == p.Session })
	at := slices.IndexFunc(f.gists[e.Record], func(memory consolidate.Gist) bool {
		// "How many people live in Graz?" does not say who does.
		aboutOthers := p.Role == archive.User && memory.Personal && !said.Personal && !said.HasCodeOf(memory)
		isInSummary := sumsUp && len(memory.Rare) > 1 && said.HasRareOf(memory)
		return isInSummary || !aboutOthers && said.Reveals(memory, prompt)
	})
	if at < 0 || !f.ledger.InForce(e) || f.ledger.Withdrawal(e.Record) == nil {
		return false
	}
	successor := f.ledger.Successor(e)
	return successor == nil || !said.HasNewValueOf(consolidate.GistOf(successor.Fact), f.gists[e.Record][at])
}

// promptOf returns what a passage answers: for a tool its call, and for a reply the user's turn before it.
func (f *Filter) promptOf(p *archive.Passage) consolidate.Gist {
	const longest = 1000
	switch p.Role {
	case archive.Tool:
		call, _, _ := strings.Cut(p.Text, "\n")
		return consolidate.GistOf(text.Cut(call, longest))
	case archive.Assistant:
		return consolidate.GistOf(text.Cut(f.promptBefore(p).Body(), longest))
	}
	return consolidate.Gist{}
}

// promptBefore returns the user's last turn before a passage in its session, or an empty one.
func (s *Snapshot) promptBefore(p *archive.Passage) *archive.Passage {
	const lookedBack = 24
	for _, before := range slices.Backward(s.Around(p.Path, p.Line, lookedBack, 0)) {
		if before.Role == archive.User && before.Session == p.Session && before.Line < p.Line {
			return &before
		}
	}
	return &archive.Passage{}
}

// Known returns the memories in a hit, as a session notes those that it was given. A reply passes on its own sources.
func (f *Filter) Known(hit recall.Hit, bearing consolidate.Bearing) (known []consolidate.Known) {
	p := &hit.Passage
	for _, s := range f.Read(p).Sentences {
		if !strings.Contains(hit.Text, s.Text()) {
			continue
		}
		gist := consolidate.GistOf(s.Text())
		known = append(known, consolidate.Known{Record: f.RecordID(s), Gist: gist, Bearing: bearing})
		for record := range p.About {
			if p.About.Names(record, s.Occurrence.ID) {
				known = append(known, consolidate.Known{Record: record, Gist: gist, Bearing: bearing})
			}
		}
	}
	return known
}

// RecordID returns the id of a sentence's record, whether or not it has one yet.
func (f *Filter) RecordID(s consolidate.Sentence) string {
	if row := f.rowOf(s); row != nil {
		return row.ID
	}
	return s.Occurrence.Record
}
