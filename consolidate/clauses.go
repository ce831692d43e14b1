package consolidate

import (
	"slices"
	"strings"

	"memfs/internal/text"
)

// A clause is a stretch of a text, and holds the words from:to.
type clause struct {
	text.Span
	from, to int
}

// A role is what a word does in its clause.
type role struct {
	clause int
	// cue is for a word that belongs to the way of speaking, such as "moved" or "minutes", and to no topic.
	cue bool
	// aspect is for a word such as "deadline", which may come and go without changing what is meant.
	aspect bool
	// ended is for what is said to be over or untrue: "not Tuesday", "Jira is gone", 卡罗拉卖了.
	ended bool
	// arrived is for the new value: what follows 改成, or the "to" of "moved it to".
	arrived bool
	// unit is what a quantity measures, such as "money" or "clock", or "" for a bare number.
	unit string
	// class is the line of related.txt that lists the word, such as "place", or "".
	class string
}

// parse reads the words of a text and works out their roles.
func parse(s string) wording {
	w := readWords(s)
	w.cues = slices.DeleteFunc(w.cues, w.isInsideWord)
	w.cutClauses()
	for i := range w.words {
		next := &w.words[i]
		if next.isQuantity() {
			next.unit = w.unitOf(i)
			if strings.Contains(text.Cut(w.lower[next.Start:], next.End-next.Start+len("点半")), "点半") {
				next.form += ":30"
			}
		} else {
			next.aspect, next.cue = w.cues.Covers("aspect", next.Span) || i == 0 && w.opensWithCommand(), w.isCue(i)
			if affirmed := strings.TrimPrefix(next.form, "不"); affirmed != "" && !w.cues.Covers("none", next.Span) { // 不住 is listed as one word
				next.form = affirmed
			}
		}
	}
	for _, c := range w.clauses {
		arrow := w.arrowIn(c)
		for i := c.from; i < c.to; i++ {
			w.words[i].arrived = w.words[i].Start >= arrow
		}
		w.markEnded(c, arrow)
	}
	w.relate()
	return w
}

// opensWithCommand recognises "send invoices to Felix instead", where "send" is no part of the subject.
func (w *wording) opensWithCommand() bool {
	if !strings.Contains(w.lower, " instead") || w.cues.Has("link") {
		return false
	}
	command, _ := statementWords().At(w.lower, 0)
	return command.Is("request") && w.words[0].Start == 0
}

// isCue reports whether word i is in a listed phrase, and says nothing of its own.
func (w *wording) isCue(i int) bool {
	it := w.words[i]
	return slices.ContainsFunc(w.cues, func(cue text.Match) bool {
		switch {
		case !within(it.Span, cue.Span), isAny(cue, "person", "aspect", "none", "link", "single", "introduces", "role", "empty", "narrates"):
			return false
		case isAny(cue, units...) && singleCharacter(cue) && it.isChinese(): // 周 is a unit in 两周, and none in 周会
			return i > 0 && w.words[i-1].isQuantity()
		}
		return true
	})
}

func within(inner, outer text.Span) bool { return outer.Start <= inner.Start && inner.End <= outer.End }

// isInsideWord recognises a character that is a cue only by accident, as 起 is in 一起. 换 in 换车 is a real one.
func (w *wording) isInsideWord(cue text.Match) bool {
	return singleCharacter(cue) && w.lower[cue.Start] >= 0x80 && !cue.Is("person") && !isAny(cue, units...) && slices.ContainsFunc(w.words, func(o word) bool {
		return o.Span != cue.Span && within(cue.Span, o.Span) && (o.Start != cue.Start || !isAny(cue, "change", "denies", "stops"))
	})
}

