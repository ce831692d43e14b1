package browse

import (
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/store"
	"memfs/recall"
	"memfs/recall/index"
)

// Framed returns some passages of one file, with the Markdown between them.
func Framed(f *store.Filter, layout index.Layout) (passages []Passage) {
	framed, err := f.Index.Frame(layout)
	f.Fail(err)
	for _, next := range framed {
		if p, ok := present(f, next.Passage); ok {
			if !archive.IsLog(p.Path) { // between rows stand only rows that are not memory
				p.Markup = next.Markup
			}
			passages = append(passages, p)
		}
	}
	return passages
}

// Markdown returns framed passages as their file has them, less blank lines.
func Markdown(passages []Passage) string {
	var all strings.Builder
	for _, p := range passages {
		all.WriteString(p.Markup + p.Text)
	}
	return recall.Compact(all.String())
}

// A Reading is a page of the section or session around a hit.
type Reading struct {
	Page[Passage]
	// From is the position of its first passage, of Total.
	From  int `json:"from"`
	Total int `json:"total"`
}

// AroundHit as the From of a Window asks for the page that holds the hit.
const AroundHit = -1

// Read returns a page of the section, or of the session, in which a passage stands. Tools' turns are left out.
func Read(f *store.Filter, p archive.Passage, w Window) Reading {
	numbers, at := surroundings(f, p)
	if w.From == AroundHit {
		w.From = max(min(at-w.Limit/4, len(numbers)-w.Limit), 0)
	}
	page := PageOf(numbers, w)
	r := Reading{Page[Passage]{[]Passage{}, page.Next}, w.From, len(numbers)}
	if !archive.IsLog(p.Path) {
		r.Items = append(r.Items, Framed(f, page.Items)...)
		return r
	}
	for turn := range f.Numbered(slices.All(page.Items)) {
		if shown, ok := present(f, turn); ok {
			r.Items = append(r.Items, shown)
		}
	}
	return r
}

func surroundings(f *store.Filter, p archive.Passage) (numbers []int, at int) {
	layout, err := f.Index.LayoutOf(p.Path)
	if err != nil { // a skill outside the folder
		return nil, 0
	}
	at, err = f.Index.Position(layout, p.Line)
	f.Fail(err)
	own := layout[at]
	switch {
	case archive.IsLedger(p.Path):
		return []int{own}, 0
	case archive.IsDialogue(p.Path) && p.Session != "":
		sketches, err := f.Index.Sketches()
		f.Fail(err)
		numbers = slices.DeleteFunc(f.Numbers(0, archive.SessionKey(p.Session)), func(n int) bool {
			return err != nil || n != own && sketches[n].FromTool()
		})
	default:
		numbers = sectionAround(f, layout, at)
	}
	return numbers, slices.Index(numbers, own)
}

// sectionAround returns the passages under the same heading as one, with those under its subheadings.
// In a log it returns those of the same session.
func sectionAround(f *store.Filter, layout index.Layout, at int) []int {
	const reach = 1000
	layout, at = layout[max(at-reach, 0):min(at+reach, len(layout))], min(at, reach)
	framed, err := f.Index.Frame(layout)
	if f.Fail(err); err != nil {
		return nil
	}
	isApart := func(i int) bool { return framed[i].Session != framed[at].Session }
	from := at
	for from > 0 && len(framed[from].HeadingLevels()) == 0 && !isApart(from-1) {
		from--
	}
	level := 0
	if levels := framed[from].HeadingLevels(); len(levels) > 0 {
		level = levels[len(levels)-1]
	}
	to := at + 1
	for to < len(framed) && !isApart(to) && !slices.ContainsFunc(framed[to].HeadingLevels(), func(l int) bool { return l <= level }) {
		to++
	}
	return layout[from:to]
}

// Period returns a page of what is dated in a period, the earliest first. Tools' turns are left out.
func Period(f *store.Filter, only recall.Only, w Window) (Page[Passage], error) {
	only.Since = max(only.Since, 1)
	var moments []moment
	err := only.EachDoc(f.Index, func(chunk int, d index.Numbered) {
		if f.MaySee(&d.Doc) {
			moments = append(moments, moment{day: d.Time.Day, clock: d.Time.Clock, order: f.Index.Range(chunk).Order, sum: d.Sum, number: d.Number})
		}
	})
	slices.SortFunc(moments, earlierFirst)
	var distinct []moment
	seen := map[moment]bool{}
	for i := 0; i < len(moments) && len(distinct) <= w.From+w.Limit; i++ {
		m := moments[i]
		if words := (moment{day: m.day, clock: m.clock, sum: m.sum}); !seen[words] {
			distinct, seen[words] = append(distinct, m), true
		}
	}
	wanted := PageOf(distinct, w)
	page := Page[Passage]{[]Passage{}, wanted.Next}
	for _, next := range wanted.Items {
		if p, ok := present(f, numbered(f, next.number)); ok {
			page.Items = append(page.Items, p)
		}
	}
	return page, err
}
