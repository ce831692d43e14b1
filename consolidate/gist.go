package consolidate

import (
	"slices"
	"strings"
)

// A Gist is the words of a text as short hashes, by which a repetition is known without keeping the text.
type Gist struct {
	Words []string `json:"words,omitempty"`
	// Values are those that are names, numbers or days, and Codes the values that nothing else would share by chance.
	Values []string `json:"values,omitempty"`
	Codes  []string `json:"codes,omitempty"`
	// Refers is set if the text has a word such as "it".
	Refers bool `json:"refers,omitempty"`
}

// GistOf returns the gist of a text, without a leading "Remember that".
func GistOf(s string) Gist {
	const shortestCode = 5
	wording := readWords(readSentence(s).fact)
	g := Gist{Refers: wording.cues.Has("refers")}
	for _, w := range wording.words {
		hash := Digest(6, w.form) // stored in events, so it must never change
		g.Words = append(g.Words, hash)
		if w.kind != plainWord {
			g.Values = append(g.Values, hash)
		}
		if len(w.form) >= shortestCode && strings.ContainsAny(w.form, "0123456789") && !isRoundOrDecimal(w.form) {
			g.Codes = append(g.Codes, hash)
		}
	}
	g.Words, g.Values = Union(nil, g.Words), Union(nil, g.Values)
	return g
}

// isRoundOrDecimal recognises 10000, 10:30 and 19.99.
func isRoundOrDecimal(number string) bool {
	return strings.HasSuffix(number, "000") || strings.Count(number, ".")+strings.Count(number, ":") == 1
}

// count returns how many of some words the gist has.
func (g Gist) count(words []string) (n int) {
	for _, word := range words {
		if _, found := slices.BinarySearch(g.Words, word); found {
			n++
		}
	}
	return n
}

// HasCodeOf reports whether the text holds a value that could only have come from a memory.
func (g Gist) HasCodeOf(memory Gist) bool { return g.count(memory.Codes) > 0 }

// HasNewValueOf reports whether the text holds a value that a correction has and the old memory lacks.
func (g Gist) HasNewValueOf(correction, old Gist) bool {
	added := slices.DeleteFunc(slices.Clone(correction.Values), func(v string) bool { return slices.Contains(old.Words, v) })
	return g.count(added) > 0
}

// Repeats reports whether the text holds a memory's values and words. Of a long one it may miss one word in five.
func (g Gist) Repeats(memory Gist) bool {
	missing := len(memory.Words) - g.count(memory.Words)
	return len(memory.Words) >= fewestWords && missing*5 < len(memory.Words) && g.count(memory.Values) == len(memory.Values)
}

// Reveals reports whether a sentence gives a memory away, by itself or as the answer to a prompt.
// The prompt is asked for only if it matters.
func (g Gist) Reveals(memory Gist, prompt func() Gist) bool {
	shared := g.count(memory.Words)
	if shared == 0 || len(memory.Words) < fewestWords {
		return false
	}
	if g.Repeats(memory) || g.HasCodeOf(memory) {
		return true
	}
	asked := prompt()
	together := Gist{Words: Union(g.Words, asked.Words)}.count(memory.Words)
	values := len(memory.Values)
	switch {
	case values > 0 && g.count(memory.Values) == values:
		return 2*(together-values) >= len(memory.Words)-values
	case asked.Repeats(memory):
		return 2*shared >= len(memory.Words)
	}
	return together > asked.count(memory.Words) && 4*together >= 3*len(memory.Words)
}
