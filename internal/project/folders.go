package project

import (
	"os"
	"path/filepath"
	"strings"

	"memfs/archive"
	"memfs/internal/text/words"
)

var folderWord = words.Lookup("folders")

// A look is what a folder's entries say about it.
type look struct {
	// marked is set if it has a file that stands at the top of a project, and hasFiles if it has any of its own.
	marked, hasFiles bool
	children         []string
}

func lookAt(dir string) (l look) {
	const mostEntries = 200
	folder, err := os.Open(dir)
	if err != nil {
		return l
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(mostEntries) // what cannot be listed says nothing
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		l.marked = l.marked || folderWord(name) == "mark" || folderWord("*"+filepath.Ext(name)) == "mark"
		if name[0] != '.' && entry.IsDir() {
			l.children = append(l.children, filepath.Join(dir, entry.Name()))
		} else if name[0] != '.' {
			l.hasFiles = true
		}
	}
	return l
}

// isShelf reports whether a folder, by its name, is where people keep projects side by side.
func isShelf(dir string) bool {
	return folderWord(strings.ToLower(filepath.Base(dir))) == "shelf" || archive.Within(dir, home())
}

func (l look) holdsProjects() bool {
	projects := 0
	for _, child := range l.children {
		if archive.Exists(filepath.Join(child, ".git")) || !l.marked && lookAt(child).marked {
			projects++
		}
	}
	return projects > 1 || projects == 1 && !l.marked
}

// rootAbove returns the top of the project that a folder without git is in. If a folder above may as well be a
// project as hold several, that is not the top, and its names are returned as also seen.
func rootAbove(dir string) (root string, also []string) {
	if lookAt(dir).marked {
		return dir, nil
	}
	_, standsAlone := knownFolder(dir)
	for above := range upwards(filepath.Dir(dir)) {
		if isShelf(above) && filepath.Dir(above) == home() {
			break
		}
		known, used := knownFolder(above)
		l := lookAt(above)
		switch {
		case isShelf(above) && !l.marked, !used && !l.marked:
		case l.holdsProjects():
			return dir, nil
		case l.marked, l.hasFiles && !standsAlone:
			return above, nil
		default:
			return dir, append([]string{known.Name}, known.Former...)
		}
	}
	return dir, nil
}
