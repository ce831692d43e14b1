package text

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/russian"

	"memfs/internal/text/words"
)

// isUnspaced reports whether r is Thai, Lao, Burmese or Khmer, whose words no space divides.
func isUnspaced(r rune) bool {
	return r >= 0x0E01 && r <= 0x0EFF || r >= 0x1000 && r <= 0x109F || r >= 0x1780 && r <= 0x17FF
}

// appendUnspaced gives a token for each two neighbouring letters, each with its marks, so that a word is found inside a sentence.
func appendUnspaced(out []Token, s string, start int) ([]Token, int) {
	var starts []int
	end := start
	for r, size := runeAt(s, end); isUnspaced(r); r, size = runeAt(s, end) {
		if !unicode.IsMark(r) || end == start {
			starts = append(starts, end)
		}
		end += size
	}
	starts = append(starts, end)
	for i := range max(len(starts)-2, 1) {
		from, to := starts[i], starts[min(i+2, len(starts)-1)]
		out = append(out, Token{Key("", s[from:to]), int32(from), int32(to), Compound})
	}
	return out, end
}

// stemByScript stems a folded word whose script tells its language.
func stemByScript(word string) (stem string, known bool) {
	const shortestHebrew = 3 * len("א")
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case unicode.Is(unicode.Arabic, first):
		if rest, ok := strings.CutPrefix(word, "وال"); ok { // the stemmer misses "and the"
			word = "ال" + rest
		}
		env := snowballstem.NewEnv(word)
		arabic.Stem(env)
		return cmp.Or(env.Current(), word), true
	case unicode.Is(unicode.Cyrillic, first):
		env := snowballstem.NewEnv(word)
		russian.Stem(env)
		return env.Current(), true
	case unicode.Is(unicode.Hebrew, first):
		// "And", "the", "in" and "to" are joined on. A word that only starts so loses the same letters every time.
		for len(word) > shortestHebrew && strings.ContainsAny(word[:len("א")], "והבל") {
			word = word[len("א"):]
		}
		return word, true
	}
	return word, false
}

// isPointing reports whether r is a vowel or cantillation mark of Arabic or Hebrew, or Arabic's stretching stroke.
func isPointing(r rune) bool { return r >= 0x0591 && r <= 0x06ED && unicode.IsMark(r) || r == 'ـ' }

// kanaOf tells hiragana, katakana and hangul from each other, and is nil for any other character.
func kanaOf(r rune) *unicode.RangeTable {
	for _, script := range []*unicode.RangeTable{unicode.Hiragana, unicode.Katakana, unicode.Hangul} {
		if (r < firstHan || r > lastHan) && (unicode.Is(script, r) || r == 'ー' && script == unicode.Katakana) {
			return script
		}
	}
	return nil
}

// FunctionWords returns those of a folded text that is in a language with no stop list in the index, such as German.
// Many are words of English too, so they count only if the text has more of one language's than of English's.
func FunctionWords(folded string) []Span {
	if strings.ContainsFunc(folded, func(r rune) bool { return kanaOf(r) == unicode.Hiragana }) {
		return japaneseFunctionWords(folded)
	}
	byLanguage, english := map[string][]Span{}, 0
	for i := 0; i < len(folded); i++ {
		end, _ := wordEnd(folded, i)
		span := Span{i, end}
		languages, _ := words.Find(words.FunctionWords, span.Of(folded))
		for language := range strings.FieldsSeq(languages) {
			byLanguage[language] = append(byLanguage[language], span)
		}
		if IsStopWord(span.Of(folded)) {
			english++
		}
		i = max(i, end-1)
	}
	var best []Span
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		if spans := byLanguage[language]; len(spans) > max(len(best), english) && (len(spans) > 1 || !isASCII(folded)) {
			best = spans
		}
	}
	return best
}

// japaneseFunctionWords takes a run of hiragana for one if listed words make it up, or if it is an ending.
func japaneseFunctionWords(folded string) (spans []Span) {
	const longestEnding = 6 * len("あ")
	start, afterKanji := -1, false
	for i, r := range folded + " " {
		switch isKana := kanaOf(r) == unicode.Hiragana; {
		case isKana && start < 0:
			start = i
		case !isKana && start >= 0:
			if run := folded[start:i]; afterKanji && len(run) <= longestEnding || isMadeOfFunctionWords(run) {
				spans = append(spans, Span{start, i})
			}
			start = -1
		}
		if start < 0 {
			afterKanji = IsCJK(r)
		}
	}
	return spans
}

func isMadeOfFunctionWords(run string) bool {
	const kana, longest = len("あ"), 5
	made := make([]bool, len(run)/kana+1)
	made[0] = true
	for end := 1; end < len(made); end++ {
		for start := max(end-longest, 0); start < end && !made[end]; start++ {
			_, listed := words.Find(words.FunctionWords, run[start*kana:end*kana])
			made[end] = made[start] && listed
		}
	}
	return made[len(made)-1]
}
