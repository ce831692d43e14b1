package change

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memfs/internal/text"
)

// Forms are words that can be looked for in a text far more quickly than the text can be read.
type Forms struct {
	// spelt are the forms of words in letters, and others the Chinese words and the numbers.
	spelt  map[string]bool
	others []string
}

// Add adds the wanted words of a text, and reports whether any was new.
func (f *Forms) Add(s string, wanted func(Word) bool) (added bool) {
	if f.spelt == nil {
		f.spelt = map[string]bool{}
	}
	before := len(f.spelt) + len(f.others)
	for _, w := range Read(s).Words {
		switch last, _ := utf8.DecodeLastRuneInString(w.Form); {
		case !wanted(w):
		case w.Form == "周日":
			f.addOther("日", "天")
		case text.IsCJK(last) && w.isQuantity(): // its start has several spellings
			f.addOther(string(last))
		case text.IsCJK(last) || text.IsDigit(w.Form[0]):
			f.addOther(w.Form)
		default:
			f.spelt[w.Form] = true
		}
	}
	return len(f.spelt)+len(f.others) > before
}

func (f *Forms) addOther(forms ...string) {
	for _, form := range forms {
		if !slices.Contains(f.others, form) {
			f.others = append(f.others, form)
		}
	}
}

// MayBeIn is true of every text in which Read finds one of the words.
func (f *Forms) MayBeIn(s string) bool {
	const mostSought = 64
	if len(f.spelt)+len(f.others) == 0 || len(f.others) > mostSought {
		return len(f.others) > 0
	}
	plain := text.Plain(s)
	joined := strings.ReplaceAll(plain, ",", "")
	if slices.ContainsFunc(f.others, func(form string) bool { return strings.Contains(joined, form) }) {
		return true
	}
	for i := 0; len(f.spelt) > 0 && i < len(plain); {
		start := strings.IndexFunc(plain[i:], func(r rune) bool { return !text.IsCJK(r) && unicode.IsLetter(r) })
		if start < 0 {
			break
		}
		start += i
		if i = latinEnd(plain, start); f.spelt[latinForm(plain[start:i])] {
			return true
		}
	}
	return false
}
