package memfs

import (
	"context"

	"memfs/internal/advice"
	"memfs/internal/project"
	"memfs/internal/store"
)

// A Project is one that has memory, with its names and its folders on this machine.
type Project = store.Project

// ProjectOf names the project that a working folder belongs to. The home folder is global: "".
func ProjectOf(cwd string) string { return project.Of(cwd).Name }

// placeOf is the named project, or with "" the one of a working folder.
func placeOf(name, cwd string) project.Place {
	if name != "" {
		return project.Place{Name: name}
	}
	return project.Of(cwd)
}

// Projects returns them all, the one last used first.
func (m *Memory) Projects(ctx context.Context) ([]Project, error) {
	return store.Get(ctx, m.store, m.audience, func(f *store.Filter) ([]Project, error) { return f.StoredProjects() })
}

// LinkProjects makes some names one project's, so that each sees the others' memory on every machine.
// A name may also be given as the path of a folder. It returns all the names that the project then has.
func (m *Memory) LinkProjects(ctx context.Context, names ...string) (linked []string, err error) {
	err = m.store.Change(ctx, store.Complete, m.audience, func(d *store.Draft) error {
		resolved, err := d.ProjectNames(names)
		if err != nil {
			return err
		}
		for _, name := range resolved[1:] {
			d.Link(name, resolved[0])
		}
		linked = d.Linked(resolved[0])
		return nil
	})
	return linked, err
}

// UnlinkProject makes a name a project of its own again.
func (m *Memory) UnlinkProject(ctx context.Context, name string) error {
	if _, err := m.store.Consolidate(ctx, false); err != nil { // so that every link has its row
		return err
	}
	return m.store.Change(ctx, store.Complete, m.audience, func(d *store.Draft) error {
		resolved, err := d.ProjectNames([]string{name})
		if err == nil && !d.Unlink(resolved[0]) {
			return advice.Errorf("`memfs project list` shows the links", "%s is linked to nothing", resolved[0])
		}
		return err
	})
}
