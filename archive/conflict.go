package archive

import (
	"path"
	"strings"
)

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

// ConflictCopyName returns a name for another version of a file, of the kind that IsConflictCopy knows.
func ConflictCopyName(name, version string) string {
	return strings.TrimSuffix(name, path.Ext(name)) + " (conflicted copy " + version + ")" + path.Ext(name)
}

// MissingEntries returns what to append to one version of a diary so that it holds all of another: the lines
// that it lacks, each under the heading that it had. It is "" if nothing is missing.
func MissingEntries(ours, theirs string) string {
	type entry struct{ heading, line string }
	entries := func(diary string) (list []entry) {
		heading, previous := "", ""
		for line := range strings.Lines(tidy(strings.TrimPrefix(diary, "\ufeff"))) {
			if line = strings.TrimRight(line, " \n"); headingLevel([]byte(line), []byte(previous)) > 0 {
				heading = line
			}
			list, previous = append(list, entry{heading, line}), line
		}
		return list
	}
	have := map[entry]bool{}
	for _, e := range entries(ours) {
		have[e] = true
	}
	var missing strings.Builder
	under, gap := "", "\n"
	for _, e := range entries(theirs) {
		if have[e] || e.line == "" {
			gap = "\n"
			continue
		}
		if e.heading != under && e.heading != e.line && e.heading != "" {
			missing.WriteString("\n" + e.heading + "\n")
			gap = "\n"
		}
		missing.WriteString(gap + e.line + "\n")
		under, gap = e.heading, ""
	}
	addition := missing.String()
	if addition != "" && !strings.HasSuffix(ours, "\n") {
		addition = "\n" + addition
	}
	if strings.Contains(ours, "\r\n") {
		return strings.ReplaceAll(addition, "\n", "\r\n")
	}
	return addition
}
