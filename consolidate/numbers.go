package consolidate

import (
	"strings"
	"sync"
	"unicode/utf8"

	"memfs/internal/text"
)

var unitWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("units") })

// numbersIn returns each number as it is written, with its currency or unit: "$1,650", "30ms", "2.5 公里".
func numbersIn(s string) (numbers []string) {
	const most = 16
	for i := 0; i < len(s) && len(numbers) < most; i++ {
		if !isDigit(s[i]) {
			continue
		}
		start, end := i, numberEnd(s, i)
		if before, size := utf8.DecodeLastRuneInString(s[:i]); strings.ContainsRune("$£€¥￥", before) {
			start -= size
		} else if before < utf8.RuneSelf && before|0x20 >= 'a' && before|0x20 <= 'z' { // part of a name: k8s, v2
			i = end
			continue
		}
		after := strings.TrimPrefix(s[end:], " ")
		if unit, ok := unitWords().At(text.LowerASCII(text.Cut(after, 16)), 0); ok {
			end = len(s) - len(after) + unit.End
		}
		numbers, i = append(numbers, s[start:end]), end-1
	}
	return numbers
}

func numberEnd(s string, i int) int {
	for i < len(s) && (isDigit(s[i]) || strings.IndexByte(".,:", s[i]) >= 0 && i+1 < len(s) && isDigit(s[i+1])) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
