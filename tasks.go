package memfs

import (
	"context"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
)

// Tasks returns where the work of a session stands. With no session, it is that of the latest in the project of cwd.
func (m *Memory) Tasks(ctx context.Context, session, cwd string) (tasks consolidate.Tasks, of string, err error) {
	_, err = m.look(ctx, complete, func(v *view) error {
		if of = session; of == "" {
			of = v.latestSession(ProjectOf(cwd), "")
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

// latestSession returns the last session, other than the given one, in which the user said something in a project.
func (v *view) latestSession(project, except string) string {
	const lookedAt = 50
	var latest archive.Passage
	for _, p := range v.keyed(archive.SaidInProjectKey(project), lookedAt) {
		if p.Session != except && p.Time.String() >= latest.Time.String() {
			latest = p
		}
	}
	return latest.Session
}
