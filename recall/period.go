package recall

import (
	"cmp"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/internal/reply"
	"memfs/internal/text"
	"memfs/recall/index"
)

// longestAboutPeriod bounds the prompts that are taken to ask about the dates in them.
const longestAboutPeriod = 200

// A moment is a passage of a period, and how much it is worth showing.
type moment struct {
	index.Numbered
	order uint64
	worth float32
}

// Spread answers a question about a past period with some of each of its days, in so many bytes. It gives much to
// "what did I do last week?", a little that comes near to "which film did I see last week?", and else nothing.
func Spread(ix *index.Index, prompt string, room int, options Options) (Period, error) {
	const longestPeriod, shareForNarrow = 93, 4
	if len(prompt) > longestAboutPeriod {
		return Period{}, nil
	}
	s := newSearch(ix, prompt, options)
	at := slices.IndexFunc(s.dates, func(m dates.Mention) bool { return m.From <= s.today && m.Days() <= longestPeriod })
	looksBack := s.cues.Has("recap") || s.asks && s.cues.Has("own") && (s.cues.Has("past") || at >= 0 && s.dates[at].To < s.today)
	if at < 0 || !looksBack && (!s.asks || !s.cues.Has("past") || !s.isGeneral()) {
		return Period{}, nil
	}
	if !s.isGeneral() {
		room /= shareForNarrow
	}
	if !s.WordsAlone {
		s.readMeaning()
	}
	days, err := s.momentsIn(s.dates[at].Range)
	if err != nil {
		return Period{}, err
	}
	return Period{s.dates[at].Range, s.spread(days, room)}, nil
}

// PastDay returns the last day of the period that a short question names, if that is over, or else 0.
func PastDay(question string, today dates.Day) dates.Day {
	if len(question) > longestAboutPeriod {
		return 0
	}
	return dates.LastDayAsked(text.Fold(question), today)
}

// A Period is some days, and a spread of what they hold.
type Period struct {
	dates.Range
	Spread []Hit
}

// Among puts the spread before the first hit from outside the period, and drops the hits that it repeats.
func (p Period) Among(hits []Hit) []Hit {
	hits = slices.DeleteFunc(hits, func(h Hit) bool {
		return slices.ContainsFunc(p.Spread, func(day Hit) bool { return h.Path == day.Path && strings.Contains(day.Text, h.Text) })
	})
	outside := slices.IndexFunc(hits, func(h Hit) bool {
		day := h.Passage.Time.Day
		return day != 0 && p.Distance(day) != 0 && len(h.Meant) == 0 && h.Follows == ""
	})
	if outside < 0 {
		outside = len(hits)
	}
	return slices.Insert(hits, outside, p.Spread...)
}

// isGeneral reports whether a question names nothing but its period.
func (q *question) isGeneral() bool {
	const commonWord = 13
	telling := 0
	for _, t := range q.terms {
		span := text.Span{Start: int(t.Start), End: int(t.End)}
		if !t.core() || q.cues.Covers("recap", span) || q.cues.Covers("doing", span) {
			continue
		}
		if telling++; t.class <= nounClass || t.rarity > commonWord {
			return false
		}
	}
	return telling <= 2
}

// momentsIn returns the passages of each day, by what the index knows of them.
func (s *search) momentsIn(period dates.Range) (days [][]moment, err error) {
	const mostOfADay = 60
	days = make([][]moment, period.Days())
	err = Only{Since: period.From, Until: period.To}.EachDoc(s.ix, func(chunk int, d index.Numbered) {
		if s.mayShow(&d.Doc) && (d.Form == archive.Prose || d.Form == archive.Quotation && d.Session == 0) {
			worth := s.probe.Likeness(&d.Meaning) + 0.5*flag(archive.IsDiary(s.ix.Chunk(chunk).Path))
			days[d.Time.Day-period.From] = append(days[d.Time.Day-period.From], moment{d, s.ix.Range(chunk).Order, worth})
		}
	})
	for i, day := range days {
		slices.SortStableFunc(day, func(a, b moment) int { return cmp.Or(cmp.Compare(b.worth, a.worth), cmp.Compare(a.order, b.order)) })
		days[i] = day[:min(len(day), mostOfADay)]
	}
	return days, err
}

