// Package purge destroys a memory, a session or a project. It finds all that will go and shows it, removes exactly
// that, and then reads everything again to say what still holds the text.
package purge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/recall"
)

// A Subject names what to destroy: exactly one of its fields is set.
type Subject struct{ ID, Session, Project string }

// A Report says what goes or went, and what still holds it.
type Report struct {
	// Quotes are all the words that will go. Only a plan has them.
	Quotes  []string `json:"quotes,omitempty"`
	Records int      `json:"records"`
	Turns   int      `json:"turns"`
	// Scrubbed are the files that were rewritten.
	Scrubbed []string `json:"scrubbed"`
	// Waiting are other machines' logs, which those scrub when they see the purge.
	Waiting []string `json:"waiting"`
	// Remaining are the places in people's own files, which memfs never rewrites. It no longer recalls them.
	Remaining []string `json:"remaining"`
	// Kept are other memories that hold the words or were replaced by them. They are not touched.
	Kept []Kept `json:"kept"`
	// Unread are the files that could not be looked into.
	Unread []string `json:"unread"`
	// History is set when the folder has earlier versions that still hold the text: "git", "syncthing".
	History []string `json:"history"`

	set *set
	// unscrubbed are this machine's logs that hold the set's text.
	unscrubbed []string
}

// A Kept is a memory that a purge leaves, with the id by which it can be purged in turn.
type Kept struct {
	ID    string `json:"id"`
	Place string `json:"place"`
	// Quote is the start of its words. Only a plan has it.
	Quote string `json:"quote,omitempty"`
}

// Lines says in words what was scrubbed and what still holds the text.
func (r Report) Lines() (lines []string) {
	add := func(format string, names ...string) {
		for _, name := range names {
			lines = append(lines, fmt.Sprintf(format, name))
		}
	}
	add("scrubbed %s", r.Scrubbed...)
	add("still in %s, which its own machine scrubs at its next consolidate (for a retired one, use --all-writers)", r.Waiting...)
	add("still in %s, a file of yours that memfs never rewrites; it is no longer recalled", r.Remaining...)
	for _, kept := range r.Kept {
		add("another memory has it or an earlier wording, and stays: %s", kept.ID+" in "+kept.Place)
	}
	add("could not look into %s; `memfs status` says why", r.Unread...)
	if slices.Contains(r.History, "git") {
		lines = append(lines, "git's history, here and on any remote, still holds whatever was committed; "+
			"`git filter-repo` can rewrite it")
	}
	if slices.Contains(r.History, "syncthing") {
		lines = append(lines, "Syncthing keeps earlier versions in .stversions, which may still hold it")
	}
	return lines
}

// Plan says what a purge would do, and changes nothing. With no subject that is to finish earlier purges.
func Plan(ctx context.Context, st *store.Store, subject Subject, allWriters bool) (Report, error) {
	return store.Get(ctx, st, store.Person, func(f *store.Filter) (plan Report, err error) {
		found := &set{}
		if subject != (Subject{}) {
			if found, err = findSet(f.Draft(store.Live), subject); err != nil {
				return plan, err
			}
		}
		return survey(st, f, found, allWriters)
	})
}

// Run carries out a plan: it appends tombstones that hold no text, rewrites the logs and clears the caches.
func Run(ctx context.Context, st *store.Store, plan Report, allWriters bool) (Report, error) {
	// A run of consolidate that began earlier would otherwise add its rows after the scrub.
	unlock, err := st.State.Lock(ctx, "consolidate")
	if err != nil {
		return Report{}, err
	}
	defer unlock()
	err = st.Change(ctx, store.Complete, store.Person, func(d *store.Draft) error {
		plan.set.addTombstones(d)
		return nil
	})
	if err != nil {
		return Report{}, err
	}
	scrubbed, err := st.Scrub(ctx, allWriters)
	if err != nil {
		return Report{}, err
	}
	after, err := store.Get(ctx, st, store.Person, func(f *store.Filter) (Report, error) {
		f.LoadLedger()
		plan.set.passed = nil
		return survey(st, f, plan.set, allWriters)
	})
	// The index holds no passage, but terms and headings say too much.
	err = errors.Join(err, st.Index().Destroy(ctx), archive.RemoveIfAny(st.CachePath(store.SummaryCache)))
	if err == nil {
		_, err = st.Refresh(ctx, store.Hurried) // a large one is finished in the background
	}
	after.Quotes, after.Records, after.Turns, after.Scrubbed = nil, plan.Records, plan.Turns, scrubbed
	for i := range after.Kept {
		after.Kept[i].Quote = ""
	}
	if err == nil && len(after.unscrubbed) > 0 {
		err = advice.Errorf("it is hidden already; run `memfs consolidate` to remove it",
			"the text is still in %s", strings.Join(after.unscrubbed, ", "))
	}
	return after, err
}

