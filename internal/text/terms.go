package text

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/cespare/xxhash/v2"

	"memfs/internal/text/words"
)

// A Term is a searchable unit, known by its hash. Only the low TermBits are used.
type Term uint64

// TermBits leaves room for a passage number in one machine word. With two million terms in an archive,
// about one looked-up term in half a million meets a stranger.
const TermBits = 40

// Kind says how a token was cut from the text.
type Kind uint8

// The kinds of token.
const (
	Word     Kind = iota // a stemmed word or a number
	Compound             // an identifier, path or version, whose parts are tokens too
	Char                 // one CJK character
	Pair                 // two neighbouring CJK characters
)

// A Token is a term and the bytes of the text that it came from.
type Token struct {
	Term       Term
	Start, End int32
	Kind       Kind
}

// longestWord keeps hashes and encoded blobs whole, and out of the stemmer.
const longestWord = 40

var (
	stopWord = words.Lookup("stop")
	baseForm = words.Lookup("irregular")
)

// Key returns the term for an exact value, such as an id, in a namespace that no text can produce.
func Key(namespace, value string) Term {
	return Term((xxhash.Sum64String(namespace)*31 + xxhash.Sum64String(value)) >> (64 - TermBits))
}

// recentStems spares most of the stemming, since the steps of one turn read the same texts.
var recentStems [1 << 11]atomic.Pointer[[2]string]

// Stem returns the stem of a lower-case English word.
func Stem(word string) string {
	recent := &recentStems[xxhash.Sum64String(word)%uint64(len(recentStems))]
	if known := recent.Load(); known != nil && known[0] == word {
		return known[1]
	}
	word = strings.Clone(word) // so as not to keep its text alive
	env := snowballstem.NewEnv(cmp.Or(baseForm(word), word))
	english.Stem(env)
	recent.Store(&[2]string{word, env.Current()})
	return env.Current()
}

// IsStopWord reports whether a lower-case word says nothing about a topic.
func IsStopWord(word string) bool { return stopWord(word) != "" }

// WordForm returns the form under which a word is indexed, or "" for a stop word.
func WordForm(word string) string {
	if isASCII(word) {
		word = strings.ToLower(word)
	} else {
		word = foldWord(word)
		if stem, known := stemByScript(word); known {
			return stem
		}
	}
	if stopWord(word) != "" {
		return ""
	}
	if head, tail, ok := strings.Cut(word, "'"); ok && len(tail) <= 2 { // Mel's, we've
		return WordForm(head)
	}
	if len(word) > longestWord || strings.ContainsFunc(word, unicode.IsDigit) {
		return word
	}
	return Stem(word)
}

// A Tokenizer cuts text into tokens. It remembers recent stems, so keep one for each goroutine.
type Tokenizer struct {
	stems []stemEntry
}

type stemEntry struct {
	word uint64
	term Term
}

// NewTokenizer returns a tokenizer whose memory suits about textSize bytes of input.
func NewTokenizer(textSize int) *Tokenizer {
	size := 2
	for size < 1<<15 && size < textSize/32 {
		size *= 2
	}
	return &Tokenizer{stems: make([]stemEntry, size)}
}

// Tokens returns the tokens of a short text.
func Tokens(s string) []Token { return NewTokenizer(len(s)).Append(make([]Token, 0, len(s)/3+1), s) }

// Append adds the tokens of s to out, in the order of their ends.
func (t *Tokenizer) Append(out []Token, s string) []Token {
	for i := 0; i < len(s); {
		r, size := runeAt(s, i)
		switch {
		case r >= utf8.RuneSelf && isUnspaced(r):
			out, i = appendUnspaced(out, s, i)
		case isWordRune(r):
			start := i
			out, i = t.appendCompound(out, s, i)
			out = appendPrefixed(out, s, start, i)
		case IsCJK(r):
			out, i = appendCJK(out, s, i)
		default:
			i += size
		}
	}
	return out
}

func appendCJK(out []Token, s string, i int) ([]Token, int) {
	table := simplified()
	previous, previousStart := rune(0), 0
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r >= firstHan && r <= lastHan: // foldCJK's usual case, without the call
			r = cmp.Or(rune(table[r-firstHan]), r)
		case IsCJK(r):
			r = foldCJK(r)
		default:
			return out, i
		}
		if previous != 0 {
			out = append(out, Token{runeTerm(previous, r), int32(previousStart), int32(i + size), Pair})
		}
		out = append(out, Token{runeTerm(0, r), int32(i), int32(i + size), Char})
		previous, previousStart = r, i
		i += size
	}
	return out, i
}

func runeTerm(first, second rune) Term {
	x := (uint64(first)<<21 | uint64(second)) * 0x9E3779B97F4A7C15
	return Term((x ^ x>>29) * 0xBF58476D1CE4E5B9 >> (64 - TermBits))
}