// A piece is a moment that has been read.
type piece struct {
	moment
	hit Hit
	// day is the place of its day among those that have any.
	day int
}

// spread lets the days take turns, each with its best piece, until the room is used up.
func (s *search) spread(days [][]moment, room int) (hits []Hit) {
	const mostRead, citation = 600, 50
	filled := slices.DeleteFunc(days, func(day []moment) bool { return len(day) == 0 })
	pieces, chosen := make([][]piece, len(filled)), make([][]piece, len(filled))
	var all []piece
	for i, day := range filled {
		pieces[i] = s.piecesOf(day[:min(len(day), mostRead/len(filled)+1)], len(filled) == 1)
		for turn, p := range pieces[i] {
			if s.isGeneral() {
				p.worth = -float32(turn)
			}
			p.day = i
			all = append(all, p)
		}
	}
	slices.SortStableFunc(all, func(a, b piece) int { return cmp.Compare(b.worth, a.worth) })
	for _, p := range all {
		day := &chosen[p.day]
		cost := len(p.hit.Text) + len("\n  ")
		if !slices.ContainsFunc(*day, func(o piece) bool { return o.hit.Path == p.hit.Path }) {
			cost += citation + len(p.hit.Path)
		}
		if cost <= room && !slices.ContainsFunc(*day, func(o piece) bool { return o.Sum == p.Sum }) {
			*day, room = append(*day, p), room-cost
		}
	}
	for i, day := range chosen {
		hits = append(hits, joinPieces(day, len(filled[i])-len(day))...)
	}
	return hits
}

// piecesOf reads the moments of one day, and returns those with something to show, the best first.
func (s *search) piecesOf(day []moment, isTheDay bool) (pieces []piece) {
	const longest, halfWorthAt, leastNear = 200, 120, 0.15
	for _, m := range day {
		p, err := s.ix.Read(m.Number, m.Doc)
		if err != nil || !s.Filter.Admit(&p) || len(s.Filter.Hidden(&p)) > 0 { // the index notes one that has moved
			continue
		}
		hit := Quote(&p, text.Span{End: len(p.Text)})
		switch {
		case archive.IsDialogue(p.Path) && p.Role == archive.Assistant:
			hit.Text = reply.Work(p.Body(), longest)
		case s.Filter.Weigh(&p).IsRequest():
			continue
		}
		hit.Text = Shorten(hit.Text, longest)
		near := s.probe.Likeness(&m.Meaning) + s.shareOf(p.Text)
		if m.worth = m.worth/4 + near; s.isGeneral() {
			m.worth += halfWorthAt / float32(halfWorthAt+len(hit.Text))
		}
		if hit.Text != "" && (s.isGeneral() || near >= leastNear || isTheDay) {
			pieces = append(pieces, piece{moment: m, hit: hit})
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.worth, a.worth) })
	return pieces
}

// joinPieces makes one hit of a day's pieces in each file.
func joinPieces(day []piece, more int) (hits []Hit) {
	slices.SortFunc(day, func(a, b piece) int { return cmp.Or(cmp.Compare(a.order, b.order), a.Number-b.Number) })
	for _, p := range day {
		if last := len(hits) - 1; last >= 0 && hits[last].Path == p.hit.Path && hits[last].Speaker == p.hit.Speaker && hits[last].Project == p.hit.Project {
			hits[last].Text, hits[last].EndLine = hits[last].Text+"\n"+p.hit.Text, p.hit.EndLine
		} else {
			hits = append(hits, p.hit)
		}
	}
	if len(hits) > 0 {
		hits[len(hits)-1].More = more
	}
	return hits
}
