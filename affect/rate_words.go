package affect

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"memfs/affect/tables"
	"memfs/internal/text"
)

// An atom is the least that a table key can hold: an English word, a Chinese character or a symbol.
type atom struct {
	folded    string
	spaced    bool // follows a space
	letters   bool // is a word of a script that uses spaces
	shouted   bool // is in capitals
	stretched bool // repeats a letter, as in sooo
}

// atomsOf cuts prose into atoms, and reports whether it left out any identifiers or paths.
func atomsOf(prose string) (atoms []atom, hadCode bool) {
	atoms = make([]atom, 0, len(prose)/3+1)
	spaced, checked := false, 0
	for i := 0; i < len(prose); {
		if i >= checked {
			checked = i + runLength(prose[i:], func(r rune) bool { return r > ' ' && r < utf8.RuneSelf })
			if isCodeWord(prose[i:checked]) {
				i, hadCode = checked, true
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(prose[i:])
		switch {
		case r != '\n' && unicode.IsSpace(r):
			spaced = true
			i += size
			continue
		case r == 0xFE0F, r >= 0x1F3FB && r <= 0x1F3FF: // an emoji's style and skin tone
		case isWordRune(r):
			word := strings.TrimRight(prose[i:i+runLength(prose[i:], continuesWord)], "'’")
			atoms, size = append(atoms, wordAtom(word, spaced)), len(word)
		default:
			atoms = append(atoms, atom{folded: text.Fold(prose[i : i+size]), spaced: spaced})
		}
		spaced = false
		i += size
	}
	return atoms, hadCode
}

func isWordRune(r rune) bool    { return !text.IsCJK(r) && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
func continuesWord(r rune) bool { return isWordRune(r) || r == '\'' || r == '’' }

// runLength returns the length of the longest prefix of s whose runes all pass the test.
func runLength(s string, test func(rune) bool) int {
	return len(s) - len(strings.TrimLeftFunc(s, test))
}

func wordAtom(word string, spaced bool) atom {
	folded := text.Fold(word)
	return atom{
		folded: folded, spaced: spaced, letters: true,
		shouted:   len(word) > 1 && folded != word && !strings.ContainsFunc(word, unicode.IsLower),
		stretched: squeezed(folded, 2) != folded,
	}
}

// squeezed cuts each run of three or more of a letter down to keep.
func squeezed(word string, keep int) string {
	for i := 0; i+2 < len(word); i++ {
		if c := word[i]; c >= 'a' && c <= 'z' && c == word[i+1] && c == word[i+2] {
			return word[:i+keep] + squeezed(strings.TrimLeft(word[i:], word[i:i+1]), keep)
		}
	}
	return word
}

// longestEntry returns the longest entry that starts at atoms[0], and how many atoms it takes.
// The longest wins so that 牛奶 hides 牛, and "can't wait" hides "can't".
func longestEntry(table tables.Table, atoms []atom) (key string, entry tables.Entry, length int) {
	candidate := ""
	for i, next := range atoms {
		if i > 0 && next.spaced {
			candidate += " "
		}
		candidate += next.folded
		e, found, longer := table.Find(candidate)
		if found {
			key, entry, length = candidate, e, i+1
		}
		if !longer {
			break
		}
	}
	if length > 0 {
		return key, entry, length
	}
	if atoms[0].letters {
		key, entry = baseEntry(table, atoms[0].folded)
		return key, entry, 1
	}
	return atoms[0].folded, tables.Entry{}, 1
}

// englishEndings pairs each regular ending with what the base word has in its place. A stemmer would
// go too far: it makes one word of "useful" and "use", or of "awful" and "aw".
var englishEndings = [...][2]string{
	{"'s", ""}, {"ies", "y"}, {"s", ""}, {"es", ""}, {"ied", "y"}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""},
	{"in", "ing"}, {"ily", "y"}, {"bly", "ble"}, {"ly", ""}, {"ier", "y"}, {"iest", "y"}, {"est", "e"}, {"est", ""},
	{"iness", "y"}, {"ness", ""},
}

// baseEntry looks for an unlisted English word under its plainer spellings.
func baseEntry(table tables.Table, word string) (string, tables.Entry) {
	const shortestBase = 3
	var forms []string
	if two := squeezed(word, 2); two != word {
		forms = append(forms, two, squeezed(word, 1))
	}
	if strings.Contains(word, "hahah") {
		forms = append(forms, "hahaha")
	}
	for _, ending := range englishEndings {
		if base, ok := strings.CutSuffix(word, ending[0]); ok && len(base) >= shortestBase {
			forms = append(forms, base+ending[1])
			if last := len(base) - 1; last >= shortestBase && base[last] == base[last-1] { // hugged
				forms = append(forms, base[:last])
			}
		}
	}
	for _, form := range forms {
		if entry, found, _ := table.Find(form); found {
			entry.Roles &^= tables.Request // "killed" gives no order
			return form, entry
		}
	}
	return word, tables.Entry{}
}
