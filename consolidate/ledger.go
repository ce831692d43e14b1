package consolidate

import (
	"cmp"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/internal/text"
)

// Statuses of a record.
const (
	Active     = "active"
	Superseded = "superseded"
	Forgotten  = "forgotten"
	Purged     = "purged"
)

// Reasons of events that the fold tells apart.
const (
	// Merged is that of the events by which a merged record supersedes its parts.
	Merged = "merged"
	// Requested is that of the forgetting of a request to forget, whose By is the memory that it named.
	Requested = "asked to forget"
	// Said is that of what follows from the user's words. The first release gave its guesses no reason.
	Said = "said"
	// Reviewed is that of the undoing of such a guess.
	Reviewed = "reviewed"
	// WithTurns is that of a purge of a session or project, which says nothing about the same words elsewhere.
	WithTurns = "with its turns"
)

// A Row is a record or an event.
type Row struct {
	Record *archive.Record
	Event  *archive.Event
}

// A Ledger answers questions about records by folding the rows that concern them. The result depends only on
// which rows exist, never on their order, their repetition or this machine's clock.
type Ledger struct {
	// Rows returns the rows that carry a key.
	Rows func(key text.Term) []Row
	// Stands reports whether the words of a record are still in the folder.
	Stands func(*archive.Record) bool
	// Projects are those from which it is looked at. What a project supersedes for itself counts only there.
	Projects []string
	// AsOf, if set, ignores corrections made after that day.
	AsOf string
}

// Records returns the record rows that carry a key, the earliest first.
func (l Ledger) Records(key text.Term) (records []*archive.Record) {
	for _, row := range l.Rows(key) {
		if row.Record != nil {
			records = append(records, row.Record)
		}
	}
	slices.SortFunc(records, func(a, b *archive.Record) int {
		return cmp.Or(
			dates.Compare(a.When(), b.When()), cmp.Compare(a.Occurrence, b.Occurrence), cmp.Compare(a.Strength, b.Strength), cmp.Compare(a.ID, b.ID),
			cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.SourceID, b.SourceID),
		)
	})
	return records
}

