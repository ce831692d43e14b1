package recall

import (
	"errors"
	"path"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/text"
	"memfs/recall/index"
)

// Surround gives each hit in a note what makes it an answer: its children, its parent, its columns, its command, or
// the rest of its list or section. A hit that lies within an earlier one is dropped.
func Surround(ix *index.Index, query string, hits []Hit, options Options) (surrounded []Hit, err error) {
	// The first hit gets room for a recipe, and the others for a few lines.
	const roomForFirst, roomForOthers = 1600, 500
	var s *search
	for i, hit := range hits {
		if slices.ContainsFunc(surrounded, hit.liesIn) {
			continue
		}
		if p := &hit.Passage; !archive.IsLog(p.Path) && p.Record == nil && p.Role == archive.NoRole && hit.Follows == "" {
			if s == nil {
				s = newSearch(ix, query, options)
			}
			room := roomForOthers
			if i == 0 {
				room = roomForFirst
			}
			if err = s.surround(&hit, room, hits[i+1:]); err != nil {
				return nil, err
			}
		}
		surrounded = append(surrounded, hit)
	}
	return surrounded, nil
}

func (h Hit) liesIn(other Hit) bool {
	return h.Path == other.Path && !archive.IsLog(h.Path) && other.Line <= h.Line && h.EndLine <= other.EndLine && strings.Contains(other.Text, h.Text)
}

func (s *search) outlineAround(hit *Hit) (o outline, at int, err error) {
	const before, after = 30, 50
	layout, err := s.ix.LayoutNear(hit.Path, hit.Passage.Line, after)
	if err != nil {
		return nil, 0, err
	}
	if at, err = s.ix.Position(layout, hit.Passage.Line); err != nil {
		return nil, 0, err
	}
	framed, err := s.ix.Frame(layout[max(at-before, 0):min(at+after, len(layout))])
	for _, f := range framed {
		o = append(o, blockOf(f))
	}
	return o, min(at, before), err
}

func (s *search) surround(hit *Hit, room int, others []Hit) error {
	o, at, err := s.outlineAround(hit)
	if errors.Is(err, archive.ErrMoved) { // the index has noted it, and the read is run again
		return nil
	}
	if err != nil || o[at].Text != hit.Text || o[at].Form == archive.Property {
		return err
	}
	whole := s.answerAround(o, at, others)
	kept := o.fit(whole, at, room)
	isShown := func(i int) bool { return s.Filter.Admit(&o[i].Passage) && len(s.Filter.Hidden(&o[i].Passage)) == 0 }
	var joined strings.Builder
	first, last := at, at
	for i := kept.from; i < kept.to; i++ {
		if i != at && !isShown(i) {
			continue
		}
		markup := o[i].Markup
		if joined.Len() == 0 {
			first, markup = i, openingOf(o[i], kept.to-kept.from)
		}
		joined.WriteString(markup + o[i].Text)
		last = i
	}
	if first != last {
		own := hit.Text
		hit.Text, hit.Line, hit.EndLine = Compact(joined.String()), o[first].Line, o[last].LineAt(len(o[last].Text))
		hit.moveMarks(own)
		if first != at && o[at].BodyStart > 0 { // its label stands in the text, and is not that of the lines above
			hit.Speaker = ""
		}
	}
	hit.More = whole.to - whole.from - (kept.to - kept.from)
	lead, found := o.parent(at)
	if head := o.columns(at); head != "" && !strings.Contains(hit.Text, head) {
		hit.Under = Shorten(head, longestLead)
	} else if found && lead < first && isShown(lead) && (o[lead].isItem || strings.HasSuffix(text.Fold(o[lead].Text), ":")) {
		hit.Under = Shorten(o[lead].Text, longestLead)
	}
	return nil
}

const longestLead = 240

// openingOf returns the bullet or fence with which a block starts a quote of several.
func openingOf(b block, count int) string {
	if fence := strings.LastIndex(b.Markup, "```"); b.Form == archive.Code && fence >= 0 {
		return b.Markup[fence:]
	}
	if count == 1 {
		return ""
	}
	return b.Markup[strings.LastIndexByte(b.Markup, '\n')+1:]
}

func (h *Hit) moveMarks(from string) {
	shift := strings.Index(h.Text, from)
	for i := range h.Marks {
		h.Marks[i] = text.Span{Start: h.Marks[i].Start + shift, End: h.Marks[i].End + shift}
	}
	if shift < 0 {
		h.Marks = nil
	}
}

// answerAround returns the widest run that the question is about: a section, a list, or the hit with what belongs to it.
func (s *search) answerAround(o outline, at int, others []Hit) run {
	section := o.section(at)
	name := strings.TrimSuffix(path.Base(o[at].Path), path.Ext(o[at].Path))
	list := section
	parent, hasParent := o.parent(at)
	if hasParent {
		list = o.subtree(parent)
	}
	isListed := o[at].inList() || o[at].isRow()
	hasCompany := slices.ContainsFunc(others, func(h Hit) bool {
		return h.Path == o[at].Path && h.Line >= o[list.from].Line && h.Line <= o[list.to-1].Line
	})
	switch own := s.shareOf(o[at].Text); {
	case o[at].isItem && o.subtree(at).to > at+1 && own >= 0.75: // it names the list that is asked for
		return o.subtree(at)
	case isListed && hasParent && (s.shareOf(o[parent].Text) >= max(own/2, 0.25) || s.asksForList() || hasCompany):
		return list
	case !isListed && o[at].Time.Day != 0 && o[at].NamedSpeaker() != "": // a turn, which stands alone as it does in a log
	case s.shareOf(o[section.from].heading+" "+name) >= max(own*0.7, 0.4), isListed && s.asksForList():
		return section
	}
	return o.subtree(at)
}

// shareOf returns how much of what the question says a text holds.
func (s *search) shareOf(said string) float32 {
	sentences, _ := s.reader().read(said)
	var held, total float32
	for i, t := range s.terms {
		says := float32(t.rarity) * t.share * flag(t.core())
		has := slices.ContainsFunc(sentences, func(next sentence) bool { return next.terms.has(i) })
		held, total = held+says*flag(has), total+says
	}
	return ratio(held, total)
}

// Shorten cuts a text to about so many bytes, and never inside a link.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	first := text.Pieces(s, limit)[0].Of(s)
	return strings.TrimSpace(first) + "…"
}
