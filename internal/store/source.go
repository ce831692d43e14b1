package store

import (
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/secret"
	"memfs/internal/text"
)

// A source is the passage in which a record's words stand now.
type source struct {
	archive.Passage
	// start is where in Text they do.
	start int
}

// A place is a line of a file.
type place struct {
	path string
	line int
}

// notePlace takes the shortest path of several copies for the original.
func (s *Snapshot) notePlace(occurrence text.Term, at place) {
	known, found := s.places[occurrence]
	if (!found || len(at.path) < len(known.path)) && !s.inRetiredSection(at.path, at.line) {
		s.places[occurrence] = at
	}
}

// placeOf returns where a record's words stand, and false if they have left the folder.
func (s *Snapshot) placeOf(r *archive.Record) (place, bool) {
	if s.places != nil && r.Origin != archive.FromSkill && !r.FromCore() {
		at, found := s.places[archive.OccurrenceKey(r.Occurrence)]
		if found || !strings.Contains(r.Quote, secret.Placeholder) {
			return at, found
		}
	}
	if found := s.source(r); found != nil {
		return place{found.Path, found.LineAt(found.start)}, true
	}
	return place{}, false
}

func (s *Snapshot) stands(r *archive.Record) bool {
	if r.Origin != archive.Derived && !r.FromCore() || len(s.drafted[archive.RecordKey(r.ID)]) > 0 {
		return true
	}
	_, found := s.placeOf(r)
	return found
}

func (s *Snapshot) source(r *archive.Record) *source {
	found, known := s.sources[r.Occurrence]
	if !known {
		found = s.findSource(r)
		s.sources[r.Occurrence] = found
	}
	return found
}

func (s *Snapshot) findSource(r *archive.Record) *source {
	const searched = 60
	switch {
	case r.FromCore():
		return s.coreSource(r)
	case r.Origin == archive.FromSkill:
		return s.ruleSource(r, "")
	case r.Origin != archive.Derived:
		for _, p := range s.Keyed(archive.OccurrenceKey(r.Occurrence), 0) {
			if p.Record != nil {
				return &source{Passage: p}
			}
		}
		return nil
	case r.Turn != "":
		return s.sourceAmong(s.Keyed(archive.TurnKey(r.Turn), 0), r)
	}
	// A note's sentence mostly stands where its record says, which spares a search.
	path, line := r.FirstPlace()
	if found := s.sourceAmong(s.Around(path, line, 0, 0), r); found != nil {
		return found
	}
	return s.sourceAmong(s.similar(r.Quote, searched, nil, true), r)
}

func (s *Snapshot) sourceAmong(passages []archive.Passage, r *archive.Record) *source {
	for _, p := range passages {
		if p.Record != nil || s.inRetiredSection(p.Path, p.Line) {
			continue
		}
		for _, span := range archive.Sentences(p.Body()) {
			if consolidate.OccurrenceID(&p, span.Of(p.Body())) == r.Occurrence || isMaskedQuote(r, &p, span.Of(p.Body())) {
				return &source{p, p.BodyStart + span.Start}
			}
		}
	}
	return nil
}

// cite returns a record as a passage that names its source, or nil if it has none. Unless alone is set it gives all
// of a short source, so that "make that Friday" keeps the words around it. Those stay behind if the record holds
// more widely than they do.
func (s *Snapshot) cite(r *archive.Record, alone bool) *archive.Passage {
	const longestWhole = 400
	found := s.source(r)
	if found == nil {
		return nil
	}
	p := found.Passage
	if p.Record == nil && (alone || len(p.Text) > longestWhole || !strings.EqualFold(p.Project, r.Project)) {
		p.Line, p.Text, p.BodyStart, p.Record = p.LineAt(found.start), r.Quote, 0, r
	}
	p.Project = r.Project
	return &p
}

// withLead returns a record's quote after the sentence that it leans on, unless that one is hidden or another project's.
func (f *Filter) withLead(r *archive.Record) string {
	found := f.source(r)
	if r.Lead == 0 || found == nil || found.Record != nil || !f.Sees(found.Project) || !strings.HasPrefix(found.Text[found.start:], r.Quote) {
		return r.Quote
	}
	spans := archive.Sentences(found.Body())
	at := slices.IndexFunc(spans, func(span text.Span) bool { return found.BodyStart+span.Start == found.start })
	if _, hidden := f.retirements(&found.Passage, "")[at-1]; at < 1 || hidden {
		return r.Quote
	}
	return found.Text[found.BodyStart+spans[at-1].Start : found.start+len(r.Quote)]
}
