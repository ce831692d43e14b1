package secret

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// A rule looks at a trigger, and hides whatever secret belongs to it.
type rule func(f *finder, at text.Span)

type trigger struct {
	text string
	rule rule
	// glued is set if it may also be the end of a longer word: pgpassword, apikey.
	glued bool
}

// A vocabulary finds triggers in one pass. Every indexed byte goes through it, and regexps are far too slow for that.
type vocabulary struct {
	starts   [1 << 16 / 8]byte // a bit for the start of each trigger
	triggers map[uint16][]trigger
}

// startOf stands for the first three bytes of a text, in any letter case. A two-byte trigger ends in a digit or mark.
func startOf(a, b, c byte) uint16 {
	if !isLetter(c) && c < utf8.RuneSelf {
		c = 0
	}
	return uint16(a|0x20)<<9 ^ uint16(b|0x20)<<4 ^ uint16(c|0x20)*131
}

var loadVocabulary = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{triggers: make(map[uint16][]trigger, 256)}
	add := func(word string, r rule, glued bool) {
		start := startOf(word[0], word[1], (word + " ")[2])
		v.starts[start/8] |= 1 << (start % 8)
		v.triggers[start] = append(v.triggers[start], trigger{word, r, glued})
	}
	for group, entry := range words.Groups("secrets") {
		switch group {
		case "prefix":
			add(strings.ReplaceAll(entry, " ", "_"), (*finder).prefixedToken, false)
		case "webhook":
			add(entry, (*finder).webhook, false)
		case "near":
			add(entry, (*finder).takePasswordsAround, entry == "assword")
		case "scheme":
			add(entry, (*finder).afterScheme, false)
		case "command", "glued", "account":
			program, flag, _ := strings.Cut(entry, "/")
			add(program, func(f *finder, at text.Span) { f.afterFlag(at, flag, group) }, false)
		case "password", "key", "loose", "pair":
			add(entry, (*finder).afterLabel, len(entry) > len("pin") && group != "pair" || entry == "key" || entry == "pwd")
			if strings.Contains(entry, " ") {
				add(strings.ReplaceAll(entry, " ", "_"), (*finder).afterLabel, false)
			}
		}
	}
	add("://", (*finder).urlPassword, true)
	add(":AA", (*finder).botToken, true)
	add("kind: Secret", (*finder).secretManifest, false)
	add("@tcp(", (*finder).dsnPassword, true)
	add(keyBegin, (*finder).keyBlock, true)
	return v
})

// listedWords is loaded only once a trigger has been found.
var listedWords = sync.OnceValue(func() map[[2]string]bool {
	listed := make(map[[2]string]bool, 600)
	for group, entry := range words.Groups("secrets") {
		listed[[2]string{group, entry}] = true
	}
	return listed
})

// is reports whether a word is listed in a group.
func is(group, word string) bool { return listedWords()[[2]string{group, word}] }

// joiners come longest first.
var joiners = sync.OnceValue(func() (list []string) {
	for entry := range listedWords() {
		if entry[0] == "joiner" {
			list = append(list, entry[1])
		}
	}
	slices.SortFunc(list, func(a, b string) int { return len(b) - len(a) })
	return list
})

// A finder collects the secrets of a text.
type finder struct {
	s     string
	spans []text.Span
	// named is where the latest name with a label in it ends.
	named int
	// searched is how far passwords have been looked for.
	searched int
}

func (f *finder) hide(span text.Span) { f.spans = append(f.spans, span) }

func credentials(s string) []text.Span {
	v, f := loadVocabulary(), finder{s: s}
	for i := 0; i+3 < len(s); i++ {
		start := startOf(s[i], s[i+1], s[i+2])
		if v.starts[start/8]&(1<<(start%8)) == 0 {
			continue
		}
		inWord := i > 0 && isLower(s[i-1]) && isLower(s[i])
		for _, t := range v.triggers[start] {
			if (t.glued || !inWord) && hasPrefixFold(s[i:], t.text) {
				t.rule(&f, text.Span{Start: i, End: i + len(t.text)})
			}
		}
		if last := len(f.spans) - 1; last >= 0 && f.spans[last].Start <= i {
			i = max(i, f.spans[last].End-1)
		}
	}
	return f.spans
}

// longestToken is more than any real one has. Nothing looks further, which keeps the scan linear.
const longestToken = 4096

func runEnd(s string, i int, belongs func(byte) bool) int {
	for limit := min(len(s), i+longestToken); i < limit && belongs(s[i]); {
		i++
	}
	return i
}

func runStart(s string, i int, belongs func(byte) bool) int {
	const longest = 128
	for limit := max(0, i-longest); i > limit && belongs(s[i-1]); {
		i--
	}
	return i
}

func among(set string) func(byte) bool {
	return func(c byte) bool { return strings.IndexByte(set, c) >= 0 }
}

func alphanumericOr(set string) func(byte) bool {
	return func(c byte) bool { return isAlphanumeric(c) || strings.IndexByte(set, c) >= 0 }
}

func isLower(c byte) bool        { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool        { return c >= 'A' && c <= 'Z' }
func isLetter(c byte) bool       { return isLower(c | 0x20) }
func isAlphanumeric(c byte) bool { return isLetter(c) || text.IsDigit(c) }
func isGraphic(c byte) bool      { return c > ' ' && c < 0x7f }
