// Package project names the project that a working folder belongs to, and knows it again when that name changes.
package project

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"memfs/archive"
	"memfs/internal/machine"
)

// A Place is a working folder as the memory sees it.
type Place struct {
	// Name is the project of what is said there: a git remote as host/owner/name, or else the path of the project's
	// top folder. The home folder is global: "".
	Name string
	// Former are the names that the same project had before it moved or its remote changed.
	Former []string
	// Also are other names whose memory is seen from there, though theirs do not see this one's.
	Also []string
	// Dir is the way to the folder from the top of its worktree, and Branch what is checked out there.
	Dir, Branch string
	dir         string
}

// Folder returns the working folder, or "" for the home folder.
func (p Place) Folder() string { return p.dir }

// Names returns all that the place is or was known by, the nearest first.
func (p Place) Names() []string { return slices.Concat([]string{p.Name}, p.Former, p.Also) }

// Lineage is Names, and then all the names of each folder above.
func (p Place) Lineage() []string {
	names := p.Names()
	for above := range upwards(p.dir) {
		names = append(names, PathName(above))
		if known, found := readEntry(entryPath(byID, idOf(above))); found {
			names = append(append(names, known.Name), known.Former...)
		}
	}
	return names
}

// IsPath reports whether a project is named by its folder.
func IsPath(name string) bool {
	return strings.HasPrefix(name, "~/") || strings.HasPrefix(name, "/") || isWindowsPath(name)
}

func isWindowsPath(path string) bool { return len(path) > 2 && path[1] == ':' }

// Of returns the place of a working folder.
func Of(cwd string) (p Place) {
	// Windows gives paths in any case and with either slash.
	if cwd = strings.TrimPrefix(cwd, `\\?\`); isWindowsPath(cwd) {
		cwd = strings.ToLower(strings.ReplaceAll(cwd, `\`, "/"))
	}
	dir := archive.RealPath(cwd)
	if cwd == "" || PathName(dir) == "" {
		return p
	}
	repo, inGit := repositoryAbove(dir)
	root := dir
	if inGit {
		below := strings.TrimPrefix(dir, repo.top)
		p.Dir, p.Branch = strings.Trim(filepath.ToSlash(below), "/"), repo.branch()
	}
	for inGit {
		root = repo.root()
		outer, isSubmodule := repo.superproject()
		if !isSubmodule {
			break
		}
		p.Also, repo = append(p.Also, cmp.Or(repo.remote(), PathName(root))), outer
	}
	if !inGit {
		root, p.Also = rootAbove(dir)
	}
	known := recognise(root, repo)
	p.Name, p.Former, p.dir = known.Name, known.Former, dir
	for above := range upwards(dir) {
		// It may have been a project by itself. A new folder in an old one's place has none of its past.
		if above != root && archive.Within(root, above) && known.Generation == 0 {
			p.Also = append(p.Also, PathName(above))
		}
	}
	return p
}

// homes remembers where a home folder really is, since every step upwards asks.
var homes sync.Map

func home() string {
	given := machine.Home()
	resolved, known := homes.Load(given)
	if !known {
		resolved, _ = homes.LoadOrStore(given, archive.RealPath(given))
	}
	return resolved.(string)
}

// upwards yields a folder and those above it, short of the home folder and the top of the disk.
func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		home := home()
		for filepath.IsAbs(dir) && dir != filepath.Dir(dir) && !strings.EqualFold(dir, home) && yield(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// PathName is a folder's path, from ~ if it is below the home folder.
func PathName(dir string) string {
	name, home := filepath.ToSlash(dir), home()
	if rel, _ := filepath.Rel(home, dir); rel == "." {
		return ""
	} else if archive.Within(home, dir) {
		name = "~/" + norm.NFC.String(filepath.ToSlash(rel)) // macOS may give it decomposed
	}
	if isWindowsPath(dir) {
		return strings.ToLower(name)
	}
	return name
}
