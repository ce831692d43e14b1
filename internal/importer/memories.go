package importer

import (
	"cmp"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/intake"
	"memfs/internal/project"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/internal/transcript"
)

// Memories implements transcript.Sink. Every id is derived from the source, so a second import adds nothing,
// and does not undo what the user has changed since the first.
func (in *importer) Memories(memories []transcript.Memory) {
	draft := in.stored.Draft(store.Replayed)
	records, byID := make([]*archive.Record, len(memories)), map[string]*archive.Record{}
	for i, memory := range memories {
		r := in.recordOf(memory)
		switch stored := draft.RowOf(r.Occurrence); {
		case r.Quote == "":
			in.Skip(transcript.BadRow)
			continue
		case draft.IsPurged(r.Occurrence):
			in.Skip("purged")
			continue
		case stored != nil:
			in.Skip(alreadyHere)
			r = stored
		default:
			draft.Add(r)
		}
		records[i], byID[memory.ID] = r, cmp.Or(byID[memory.ID], r)
	}
	delete(byID, "")
	for i, memory := range memories {
		if records[i] != nil {
			addEvents(draft, memory, records[i], byID)
		}
	}
	in.result.Records += len(draft.NewRecords)
	in.learn(draft.NewRecords...)
	in.flush() // the turns that they quote
	rows := draft.Encode()
	in.write(len(rows), func(w archive.Writer) error { return w.AppendLedger(rows) })
}

func (in *importer) recordOf(memory transcript.Memory) *archive.Record {
	var alone intake.Session
	r := &archive.Record{
		Quote: alone.Words(text.Cut(memory.Text, intake.LongestSpeech)), SourceID: "import:" + memory.ID,
		Origin: archive.Imported, Session: memory.Session, Review: memory.Review,
		Tags: alone.Labels(memory.Tags), Aliases: alone.Labels(memory.Aliases), Conditions: alone.Labels(memory.Conditions),
	}
	if slices.Contains(archive.Types(), memory.Type) {
		r.Type = memory.Type
	}
	if stamp := dates.StampOf(memory.Time); stamp.Clock > 1 {
		r.EventTime, r.Zone = stamp.String(), dates.ZoneOf(memory.Time)
	} else if !memory.Time.IsZero() { // midnight stands for a day with no time
		r.EventTime = stamp.Day.String()
	}
	if r.Quote == "" {
		return r
	}
	if personal := consolidate.Describe(r); !personal {
		r.Project = project.Of(memory.Cwd).Name
	}
	r.ID, r.Frame = consolidate.RecordID(r.Fact, r.Project), consolidate.FrameOf(r)
	r.Occurrence = consolidate.Digest(16, "import", memory.ID, r.ID)
	// If the turn that said it is here, the two are one occurrence, and retiring the record retires the turn's sentence too.
	if memory.Session != "" {
		r.Occurrence = cmp.Or(in.session(memory.Session).occurrences[sentenceKey(r.Quote)], r.Occurrence)
	}
	return r
}

// addEvents adds each kind once, so that it does not come back after the user has undone it.
func addEvents(d *store.Draft, memory transcript.Memory, r *archive.Record, byID map[string]*archive.Record) {
	const reason = "imported"
	history := d.State(r.ID).History
	isNew := func(kind string) bool {
		return !slices.ContainsFunc(history, func(e *archive.Event) bool {
			return e.Kind == kind && e.Record == r.ID && e.Reason == reason
		})
	}
	if memory.Superseded && isNew(archive.Supersede) {
		d.Supersede(r, byID[memory.SupersededBy], reason)
	}
	if rival := byID[memory.ConflictsWith]; rival != nil && isNew(archive.Conflict) {
		d.Conflict(r, rival, reason)
	}
	if memory.Forgotten && isNew(archive.Forget) {
		d.Forget(r, []string{r.Occurrence}, reason)
	}
	if memory.Pinned && isNew(archive.Pin) {
		d.AddEvent(&archive.Event{Kind: archive.Pin, Record: r.ID, Reason: reason})
	}
}
