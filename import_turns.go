package memfs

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
	"memfs/internal/sources"
	"memfs/internal/text"
)

// A turnLog is the turns of an import on their way to the dialogue logs.
type turnLog struct {
	// sessions are those of the file being read, and finished those that earlier files added to.
	sessions map[string]*importedSession
	finished map[string]bool
	projects map[string]string
	// pending holds encoded rows by day.
	pending     map[time.Time][]byte
	pendingSize int
}

// An importedSession matches a transcript's turns with those that the folder has. The hook and a transcript
// give a turn different ids, so they are matched by their words, and counted, since words can be said twice.
type importedSession struct {
	turns map[uint64]turnCount
	// remnants are what is left of turns that a sentence was purged from.
	remnants [][]string
	purged   bool
	added    bool
	// occurrences maps the session's sentences to their sayings, while it is small enough for memories to come with it.
	occurrences map[string]string
}

type turnCount struct{ stored, seen int32 }

// transcriptID is what a purge of a session names besides its turns, so that its transcript is not imported again.
func transcriptID(session string) string { return turnID("transcript", session) }

// wordsOf is what a captured turn and its copy in a transcript have in common. Of a tool call that is the call, not the result.
func wordsOf(role archive.Role, words string) uint64 {
	if role == archive.Tool {
		words, _, _ = strings.Cut(words, "\n")
	}
	return xxhash.Sum64String(consolidate.Normal(text.Cut(words, 1000))) + uint64(role)
}

func (in *importer) session(id string) *importedSession {
	if s := in.sessions[id]; s != nil {
		return s
	}
	if in.finished[id] { // the index has to catch up with what this import added
		in.flush()
		in.fail(in.refresh(in.m))
		clear(in.finished)
	}
	s := &importedSession{turns: map[uint64]turnCount{}, purged: in.ledger.TurnPurged(transcriptID(id)), occurrences: map[string]string{}}
	in.fail(in.ix.EachKeyed(archive.SessionKey(id), func(p *archive.Passage) {
		if s.noteSentences(p); p.Place.Piece == 0 {
			words := wordsOf(p.Role, p.Text)
			s.turns[words] = turnCount{stored: s.turns[words].stored + 1}
		}
		if strings.Contains(p.Text, purgedMark) {
			s.remnants = append(s.remnants, append(strings.Split(p.Text, purgedMark), p.Speaker))
		}
	}))
	const mostOpen = 32 // an export holds thousands, one after another
	if len(in.sessions) == mostOpen {
		in.endFile()
	}
	if in.sessions == nil {
		in.sessions = map[string]*importedSession{}
	}
	in.sessions[id] = s
	return s
}

func (s *importedSession) noteSentences(p *archive.Passage) {
	const most = 20_000
	if p.Role == archive.Tool || len(s.occurrences) > most {
		return
	}
	for _, sentence := range sentencesOf(p.Body()) {
		s.occurrences[consolidate.Digest(12, consolidate.Normal(sentence))] = consolidate.Occurrence(p, sentence)
	}
}

// wasPurged reports whether a turn could be the original of a remnant. It errs towards leaving a turn out.
func (s *importedSession) wasPurged(t archive.Turn) bool {
	return s.purged || slices.ContainsFunc(s.remnants, func(parts []string) bool {
		last := len(parts) - 1
		return parts[last] == t.Speaker && !slices.ContainsFunc(parts[:last], func(part string) bool { return !strings.Contains(t.Text, strings.TrimSpace(part)) })
	})
}

// Turn implements sources.Sink, under the same rules as live capture.
func (in *importer) Turn(t sources.Turn) {
	row := archive.Turn{Session: t.Session, Speaker: t.Speaker, Kind: t.Kind, Host: t.Host}
	if t.Speaker == "tool" {
		row.Text = toolText(t.Tool, t.Input, t.Text)
	} else {
		row.Text = ownWords(t.Text)
	}
	project := in.projectOf(t)
	s, words := in.session(t.Session), wordsOf(archive.RoleOf(t.Speaker), row.Text)
	count := s.turns[words]
	count.seen++
	switch s.turns[words] = count; {
	case row.Text == "" || t.Speaker == "assistant" && isHostError(row.Text):
		in.Skip("not the user's words")
	case callsMemfs(t.Tool, t.Input):
		in.Skip("call to memfs")
	case count.seen <= count.stored:
		in.Skip(alreadyHere)
	case s.wasPurged(row):
		in.Skip("purged")
	case !in.captures(project, t.Session, s):
		in.Skip("capture is off")
	default:
		at := cmp.Or(t.Time, in.m.Now())
		// Context -1 says that no session has it in context.
		row.ID, row.Time, row.Context = turnID(t.Session, t.Speaker, strconv.Itoa(int(count.seen)), row.Text), at.Format(archive.TimeLayout), -1
		encoded := archive.Encode(in.m.scoped(row, project))
		s.added = true
		s.noteSentences(&archive.Passage{Text: row.Text, Role: archive.RoleOf(t.Speaker), Session: t.Session, Turn: row.ID})
		in.addTurn(at, encoded)
	}
}

// projectOf keeps a turn whose folder is unknown out of the global scope, where every project would recall it.
func (in *importer) projectOf(t sources.Turn) string {
	key := cmp.Or(t.Cwd, t.CwdHash)
	if project, known := in.projects[key]; known {
		return project
	}
	project := ProjectOf(t.Cwd)
	if t.Cwd == "" && t.CwdHash != "" {
		project = t.Host + ":" + text.Cut(t.CwdHash, 12)
		here, _ := os.Getwd() // only a guess
		for _, cwd := range append(slices.Collect(maps.Keys(in.projects)), here) {
			if consolidate.Digest(sha256.Size*2, cwd) == t.CwdHash {
				project = ProjectOf(cwd)
			}
		}
	}
	if in.projects == nil {
		in.projects = map[string]string{}
	}
	in.projects[strings.Clone(key)] = project
	return project
}

// captures asks only once for each session whether the user turned its capture off.
func (in *importer) captures(project, session string, s *importedSession) bool {
	return s.added || !in.m.captureIsOff(project, session) && !in.m.isMarked(unrecordedRun+session)
}

func (in *importer) addTurn(at time.Time, row []byte) {
	const batch = 2 << 20 // small enough that no prompt waits long for the lock
	if in.pending == nil {
		in.pending = map[time.Time][]byte{}
	}
	year, month, day := at.Date()
	key := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	in.pending[key], in.pendingSize = append(in.pending[key], row...), in.pendingSize+len(row)
	if in.result.Turns++; in.pendingSize >= batch {
		in.flush()
	}
}

func (in *importer) flush() {
	for day, rows := range in.pending {
		in.write(len(rows), func(w archive.Writer) error {
			w.Durable = false                     // the source is still there, should the power fail
			os.Remove(in.m.cachePath(othersDone)) // these turns have no records yet, should the import be killed
			_, err := w.AppendDialogue(day, rows)
			return err
		})
	}
	in.pending, in.pendingSize = nil, 0
}

func (in *importer) endFile() {
	if in.finished == nil {
		in.finished = map[string]bool{}
	}
	for id, s := range in.sessions {
		if s.added && !in.dryRun {
			in.finished[strings.Clone(id)] = true
		}
	}
	in.sessions = nil
	clear(in.rows)
}
