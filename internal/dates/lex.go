package dates

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"memfs/internal/text"
)

// Classes that the lexer makes itself; the others are in the word list.
const (
	number    = 'N'
	yearDigit = 'E' // a four-digit number that can be a year
	separator = '/'
	skipped   = '_'
	other     = 'x'
)

type lexeme struct {
	text.Span
	class byte
	value int
}

var vocabulary = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("dates") })

// lex turns folded text into lexemes.
func lex(s string) []lexeme {
	var out []lexeme
	for i := 0; i < len(s); {
		if s[i] == ' ' || s[i] == ',' {
			i++
			continue
		}
		next := lexemeAt(s, i)
		i = next.End
		switch last := len(out) - 1; {
		case next.class == skipped:
		case next.class == other && last >= 0 && out[last].class == other:
			out[last].End = next.End
		default:
			out = append(out, next)
		}
	}
	return out
}

func lexemeAt(s string, i int) lexeme {
	span := func(end int) text.Span { return text.Span{Start: i, End: end} }
	if end := skipWhile(s, i, text.IsDigit); end > i {
		value, _ := strconv.Atoi(s[i:end])
		switch {
		case end-i == 4 && value >= 1900 && value < 2200:
			return lexeme{span(end), yearDigit, value}
		case end-i > 3 || end+1 < len(s) && s[end] == ':' && text.IsDigit(s[end+1]):
			return lexeme{span(end), other, 0}
		}
		return lexeme{span(end), number, value}
	}
	if match, ok := vocabulary().At(s, i); ok {
		value, _ := strconv.Atoi(match.Groups[0][1:])
		return lexeme{match.Span, match.Groups[0][0], value}
	}
	if value, size := chineseNumber(s[i:]); size > 0 {
		if value >= 1900 {
			return lexeme{span(i + size), yearDigit, value}
		}
		return lexeme{span(i + size), number, value}
	}
	if strings.IndexByte("-/._", s[i]) >= 0 {
		if i > 0 && text.IsDigit(s[i-1]) && i+1 < len(s) && text.IsDigit(s[i+1]) {
			return lexeme{span(i + 1), separator, int(s[i])}
		}
		if s[i] != '.' || i > 0 && isLetter(s[i-1]) && i+2 < len(s) && text.IsDigit(s[i+2]) { // mid-March, Mar. 5
			return lexeme{span(i + 1), skipped, 0}
		}
	}
	_, size := utf8.DecodeRuneInString(s[i:])
	return lexeme{span(max(i+size, skipWhile(s, i, isLetter))), other, 0}
}

// chineseNumber reads 三, 十五, 二十三 or 二〇二五 from the start of s.
func chineseNumber(s string) (value, size int) {
	const digits, width, longest = "〇一二三四五六七八九", len("一"), 4
	afterTen := false
	for _, r := range s {
		digit := strings.IndexRune(digits, r) / width
		switch {
		case size == longest*width:
			return value, size
		case r == '十':
			value, afterTen = max(value, 1)*10, true
		case r == '两':
			value = 2
		case r != '零' && !strings.ContainsRune(digits, r):
			return value, size
		case afterTen:
			value += digit
		default:
			value = value*10 + digit
		}
		size += width
	}
	return value, size
}

func skipWhile(s string, i int, belongs func(byte) bool) int {
	for i < len(s) && belongs(s[i]) {
		i++
	}
	return i
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' }
