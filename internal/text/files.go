package text

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// FileNames returns the words of a text that may name a file, with as much of the path as is given.
func FileNames(s string) (names []string) {
	const longestExtension = 6
	isApart := func(r rune) bool {
		return IsCJK(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`._-/\`, r)
	}
	for word := range strings.FieldsFuncSeq(s, isApart) {
		word = strings.TrimRight(strings.ReplaceAll(word, `\`, "/"), ".-")
		extension := strings.TrimPrefix(path.Ext(word), ".")
		hasExtension := extension != "" && len(extension) <= longestExtension && isLatin(extension[0]) && len(word) > len("e.g")
		isNamedSo := strings.HasSuffix(word, "file") && unicode.IsUpper(rune(path.Base(word)[0]))
		if (hasExtension || isNamedSo) && !strings.HasPrefix(word, "//") && !slices.Contains(names, word) {
			names = append(names, word)
		}
	}
	return names
}