// appendCompound reads words joined by . _ - or /, giving each word, each path element and the whole.
func (t *Tokenizer) appendCompound(out []Token, s string, start int) ([]Token, int) {
	element, joined, slashed := start, false, false
	for i := start; ; {
		end, mixed := wordEnd(s, i)
		out = t.appendWord(out, s, i, end)
		if mixed {
			out = t.appendWordParts(out, s, i, end)
		}
		joiner, size := runeAt(s, end)
		next, _ := runeAt(s, end+size)
		goesOn := (joiner == '.' || joiner == '_' || joiner == '-' || joiner == '/') && isWordRune(next)
		if joined && (!goesOn || joiner == '/') {
			out = appendWhole(out, s, element, end)
		}
		if !goesOn {
			if slashed {
				out = appendWhole(out, s, start, end)
			}
			return appendLanguageName(out, s, i, end), end
		}
		i, joined = end+size, joiner != '/'
		if joiner == '/' {
			element, slashed = i, true
		}
	}
}

// appendPrefixed tells .profile and --force from the plain words.
func appendPrefixed(out []Token, s string, start, end int) []Token {
	from := start
	for from > max(start-2, 0) && strings.IndexByte(".-_$", s[from-1]) >= 0 {
		from--
	}
	if from == start || IsDigit(s[start]) || !slices.Contains([]string{".", "--", "_", "__", "$"}, s[from:start]) {
		return out
	}
	if from > 0 && strings.IndexByte(" \t\n`'\"(/", s[from-1]) < 0 && s[from-1] < utf8.RuneSelf {
		return out
	}
	return appendWhole(out, s, from, end)
}

// appendLanguageName tells C++ and C# from C and from each other.
func appendLanguageName(out []Token, s string, start, end int) []Token {
	r, size := runeAt(s, end)
	if r == '+' {
		if r, _ = runeAt(s, end+size); r == '+' {
			return appendWhole(out, s, start, end+2*size)
		}
	} else if r == '#' && utf8.RuneCountInString(s[start:end]) == 1 {
		return appendWhole(out, s, start, end+size)
	}
	return out
}

func appendWhole(out []Token, s string, start, end int) []Token {
	whole := Fold(s[start:end])
	if len(whole) > 1 && whole[0] == 'v' && whole[1] >= '0' && whole[1] <= '9' { // v1.3.0 is 1.3.0
		whole = whole[1:]
	}
	return append(out, Token{Key("", whole), int32(start), int32(end), Compound})
}

// wordEnd finds the end of the word at i, and whether it mixes cases or letters and digits.
func wordEnd(s string, i int) (end int, mixed bool) {
	previous := rune(0)
	for i < len(s) {
		if c := s[i]; c >= 'a' && c <= 'z' && previous >= 'A' {
			previous = rune(c)
			i++
			continue
		}
		r, size := runeAt(s, i)
		if r == '\'' && unicode.IsLetter(previous) {
			if next, _ := runeAt(s, i+size); next|0x20 < 'a' || next|0x20 > 'z' {
				break
			}
		} else if !isWordRune(r) {
			break
		}
		mixed = mixed || startsPart(previous, r)
		previous = r
		i += size
	}
	return i, mixed
}

func startsPart(previous, r rune) bool {
	return previous != 0 && (unicode.IsLower(previous) && unicode.IsUpper(r) || unicode.IsDigit(previous) != unicode.IsDigit(r))
}

// appendWordParts splits parseConfig and 30ms, but not a hash, whose parts mean nothing.
func (t *Tokenizer) appendWordParts(out []Token, s string, start, end int) []Token {
	const mostParts = 6
	before, previous := len(out), rune(0)
	for i := start; i < end; {
		r, size := runeAt(s, i)
		if startsPart(previous, r) {
			if out, start = t.appendWord(out, s, start, i), i; len(out)-before >= mostParts {
				return out[:before]
			}
		}
		previous = r
		i += size
	}
	return t.appendWord(out, s, start, end)
}

func (t *Tokenizer) appendWord(out []Token, s string, start, end int) []Token {
	word := xxhash.Sum64String(s[start:end])
	entry := &t.stems[word&uint64(len(t.stems)-1)]
	if entry.word != word {
		*entry = stemEntry{word: word}
		if form := WordForm(s[start:end]); form != "" {
			entry.term = Key("", form)
		}
	}
	if entry.term == 0 {
		return out
	}
	return append(out, Token{entry.term, int32(start), int32(end), Word})
}

// runeAt returns the narrowed rune at i, or 0 past the end.
func runeAt(s string, i int) (rune, int) {
	if i >= len(s) {
		return 0, 0
	}
	if s[i] < utf8.RuneSelf {
		return rune(s[i]), 1
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	return narrow(r), size
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9'
	}
	return !IsCJK(r) && !isUnspaced(r) && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && r < 0x2000)
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
