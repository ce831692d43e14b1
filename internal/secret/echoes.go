package secret

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"memfs/internal/text"
)

// Echoes remembers what a session's texts hid, so that it can be hidden where it is repeated without its label or
// its <private>. It holds only salted hashes.
type Echoes struct {
	Salt uint64 `json:"salt,omitempty"`
	// Sizes are those of the pieces, in bytes, and Sums their hashes.
	Sizes []int    `json:"sizes,omitempty"`
	Sums  []uint32 `json:"sums,omitempty"`
}

// Mask is the package's Mask, and also hides what an earlier text did. It learns what this one hides.
// Of a machine's text it learns only values that are no words, since a service's password is often its name.
func (e *Echoes) Mask(s string, byMachine bool) string {
	found, private := credentials(s), privateSpans(s)
	for _, span := range found {
		value := span.Of(s)
		if isMadeUp(value) || !byMachine && !is("common", strings.ToLower(value)) {
			e.learnValue(value)
		}
	}
	for _, span := range private {
		e.learnPrivate(strings.NewReplacer(privateOpen, " ", privateClose, " ").Replace(text.LowerASCII(span.Of(s))), span.Of(s))
	}
	return Collapse(blank(s, slices.Concat(found, private, e.find(s))))
}

func (e *Echoes) sum(piece string) uint32 {
	digest := xxhash.NewWithSeed(e.Salt)
	_, _ = digest.WriteString(piece) // it never fails
	return uint32(digest.Sum64())
}

func (e *Echoes) learn(piece string) {
	const most = 4000
	if e.Salt == 0 {
		e.Salt = rand.Uint64()>>11 | 1
	}
	if sum := e.sum(piece); !slices.Contains(e.Sums, sum) {
		e.Sums = append(e.Sums[max(0, len(e.Sums)-most+1):], sum)
	}
}

// longestValue is how much of a value is compared. The rest of its token goes with it.
const longestValue = 32

func (e *Echoes) learnValue(value string) {
	const shortest = 4
	for line := range strings.Lines(value) { // a key block has several
		if line = text.LowerASCII(strings.TrimSpace(line)); len(line) >= shortest && !strings.HasPrefix(line, "-----") {
			line = line[:min(len(line), longestValue)]
			e.learn(line)
			if !slices.Contains(e.Sizes, len(line)) {
				e.Sizes = append(e.Sizes, len(line))
			}
		}
	}
}

// learnPrivate learns each run of a few words, and the words that tell much by themselves.
func (e *Echoes) learnPrivate(lower, original string) {
	const longest, fewWords, longWord = 16 << 10, 6, 7
	words := wordsIn(text.Cut(lower, longest))
	if len(lower) <= longestValue+2 {
		e.learnValue(strings.Trim(lower, " .,。，"))
	}
	for i, w := range words {
		word := w.Of(lower)
		isName := isLower(word[0]) && strings.Contains(original, " "+strings.ToUpper(word[:1])+word[1:])
		isLong := isLower(word[0]) && (len(words) == 1 || len(words) <= fewWords && len(word) >= longWord)
		if len(word) > 2 && (hasDigit(word) || isName || isLong) {
			e.learn(word)
		}
		if run, _ := runAt(lower, words[i:]); run != "" {
			e.learn(run)
		}
	}
}

// wordsIn returns the words of a text in lower case that carry meaning. Each Chinese character is one.
func wordsIn(lower string) (words []text.Span) {
	for at := 0; at < len(lower); {
		r, size := utf8.DecodeRuneInString(lower[at:])
		end := at + size
		if text.IsCJK(r) {
			words = append(words, text.Span{Start: at, End: end})
		} else if isInWord(r) {
			end = len(lower) - len(strings.TrimLeftFunc(lower[at:], isInWord))
			if !text.IsStopWord(lower[at:end]) {
				words = append(words, text.Span{Start: at, End: end})
			}
		}
		at = end
	}
	return words
}

func isInWord(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !text.IsCJK(r) }

// runAt joins the first two words, or the first three characters, and says how many that took.
func runAt(lower string, words []text.Span) (run string, count int) {
	count = 2
	if len(words) >= count && text.HasCJK(words[0].Of(lower)) && text.HasCJK(words[1].Of(lower)) {
		count = 3
	}
	for i := 0; i < count && len(words) >= count; i++ {
		run += words[i].Of(lower) + " "
	}
	return run, count
}

func (e *Echoes) find(s string) (spans []text.Span) {
	if len(e.Sums) == 0 {
		return nil
	}
	sums := make(map[uint32]bool, len(e.Sums))
	for _, sum := range e.Sums {
		sums[sum] = true
	}
	lower := text.LowerASCII(s)
	for at := range lower {
		// A value may be glued to a flag, as in -pHunter2.
		if at > 0 && isAlphanumeric(lower[at-1]) && isAlphanumeric(lower[at]) && (at < 2 || lower[at-2] != '-') {
			continue
		}
		for _, size := range e.Sizes {
			end := at + size
			if end > len(lower) || !sums[e.sum(lower[at:end])] {
				continue
			}
			if size == longestValue {
				end = runEnd(lower, end, alphanumericOr("+/=_-"))
			}
			if end == len(lower) || !isAlphanumeric(lower[end]) || !isAlphanumeric(lower[end-1]) {
				spans = append(spans, text.Span{Start: at, End: end})
			}
		}
	}
	words := wordsIn(lower)
	for i, w := range words {
		if run, count := runAt(lower, words[i:]); run != "" && sums[e.sum(run)] {
			spans = append(spans, text.Span{Start: w.Start, End: words[i+count-1].End})
		} else if sums[e.sum(w.Of(lower))] {
			spans = append(spans, w)
		}
	}
	return spans
}
