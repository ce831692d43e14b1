package archive

import (
	"errors"
	"path"
	"regexp"
	"strings"
	"sync"
)

const conflictDivider = "======="

// IsConflictCopy reports whether a file's name is one that Syncthing, Dropbox or Nextcloud gives to the losing side of a conflict.
func IsConflictCopy(name string) bool {
	return strings.Contains(name, ".sync-conflict-") || strings.Contains(strings.ToLower(name), "conflicted copy")
}

func isConflictMarker(line string) bool {
	line = strings.TrimRight(line, "\r\n") + " "
	for _, marker := range []string{"<<<<<<< ", "||||||| ", conflictDivider + " ", ">>>>>>> "} {
		if strings.HasPrefix(line, marker) {
			return true
		}
	}
	return false
}

func (p *parsing) reportConflict(line int) {
	p.report(line, "git conflict marker; both sides are read", "finish the merge")
}

// dropConflictMarkers reports each conflict of the chunk.
func (w *markdownWalk) dropConflictMarkers() {
	w.source = WithoutConflictMarkers(w.source, func(offset int) {
		if offset >= w.dataStart {
			w.reportConflict(w.lineOf(offset))
		}
	})
}

// WithoutConflictMarkers blanks the lines that a failed merge leaves, so that both sides read as ordinary text.
// found is told where each conflict starts.
func WithoutConflictMarkers(source string, found func(offset int)) string {
	if !strings.Contains(source, "<<<<<<< ") && !strings.Contains(source, ">>>>>>> ") {
		return source
	}
	var cleaned strings.Builder
	for line := range strings.Lines(source) {
		if isConflictMarker(line) {
			if line[0] == '<' {
				found(cleaned.Len())
			}
			line = blankOut(line)
		}
		cleaned.WriteString(line)
	}
	return cleaned.String()
}

// blankOut turns s into blank lines of the same lengths.
func blankOut(s string) string {
	blank := []byte(s)
	for i, c := range blank {
		if c != '\n' {
			blank[i] = ' '
		}
	}
	return string(blank)
}

// ConflictCopyName returns a name for another version of a file, of the kind that IsConflictCopy knows.
func ConflictCopyName(name, version string) string {
	return strings.TrimSuffix(name, path.Ext(name)) + " (conflicted copy " + version + ")" + path.Ext(name)
}

// copySuffix matches what iCloud, Google Drive and OneDrive add to the name of a second version: a number,
// or the name of a computer.
var copySuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`( [2-9]| \([1-9]\)|-(DESKTOP|LAPTOP)-[A-Z0-9]+(-\d+)?|-[^-]*\b(MacBook|iMac|Mac mini|PC)\b.*)$`)
})

// LooksLikeCopy also knows the copies whose names a person could have chosen, by the original that stands beside them.
func (f *Folder) LooksLikeCopy(name string) bool {
	extension := path.Ext(name)
	original := copySuffix().ReplaceAllString(strings.TrimSuffix(name, extension), "")
	inSeries := f.Has(original + " 1" + extension)
	return IsConflictCopy(name) || original+extension != name && f.Has(original+extension) && !inSeries
}

// ErrNotDownloaded reports a file of which iCloud has left only a placeholder.
var ErrNotDownloaded = errors.New("iCloud has removed it from this machine")

// PlaceholderOf returns the name of that placeholder.
func PlaceholderOf(name string) string {
	return path.Join(path.Dir(name), "."+path.Base(name)+".icloud")
}

// evicted is the inverse of PlaceholderOf, and "" for any other name.
func evicted(name string) string {
	base, hidden := strings.CutPrefix(path.Base(name), ".")
	if base, ok := strings.CutSuffix(base, ".icloud"); ok && hidden {
		return path.Join(path.Dir(name), base)
	}
	return ""
}
