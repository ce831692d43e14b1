package recall

import (
	"strings"

	"memfs/archive"
	"memfs/recall/index"
)

// A block is a passage of a note, with its place in the outline.
type block struct {
	index.Framed
	// indent is the width of what stands before it on its line, and isItem is set if that ends in a bullet.
	indent int
	isItem bool
	// heading is the last of those just above it.
	heading string
}

func blockOf(f index.Framed) block {
	b := block{Framed: f}
	lead := f.Markup[strings.LastIndexByte(f.Markup, '\n')+1:]
	for line := range strings.Lines(f.Markup) {
		if strings.Contains(line, "```") { // code stands where its fence does
			lead, _, _ = strings.Cut(line, "```")
		} else if strings.HasPrefix(line, "#") {
			b.heading = line
		}
	}
	b.isItem = strings.ContainsAny(lead, "-*+.)") && !strings.HasPrefix(lead, "#")
	b.indent = len(strings.ReplaceAll(lead[:len(lead)-len(strings.TrimLeft(lead, " \t"))], "\t", "    "))
	return b
}

func (b block) inList() bool { return b.isItem || b.indent > 0 }

// isRow also knows a table without outer pipes, whose rows have no blank line between them.
func (b block) isRow() bool {
	isJoined := strings.HasPrefix(b.Text, "|") || !strings.Contains(strings.ReplaceAll(b.Markup, "\r", ""), "\n\n")
	return b.Form != archive.Code && isJoined && strings.Contains(b.Text, "|") && !strings.Contains(b.Text, "\n")
}

// An outline is the blocks of a note around a hit.
type outline []block

// A run is some blocks that belong together, from the first to one before the last.
type run struct{ from, to int }

func (o outline) startsSection(i int) bool {
	return o[i].heading != "" || o[i].Time.Day != o[max(i-1, 0)].Time.Day
}

// subtree returns an item with its children, a paragraph with the list, table or code that it brings in, and code
// with the sentence before it.
func (o outline) subtree(at int) run {
	r := run{at, at + 1}
	if o[at].Form == archive.Code && !o[at].isItem && at > 0 && !o.startsSection(at) && o[at-1].Form != archive.Code {
		r.from--
	}
	belongs := func(b block) bool { return b.indent > o[at].indent }
	if !o[at].inList() && o[at].Form != archive.Code && !o[at].isRow() {
		belongs = func(b block) bool { return b.inList() || b.Form == archive.Code || b.isRow() }
	}
	for r.to < len(o) && !o.startsSection(r.to) && belongs(o[r.to]) {
		r.to++
	}
	return r
}

// parent returns the item that a block is nested in or, of a list or table, the paragraph that brings it in.
func (o outline) parent(at int) (int, bool) {
	for i := at; i > 0 && !o.startsSection(i) && (o[at].inList() || o[at].isRow()); i-- {
		above := o[i-1]
		if above.isItem && above.indent < o[at].indent || !above.inList() && !above.isRow() {
			return i - 1, above.Form != archive.Code
		}
	}
	return 0, false
}

// columns returns the head of the table that a block is a row of, or "". It stands above the rule.
func (o outline) columns(at int) string {
	for i := at; i >= 0 && o[i].isRow(); i-- {
		if lines := strings.Split(strings.TrimSpace(o[i].Markup), "\n"); len(lines) > 1 && strings.Contains(lines[len(lines)-1], "|") {
			return strings.TrimSpace(lines[len(lines)-2])
		}
	}
	return ""
}

func (o outline) section(at int) run {
	r := run{at, at + 1}
	for r.from > 0 && !o.startsSection(r.from) {
		r.from--
	}
	for r.to < len(o) && !o.startsSection(r.to) {
		r.to++
	}
	return r
}

// fit cuts a run to so many bytes around one of its blocks, from the run's start if it can.
func (o outline) fit(r run, at, room int) run {
	size := func(i int) int { return len(o[i].Text) + len(strings.TrimSpace(o[i].Markup)) }
	kept := run{at, at + 1}
	room -= len(o[at].Text)
	for kept.from > r.from && size(kept.from-1) <= room {
		kept.from, room = kept.from-1, room-size(kept.from-1)
	}
	for kept.to < r.to && size(kept.to) <= room {
		kept.to, room = kept.to+1, room-size(kept.to)
	}
	return kept
}

// Compact drops the blank lines of some Markdown, and closes a fence that it leaves open.
func Compact(markdown string) string {
	var kept strings.Builder
	for line := range strings.Lines(markdown) {
		if strings.TrimSpace(line) != "" {
			kept.WriteString(line)
		}
	}
	if strings.Count(kept.String(), "```")%2 == 1 {
		kept.WriteString("\n```")
	}
	return strings.TrimSpace(kept.String())
}