// Events returns the events that carry a key, including those that were undone.
func (l Ledger) Events(key text.Term) (events []*archive.Event) {
	for _, row := range l.Rows(key) {
		if row.Event != nil {
			events = append(events, row.Event)
		}
	}
	slices.SortFunc(events, func(a, b *archive.Event) int {
		return cmp.Or(dates.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return events
}

// Undone reports whether a restore names an event.
func (l Ledger) Undone(id string) bool {
	return l.any(archive.UndoKey(id), func(undo *archive.Event) bool { return slices.Contains(undo.Undoes, id) })
}

func (l Ledger) any(key text.Term, test func(*archive.Event) bool) bool {
	return slices.ContainsFunc(l.Rows(key), func(row Row) bool { return row.Event != nil && test(row.Event) })
}

// InForce reports whether an event counts. A correction also lapses when its own words leave the folder.
func (l Ledger) InForce(e *archive.Event) bool {
	switch {
	case e.Kind == archive.Purge:
		return true
	case l.Undone(e.ID):
		return false
	case e.Kind != archive.Supersede:
		return true
	case !InScope(e.Project, l.Projects...), l.AsOf != "" && dates.Before(l.AsOf, e.EventTime):
		return false
	case e.ByOccurrence == "":
		return true
	case l.purge(e.By, e.ByOccurrence, 0) != nil:
		// What was corrected stays untrue, but what was merged with purged words stands alone again.
		return e.Reason != Merged
	}
	return l.stands(e.ByOccurrence)
}

// purge returns the tombstone that names an occurrence or, if a merge made that, all of one of its parts.
// Another machine may have merged before it heard of the purge.
func (l Ledger) purge(record, occurrence string, depth int) (tombstone *archive.Event) {
	const deepest = 12 // which ends a cycle
	for _, e := range l.Events(archive.OccurrenceKey(occurrence)) {
		if e.Kind == archive.Purge {
			return e
		}
	}
	for _, e := range l.Events(archive.HistoryKey(record)) {
		if e.Reason != Merged || e.ByOccurrence != occurrence || depth == deepest {
			continue
		}
		for _, part := range e.Occurrences {
			if tombstone = l.purge(e.Record, part, depth+1); tombstone == nil {
				break
			}
		}
		if tombstone != nil {
			return tombstone
		}
	}
	return nil
}

// InScope reports whether what belongs to a project, or to none, is seen from one of some projects.
func InScope(project string, from ...string) bool {
	return project == "" || slices.ContainsFunc(from, func(p string) bool { return strings.EqualFold(p, project) })
}

func (l Ledger) stands(occurrence string) bool {
	return slices.ContainsFunc(l.Records(archive.OccurrenceKey(occurrence)), l.Stands)
}

// finality orders the kinds of event that retire, and gives the status that each leads to.
var (
	finality    = []string{archive.Supersede, archive.Forget, archive.Purge}
	finalStatus = []string{Superseded, Forgotten, Purged}
)

// MoreFinal returns the one of two events that retires more finally, or of equals b. Either may be nil.
func MoreFinal(a, b *archive.Event) *archive.Event {
	if b == nil || a != nil && slices.Index(finality, a.Kind) > slices.Index(finality, b.Kind) {
		return a
	}
	return b
}

// StatusAfter returns the status to which a retirement leads. For nil that is Active.
func StatusAfter(e *archive.Event) string {
	if e == nil {
		return Active
	}
	return finalStatus[slices.Index(finality, e.Kind)]
}

// Retirement returns the most final event in force that retires an occurrence, or nil if it holds.
func (l Ledger) Retirement(o Occurrence) (final *archive.Event) {
	saidAgain := false
	for _, e := range l.Events(archive.OccurrenceKey(o.ID)) {
		if slices.Contains(finality, e.Kind) && l.InForce(e) {
			final = MoreFinal(final, e)
		}
		saidAgain = saidAgain || e.Kind == archive.Restore
	}
	if !o.Derived {
		return MoreFinal(final, l.purge(o.Record, o.ID, 0))
	}
	if saidAgain {
		return final
	}
	for _, bare := range o.Bare {
		for _, e := range l.Events(archive.HistoryKey(bare)) {
			final = MoreFinal(final, e)
		}
	}
	for _, record := range slices.Compact([]string{cmp.Or(o.Also, o.Record), o.Record}) {
		for _, e := range l.Events(archive.HistoryKey(record)) {
			if retires(e, record) && MoreFinal(e, final) == e && l.reaches(e, o) && l.InForce(e) {
				final = e
			}
		}
	}
	return final
}

func retires(e *archive.Event, record string) bool {
	return slices.Contains(finality, e.Kind) && (e.Record == record || slices.Contains(e.Records, record))
}

// reaches reports whether the retirement of a statement covers an occurrence that it could not name:
// one that was said earlier and has no row or arrived later, or a note's sentence whose date, and so its id, has changed.
func (l Ledger) reaches(e *archive.Event, o Occurrence) bool {
	at := cmp.Or(e.When(), e.CreatedAt)
	switch {
	case e.Reason == WithTurns:
		return false
	case dates.Before(o.When, at), o.InNote && o.When == "":
		return true
	case !o.InNote || e.Kind == archive.Purge:
		return o.InNote
	}
	moved := slices.ContainsFunc(e.Occurrences, func(named string) bool { return !l.stands(named) })
	return moved && !dates.Before(at, o.When)
}

// Withdrawal returns the event by which a record no longer holds, or nil. A merge withdraws nothing by itself.
func (l Ledger) Withdrawal(id string) (final *archive.Event) {
	for seen := map[string]bool{}; !seen[id]; id = final.By {
		seen[id], final = true, nil
		history := l.Events(archive.HistoryKey(id))
		if len(history) == 0 {
			return nil
		}
		for _, e := range history {
			if retires(e, id) && l.InForce(e) {
				final = MoreFinal(final, e)
			}
		}
		if s := l.status(id); s.Status != "" { // its words are still there, and may have been said again
			final = s.retirement
		}
		if final == nil || final.Reason != Merged {
			return final
		}
	}
	return nil
}

// TurnPurged reports whether a whole captured turn was purged.
func (l Ledger) TurnPurged(turn string) bool {
	return turn != "" && l.any(archive.TurnKey(turn), func(e *archive.Event) bool { return slices.Contains(e.Turns, turn) })
}

// Successor follows corrections from an event to the row that holds now, if any does.
func (l Ledger) Successor(e *archive.Event) *archive.Record {
	for seen := map[string]bool{}; e != nil && e.Kind == archive.Supersede && !seen[e.ID]; {
		seen[e.ID] = true
		rows := l.Records(archive.OccurrenceKey(e.ByOccurrence))
		if len(rows) == 0 {
			return nil
		}
		e = l.Retirement(OccurrenceOf(rows[0]))
		if e == nil {
			return rows[0]
		}
	}
	return nil
}
