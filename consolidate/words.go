package consolidate

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// wordKind is the kind of value that a word is, if any. A correction usually swaps one value for another of its kind.
type wordKind uint8

const (
	plainWord wordKind = iota
	nameWord
	numberWord
	weekdayWord
	monthWord
	colourWord
)

// A word is a word that carries meaning.
type word struct {
	text.Span
	form string
	kind wordKind
	// part is the part of speech, and weight how much the word says.
	part   byte
	weight float32
}

// A wording is a text as its meaningful words, and the phrases in it that bear on corrections.
type wording struct {
	lower string
	words []word
	cues  text.Matches
}

var correctionWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("corrections") })

const chineseDigits = "〇零一二两俩三四五六七八九十百千万半"

func readWords(s string) wording {
	plain := text.Plain(s)
	w := wording{lower: text.LowerASCII(plain)}
	w.cues = correctionWords().Find(w.lower)
	for i := 0; i < len(plain); {
		r, size := utf8.DecodeRuneInString(plain[i:])
		switch {
		case isDigit(plain[i]):
			end := numberEnd(plain, i)
			w.words, i = append(w.words, word{text.Span{Start: i, End: end}, strings.ReplaceAll(plain[i:end], ",", ""), numberWord, words.Name, 1}), end
		case text.IsCJK(r):
			i = w.readChinese(i)
		case unicode.IsLetter(r):
			i = w.readLatin(plain, i)
		default:
			i += size
		}
	}
	return w
}

func (w *wording) valueKind(span text.Span) wordKind {
	for i, group := range []string{"number", "weekday", "month", "colour"} {
		if w.cues.Covers(group, span) {
			return numberWord + wordKind(i)
		}
	}
	return plainWord
}

