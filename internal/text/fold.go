// Package text cuts Chinese and English into terms and sentences.
package text

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"memfs/internal/text/words"
)

const firstHan, lastHan = 0x4E00, 0x9FFF

// simplified maps the main block of ideographs, where an entry of 0 means no change.
var simplified = sync.OnceValue(func() *[lastHan - firstHan + 1]uint16 {
	table := new([lastHan - firstHan + 1]uint16)
	for line := range strings.Lines(words.Simplified) {
		from, size := utf8.DecodeRuneInString(line)
		if to, _ := utf8.DecodeRuneInString(line[size:]); from >= firstHan && from <= lastHan && to <= 0xFFFF {
			table[from-firstHan] = uint16(to)
		}
	}
	return table
})

// IsCJK reports whether r belongs to a script that is written without spaces between words.
func IsCJK(r rune) bool {
	switch {
	case r < 0x2E80:
		return false
	case r >= firstHan && r <= lastHan:
		return true
	case r >= 0x3000 && r <= 0x3004, r >= 0xFF00 && r <= 0xFF65: // the common punctuation
		return false
	}
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// HasCJK reports whether s holds any such character.
func HasCJK(s string) bool { return strings.ContainsFunc(s, IsCJK) }

// foldCJK gives the Simplified, compatibility-free form of a CJK character.
func foldCJK(r rune) rune {
	if r < firstHan || r > lastHan {
		r, _ = utf8.DecodeRuneInString(norm.NFKC.String(string(r)))
		if r < firstHan || r > lastHan {
			return r
		}
	}
	if s := simplified()[r-firstHan]; s != 0 {
		return rune(s)
	}
	return r
}

// narrow maps full-width ASCII, and the apostrophe that editors substitute, to ASCII.
func narrow(r rune) rune {
	switch {
	case r >= 0xFF01 && r <= 0xFF5E:
		return r - 0xFEE0
	case r == '’':
		return '\''
	case r == '\u3000' || r == '\u00a0':
		return ' '
	}
	return r
}

// FoldRune gives the narrow, lower-case, Simplified form of r.
func FoldRune(r rune) rune {
	if IsCJK(r) {
		return foldCJK(r)
	}
	return unicode.ToLower(narrow(r))
}

// Fold applies FoldRune to s, for matching against word lists.
func Fold(s string) string { return strings.Map(FoldRune, s) }

// foldWord gives the searchable form of a word that is not plain ASCII: café, ＺＯＯＭ, Straße.
func foldWord(word string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36F || isPointing(r) { // accents, which people leave out when they type a question
			return -1
		}
		return narrow(r)
	}, norm.NFKD.String(cases.Fold().String(word)))
}

// Plain is Fold without the change of case, which still tells names and the parts of identifiers.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		if IsCJK(r) {
			return foldCJK(r)
		}
		return narrow(r)
	}, s)
}

// LowerASCII changes no offsets, so matches in its result are positions in s.
func LowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}

// IsDigit reports whether a byte is one of 0 to 9.
func IsDigit(c byte) bool { return c >= '0' && c <= '9' }

// NumberEnd returns where the number at s[i] ends: 1,650.50 or 10:30.
func NumberEnd(s string, i int) int {
	for i < len(s) && (IsDigit(s[i]) || strings.IndexByte(".,:", s[i]) >= 0 && i+1 < len(s) && IsDigit(s[i+1])) {
		i++
	}
	return i
}
