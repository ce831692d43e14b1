package secret

import (
	"strings"
	"time"
	"unicode"
)

// MaskForSending is Mask, and also hides phone, identity and card numbers, which may be stored but never leave the machine.
// Any number of seven digits or more counts, however it is grouped, unless it is a date.
func MaskForSending(s string) string {
	const fewestDigits = 7
	runes := []rune(Mask(s))
	var out strings.Builder
	for i := 0; i < len(runes); {
		end, digits := numberAt(runes, i)
		if digits < fewestDigits || isDate(string(runes[i:end])) {
			end = max(end, i+1)
			out.WriteString(string(runes[i:end]))
		} else {
			if end < len(runes) && unicode.ToUpper(runes[end]) == 'X' { // the check digit of a Chinese identity number
				end++
			}
			out.WriteString(Placeholder)
		}
		i = end
	}
	return out.String()
}

// numberAt reads digits with up to two separators between any two of them.
func numberAt(runes []rune, start int) (end, digits int) {
	end = start
	for i := start; i < len(runes) && i-end <= 2; i++ {
		if unicode.IsDigit(runes[i]) {
			end, digits = i+1, digits+1
		} else if digits == 0 || !strings.ContainsRune(" -.()/\u00a0\u3000‐‑–—－（）", runes[i]) {
			break
		}
	}
	return end, digits
}

func isDate(s string) bool {
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2006.1.2", "2006-1-2 15"} {
		if t, err := time.Parse(layout, s); err == nil && t.Year() > 1900 && t.Year() < 2200 {
			return true
		}
	}
	return false
}
