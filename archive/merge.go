package archive

import (
	"cmp"
	"slices"
	"strings"

	"memfs/internal/dates"
	"memfs/internal/text"
)

// A line is the unit in which logs and diaries merge. A fenced code block counts as one.
type line struct {
	// gap is the blank lines before it.
	gap, text string
	// level is that of a heading, and under what stands below it.
	level int
	under []*line
}

// A lineKey is the same for a line in each version. Equal lines are told apart by their order.
type lineKey struct {
	text string
	nth  int
}

func keysOf(lines []*line) (keys []lineKey, byKey map[lineKey]*line) {
	counts, byKey := map[string]int{}, map[lineKey]*line{}
	for _, l := range lines {
		words := strings.TrimRight(l.text, " \t\n")
		key := lineKey{words, counts[words]}
		counts[words]++
		keys, byKey[key] = append(keys, key), l
	}
	return keys, byKey
}

// mergeLines keeps what either side added and drops what either removed. What both added counts once,
// so merging the same version again changes nothing.
func mergeLines(base, ours, theirs []*line) (merged []*line) {
	_, inBase := keysOf(base)
	ourKeys, inOurs := keysOf(ours)
	theirKeys, inTheirs := keysOf(theirs)
	// What only they have goes after the line that both have before it.
	added, anchor := map[lineKey][]*line{}, lineKey{nth: -1}
	for _, key := range theirKeys {
		if inOurs[key] != nil {
			anchor = key
		} else if l := mergeLine(inBase[key], nil, inTheirs[key]); l != nil {
			added[anchor] = append(added[anchor], l)
		}
	}
	waiting, newestFirst := added[lineKey{nth: -1}], isNewestFirst(ours)
	for _, key := range ourKeys {
		l, shared := mergeLine(inBase[key], inOurs[key], inTheirs[key]), inTheirs[key] != nil
		for len(waiting) > 0 && (shared || waiting[0].precedes(inOurs[key], newestFirst)) {
			merged, waiting = append(merged, waiting[0]), waiting[1:]
		}
		if l != nil {
			merged = append(merged, l)
		}
		waiting = append(waiting, added[key]...)
	}
	merged = append(merged, waiting...)
	// Anything that came after a higher heading would fall under it, and so under its date.
	slices.SortStableFunc(merged, func(a, b *line) int { return cmp.Compare(b.depth(), a.depth()) })
	return merged
}

// mergeLine merges the versions of one line, any of which may be nil. A heading that one side removed stays
// for as long as the other has added something under it.
func mergeLine(base, ours, theirs *line) *line {
	kept := *cmp.Or(ours, theirs)
	if kept.level > 0 {
		none := &line{}
		kept.under = mergeLines(cmp.Or(base, none).under, cmp.Or(ours, none).under, cmp.Or(theirs, none).under)
	}
	if base != nil && (ours == nil || theirs == nil) && len(kept.under) == 0 {
		return nil
	}
	return &kept
}

func (l *line) depth() int { return cmp.Or(l.level, dateLineLevel+1) }

func (l *line) stamp() string {
	if l.level == 0 {
		return ""
	}
	return dates.ReadTitle(text.Cut(l.text, longestHeading), 0).Stamp.String()
}

func (l *line) precedes(other *line, newestFirst bool) bool {
	a, b := l.stamp(), other.stamp()
	return a != "" && b != "" && a != b && a < b != newestFirst
}

func isNewestFirst(lines []*line) bool {
	first := slices.IndexFunc(lines, func(l *line) bool { return l.stamp() != "" })
	return first >= 0 && lines[len(lines)-1].precedes(lines[first], false)
}

// MergeRows merges two versions of a log that both come from base.
func MergeRows(base, ours, theirs string) string {
	return writeLines(mergeLines(readRows(base), readRows(ours), readRows(theirs)))
}

func readRows(log string) (rows []*line) {
	for row := range strings.Lines(log) {
		if row = trimRow(row); row != "" {
			rows = append(rows, &line{text: row})
		}
	}
	return rows
}

