package importer

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/intake"
	"memfs/internal/project"
	"memfs/internal/state"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/internal/transcript"
)

// A turnLog is the turns of an import on their way to the dialogue logs.
type turnLog struct {
	// sessions are those of the file being read, and finished those that earlier files added to.
	sessions map[string]*importedSession
	finished map[string]bool
	projects map[string]project.Place
	// pending holds encoded rows by day.
	pending     map[time.Time][]byte
	pendingSize int
}

func newTurnLog() turnLog {
	return turnLog{
		sessions: map[string]*importedSession{}, finished: map[string]bool{},
		projects: map[string]project.Place{}, pending: map[time.Time][]byte{},
	}
}

// An importedSession matches a transcript's turns with those that the folder has. The hook and a transcript
// give a turn different ids, so they are matched by their words, and counted, since words can be said twice.
type importedSession struct {
	turns map[uint64]turnCount
	// remnants are the stored turns that a sentence was purged from, and that no turn of the transcript has matched yet.
	remnants []archive.Passage
	// captured are the turns that the hook stored, with their times.
	captured []capturedTurn
	purged   bool
	added    bool
	intake   intake.Session
	// occurrences maps the session's sentences to their occurrences, while it is small enough to come with memories.
	occurrences map[string]string
}

// A turnCount counts the turns with the same words: in the folder, in the transcript, among those stored that
// stand for a turn in other words, and in the transcript but stored with its kin.
type turnCount struct{ stored, seen, taken, shared int32 }

type capturedTurn struct {
	words uint64
	side  archive.Role
	at    dates.Stamp
}

// takeCaptured reports whether the hook stored a turn in other words: a command's template, say, or a reply with the
// remarks that led up to it. That is one of the same side, from the same moment, which no other turn has matched.
func (s *importedSession) takeCaptured(side archive.Role, at dates.Stamp) bool {
	const mostSeconds = 5
	for _, c := range s.captured {
		count, apart := s.turns[c.words], c.at.Clock-at.Clock
		if c.side == side && c.at.Day == at.Day && max(apart, -apart) <= mostSeconds && count.taken+min(count.seen, count.stored) < count.stored {
			count.taken++
			s.turns[c.words] = count
			return true
		}
	}
	return false
}

// wordsOf is what the first passage of a captured turn and that of its copy in a transcript have in common.
// Of a tool call that is the call, not the result. Of a prompt it is the start, which holds however that is divided.
func wordsOf(p *archive.Passage) uint64 {
	words := p.Text
	switch {
	case p.Role == archive.Tool:
		words, _, _ = strings.Cut(words, "\n")
	case p.Role != archive.Assistant:
		words = cmp.Or(archive.SentenceTexts(text.Cut(words, 1000))...)
	}
	return xxhash.Sum64String(consolidate.Normal(text.Cut(words, 1000))) + uint64(sideOf(p))
}

// sideOf is the role, with all of a prompt as the user's.
func sideOf(p *archive.Passage) archive.Role { return cmp.Or(p.Role, archive.User) }

func (in *importer) session(id string) *importedSession {
	const mostOpen = 32 // an export holds thousands, one after another
	if s := in.sessions[id]; s != nil {
		return s
	}
	if len(in.sessions) == mostOpen {
		in.closeSessions()
	}
	if in.finished[id] { // the index has to catch up with what this import added
		in.refresh()
		clear(in.finished)
	}
	s := &importedSession{turns: map[uint64]turnCount{}, occurrences: map[string]string{}}
	s.purged = in.stored.TurnPurged(store.TranscriptID(id))
	in.fail(in.stored.Index.EachKeyed(archive.SessionKey(id), func(p *archive.Passage) {
		s.noteSentences(p)
		if p.Place.Piece == 0 {
			words := wordsOf(p)
			s.turns[words] = turnCount{stored: s.turns[words].stored + 1}
			if p.Context >= 0 {
				s.captured = append(s.captured, capturedTurn{words, sideOf(p), p.Time})
			}
		}
		if strings.Contains(p.Text, consolidate.PurgedMark) {
			s.remnants = append(s.remnants, *p)
		}
	}))
	in.sessions[id] = s
	return s
}

func sentenceKey(sentence string) string { return consolidate.Digest(12, consolidate.Normal(sentence)) }

// takeRemnant reports whether a turn is the original of a remnant: in that one's place, it would hold purged words.
func (in *importer) takeRemnant(s *importedSession, row archive.Turn) bool {
	for _, original := range s.remnants {
		original.Text = row.Text
		if sideOf(&original) == sideOf(&archive.Passage{Role: archive.RoleOf(row.Speaker)}) && in.stored.HasPurged(&original) {
			s.remnants = slices.DeleteFunc(s.remnants, func(p archive.Passage) bool { return p.Turn == original.Turn })
			return true
		}
	}
	return false
}

