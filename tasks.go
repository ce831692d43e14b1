package memfs

import (
	"cmp"
	"context"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
)

// Tasks returns where the work of a session stands. With no session, it is that of the latest in the project of cwd.
func (m *Memory) Tasks(ctx context.Context, session, cwd string) (tasks consolidate.Tasks, of string, err error) {
	_, err = m.look(ctx, complete, func(v *view) error {
		if of = session; of == "" {
			of = cmp.Or(v.latestSessions(ProjectOf(cwd), "")...)
		}
		tasks = (&censor{view: v, allProjects: true}).tasks(of)
		return nil
	})
	return tasks, of, err
}

func (c *censor) tasks(session string) consolidate.Tasks {
	const mostTurns = 5000
	turns := c.keyed(archive.SaidInSessionKey(session), mostTurns)
	turns = slices.DeleteFunc(turns, func(p archive.Passage) bool { return !c.Admit(&p) })
	return consolidate.FoldTasks(turns, c.shows)
}

// latestSessions returns the last sessions, other than the given one, in which the user said something in a project. The latest is first.
func (v *view) latestSessions(project, except string) (sessions []string) {
	const lookedAt = 50
	turns := v.keyed(archive.SaidInProjectKey(project), lookedAt)
	slices.SortStableFunc(turns, func(a, b archive.Passage) int {
		return cmp.Or(cmp.Compare(a.Time.Day, b.Time.Day), cmp.Compare(a.Time.Clock, b.Time.Clock))
	})
	for _, p := range slices.Backward(turns) {
		if p.Session != except && !slices.Contains(sessions, p.Session) {
			sessions = append(sessions, p.Session)
		}
	}
	return sessions
}