// survey reads the whole folder for what is purged and still there, and for other memories that hold the subject.
func survey(st *store.Store, f *store.Filter, subject *set, allWriters bool) (Report, error) {
	r := Report{set: subject, Scrubbed: []string{}, Waiting: []string{}, Remaining: []string{}, Kept: []Kept{}, Unread: []string{}}
	mayRewrite, err := st.Rewritable(allWriters)
	records, turns, quoted := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, passage := range subject.passages(f) {
		p := &passage
		at := fmt.Sprintf("%s:%d", p.Path, p.Line)
		purged, quotes, kept := subject.examine(f, p)
		if kept {
			words := f.Visible(p)
			if p.Record != nil {
				words = p.Record.Quote
			}
			r.Kept = append(r.Kept, Kept{recall.Quote(p, text.Span{}).ID, at, text.Cut(words, 200)})
		}
		for _, quote := range quotes {
			if !quoted[quote] {
				r.Quotes = append(r.Quotes, quote)
			}
			quoted[quote] = true
		}
		if purged && archive.IsOwn(p.Path) && !mayRewrite(p.Path) {
			r.Waiting = consolidate.Union(r.Waiting, []string{p.Path})
		}
		switch {
		case len(quotes) == 0:
			continue
		case !archive.IsOwn(p.Path):
			r.Remaining = append(r.Remaining, at)
		case mayRewrite(p.Path):
			r.unscrubbed = consolidate.Union(r.unscrubbed, []string{p.Path})
		}
		if p.Record != nil {
			records[p.Record.ID] = true
		} else if archive.IsOwn(p.Path) {
			turns[p.Turn] = true
		}
	}
	r.Records, r.Turns, r.History = len(records), len(turns), []string{}
	for _, problem := range f.Index.Problems() {
		if problem.Line == 0 {
			r.Unread = append(r.Unread, problem.Path)
		}
	}
	for _, keeper := range [][2]string{{".git", "git"}, {".stversions", "syncthing"}} {
		if st.Folder.Has(keeper[0]) {
			r.History = append(r.History, keeper[1])
		}
	}
	return r, err
}

// examine reports whether a passage holds purged words, quotes those that are this set's,
// and reports whether what stays of the passage holds the subject.
func (s *set) examine(f *store.Filter, p *archive.Passage) (purged bool, quotes []string, kept bool) {
	switch r := p.Record; {
	case r != nil && (s.occurrences[r.Occurrence] || s.turns[r.Turn]):
		return true, []string{r.Quote}, false
	case r != nil && f.RowPurged(r):
		return true, nil, false
	case r != nil: // a derived one is named by its source
		holds := r.Origin != archive.Derived && slices.ContainsFunc(archive.SentenceTexts(r.Quote), s.isIn)
		return false, nil, holds || s.earlier[r.ID]
	case s.turns[p.Turn]:
		return true, []string{p.Text}, false
	case p.Event != nil, f.TurnPurged(p.Turn):
		return p.Event == nil, nil, false
	}
	positions := f.PurgedIn(p)
	for i, sentence := range archive.SentenceTexts(p.Body()) {
		if positions[i] == nil {
			kept = kept || s.isIn(sentence)
		} else if s.occurrences[consolidate.OccurrenceID(p, sentence)] {
			quotes = append(quotes, sentence)
		}
	}
	return len(positions) > 0, quotes, kept
}
