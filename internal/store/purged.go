package store

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"memfs/archive"
	"memfs/consolidate"
)

func (s *Snapshot) anyPurged() bool { return s.count(archive.EventKey(archive.Purge)) > 0 }

// Scrubbed returns the content of one of memfs's logs without what was purged.
func (f *Filter) Scrubbed(log string, data []byte) []byte {
	return archive.EditRows(data, func(row string) string { return f.scrubbedRow(log, row) })
}

// scrubbedRow changes only what it must, so that rows and fields from a later memfs are kept.
func (f *Filter) scrubbedRow(log, row string) string {
	if !f.anyPurged() {
		return row
	}
	if !gjson.Valid(row) { // a torn row is never read, and may hold part of anything
		if strings.HasPrefix(row, "{") {
			return ""
		}
		return row
	}
	p := archive.ReadRow(log, row)
	p.Path = log
	switch {
	case p.Event != nil:
		if len(p.Event.Words) > 0 && slices.ContainsFunc(p.Event.Occurrences, f.IsPurged) {
			row, _ = sjson.Delete(row, "words") // fails only for an empty path
		}
	case p.Record != nil:
		if f.RowPurged(p.Record) {
			return ""
		}
	case f.TurnPurged(p.Turn):
		return ""
	default:
		// The row stays, so that the same turn is not imported again.
		if kept := withMarks(&p, f.PurgedIn(&p)); kept != p.Text {
			row, _ = sjson.SetRaw(row, "text", strings.TrimSpace(string(archive.Encode(kept))))
		}
	}
	return row
}

// IsPurged reports whether a purge names an occurrence.
func (f *Filter) IsPurged(occurrence string) bool {
	return consolidate.StatusAfter(f.ledger.Retirement(consolidate.Occurrence{ID: occurrence})) == consolidate.Purged
}

// RowPurged reports whether a record's row was purged, by itself or with its turn.
func (f *Filter) RowPurged(r *archive.Record) bool {
	return consolidate.StatusAfter(f.Retirement(r)) == consolidate.Purged || f.TurnPurged(r.Turn)
}

// PurgedIn returns the positions of a passage's sentences that were purged, and still stand in it.
func (f *Filter) PurgedIn(p *archive.Passage) map[int]*archive.Event {
	purged := f.retirements(p, archive.Purge)
	if len(purged) > 0 {
		sentences := archive.SentenceTexts(p.Body())
		maps.DeleteFunc(purged, func(i int, e *archive.Event) bool {
			return e.Kind != archive.Purge || strings.HasPrefix(sentences[i], consolidate.PurgedMark)
		})
	}
	return purged
}

// HasPurged reports whether a passage has a sentence that was itself purged, and not only with the reply that it is in.
func (f *Filter) HasPurged(p *archive.Passage) bool {
	return slices.ContainsFunc(archive.SentenceTexts(p.Body()), func(sentence string) bool {
		return f.IsPurged(consolidate.OccurrenceID(p, sentence))
	}) || len(p.About) == 0 && len(f.PurgedIn(p)) > 0
}
