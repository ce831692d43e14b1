package protocol

import (
	"cmp"
	"strings"
	"sync"
	"unicode/utf8"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// Phrase returns one of memfs's fixed texts in a language, "en" or "zh".
func Phrase(key, language string) string { return cmp.Or(phrases()[[2]string{key, language}], key) }

var phrases = sync.OnceValue(func() map[[2]string]string {
	all := make(map[[2]string]string, 128)
	for line := range words.Lines("phrases") {
		key, rest, _ := strings.Cut(line, " ")
		language, phrase, _ := strings.Cut(rest, " ")
		all[[2]string{key, language}] = phrase
	}
	return all
})

// Rules returns the five standing rules.
func Rules(language string) string { return Phrase("rules", language) }

// Tokens estimates what a text costs a model: a token for each 1.6 CJK characters, or four others.
func Tokens(s string) int {
	cjk := 0
	for _, r := range s {
		if text.IsCJK(r) {
			cjk++
		}
	}
	return (cjk*5 + (utf8.RuneCountInString(s)-cjk)*2 + 7) / 8
}
