package store

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/machine"
	"memfs/internal/project"
	"memfs/recall/index"
)

// A Project is one that has memory.
type Project struct {
	// Name is the one that was last used, and Linked are its others.
	Name   string   `json:"name"`
	Linked []string `json:"linked"`
	// Passages counts its turns, notes and saved memories, and Latest is the day of the last.
	Passages int    `json:"passages"`
	Latest   string `json:"latest,omitempty"`
	// Folders are those on this machine that lead to it. Gone is set if one did, and none does now.
	Folders []string `json:"folders"`
	Gone    bool     `json:"gone,omitempty"`
}

// StoredProjects returns the projects, the one last used first.
func (f *Filter) StoredProjects() ([]Project, error) {
	uses := f.projectUses()
	for _, use := range uses { // so that one which was last used by an earlier memfs is known too
		if project.IsPath(use.Name) {
			project.Of(machine.ExpandHome(use.Name))
		}
	}
	places, placesErr := project.Places()
	known, knownErr := project.Known()
	unwritten, seenFrom := f.Draft(Replayed), map[string][]string{}
	for folder, place := range places {
		unwritten.LinkFormer(place)
		seenFrom[folder] = append(place.Also, place.Name)
	}
	projects := []Project{}
	for _, p := range uses {
		if at := slices.IndexFunc(projects, func(q Project) bool { return consolidate.InScope(p.Name, q.Linked...) }); at >= 0 {
			projects[at].Passages += p.Passages
			continue
		}
		names := f.Linked(p.Name)
		isIts := func(name string) bool { return consolidate.InScope(name, names...) }
		p.Linked, p.Folders = names[1:], []string{}
		for _, folder := range slices.Sorted(maps.Keys(places)) {
			if slices.ContainsFunc(seenFrom[folder], isIts) {
				p.Folders = append(p.Folders, folder)
			}
		}
		if dir := machine.ExpandHome(p.Name); len(p.Folders) == 0 && archive.Exists(dir) && slices.Contains(project.Of(dir).Also, p.Name) {
			p.Folders = append(p.Folders, dir)
		}
		wasHere := project.IsPath(p.Name) || slices.ContainsFunc(known, func(k project.Folder) bool {
			return isIts(k.Name) || slices.ContainsFunc(k.Former, isIts)
		})
		p.Gone = wasHere && len(p.Folders) == 0
		projects = append(projects, p)
	}
	return projects, errors.Join(placesErr, knownErr)
}

// projectUses returns each name by itself. The index has only their hashes, so one passage of each is read.
func (s *Snapshot) projectUses() (uses []Project) {
	type use struct {
		passages, number int
		latest           index.Doc
	}
	byHash := map[uint32]use{}
	for chunk, c := range s.Index.Chunks() {
		docs, err := s.Index.Docs(chunk)
		s.Fail(err)
		isLedger := archive.IsLedger(c.Path)
		for i, doc := range docs {
			if doc.Project == 0 || isLedger && doc.Weight == 0 { // such a row only repeats its source
				continue
			}
			u := byHash[doc.Project]
			if u.passages == 0 || doc.Time.Compare(u.latest.Time) >= 0 {
				u.latest, u.number = doc, s.Index.Range(chunk).Start+i
			}
			u.passages++
			byHash[doc.Project] = u
		}
	}
	for _, u := range byHash {
		p, err := s.Index.Read(u.number, u.latest)
		if s.Fail(err); !strings.HasPrefix(p.Project, archive.SessionScope("")) {
			uses = append(uses, Project{Name: p.Project, Passages: u.passages, Latest: u.latest.Time.String()})
		}
	}
	slices.SortFunc(uses, func(a, b Project) int { return cmp.Or(cmp.Compare(b.Latest, a.Latest), cmp.Compare(a.Name, b.Name)) })
	return uses
}
