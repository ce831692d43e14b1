package change

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// Kind is the kind of value that a word is, if any. A correction usually swaps one value for another of its kind.
type Kind uint8

// The kinds.
const (
	Plain Kind = iota
	Name
	Number
	Weekday
	Month
)

// A Word is a word that carries meaning.
type Word struct {
	text.Span
	Form string
	Kind Kind
	// part is the part of speech, and weight how much the word says.
	part   byte
	weight float32
}

// A Wording is a text as its meaningful words, and the phrases in it that bear on corrections.
type Wording struct {
	lower string
	Words []Word
	Cues  text.Matches
}

var cueWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("corrections") })

var units = []string{"clock", "date", "money", "duration", "share", "measure"}

const chineseDigits = "〇零一二两俩三四五六七八九十百千万半"

// Read finds the words of a text. Their forms are stored as hashes, so they should stay as they are.
func Read(s string) Wording { return read(s, nil) }

// read takes the phrases of some groups for words like any other.
func read(s string, ordinary []string) Wording {
	plain := text.Plain(s)
	w := Wording{lower: text.LowerASCII(plain)}
	w.Cues = slices.DeleteFunc(cueWords().Find(w.lower), func(cue text.Match) bool { return isAny(cue, ordinary...) })
	for i := 0; i < len(plain); {
		r, size := utf8.DecodeRuneInString(plain[i:])
		switch {
		case text.IsDigit(plain[i]):
			end := text.NumberEnd(plain, i)
			w.Words, i = append(w.Words, valueWord(text.Span{Start: i, End: end}, strings.ReplaceAll(plain[i:end], ",", ""), Number)), end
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

func valueWord(span text.Span, form string, kind Kind) Word {
	return Word{Span: span, Form: form, Kind: kind, part: words.Name, weight: 1}
}

func (w Word) isQuantity() bool { return w.Kind >= Number }
func (w Word) isChinese() bool  { return w.Form[0] >= utf8.RuneSelf }

func (w *Wording) valueKind(span text.Span) Kind {
	for i, group := range []string{"number", "weekday", "month"} {
		if w.Cues.Covers(group, span) {
			return Number + Kind(i)
		}
	}
	return Plain
}

func latinEnd(plain string, start int) (end int) {
	for end = start; end < len(plain); {
		r, size := utf8.DecodeRuneInString(plain[end:])
		if text.IsCJK(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '+' && r != '#' {
			break
		}
		end += size
	}
	return end
}

func latinForm(word string) string { return text.WordForm(strings.TrimRight(word, "'")) }

func (w *Wording) readLatin(plain string, start int) (end int) {
	end = latinEnd(plain, start)
	span := text.Span{Start: start, End: end}
	next := valueWord(span, latinForm(span.Of(plain)), w.valueKind(span))
	afterNumber := start > 0 && text.IsDigit(plain[start-1])
	if next.Form == "" || afterNumber || w.Cues.Covers("empty", span) && span.Of(plain) != "Go" {
		return end
	}
	use, listed := words.Usage(next.Form)
	if listed {
		next.part, next.weight = use.Part, weightOf(use)
	}
	before := strings.TrimRight(plain[:start], " ")
	opensSentence := before == "" || strings.ContainsAny(before[len(before)-1:], ".!?:")
	// In "Bob is the lead" the capital is no accident of standing first.
	opensSentence = opensSentence && !w.Cues.Covers("role", text.Span{Start: end + 1, End: end + 2})
	initial, size := utf8.DecodeRuneInString(plain[start:])
	capital := unicode.IsUpper(initial)
	if next.Kind == Plain && (capital && !opensSentence || !listed && (capital || end-start <= 4) || text.HasCJK(plain) || strings.ContainsFunc(span.Of(plain)[size:], unicode.IsUpper)) {
		next.Kind, next.part, next.weight = Name, words.Name, 1
		if next.Form == "may" {
			next.Kind = Month
		}
	}
	w.Words = append(w.Words, next)
	return end
}

func (w *Wording) readChinese(start int) (end int) {
	for end = start; end < len(w.lower); {
		r, size := utf8.DecodeRuneInString(w.lower[end:])
		if !text.IsCJK(r) {
			break
		}
		end += size
	}
	// Values and phrases of change are cut out first, so that no word is made across them.
	from := start
	for _, cue := range w.Cues {
		if kind := w.valueKind(cue.Span); cue.Start >= from && cue.End <= end && (kind != Plain || isAny(cue, "change", "becomes", "stops", "explicit", "now", "recent") && cue.End-cue.Start > len("字")) {
			w.readSegments(text.Span{Start: from, End: cue.Start})
			if from = cue.End; kind != Plain {
				w.Words = append(w.Words, valueWord(cue.Span, shortWeekday(cue.Of(w.lower)), kind))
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

func (w *Wording) readSegments(run text.Span) {
	for _, segment := range text.Segments(w.lower, run) {
		next := Word{Span: segment.Span, Form: segment.Of(w.lower), part: segment.Part, weight: weightOf(segment.Use)}
		for _, prefix := range []string{"初", "第", "百分之"} {
			if rest := strings.TrimPrefix(next.Form, prefix); strings.Trim(rest, chineseDigits) == "" && rest != "" {
				next.Form = rest
			}
		}
		digits := len(next.Form) - len(strings.TrimLeft(next.Form, chineseDigits))
		last := len(w.Words) - 1
		switch {
		case w.Cues.Covers("empty", segment.Span):
			continue
		case digits > 0 && len(next.Form)-digits <= 2*len("字") && (segment.Part == words.Other || digits == len(next.Form) || w.countsUnit(segment.Start+digits)):
			next.Kind, next.weight, next.Form = Number, 1, next.Form[:digits]
			if last >= 0 && w.Words[last].End == next.Start && w.Words[last].Kind == Number && w.Words[last].End-w.Words[last].Start == len(w.Words[last].Form) { // 四千 + 八
				w.Words[last].End, w.Words[last].Form = next.End, w.Words[last].Form+next.Form
				continue
			}
		case segment.Part == words.Name, len(next.Form) == len("字") && segment.Rarity >= 15:
			next.Kind, next.part = Name, words.Name
		case len(next.Form) == len("字"):
			next.weight *= 0.7
		}
		w.Words = append(w.Words, next)
	}
}

// countsUnit reports whether a unit starts at an offset, which makes 两 in 两片 a number.
func (w *Wording) countsUnit(at int) bool {
	return slices.ContainsFunc(w.Cues, func(cue text.Match) bool { return cue.Start == at && isAny(cue, units...) })
}

func weightOf(use words.Use) float32 {
	weight := min(max(float32(use.Rarity-6)/9, 0.35), 1)
	if use.Part == words.Verb || use.Part == words.Other {
		weight *= 0.8
	}
	return weight
}
