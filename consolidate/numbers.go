package consolidate

import (
	"slices"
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
		if !text.IsDigit(s[i]) {
			continue
		}
		start, end := i, text.NumberEnd(s, i)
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

// conditionsIn returns the clauses that say when a sentence's numbers hold.
func conditionsIn(fact string) (conditions []string) {
	const most = 8
	clauses := strings.FieldsFunc(strings.NewReplacer(", ", "，").Replace(fact), func(r rune) bool { return strings.ContainsRune("，；;(（)）", r) })
	numbers := len(numbersIn(fact))
	for _, clause := range clauses {
		clause = strings.TrimRight(strings.TrimSpace(clause), ".。")
		lower := text.Fold(clause)
		// In "the cellar stays at 12 °C", "at" brings in the value itself, which is no condition.
		hasAllNumbers := len(numbersIn(clause)) == numbers
		cue, found := slices.DeleteFunc(statementWords().Find(lower), func(cue text.Match) bool {
			return hasAllNumbers && cue.Start > 0 && lower[cue.Start] < utf8.RuneSelf && !strings.ContainsAny(lower[:cue.Start], "0123456789")
		}).First("condition")
		if !found || len(conditions) == most {
			continue
		}
		// A clause that is the statement itself gives only its tail: "… is 120 ms [under 500 users]".
		if lower[cue.Start] < utf8.RuneSelf && cue.Start > 0 {
			conditions = append(conditions, lastRunes(clause, utf8.RuneCountInString(lower[cue.Start:])))
		} else if len(clauses) > 1 {
			conditions = append(conditions, clause)
		}
	}
	return conditions
}
