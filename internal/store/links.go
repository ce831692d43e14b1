package store

import (
	"path/filepath"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/machine"
	"memfs/internal/project"
)

// Linked returns some names of projects with all that the ledger links them to.
func (s *Snapshot) Linked(names ...string) []string {
	if s.count(archive.EventKey(archive.Link)) == 0 {
		return names
	}
	all := slices.Clone(names)
	for i := 0; i < len(all); i++ {
		for _, e := range s.linksOf(all[i]) {
			for _, name := range e.Projects {
				if !consolidate.InScope(name, all...) {
					all = append(all, name)
				}
			}
		}
	}
	return all
}

// linksOf returns the links in force that have a name. The global scope has none, whatever a row says.
func (s *Snapshot) linksOf(name string) []*archive.Event {
	ledger := consolidate.Ledger{Rows: s.rowsOf}
	return slices.DeleteFunc(ledger.Events(archive.LinkedKey(name)), func(e *archive.Event) bool { return !ledger.InForce(e) })
}

func linkParts(a, b string) []string {
	return append(consolidate.Union(nil, []string{strings.ToLower(a), strings.ToLower(b)}), archive.Link)
}

// unlinked returns the former names of a place that have memory, and of which the ledger has yet to hear.
func (s *Snapshot) unlinked(place project.Place) []string {
	return slices.DeleteFunc(slices.Clone(place.Former), func(former string) bool {
		if s.count(archive.ProjectKey(former)) == 0 && len(s.linksOf(former)) == 0 {
			return true
		}
		heard := slices.ContainsFunc(s.rowsOf(archive.LinkedKey(former)), func(row consolidate.Row) bool {
			return consolidate.InScope(place.Name, row.Event.Projects...)
		})
		// The same path may have led to another repository, on another machine.
		taken := project.IsPath(former) && slices.ContainsFunc(s.Linked(former), func(name string) bool {
			return !project.IsPath(name) && !consolidate.InScope(name, place.Names()...)
		})
		return heard || taken
	})
}

// LinkFormer links a place to the names that it had.
func (d *Draft) LinkFormer(place project.Place) {
	for _, former := range d.unlinked(place) {
		d.Link(former, place.Name)
	}
}

// Link makes two names one project's.
func (d *Draft) Link(a, b string) {
	if !consolidate.InScope(b, d.Linked(a)...) {
		d.AddEvent(&archive.Event{ID: d.derivedID(linkParts(a, b)...), Kind: archive.Link, Projects: []string{a, b}})
	}
}

// Unlink undoes every link that has a name, and reports whether there was any.
func (d *Draft) Unlink(name string) bool {
	restore := &archive.Event{Kind: archive.Restore}
	for _, e := range d.linksOf(name) {
		restore.Undoes = consolidate.Union(restore.Undoes, []string{e.ID})
	}
	if restore.Undoes != nil {
		d.AddEvent(restore)
	}
	return restore.Undoes != nil
}

// ProjectNames returns the projects that a person means by some names or folders.
func (s *Snapshot) ProjectNames(given []string) (names []string, err error) {
	isStored := func(name string) bool { return s.count(archive.ProjectKey(name))+s.count(archive.LinkedKey(name)) > 0 }
	for _, name := range given {
		dir, err := filepath.Abs(machine.ExpandHome(name))
		switch asPath := project.PathName(archive.RealPath(dir)); {
		case err != nil:
			return nil, err
		case isStored(name):
		case archive.Exists(dir):
			name = project.Of(dir).Name
		case isStored(asPath): // the shell has expanded its ~
			name = asPath
		default:
			return nil, advice.Errorf("`memfs project list` shows the names", "%s is neither a project nor a folder", name)
		}
		if name == "" {
			return nil, advice.Errorf("go to the project's folder", "the home folder is global, and no project")
		}
		names = append(names, name)
	}
	return names, nil
}
