package browse

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/recall/index"
)

// An Address says what to open: the passage or record of an id, the note that a link names, or else a file.
type Address struct {
	ID, Link string
	// Path and Line choose among equal passages. For a link, Path is the note that has it.
	Path string
	Line int
}

// A Document is a part of one file: its passages from position From, of Total in all.
// Of a captured log it has only the turns of one session.
type Document struct {
	Path     string    `json:"path"`
	Passages []Passage `json:"passages"`
	From     int       `json:"from"`
	To       int       `json:"to"`
	Total    int       `json:"total"`
	// Picked is the place among Passages of what was asked for, or -1.
	Picked int `json:"picked"`

	// Source is a note's Markdown, in which each passage has its span.
	Source string      `json:"-"`
	Spans  []text.Span `json:"-"`
}

// Document returns the page of a file that starts at w.From or, with AroundHit, the one that holds what an address names.
func (c *Catalog) Document(ctx context.Context, at Address, w Window) (Document, error) {
	return store.Get(ctx, c.store, store.Person, func(f *store.Filter) (Document, error) {
		picked, err := find(f, at)
		if err != nil {
			return Document{}, err
		}
		layout, err := f.Index.LayoutOf(picked.Path)
		if err != nil || archive.IsLedger(picked.Path) {
			return Document{}, advice.Errorf("it may have been moved or deleted", "%s is not a memory file", picked.Path)
		}
		own := -1
		if picked.Line > 0 && len(layout) > 0 {
			own = numberOf(f, layout, picked)
		}
		if archive.IsDialogue(picked.Path) && picked.Session != "" {
			session := slices.Sorted(slices.Values(f.Numbers(0, archive.SessionKey(picked.Session))))
			layout = slices.DeleteFunc(layout, func(n int) bool { _, in := slices.BinarySearch(session, n); return !in })
		}
		if w.From == AroundHit {
			w.From = min(slices.Index(layout, own)-w.Limit/2, len(layout)-w.Limit)
		}
		d := Document{Path: picked.Path, Passages: []Passage{}, From: min(max(w.From, 0), len(layout)), Total: len(layout), Picked: -1}
		if d.To = min(d.From+w.Limit, len(layout)); !archive.IsLog(d.Path) {
			d.From, d.To = f.Index.Widen(layout, d.From, d.To)
		}
		d.fill(f, layout, own)
		return d, nil
	})
}

func (d *Document) fill(f *store.Filter, layout index.Layout, picked int) {
	const lookedAtForLinks = 50
	framed, err := f.Index.Frame(layout[d.From:d.To])
	f.Fail(err)
	var source strings.Builder
	for i, next := range framed {
		source.WriteString(next.Markup)
		if p, ok := present(f, next.Passage); ok {
			if layout[d.From+i] == picked {
				d.Picked = len(d.Passages)
			}
			d.Passages, d.Spans = append(d.Passages, p), append(d.Spans, text.Span{Start: source.Len(), End: source.Len() + len(p.Text)})
			source.WriteString(p.Text)
		}
		source.WriteString(next.Tail)
	}
	if archive.IsLog(d.Path) { // between rows stands nothing to show
		return
	}
	for _, p := range Framed(f, layout[max(d.To, len(layout)-lookedAtForLinks):]) { // where links are mostly defined
		if strings.HasPrefix(p.Text, "[") && strings.Contains(p.Text, "]: ") {
			source.WriteString("\n\n" + p.Text)
		}
	}
	d.Source = source.String()
}

// numberOf tells apart the pieces of one line.
func numberOf(f *store.Filter, layout index.Layout, p archive.Passage) int {
	last, err := f.Index.Position(layout, p.Line)
	f.Fail(err)
	for at := last; at >= 0 && p.Text != ""; at-- {
		if other := numbered(f, layout[at]); other.Sum() == p.Sum() {
			return layout[at]
		} else if other.Line < p.Line {
			break
		}
	}
	return layout[last]
}

// find returns the passage that an address names. For a whole file that has only a Path.
func find(f *store.Filter, at Address) (archive.Passage, error) {
	switch {
	case at.ID == "" && at.Link != "":
		return follow(f, at.Link, at.Path)
	case at.ID == "":
		return archive.Passage{Path: at.Path}, nil
	}
	subject, err := f.Resolve(at.ID)
	if err != nil {
		return archive.Passage{}, advice.Errorf("search for it again", "those words have been changed or removed")
	}
	distance := func(p archive.Passage) int { return max(p.Line-at.Line, at.Line-p.Line) }
	slices.SortStableFunc(subject.Passages, func(a, b archive.Passage) int {
		return cmp.Or(firstIf(a.Path == at.Path, b.Path == at.Path), cmp.Compare(distance(a), distance(b)))
	})
	p, _ := f.SourceOf(subject) // a record with none has no file
	return p, nil
}

func firstIf(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// follow finds a link's note as Obsidian and Logseq do: beside the note that has it, from the top, or anywhere by its name.
func follow(f *store.Filter, link, from string) (archive.Passage, error) {
	if plain, err := url.PathUnescape(link); err == nil {
		link = plain
	}
	name, heading, _ := strings.Cut(link, "#")
	bare := func(file string) string {
		if slices.Contains([]string{".md", ".markdown", ".org", ".txt"}, path.Ext(file)) {
			file = strings.TrimSuffix(file, path.Ext(file))
		}
		return "/" + strings.TrimPrefix(strings.NewReplacer("___", "/", "%2f", "/").Replace(strings.ToLower(file)), "/")
	}
	beside, wanted := bare(path.Join(path.Dir(from), cmp.Or(name, path.Base(from)))), bare(cmp.Or(name, from))
	var found []string
	for _, file := range f.Index.Files() {
		if own := bare(file.Path); own == beside || strings.HasSuffix(own, wanted) {
			found = append(found, file.Path)
		}
	}
	if len(found) == 0 {
		return archive.Passage{}, advice.Errorf("it may not have been written yet", "there is no note called %s", name)
	}
	best := slices.MinFunc(found, func(a, b string) int {
		return cmp.Or(firstIf(bare(a) == beside, bare(b) == beside), cmp.Compare(len(a), len(b)))
	})
	return underHeading(f, best, heading), nil
}

func underHeading(f *store.Filter, file, heading string) archive.Passage {
	const lookedAt = 2000
	layout, _ := f.Index.LayoutOf(file) // the index has just listed it
	if heading == "" {
		return archive.Passage{Path: file}
	}
	slug := func(s string) string { return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(s)), " ", "-") }
	for _, p := range Framed(f, layout[:min(len(layout), lookedAt)]) {
		for line := range strings.Lines(p.Markup) {
			if strings.HasPrefix(line, "#") && slug(strings.TrimLeft(line, "#")) == slug(heading) {
				return p.Passage
			}
		}
	}
	return archive.Passage{Path: file}
}
