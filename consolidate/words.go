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
)

// A word is a word that carries meaning.
type word struct {
	text.Span
	form string
	kind wordKind
	// part is the part of speech, and weight how much the word says.
	part   byte
	weight float32
	// capital is for a name that is written as one.
	capital bool
	role    // set by parse
}

// A wording is a text as its meaningful words, and the phrases in it that bear on corrections.
type wording struct {
	lower string
	words []word
	cues  text.Matches
	// clauses and matters are set by parse.
	clauses []clause
	matters []matter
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
			w.words, i = append(w.words, valueWord(text.Span{Start: i, End: end}, strings.ReplaceAll(plain[i:end], ",", ""), numberWord)), end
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

func valueWord(span text.Span, form string, kind wordKind) word {
	return word{Span: span, form: form, kind: kind, part: words.Name, weight: 1}
}

func (w word) isQuantity() bool { return w.kind >= numberWord }
func (w word) isChinese() bool  { return w.form[0] >= utf8.RuneSelf }

func (w *wording) valueKind(span text.Span) wordKind {
	for i, group := range []string{"number", "weekday", "month"} {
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
	next := valueWord(span, text.WordForm(strings.TrimRight(span.Of(plain), "'")), w.valueKind(span))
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
	// In "Bob is the lead" the capital is no accident of standing first.
	opensSentence = opensSentence && !w.cues.Covers("role", text.Span{Start: end + 1, End: end + 2})
	capital := unicode.IsUpper(rune(plain[start]))
	if next.kind == plainWord && (capital && !opensSentence || !listed && (capital || end-start <= 4) || text.HasCJK(plain) || strings.ContainsFunc(span.Of(plain)[1:], unicode.IsUpper)) {
		next.kind, next.part, next.weight, next.capital = nameWord, words.Name, 1, capital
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
		if kind := w.valueKind(cue.Span); cue.Start >= from && cue.End <= end && (kind != plainWord || isAny(cue, "change", "becomes", "stops", "explicit", "now", "recent") && !singleCharacter(cue)) {
			w.readSegments(text.Span{Start: from, End: cue.Start})
			if from = cue.End; kind != plainWord {
				w.words = append(w.words, valueWord(cue.Span, shortWeekday(cue.Of(w.lower)), kind))
			}
		}
	}
	w.readSegments(text.Span{Start: from, End: end})
	return end
}

// shortWeekday gives 星期三 and 礼拜三 the form 周三.
func shortWeekday(day string) string {
	for _, week := range []string{"星期", "礼拜", "周"} {
		if rest, ok := strings.CutPrefix(day, week); ok {
			return "周" + strings.Replace(rest, "天", "日", 1)
		}
	}
	return day
}

func isAny(cue text.Match, groups ...string) bool { return slices.ContainsFunc(groups, cue.Is) }

func (w *wording) readSegments(run text.Span) {
	for _, segment := range text.Segments(w.lower, run) {
		next := word{Span: segment.Span, form: segment.Of(w.lower), part: segment.Part, weight: weightOf(segment.Use)}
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
		case digits > 0 && len(next.form)-digits <= 2*len("字") && (segment.Part == words.Other || digits == len(next.form) || w.countsUnit(segment.Start+digits)):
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

// countsUnit reports whether a unit starts at an offset, which makes 两 in 两片 a number.
func (w *wording) countsUnit(at int) bool {
	return slices.ContainsFunc(w.cues, func(cue text.Match) bool { return cue.Start == at && isAny(cue, units...) })
}

func weightOf(use words.Use) float32 {
	weight := min(max(float32(use.Rarity-6)/9, 0.35), 1)
	if use.Part == words.Verb || use.Part == words.Other {
		weight *= 0.8
	}
	return weight
}

// find returns how well the text holds a word, from 0 to 1, and in which of its own words.
func (w *wording) find(wanted word) (share float32, at int) {
	if at = slices.IndexFunc(w.words, func(o word) bool { return o.form == wanted.form }); at >= 0 {
		return 1, at
	}
	if wanted.isQuantity() {
		return 0, -1
	}
	if wanted.isChinese() {
		return w.findChinese(wanted.form)
	}
	for i, o := range w.words {
		if wanted.kind == plainWord && shareRoot(o.form, wanted.form) {
			return 0.7, i
		}
	}
	return 0, -1
}

// shareRoot joins what the stemmer leaves apart: licence and relicensed, injure and injury. Launch and laundry stay apart.
func shareRoot(a, b string) bool {
	const shortest, enough = 4, 5
	a, b = strings.TrimPrefix(a, "re"), strings.TrimPrefix(b, "re")
	root := min(len(a), len(b), enough)
	return root >= shortest && a[:root] == b[:root] && (root == enough || max(len(a), len(b)) <= enough)
}

// findChinese searches the characters, because the same ones may have been cut into other words here.
func (w *wording) findChinese(form string) (share float32, at int) {
	holder := func(part string) int {
		start := strings.Index(w.lower, part)
		return slices.IndexFunc(w.words, func(o word) bool { return start >= 0 && o.Start < start+len(part) && start < o.End })
	}
	if at = holder(form); at >= 0 {
		return 1, at
	}
	for _, r := range form { // 交付 and 交房
		if i := holder(string(r)); i >= 0 {
			share, at = share+0.7/float32(utf8.RuneCountInString(form)), i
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
