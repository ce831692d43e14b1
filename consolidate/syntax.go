package consolidate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// These answer small questions about a parsed text, mostly of a word by its position.

func (w word) same(other word) bool { return w.form == other.form }
func (w word) isContent() bool      { return !w.cue && !w.aspect }

func (w *wording) clauseOf(i int) clause { return w.clauses[w.words[i].clause] }

func (w *wording) indexOf(it word) int {
	return slices.IndexFunc(w.words, func(o word) bool { return o.Span == it.Span })
}

// content is contentIn for the whole text.
func (w *wording) content() []int { return w.contentIn(text.Span{End: len(w.lower)}) }

func (w *wording) cuesIn(span text.Span) text.Matches {
	from := 0
	for from < len(w.cues) && w.cues[from].Start < span.Start {
		from++
	}
	to := from
	for to < len(w.cues) && w.cues[to].End <= span.End {
		to++
	}
	return w.cues[from:to]
}

// contentIn returns the positions of the words that reach into a span, cues and aspects aside.
func (w *wording) contentIn(span text.Span) (found []int) {
	for i, next := range w.words {
		if next.isContent() && next.End > span.Start && next.End <= span.End {
			found = append(found, i)
		}
	}
	return found
}

// gap returns what stands between word i and the next.
func (w *wording) gap(i int) string { return w.lower[w.words[i].End:w.words[i+1].Start] }

// joint returns the little word that leads up to word i, such as "in" or 是, or "". Articles and words of time are passed over.
func (w *wording) joint(i int) string {
	from := w.clauseOf(i).Start
	for _, before := range w.words[:i] {
		if before.isContent() {
			from = max(from, before.End)
		}
	}
	between := []byte(w.lower[from:w.words[i].Start])
	for _, cue := range w.cuesIn(text.Span{Start: from, End: w.words[i].Start}) {
		if isAny(cue, "now", "recent", "explicit", "hesitates", "aspect", "title", "owned", "article", "done") || isAny(cue, units...) {
			copy(between[cue.Start-from:], strings.Repeat(" ", cue.End-cue.Start))
		}
	}
	last := strings.TrimRight(string(between), " ,.:$£€")
	if r, size := utf8.DecodeLastRuneInString(last); size > 1 {
		return string(r)
	}
	if strings.HasSuffix(last, "'s") {
		return "is"
	}
	return last[strings.LastIndexAny(last, " ,.")+1:]
}

// touching reports whether word i and the next are one phrase.
func (w *wording) touching(i int) bool {
	return i >= 0 && i+1 < len(w.words) && slices.Contains([]string{"", " ", "的", "-", "_", ".", "/", ". "}, w.gap(i)) && w.words[i].clause == w.words[i+1].clause
}

// isThing reports whether word i can name something. Many nouns are listed as verbs: "the report", 评审.
func (w *wording) isThing(i int) bool {
	it := w.words[i]
	spelt, before := it.Of(w.lower), w.lower[:it.Start]
	switch {
	case it.cue || it.aspect || it.isQuantity():
		return false
	case it.kind == nameWord:
		return true
	case it.isChinese():
		return it.part == words.Noun || it.part == words.Verb && len(spelt) > len("字") || strings.HasPrefix(w.lower[it.End:], "的")
	case slices.ContainsFunc([]string{"the ", "my ", "our ", "'s ", " in ", " for ", " of "}, func(article string) bool { return strings.HasSuffix(before, article) }):
		return true
	case w.touching(i-1) && w.cues.Covers("change", w.words[i-1].Span) && (it.part == words.Verb || strings.HasSuffix(spelt, "s")):
		return true // the object of "moved"
	case strings.HasSuffix(spelt, "ed"), strings.HasSuffix(spelt, "ly"):
		return false
	case it.part == words.Verb: // "design review", but not "design improves"
		return it.Start == 0 || w.touching(i-1) && !w.words[i-1].cue && !strings.HasSuffix(spelt, "s")
	}
	return it.part != words.Other
}

// isPhrase reports whether each of some words touches the next.
func (w *wording) isPhrase(positions []int) bool {
	return !slices.ContainsFunc(positions[:len(positions)-1], func(i int) bool { return !w.touching(i) })
}

// counted returns the thing that the number at word i counts, or -1.
func (w *wording) counted(i int) int {
	for w.touching(i) && w.words[i+1].cue { // a unit
		i++
	}
	if w.touching(i) && w.isThing(i+1) && w.words[i+1].kind == plainWord {
		return i + 1
	}
	return -1
}
