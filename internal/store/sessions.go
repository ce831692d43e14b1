package store

import (
	"maps"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/dates"
)

// Tasks returns where the work of a session stands.
func (f *Filter) Tasks(session string) consolidate.Tasks {
	const mostTurns = 5000
	var turns []archive.Passage
	for _, p := range f.Keyed(archive.SaidInSessionKey(session), mostTurns) {
		if f.Admit(&p) && consolidate.MentionsTasks(p.Text) {
			p.Text = f.Visible(&p)
			turns = append(turns, p)
		}
	}
	return consolidate.FoldTasks(turns)
}

// LatestSessions returns the last sessions in which the user said something in the audience's project, the latest first.
func (f *Filter) LatestSessions() (sessions []string) {
	const lookedAt = 50
	var turns []archive.Passage
	for _, name := range f.Linked(append(f.unlinked(f.Place), f.Place.Name)...) {
		turns = append(turns, f.Keyed(archive.SaidInProjectKey(name), lookedAt)...)
	}
	slices.SortStableFunc(turns, func(a, b archive.Passage) int { return dates.Compare(a.When(), b.When()) })
	for _, p := range slices.Backward(turns) {
		if !slices.Contains(sessions, p.Session) {
			sessions = append(sessions, p.Session)
		}
	}
	return sessions
}

// TranscriptID is what a purge of a session names besides its turns, so that its transcript is not imported again.
func TranscriptID(session string) string { return consolidate.Digest(16, "transcript", session) }

// Session completes the start of a session's id, if it has the eight characters that are shown of one.
// Any other id comes back as it is.
func (f *Filter) Session(id string) (string, error) {
	const shortest = 8
	if len(id) < shortest || len(f.Keyed(archive.SessionKey(id), 1)) > 0 || f.TurnPurged(TranscriptID(id)) {
		return id, nil
	}
	found := map[string]bool{}
	for p := range f.Passages(archive.IsOwn) {
		if strings.HasPrefix(p.Session, id) {
			found[p.Session] = true
		}
	}
	sessions := slices.Sorted(maps.Keys(found))
	if len(sessions) > 1 && !found[id] {
		return "", advice.Errorf("give more of it", "%s is the start of several sessions: %s", id, strings.Join(sessions, ", "))
	}
	return append(sessions, id)[0], nil
}

// Scoped gives a turn the scope that the settings ask for.
func (s *Store) Scoped(turn archive.Turn, project string) archive.Turn {
	if s.Settings.Scope != config.GlobalScope {
		turn.Project = project
	}
	if s.Settings.Scope == config.SessionScope {
		turn.Scope = config.SessionScope
	}
	return turn
}
