package paste

import (
	"slices"
	"strings"
	"unicode/utf8"

	"memfs/internal/text"
)

// A division is a prompt on its way to being divided.
type division struct {
	prompt string
	units  []unit
}

func (d *division) text(from, to int) string { return d.prompt[d.units[from].Start:d.units[to-1].End] }

func (d *division) mark(from, to int) {
	for i := from; i < to; i++ {
		d.units[i].other = true
	}
}

func (d *division) markProse() {
	const mostLookedAt = 40 // a lead-in stands near the top
	d.markQuotations()
	remark := d.closingRemark()
	pointsBack := remark < len(d.units) && !d.units[remark-1].other && isBackReference(d.text(remark, len(d.units)))
	for i, looked := 0, 0; i < len(d.units) && looked < mostLookedAt; i++ {
		if d.units[i].other {
			continue
		}
		looked++
		sentence := d.text(i, i+1)
		cues := cuesIn(sentence)
		if cues.Has("play") || cues.Has("pretend") && cuesIn(d.prompt[d.units[i].Start:]).Has("role") {
			d.mark(i+count(!strings.ContainsAny(sentence, ",，:：")), len(d.units))
			return
		}
		start := d.materialAfter(i, cues)
		if start < 0 && d.opensDocument(i, remark) {
			start = i
		}
		if start >= 0 && (start < remark || !pointsBack) {
			end := len(d.units)
			if remark > start {
				end = remark
			}
			d.mark(start, end)
			return
		}
	}
	if pointsBack {
		d.mark(0, remark)
	}
}