// MergeEntries merges two versions of a diary that both come from base. Each line stays under its own headings.
func MergeEntries(base, ours, theirs string) string {
	baseFront, baseBody := readEntries(base)
	ourFront, ourBody := readEntries(ours)
	theirFront, theirBody := readEntries(theirs)
	merged := writeLines(mergeLines(baseBody, ourBody, theirBody))
	if front := mergeLines(baseFront, ourFront, theirFront); len(front) > 0 {
		merged = "---\n" + writeLines(front) + "---\n" + merged
	}
	if strings.HasPrefix(ours, "\ufeff") {
		merged = "\ufeff" + merged
	}
	return withLineEndsOf(ours, merged)
}

// MissingEntries returns what to append to one version of a diary so that it holds all of another: the lines
// that it lacks, each under the headings that it had. It is "" if nothing is missing.
func MissingEntries(ours, theirs string) string {
	ourFront, ourBody := readEntries(ours)
	theirFront, theirBody := readEntries(theirs)
	have := map[string]bool{}
	noteEntries(slices.Concat(ourFront, ourBody), "", have)
	missing := withoutEntries(slices.Concat(theirFront, theirBody), "", have)
	// The file's title need not be repeated above entries that have a date of their own.
	undated := func(l *line) bool { return l.stamp() == "" }
	if len(missing) == 1 && undated(missing[0]) && have[missing[0].path("")] && !slices.ContainsFunc(missing[0].under, undated) {
		missing = missing[0].under
	}
	if len(missing) == 0 {
		return ""
	}
	addition := "\n" + strings.TrimLeft(writeLines(missing), "\n")
	if !strings.HasSuffix(ours, "\n") {
		addition = "\n" + addition
	}
	return withLineEndsOf(ours, addition)
}

// path names a line by the headings above it. A dated one needs none.
func (l *line) path(above string) string {
	if l.stamp() != "" {
		above = ""
	}
	return above + "\n" + strings.TrimSpace(l.text)
}

func noteEntries(lines []*line, above string, have map[string]bool) {
	for _, l := range lines {
		have[l.path(above)] = true
		noteEntries(l.under, l.path(above), have)
	}
}

func withoutEntries(lines []*line, above string, have map[string]bool) (missing []*line) {
	for _, l := range lines {
		if l.under = withoutEntries(l.under, l.path(above), have); len(l.under) > 0 || !have[l.path(above)] {
			missing = append(missing, l)
		}
	}
	return missing
}

// readEntries returns the lines of a diary's front matter, and the rest as an outline.
func readEntries(diary string) (front, body []*line) {
	diary = strings.ReplaceAll(WithLineFeeds(strings.TrimPrefix(diary, "\ufeff")), "\r\n", "\n")
	yaml, end := FrontMatter(diary)
	for field := range strings.Lines(yaml) {
		front = append(front, &line{text: strings.TrimSuffix(field, "\n")})
	}
	open := []*line{{}}
	var last *line
	var gap, previous, fence string
	for raw := range strings.Lines(diary[end:]) {
		raw = strings.TrimSuffix(raw, "\n")
		switch {
		case fence != "":
			last.text += "\n" + raw
		case strings.TrimSpace(raw) == "":
			gap += raw + "\n"
		default:
			last = &line{gap: gap, text: raw, level: headingLevel([]byte(raw), []byte(previous))}
			for open[len(open)-1].level >= last.depth() {
				open = open[:len(open)-1]
			}
			parent := open[len(open)-1]
			parent.under, gap = append(parent.under, last), ""
			if last.level > 0 {
				open = append(open, last)
			}
		}
		previous, fence = raw, openFence(fence+"\n"+raw)
	}
	if fence != "" { // it would swallow what is put after it
		last.text += "\n" + fence
	}
	return front, open[0].under
}

func writeLines(lines []*line) string {
	var out strings.Builder
	var write func([]*line)
	write = func(lines []*line) {
		for _, l := range lines {
			if l.level == dateLineLevel && l.gap == "" && out.Len() > 0 { // only after a blank line is it a heading
				out.WriteByte('\n')
			}
			out.WriteString(l.gap + l.text + "\n")
			write(l.under)
		}
	}
	write(lines)
	return out.String()
}

func withLineEndsOf(model, s string) string {
	if strings.Contains(model, "\r\n") {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}
