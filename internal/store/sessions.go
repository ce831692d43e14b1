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
	"memfs/internal/text"
)

// Tasks returns where the work of a session stands. Of a very long one it reads the latest turns that bear on that.
func (f *Filter) Tasks(session string) consolidate.Tasks {
	const mostOfEach = 150
	opening := f.Numbers(mostOfEach, archive.OpensTaskKey(session))
	if len(opening) == 0 {
		return consolidate.FoldTasks(nil)
	}
	wanted := slices.Concat(opening, f.Numbers(mostOfEach, archive.ClosesTaskKey(session)))
	numbers := f.Numbers(0, archive.OpensTaskKey(session), archive.ClosesTaskKey(session))
	numbers = slices.DeleteFunc(numbers[slices.Index(numbers, opening[0]):], func(n int) bool { return !slices.Contains(wanted, n) })
	var turns []archive.Passage
	for p := range f.Numbered(slices.All(numbers)) {
		if f.Admit(&p) {
			p.Text = f.Visible(&p)
			turns = append(turns, p)
		}
	}
	return consolidate.FoldTasks(turns)
}

// OwnNames returns those of the audience's own project.
func (f *Filter) OwnNames() []string { return f.Linked(append(f.unlinked(f.Place), f.Place.Name)...) }

// LatestSessions returns the user's last turn in each of the last sessions of the audience's project, the latest first.
func (f *Filter) LatestSessions(most int) (last []archive.Passage) {
	var keys []text.Term
	for _, name := range f.OwnNames() {
		keys = append(keys, archive.SaidInProjectKey(name))
	}
	numbers, taken := f.Numbers(0, keys...), [][]int{}
	for i := len(numbers) - 1; i >= 0 && len(last) < most; i-- {
		if slices.ContainsFunc(taken, func(session []int) bool { _, in := slices.BinarySearch(session, numbers[i]); return in }) {
			continue
		}
		for p := range f.Numbered(slices.All(numbers[i : i+1])) {
			session := f.Numbers(0, archive.SaidInSessionKey(p.Session))
			slices.Sort(session)
			last, taken = append(last, p), append(taken, session)
		}
	}
	slices.SortStableFunc(last, func(a, b archive.Passage) int { return dates.Compare(b.When(), a.When()) })
	return last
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
