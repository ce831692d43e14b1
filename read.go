package memfs

import (
	"cmp"
	"context"
	"errors"

	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/browse"
	"memfs/internal/store"
	"memfs/recall"
)

type (
	// A Reading is a page of the section or session around a hit.
	Reading = browse.Reading
	// A Passage is a whole paragraph, list item or turn.
	Passage = browse.Passage
	// A Window picks one page of a list.
	Window = browse.Window
	// A Period is a page of what happened. Next is where the following page starts, or 0.
	Period = browse.Page[Passage]
)

// AroundHit as the From of a Window asks Read for the page that holds the hit.
const AroundHit = browse.AroundHit

// Markdown returns the passages of a Reading of a note as its file has them.
func Markdown(passages []Passage) string { return browse.Markdown(passages) }

// Read returns the whole section, list or session around a record or a hit.
func (m *Memory) Read(ctx context.Context, id string, page Window) (Reading, error) {
	var known []consolidate.Known
	reading, err := store.Get(ctx, m.store, m.current(), func(f *store.Filter) (Reading, error) {
		subject, err := f.Resolve(id)
		if err != nil {
			return Reading{}, err
		}
		at, found := f.SourceOf(subject)
		if !found {
			return Reading{}, advice.Errorf("`memfs inspect` shows what is known of it", "%s has no source to read here", id)
		}
		reading := browse.Read(f, at, page)
		known = m.knownIn(f, reading.Items)
		return reading, nil
	})
	return reading, errors.Join(err, m.noteKnown(ctx, known...))
}

// Only narrows a search or a timeline. An empty field lets all through.
type Only struct {
	// Since and Until are dates as people write them: 2026-06-30, "last March", 上周. Both are included.
	Since, Until string
	// Path is a file, a folder or a pattern, from the top of the memory folder.
	Path, Tag string
}

func (m *Memory) parseOnly(o Only) (only recall.Only, err error) {
	since, sinceErr := m.parseDays(o.Since)
	until, untilErr := m.parseDays(o.Until)
	only = recall.Only{Since: since.From, Until: until.To, Path: o.Path, Tag: o.Tag}
	if err = cmp.Or(sinceErr, untilErr); err == nil && only.Until != 0 && only.Until < only.Since {
		err = advice.Errorf("swap them", "the period ends on %s, before it starts on %s", only.Until, only.Since)
	}
	return only, err
}

// Timeline returns what is dated in a period, from notes and dialogue, the earliest first.
func (m *Memory) Timeline(ctx context.Context, o Only, page Window) (Period, error) {
	only, err := m.parseOnly(o)
	if err != nil {
		return Period{}, err
	}
	var known []consolidate.Known
	period, err := store.Get(ctx, m.store, m.current(), func(f *store.Filter) (Period, error) {
		period, err := browse.Period(f, only, page)
		known = m.knownIn(f, period.Items)
		return period, err
	})
	return period, errors.Join(err, m.noteKnown(ctx, known...))
}

// knownIn returns the records in what a model is about to read, since its reply may come from them.
func (m *Memory) knownIn(f *store.Filter, passages []Passage) (known []consolidate.Known) {
	for _, p := range passages {
		if m.isModel() && len(p.Records) > 0 {
			known = append(known, f.Known(p.Hit, consolidate.Offered)...)
		}
	}
	return known
}
