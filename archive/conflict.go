package archive

import "strings"

const conflictDivider = "======="

// IsConflictCopy reports whether a file's name is one that Syncthing, Dropbox or Nextcloud gives to the losing side of a conflict.
func IsConflictCopy(name string) bool {
	return strings.Contains(name, ".sync-conflict-") || strings.Contains(name, "conflicted copy")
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

// dropConflictMarkers blanks the lines that a failed merge leaves, so that both sides read as ordinary text.
func (w *markdownWalk) dropConflictMarkers() {
	if !strings.Contains(w.source, "<<<<<<< ") && !strings.Contains(w.source, ">>>>>>> ") {
		return
	}
	var cleaned strings.Builder
	for line := range strings.Lines(w.source) {
		if isConflictMarker(line) {
			if line[0] == '<' && cleaned.Len() >= w.dataStart {
				w.reportConflict(w.lineOf(cleaned.Len()))
			}
			line = blankOut(line)
		}
		cleaned.WriteString(line)
	}
	w.source = cleaned.String()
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