func (w *wording) readLatin(plain string, start int) (end int) {
	for end = start; end < len(plain); {
		r, size := utf8.DecodeRuneInString(plain[end:])
		if text.IsCJK(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '+' && r != '#' {
			break
		}
		end += size
	}
	span := text.Span{Start: start, End: end}
	next := word{span, text.WordForm(strings.TrimRight(span.Of(plain), "'")), w.valueKind(span), words.Name, 1}
	afterNumber := start > 0 && isDigit(plain[start-1])
	if next.form == "" || afterNumber || w.cues.Covers("empty", span) && span.Of(plain) != "Go" {
		return end
	}
	use, listed := words.Usage(next.form)
	if listed {
		next.part, next.weight = use.Part, weightOf(use)
	}
	before := strings.TrimRight(plain[:start], " ")
	opensSentence := before == "" || strings.ContainsAny(before[len(before)-1:], ".!?:")
	capital := unicode.IsUpper(rune(plain[start]))
	if next.kind == plainWord && (capital && !opensSentence || !listed && (capital || end-start <= 4) || text.HasCJK(plain) || strings.ContainsFunc(span.Of(plain)[1:], unicode.IsUpper)) {
		next.kind, next.part, next.weight = nameWord, words.Name, 1
		if next.form == "may" {
			next.kind = monthWord
		}
	}
	w.words = append(w.words, next)
	return end
}

func (w *wording) readChinese(start int) (end int) {
	for end = start; end < len(w.lower); {
		r, size := utf8.DecodeRuneInString(w.lower[end:])
		if !text.IsCJK(r) {
			break
		}
		end += size
	}
	// Values and phrases of change are cut out first, so that no word is made across them.
	from := start
	for _, cue := range w.cues {
		if kind := w.valueKind(cue.Span); cue.Start >= from && cue.End <= end && (kind != plainWord || (cue.Is("change") || cue.Is("stops")) && !singleCharacter(cue)) {
			w.readSegments(text.Span{Start: from, End: cue.Start})
			if from = cue.End; kind != plainWord {
				form := strings.NewReplacer("星期", "周", "礼拜", "周", "周天", "周日").Replace(cue.Of(w.lower))
				w.words = append(w.words, word{cue.Span, form, kind, words.Name, 1})
			}
		}
	}
	w.readSegments(text.Span{Start: from, End: end})
	return end
}

func (w *wording) readSegments(run text.Span) {
	for _, segment := range text.Segments(w.lower, run) {
		next := word{segment.Span, segment.Of(w.lower), plainWord, segment.Part, weightOf(segment.Use)}
		for _, prefix := range []string{"初", "第", "百分之"} {
			if rest := strings.TrimPrefix(next.form, prefix); strings.Trim(rest, chineseDigits) == "" && rest != "" {
				next.form = rest
			}
		}
		digits := len(next.form) - len(strings.TrimLeft(next.form, chineseDigits))
		last := len(w.words) - 1
		switch {
		case w.cues.Covers("empty", segment.Span):
			continue
		case digits > 0 && len(next.form)-digits <= 2*len("字") && (segment.Part == words.Other || digits == len(next.form) || strings.HasPrefix(next.form[digits:], "个")):
			next.kind, next.weight, next.form = numberWord, 1, next.form[:digits]
			if last >= 0 && w.words[last].End == next.Start && w.words[last].kind == numberWord && w.words[last].End-w.words[last].Start == len(w.words[last].form) { // 四千 + 八
				w.words[last].End, w.words[last].form = next.End, w.words[last].form+next.form
				continue
			}
		case segment.Part == words.Name, len(next.form) == len("字") && segment.Rarity >= 15:
			next.kind, next.part = nameWord, words.Name
		case len(next.form) == len("字"):
			next.weight *= 0.7
		}
		w.words = append(w.words, next)
	}
}

func weightOf(use words.Use) float32 {
	weight := min(max(float32(use.Rarity-6)/9, 0.35), 1)
	if use.Part == words.Verb || use.Part == words.Other {
		weight *= 0.8
	}
	return weight
}

// find returns how well the text holds a word, from 0 to 1, and where.
func (w *wording) find(wanted word) (share float32, at text.Span) {
	if i := slices.IndexFunc(w.words, func(o word) bool { return o.form == wanted.form }); i >= 0 {
		return 1, w.words[i].Span
	}
	if wanted.kind >= numberWord {
		return 0, at
	}
	if wanted.form[0] < utf8.RuneSelf {
		const shortestRoot = 4
		for _, o := range w.words { // retrain and retrained, licence and relicensed, injure and injury
			shorter := min(len(o.form), len(wanted.form))
			if shorter >= shortestRoot && wanted.kind == plainWord && (strings.Contains(o.form, wanted.form) || strings.Contains(wanted.form, o.form) || shorter > shortestRoot && o.form[:shortestRoot] == wanted.form[:shortestRoot]) {
				return 0.7, o.Span
			}
		}
		return 0, at
	}
	if i := strings.Index(w.lower, wanted.form); i >= 0 {
		return 1, text.Span{Start: i, End: i + len(wanted.form)}
	}
	for _, r := range wanted.form { // 交付 and 交房
		if i := strings.IndexRune(w.lower, r); i >= 0 {
			share, at = share+0.7/float32(utf8.RuneCountInString(wanted.form)), text.Span{Start: i, End: i + utf8.RuneLen(r)}
		}
	}
	return share, at
}

// coverage returns the weighted share of the words that the text holds.
func (w *wording) coverage(wanted []word) float32 {
	var found, total float32
	for _, next := range wanted {
		share, _ := w.find(next)
		found, total = found+share*next.weight, total+next.weight
	}
	if total == 0 {
		return 0
	}
	return found / total
}

// clause returns the clause that holds a span.
func (w *wording) clause(span text.Span) text.Span {
	isBreak := func(r rune) bool { return strings.ContainsRune(",;!?。、—\n", r) }
	start := max(strings.LastIndexFunc(w.lower[:span.Start], isBreak), strings.LastIndex(w.lower[:span.Start], ". "), 0)
	end := len(w.lower)
	for _, at := range []int{strings.IndexFunc(w.lower[span.End:], isBreak), strings.Index(w.lower[span.End:], ". ")} {
		if at >= 0 {
			end = min(end, span.End+at)
		}
	}
	return text.Span{Start: start, End: end}
}

// wordsBetween counts the words that lie wholly between two offsets.
func (w *wording) wordsBetween(from, to int) (count int) {
	for _, next := range w.words {
		if next.Start >= from && next.End <= to {
			count++
		}
	}
	return count
}

// ended reports whether the text says that the word at a span is over: "not Tuesday", "Jira is gone", 卡罗拉卖了.
func (w *wording) ended(span text.Span) bool {
	clause := w.clause(span)
	return slices.ContainsFunc(w.cues, func(cue text.Match) bool {
		return cue.Is("ends") && cue.Start >= clause.Start && cue.End <= span.Start && w.wordsBetween(cue.End, span.Start) <= 2 && !strings.Contains(w.lower[cue.End:span.Start], " to ") ||
			cue.Is("ended") && cue.End <= clause.End && cue.Start >= span.End && w.wordsBetween(span.End, cue.Start) <= 1
	})
}

// touching reports whether word i and the next are one phrase.
func (w *wording) touching(i int) bool { return w.between(i, "", " ", "的", "'s ", "-") }

// between reports whether one of the joiners is all that stands between word i and the next, articles aside.
func (w *wording) between(i int, joiners ...string) bool {
	gap := w.lower[w.words[i].End:w.words[i+1].Start]
	if len(gap) > len(" the ") {
		gap = strings.NewReplacer(" the ", " ", " my ", " ", " our ", " ").Replace(gap)
	}
	return slices.Contains(joiners, gap)
}

func (w *wording) sameClause(i, j int) bool { return w.words[j].End <= w.clause(w.words[i].Span).End }

// afterArrow reports whether word i belongs to the new value: it follows 改成, or the "to" of "moved it to".
func (w *wording) afterArrow(i int) bool {
	at := w.words[i].Span
	clause := w.clause(at)
	return slices.ContainsFunc(w.cues, func(cue text.Match) bool {
		if !cue.Is("change") || cue.Start < clause.Start || cue.End > at.Start {
			return false
		}
		since := w.lower[cue.Start:at.Start]
		return since[0] >= utf8.RuneSelf || slices.ContainsFunc([]string{" to ", " with ", " until ", " till ", " into ", " as ", ">"}, func(arrow string) bool { return strings.Contains(since, arrow) })
	})
}

// replaced reports whether the word at a span is directly followed by its replacement: 皇家换成渴望.
func (w *wording) replaced(span text.Span) bool {
	return slices.ContainsFunc(w.cues, func(cue text.Match) bool { return cue.Is("replaced") && cue.Start == span.End })
}

// changesAfter reports whether the word of change in word i's clause is still to come, which makes word i part of its subject.
func (w *wording) changesAfter(i int) bool {
	end := w.clause(w.words[i].Span).End
	return slices.ContainsFunc(w.cues, func(cue text.Match) bool {
		more := cue.End <= end && w.wordsBetween(cue.End, end) > 0
		return cue.Start >= w.words[i].End && more && (cue.Is("change") || cue.Is("stops") || cue.Is("now") || cue.Is("explicit"))
	})
}
