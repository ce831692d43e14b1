package consolidate

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"memfs/archive"
	"memfs/consolidate/change"
	"memfs/internal/dates"
	"memfs/internal/text"
)

// OddsOf returns about the log-odds at which a row was made.
func OddsOf(r *archive.Record) float32 { return float32(r.Weight()-Weakest) / strengthPerOdds }

const strengthPerOdds = 1.5

// mayWiden reports whether the sentence can hold beyond the project in which it was said.
func (s Sentence) mayWiden() bool {
	p := s.reading.Passage
	return s.reading.IsUsers() && archive.IsOwn(p.Path) && p.Project != archive.SessionScope(p.Session)
}

// project is where the statement holds. A captured one about the user holds everywhere.
func (s Sentence) project() string {
	if s.personal && s.mayWiden() {
		return ""
	}
	return s.reading.Passage.Project
}

// GlobalID returns the id that the sentence's record has if it is about the user, or "" if that changes nothing.
func (s Sentence) GlobalID() string {
	if p := s.reading.Passage; p.Project == "" || p.Record != nil || !s.mayWiden() {
		return ""
	}
	return s.recordID("")
}

func (s Sentence) recordID(project string) string {
	if s.reading.voice == assistant { // never one record with the same words from the user
		project += " " + archive.Proposal
	}
	return RecordID(s.fact, project)
}

// Row returns the ledger's row for the sentence.
func (s Sentence) Row() *archive.Record {
	p := s.reading.Passage
	if p.Record != nil {
		return p.Record
	}
	row := &archive.Record{
		Type: cmp.Or(s.Lasting, s.kind, archive.Fact), Origin: archive.Derived, Occurrence: s.Occurrence.ID, Strength: Anchor,
		SourceID: p.Path + ":" + strconv.Itoa(s.Line()), EventTime: p.Time.String(), Zone: p.Zone, Session: p.Session, Dir: p.Dir,
	}
	s.scope(row, s.project())
	if archive.IsOwn(p.Path) {
		row.Turn, row.SourceID = p.Turn, p.Path+":"+p.Turn
	}
	if s.reading.voice == assistant {
		row.Type = archive.Proposal
	}
	s.describe(row)
	if s.Lasting == "" || s.reading.voice == assistant {
		return row
	}
	row.Strength = min(max(int(s.odds*strengthPerOdds)+Weakest, Weakest), Strongest)
	if s.statement.End > 0 {
		requote(row, s.statement)
	}
	if s.statement.Start == 0 && s.needsLead() {
		row.Lead = 1
	}
	if s.reading.IsUsers() {
		row.Frame = FrameOf(row)
	}
	return row
}

func (s Sentence) scope(row *archive.Record, project string) {
	row.ID, row.Project, row.SaidIn = s.recordID(project), project, ""
	if project != s.reading.Passage.Project {
		row.SaidIn = s.reading.Passage.Project
	}
}

func requote(row *archive.Record, part text.Span) {
	row.Quote, row.Conditions = part.Of(row.Quote), nil
	narrowed := readSentence(row.Quote)
	narrowed.describe(row)
}

// needsLead reports whether the sentence makes sense only after the one before it: "She is allergic to nuts."
func (s Sentence) needsLead() bool {
	const longestLead, earlyBytes = 200, 12
	at := s.position()
	if at == 0 || len(s.reading.Sentences[at-1].quote) > longestLead || !s.reading.Sentences[at-1].IsProse() {
		return false
	}
	wording := change.Read(s.fact)
	return len(wording.Words) < fewestWords || slices.ContainsFunc(wording.Cues, func(cue text.Match) bool {
		return (cue.Is("refers") || cue.Is("third")) && (cue.Start < earlyBytes || len(wording.Words) <= 2*fewestWords)
	})
}

func (s Sentence) position() int {
	at, _ := slices.BinarySearchFunc(s.reading.Sentences, s.Start, func(o Sentence, start int) int { return o.Start - start })
	return at
}

// RowInScopeOf returns the row of a sentence that changes an older statement, and so holds where that one did.
// If that is more widely than it was said, only the changing clauses go. A guess does not take over the older one's
// strength, or it would pass that on to the next guess.
func (s Sentence) RowInScopeOf(old *archive.Record, isPlain bool) *archive.Record {
	row := s.Row()
	if s.reading.Passage.Record != nil {
		return row
	}
	if row.Strength = max(row.Strength, Weakest); isPlain {
		row.Strength = max(row.Strength, old.Strength)
	}
	switch {
	case !s.mayWiden():
	case old.Project != "":
		s.scope(row, s.reading.Passage.Project)
	case row.Project != "":
		s.scope(row, "")
		row.Lead = 0
		narrowTo(row, old.Fact)
	}
	return row
}

var clauseEnds = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[，；;]|, | because | since `) })

// narrowTo cuts from a quote the clauses at its ends that speak of something else than an older statement.
func narrowTo(r *archive.Record, old string) {
	const fewestOwn = 3
	gist, kept, start := GistOf(old), text.Span{Start: len(r.Quote)}, 0
	for _, end := range append(clauseEnds().FindAllStringIndex(r.Quote, -1), []int{len(r.Quote), 0}) {
		if clause := GistOf(r.Quote[start:end[0]]); clause.Touches(gist) || len(clause.Words) < fewestOwn {
			kept = text.Span{Start: min(kept.Start, start), End: end[0]}
		}
		start = end[1]
	}
	if kept.End > kept.Start && kept.End-kept.Start < len(r.Quote) {
		requote(r, kept.Trim(r.Quote))
	}
}

// FrameOf returns what a record shares with those that give another value for the same thing, or "".
// A port in one folder of a repository is another thing than a port in the next.
func FrameOf(r *archive.Record) string {
	const longest = 100
	if len(r.Fact) > longest {
		return ""
	}
	wording := change.Read(r.Fact)
	if frame := wording.Frame(); frame != "" {
		return Digest(8, frame, r.Dir)
	}
	return ""
}

// SameValue reports whether two statements of one frame give the same value.
func SameValue(a, b string) bool {
	first, second := change.Read(a), change.Read(b)
	return first.Coverage(second.Words) > 0.99 || second.Coverage(first.Words) > 0.99
}

// EndOf returns the last day of a record that is a plan or a rule with an end, or 0.
func EndOf(r *archive.Record) dates.Day {
	return dates.End(text.Fold(r.Fact), dates.ParseStamp(r.EventTime).Day)
}