func isBackReference(remark string) bool {
	cues := cuesIn(remark)
	return remark[0] == '^' || cues.Has("back") || cues.Has("refers") && cues.Has("text", "source", "edit")
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// markQuotations marks the sentences of a quotation that is more than a name, and the one that leads up to it.
func (d *division) markQuotations() {
	const shortest = 24
	units := d.units
	for at := 0; at < len(d.prompt); at++ {
		end := quotationEnd(d.prompt, at)
		for len(units) > 0 && units[0].End <= at {
			units = units[1:]
		}
		for i := 0; end-at >= shortest && i < len(units) && units[i].Start < end; i++ {
			u := &units[i]
			lead := strings.TrimSpace(d.prompt[u.Start:max(u.Start, at)])
			fills := 2*(min(u.End, end)-max(u.Start, at)) > u.End-u.Start
			cues := cuesIn(lead)
			attributed := len(cues) > 0 && cues[len(cues)-1].Is("says") && len(text.Fold(lead))-cues[len(cues)-1].End < len("：xx")
			led := lead == "" || cues.Has("edit", "source") || endsInColon(lead)
			isWholePrompt := at == 0 && end == len(d.prompt)
			if !cues.Has("own", "rule") && !isWholePrompt && (attributed || fills && led) {
				u.marked, u.other = true, true
			}
		}
		at = max(at, end-1)
	}
}

func quotationEnd(s string, at int) int {
	const longest = 4000
	for _, pair := range [][2]string{{`"`, `"`}, {"“", "”"}, {"‘", "’"}, {"「", "」"}, {"【", "】"}, {"«", "»"}} {
		if s[at] == pair[0][0] && strings.HasPrefix(s[at:], pair[0]) {
			inside, _, closed := strings.Cut(text.Cut(s[at+len(pair[0]):], longest), pair[1])
			if isProse := strings.Count(inside, " ") > 2 || text.HasCJK(inside); closed {
				return at + len(pair[0]) + len(inside)*count(isProse || pair[0] == `"`) + len(pair[1])
			}
		}
	}
	return at
}

// materialAfter returns the unit at which the material starts that a sentence leads up to, or -1.
func (d *division) materialAfter(i int, cues text.Matches) int {
	const mostOnLine, mostBetween, shortLead = 3, 12, 60
	sentence := d.text(i, i+1)
	lineEnd := i + 1
	for lineEnd < len(d.units) && d.units[lineEnd].breaks == 0 {
		lineEnd++
	}
	hasMore, edits := lineEnd < len(d.units), asksForEdit(sentence, cues)
	lead, rest := splitLead(sentence, cues)
	leadCues := cuesIn(lead)
	// A log or a block of code further down is what it speaks of, unless it leads straight up to something else.
	meansMarked := slices.ContainsFunc(d.units[lineEnd:min(len(d.units), lineEnd+mostBetween)], func(u unit) bool { return u.marked })
	switch {
	case leadCues.Has("own"), hasMore && d.units[lineEnd].marked, meansMarked && !edits && !endsInColon(d.text(i, lineEnd)) && !cues.Has("text"):
		return -1
	case rest != "" && (edits || leadCues.Has("source") || pointsAt(leadCues, "text", "work")):
		return i
	case hasMore && lineEnd-i <= mostOnLine && (edits || introduces(d.text(i, lineEnd), cues)):
		return lineEnd
	case i+1 == lineEnd:
		return -1
	case edits && (cues.Has("points") || len(sentence) < shortLead), cues.Has("source") && text.HasCJK(sentence) && len(sentence) < shortLead:
		return i + 1
	case pointsAt(cues, "text") && (cues.Has("source", "ahead") || strings.ContainsAny(sentence, "?？")):
		return i + 1
	}
	return -1
}

// asksForEdit tells "Translate this" from "I translate leaflets", and from an order that names its own object.
func asksForEdit(sentence string, cues text.Matches) bool {
	sentence = folded(sentence)
	cue, found := cues.First("edit")
	if !found {
		return false
	}
	before, after := sentence[:cue.Start], strings.TrimSpace(sentence[cue.End:])
	if slices.ContainsFunc(cues, func(c text.Match) bool { return c.Is("habit") && c.End == len(strings.TrimRight(before, " ")) }) {
		return false
	}
	next, _ := cueWords().At(after, 0)
	return !next.Is("object") || cues.Has("points") || endsInColon(sentence)
}

// introduces reports whether a line speaks of a text that follows it.
func introduces(line string, cues text.Matches) bool {
	if cues.Has("source") {
		return cues.Has("points", "text", "work") || endsInColon(line)
	}
	return pointsAt(cues, "text") || pointsAt(cues, "work") && (cues.Has("ahead") || endsInColon(line))
}

func endsInColon(s string) bool { return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：") }

// pointsAt reports whether a word such as "this" stands close to a kind of text.
func pointsAt(cues text.Matches, kinds ...string) bool {
	const furthest = 24
	return slices.ContainsFunc(cues, func(point text.Match) bool {
		return point.Is("points") && slices.ContainsFunc(cues, func(cue text.Match) bool {
			return slices.ContainsFunc(kinds, cue.Is) && max(cue.Start-point.End, point.Start-cue.End) <= furthest
		})
	})
}

// splitLead splits a sentence in which the material follows on the same line, after a colon, a dash or, in Chinese, a space.
func splitLead(sentence string, cues text.Matches) (lead, rest string) {
	const shortestRest = 15
	if len(cues) == 0 {
		return sentence, ""
	}
	for at, r := range sentence {
		previous, _ := utf8.DecodeLastRuneInString(sentence[:at])
		next, _ := utf8.DecodeRuneInString(sentence[min(len(sentence), at+1):])
		isMark := r == '：' || r == ':' && next == ' ' || r == '-' && previous == ' ' && next == ' '
		isGap := r == ' ' && text.IsCJK(previous) && text.IsCJK(next)
		isPause := r == '，' && cues.Has("source") && pointsAt(cues, "text")
		if (isMark || isGap || isPause) && at >= cues[0].End && len(sentence)-at > shortestRest {
			return sentence[:at], sentence[at:]
		}
	}
	return sentence, ""
}

// closingRemark returns the unit at which the user takes the word again at the end, or else the number of units.
func (d *division) closingRemark() int {
	const mostSentences, longest = 4, 300
	all := len(d.units)
	start := all - 1
	for start > 0 && d.units[start].breaks == 0 {
		start--
	}
	if start <= 0 || all-start > mostSentences || d.units[start].other || len(d.text(start, all)) > longest {
		return all
	}
	remark := d.text(start, all)
	asks := strings.ContainsAny(remark, "?？") || cuesIn(remark).Has("asks") || isBackReference(remark)
	afterLetter := d.units[start].breaks == 2 && d.isSigned(max(0, start-3), start)
	if asks || afterLetter {
		return start
	}
	return all
}

func (d *division) isSigned(from, to int) bool {
	return from < to && cuesIn(d.text(from, to)).Has("signs")
}

// opensDocument reports whether a letter, a mail or a document with headings starts at a unit.
func (d *division) opensDocument(i, remark int) bool {
	const longDocument, manyHeadings = 1200, 3
	if i > 0 && d.units[i].breaks == 0 {
		return false
	}
	first, rest := d.text(i, i+1), d.prompt[d.units[i].Start:]
	if cues := cuesIn(first); len(cues) > 0 && cues[0].Start == 0 && cues[0].Is("greets") {
		addressee, _, _ := strings.Cut(strings.TrimSpace(first[min(len(first), cues[0].End):]), ",")
		toListener := cues.Has("listener") || i == 0 && strings.Trim(addressee, "!.，！。") == ""
		signed := d.isSigned(max(i+1, remark-3), remark)
		return signed && (!toListener || remark < len(d.units)) || i > 0 && d.units[i].breaks == 2 && !toListener
	}
	if roleName(text.Fold(speakerOf(first))) == "header" {
		return i+1 < len(d.units) && roleName(text.Fold(speakerOf(d.text(i+1, i+2)))) == "header"
	}
	if !strings.HasPrefix(first, "#") {
		return false
	}
	headings := 1 + strings.Count(rest, "\n#")
	titled := strings.HasPrefix(first, "# ") && headings > 1
	return len(rest) >= longDocument && headings >= manyHeadings || titled && remark < len(d.units)
}