// cutClauses cuts at punctuation and at conjunctions.
func (w *wording) cutClauses() {
	var next clause
	cut := func(at int) {
		next.End = at
		for next.to = next.from; next.to < len(w.words) && w.words[next.to].Start < at; next.to++ {
			w.words[next.to].clause = len(w.clauses)
		}
		w.clauses = append(w.clauses, next)
		next = clause{Span: text.Span{Start: at}, from: next.to}
	}
	cues := w.cues
	for at, r := range w.lower {
		for len(cues) > 0 && cues[0].Start < at {
			cues = cues[1:]
		}
		inNumber := at > 0 && at+1 < len(w.lower) && isDigit(w.lower[at-1]) && isDigit(w.lower[at+1])
		rest := w.lower[at:]
		if strings.ContainsRune(",;!?。—\n(", r) && !inNumber || strings.HasPrefix(rest, ". ") && !w.endsTitle(at) || strings.HasPrefix(rest, " - ") ||
			r == ':' && !inNumber && w.cues.Covers("explicit", text.Span{Start: at - 1, End: at}) ||
			len(cues) > 0 && cues[0].Start == at && cues[0].Is("joins") {
			cut(at)
		}
	}
	cut(len(w.lower))
}

// endsTitle recognises the full stop of "Dr. Lee".
func (w *wording) endsTitle(at int) bool {
	return w.cues.Covers("title", text.Span{Start: at - 1, End: at})
}

// units are the groups of the word list that hold units.
var units = []string{"clock", "date", "money", "duration", "share", "measure"}

// unitOf tells what the quantity at word i measures, from the signs and words around it.
func (w *wording) unitOf(i int) string {
	q := w.words[i]
	before, after := w.lower[:q.Start], w.lower[q.End:]
	nextToMonth := slices.ContainsFunc(w.words[max(i-1, 0):min(i+2, len(w.words))], func(o word) bool { return o.kind == monthWord })
	switch {
	case q.kind == weekdayWord:
		return "day"
	case strings.Contains(q.form, ":"), strings.HasPrefix(after, ":"), strings.HasSuffix(before, ":") && len(before) > 1 && isDigit(before[len(before)-2]):
		return "clock"
	case nextToMonth:
		return "date"
	case strings.HasSuffix(before, "$"), strings.HasSuffix(before, "£"), strings.HasSuffix(before, "€"), strings.HasSuffix(before, "¥"):
		return "money"
	case strings.HasPrefix(after, "%"), strings.HasPrefix(q.Of(w.lower), "百分之"):
		return "share"
	}
	for _, cue := range w.cues {
		if cue.Start >= q.Start && cue.Start <= q.End+len(" ") {
			for _, unit := range units {
				if cue.Is(unit) {
					return unit
				}
			}
		}
	}
	return ""
}

// arrowIn returns where the new value of a clause starts, or the end of the clause.
func (w *wording) arrowIn(c clause) int {
	var changes, swaps bool
	for _, cue := range w.cuesIn(c.Span) {
		if cue.Is("becomes") || changes && cue.Is("to") || swaps && cue.Is("with") {
			return cue.End
		}
		changes = changes || isAny(cue, "change", "swaps", "source")
		swaps = swaps || cue.Is("swaps")
	}
	return c.End
}

// markEnded marks the object of each word of ending or denial, or its subject if it has no object.
func (w *wording) markEnded(c clause, arrow int) {
	const longestObject = 4
	for _, cue := range w.cuesIn(c.Span) {
		// "From" ends something only where something changes: "switched from Vim", but "a letter from Sam".
		leaves := cue.Is("source") && (arrow < c.End && cue.Start < arrow || w.cuesIn(c.Span).Has("handover"))
		if !leaves && !isAny(cue, "denies", "stops", "swaps", "instead", "gone") {
			continue
		}
		end := c.End
		if cue.End < arrow {
			end = arrow
		}
		if stop, ok := w.cuesIn(text.Span{Start: cue.End, End: end}).First("pause"); ok {
			end = stop.Start
		}
		object := w.contentIn(text.Span{Start: cue.End, End: end})
		bare := len(object) == 0 && (isAny(cue, "stops", "swaps") || cue.Is("denies") && (w.cuesIn(c.Span).Has("done") || cue.End == c.End))
		if cue.Is("gone") || bare {
			object = w.contentIn(text.Span{Start: c.Start, End: cue.Start})
		}
		for _, i := range object[:min(len(object), longestObject)] {
			w.words[i].ended, w.words[i].arrived = true, false
		}
	}
}