func (s *importedSession) noteSentences(p *archive.Passage) {
	const most = 20_000
	if p.Role == archive.Tool || len(s.occurrences) > most {
		return
	}
	for _, sentence := range archive.SentenceTexts(p.Body()) {
		s.occurrences[sentenceKey(sentence)] = consolidate.OccurrenceID(p, sentence)
	}
}

// Turn implements transcript.Sink, under the same rules as live capture.
func (in *importer) Turn(t transcript.Turn) {
	var kin []*importedSession
	for _, id := range t.Kin {
		kin = append(kin, in.session(id))
	}
	s, place := in.session(t.Session), in.placeOf(t)
	row := s.rowOf(t)
	row.Session, row.Host = t.Session, t.Host
	role := archive.RoleOf(row.Speaker)
	if row.Kind == archive.PlayKind {
		role = archive.NoRole
	}
	words := wordsOf(&archive.Passage{Role: role, Text: row.Text})
	count := s.turns[words]
	isKins := slices.ContainsFunc(kin, func(k *importedSession) bool { return k.turns[words].stored > count.shared })
	if isKins {
		count.shared++
	} else {
		count.seen++
	}
	s.turns[words] = count
	switch {
	case row.Text == "" || t.Speaker == "assistant" && intake.IsHostError(row.Text):
		in.Skip(transcript.NotTheUsers)
	case intake.CallsMemfs(t.Tool, t.Input):
		in.Skip("call to memfs")
	case isKins || count.seen <= count.stored || s.takeCaptured(cmp.Or(role, archive.User), dates.StampOf(t.Time)):
		in.Skip(alreadyHere)
	case s.purged || slices.ContainsFunc(kin, func(k *importedSession) bool { return k.purged }) || in.takeRemnant(s, row):
		in.Skip("purged")
	case !s.added && in.captureIsOff(t.Session, place):
		in.Skip("capture is off")
	default:
		at := cmp.Or(t.Time, in.store.Now())
		row.ID = consolidate.Digest(16, t.Session, t.Speaker, strconv.Itoa(int(count.seen)), row.Text)
		row.Time, row.Context = at.Format(archive.TimeLayout), -1 // no session has it in context
		s.added = true
		in.noteProject(place.Name)
		s.noteSentences(&archive.Passage{Text: row.Text, Role: role, Session: t.Session, Turn: row.ID})
		in.addTurn(at, in.stored.Scrubbed(archive.DialoguePrefix(at)+"jsonl", archive.Encode(in.store.Scoped(row, place.Name))))
	}
}

func (s *importedSession) rowOf(t transcript.Turn) archive.Turn {
	switch {
	case t.Speaker == "user":
		return s.intake.Prompt(t.Text, t.Scripted)
	case t.Speaker == "assistant":
		return s.intake.Reply(t.Text)
	case t.Speaker == "tool":
		return s.intake.Tool(t.Tool, t.Input, t.Text, t.Kind == archive.FailureKind)
	case t.Kind == archive.CompactionKind:
		return s.intake.Summary(t.Text)
	}
	return archive.Turn{Speaker: t.Speaker, Kind: t.Kind, Text: s.intake.Words(t.Text)}
}

func (in *importer) captureIsOff(session string, place project.Place) bool {
	off, err := state.CaptureIsOff(append([]string{archive.SessionScope(session), state.RunScope(session)}, place.Lineage()...)...)
	in.fail(err)
	return off
}

// placeOf keeps a turn whose folder is unknown out of the global scope, where every project would recall it.
func (in *importer) placeOf(t transcript.Turn) project.Place {
	key := cmp.Or(t.Cwd, t.CwdHash)
	if place, known := in.projects[key]; known {
		return place
	}
	place := project.Of(t.Cwd)
	if t.Cwd == "" && t.CwdHash != "" {
		place.Name = t.Host + ":" + text.Cut(t.CwdHash, 12)
		here, _ := os.Getwd() // only a guess
		for _, cwd := range append(slices.Collect(maps.Keys(in.projects)), here) {
			if consolidate.Digest(sha256.Size*2, cwd) == t.CwdHash {
				place = project.Of(cwd)
			}
		}
	}
	in.projects[strings.Clone(key)] = place
	return place
}

func (in *importer) addTurn(at time.Time, row []byte) {
	const batch = 2 << 20 // small enough that no prompt waits long for the lock
	year, month, day := at.Date()
	key := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	in.pending[key] = append(in.pending[key], row...)
	in.pendingSize += len(row)
	in.result.Turns++
	if in.pendingSize >= batch {
		in.flush()
	}
}

func (in *importer) flush() {
	for day, rows := range in.pending {
		in.write(len(rows), func(w archive.Writer) error {
			w.Durable = false // the source is still there, should the power fail
			_, err := w.AppendDialogue(day, rows)
			return err
		})
	}
	clear(in.pending)
	in.pendingSize = 0
}

func (in *importer) closeSessions() {
	for id, s := range in.sessions {
		if s.added && !in.dryRun {
			in.finished[strings.Clone(id)] = true
		}
	}
	clear(in.sessions)
	in.stored = in.stored.Afresh() // what it has looked up would only pile up
}
