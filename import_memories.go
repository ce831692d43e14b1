package memfs

import (
	"cmp"
	"slices"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/sources"
	"memfs/internal/text"
)

// Memories implements sources.Sink. Every id is derived from the source, so a second import adds nothing,
// and does not undo what the user has changed since the first.
func (in *importer) Memories(memories []sources.Memory) {
	pass := in.newPass()
	records, byID := make([]*archive.Record, len(memories)), map[string]*archive.Record{}
	for i, memory := range memories {
		r := in.recordOf(memory)
		purge := in.ledger.Retirement(r.Occurrence)
		switch stored := in.ledger.Records(archive.OccurrenceKey(r.Occurrence)); {
		case r.Quote == "":
			in.Skip("bad row")
			continue
		case purge != nil && purge.Kind == archive.Purge:
			in.Skip("purged")
			continue
		case len(stored) > 0:
			in.Skip(alreadyHere)
			r = stored[0]
		default:
			pass.Add(r)
		}
		records[i], byID[memory.ID] = r, cmp.Or(byID[memory.ID], r)
	}
	for i, memory := range memories {
		if records[i] != nil {
			in.addEvents(pass, memory, records[i], byID)
		}
	}
	in.result.Records += len(pass.Records)
	in.flush() // the turns that they quote
	rows := rowsOf(pass)
	in.write(len(rows), func(w archive.Writer) error { return w.AppendLedger(rows) })
}

func (in *importer) recordOf(memory sources.Memory) *archive.Record {
	r := &archive.Record{
		Quote: ownWords(text.Cut(memory.Text, 16*LongestMemory)), SourceID: "import:" + memory.ID, CreatedAt: in.m.timestamp(), Origin: archive.Imported, Session: memory.Session,
		Tags: labelsOf(memory.Tags), Aliases: labelsOf(memory.Aliases), Conditions: labelsOf(memory.Conditions), Review: memory.Review,
	}
	if slices.Contains(Types(), memory.Type) {
		r.Type = memory.Type
	}
	if r.EventTime = dates.StampOf(memory.Time).String(); memory.Time.IsZero() {
		r.EventTime = ""
	} else if dates.StampOf(memory.Time).Clock == 1 {
		r.EventTime = memory.Time.Format(time.DateOnly)
	}
	if r.Quote == "" {
		return r
	}
	if personal := consolidate.Describe(r); !personal {
		r.Project = ProjectOf(memory.Cwd)
	}
	r.ID, r.Frame = consolidate.RecordID(r.Fact, r.Project), consolidate.FrameOf(r.Fact)
	r.Occurrence = consolidate.Digest(16, "import", memory.ID, r.ID)
	// If the turn that said it is here, the two are one saying, and retiring the record retires the turn's sentence too.
	if memory.Session != "" {
		r.Occurrence = cmp.Or(in.session(memory.Session).occurrences[consolidate.Digest(12, consolidate.Normal(r.Quote))], r.Occurrence)
	}
	return r
}

func (in *importer) addEvents(pass *consolidate.Pass, memory sources.Memory, r *archive.Record, byID map[string]*archive.Record) {
	add := func(kind string, by *archive.Record) {
		e := &archive.Event{ID: "evt-" + consolidate.Digest(16, "import", kind, r.Occurrence), Kind: kind, Record: r.ID, Reason: "imported"}
		if by != nil {
			e.By, e.ByOccurrence, e.EventTime = by.ID, by.Occurrence, by.EventTime
		}
		if kind == archive.Supersede || kind == archive.Forget {
			e.Occurrences, e.Words = []string{r.Occurrence}, consolidate.Fingerprints(r.Quote)
		}
		if !slices.ContainsFunc(in.ledger.Events(archive.HistoryKey(r.ID)), func(known *archive.Event) bool { return known.ID == e.ID }) {
			pass.AddEvent(e)
		}
	}
	if by := byID[memory.SupersededBy]; memory.Superseded {
		if add(archive.Supersede, by); by != nil {
			by.Supersedes = &r.ID
		}
	}
	if rival := byID[memory.ConflictsWith]; rival != nil && memory.ConflictsWith != "" {
		add(archive.Conflict, rival)
	}
	if memory.Forgotten {
		add(archive.Forget, nil)
	}
	if memory.Pinned {
		add(archive.Pin, nil)
	}
}
