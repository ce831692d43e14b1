package consolidate

import (
	"slices"
	"strings"

	"memfs/consolidate/change"
)

// A Gist is the words of a text as short hashes, by which a repetition is known without keeping the text.
type Gist struct {
	Words []string `json:"words,omitempty"`
	// Values are those that are names, numbers or days, and Codes the values that nothing else would share by chance.
	Values []string `json:"values,omitempty"`
	Codes  []string `json:"codes,omitempty"`
	// Rare are the names and long numbers.
	Rare []string `json:"rare,omitempty"`
	// Refers is set if the text has a word such as "it", Personal if it has "I" or "my", and Addresses if it has "you".
	Refers    bool `json:"refers,omitempty"`
	Personal  bool `json:"personal,omitempty"`
	Addresses bool `json:"addresses,omitempty"`
	// Asks is set for a question or a request, and AsksWay if that is for a way or a reason.
	Asks    bool `json:"asks,omitempty"`
	AsksWay bool `json:"asks_way,omitempty"`
}

// GistOf returns the gist of a text, without a leading "Remember that".
func GistOf(s string) Gist {
	sentence := readSentence(s)
	wording := change.Read(sentence.fact)
	g := Gist{
		Refers: wording.Cues.Has("refers"), Personal: sentence.cues.Has("singular", "personal"), Addresses: sentence.cues.Has("listener"),
		Asks: sentence.mood == asks || sentence.mood == requests, AsksWay: sentence.cues.Has("way"),
	}
	for _, w := range wording.Words {
		hash := Digest(6, w.Form) // stored in events, so it must never change
		g.Words = append(g.Words, hash)
		if w.Kind != change.Plain {
			g.Values = append(g.Values, hash)
		}
		if IsRare(w) {
			g.Rare = append(g.Rare, hash)
		}
		if IsCode(w) {
			g.Codes = append(g.Codes, hash)
		}
	}
	g.Words, g.Values = Union(nil, g.Words), Union(nil, g.Values)
	return g
}

const shortestRare, shortestCode = 4, 5

// IsRare recognises a name or a long number.
func IsRare(w change.Word) bool {
	return w.Kind == change.Name && len(w.Form) >= shortestRare || w.Kind == change.Number && isRareNumber(w.Form)
}

// IsCode recognises a value that nothing else would share by chance.
func IsCode(w change.Word) bool {
	return len(w.Form) >= shortestCode && strings.ContainsAny(w.Form, "0123456789") && !isRoundOrDecimal(w.Form)
}

// isRareNumber recognises 4821, and not 2027, 8080 or 1500.
func isRareNumber(number string) bool {
	isYear := len(number) == len("2027") && (strings.HasPrefix(number, "19") || strings.HasPrefix(number, "20"))
	return len(number) >= shortestRare && !isYear && !strings.HasSuffix(number, "0") && !isRoundOrDecimal(number)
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

// HasRareOf reports whether the text holds all of a memory's names and long numbers.
func (g Gist) HasRareOf(memory Gist) bool {
	return len(memory.Rare) > 0 && g.count(memory.Rare) == len(memory.Rare)
}

// Touches reports whether the text has any of a memory's words.
func (g Gist) Touches(memory Gist) bool { return g.count(memory.Words) > 0 }

// Restates reports whether two texts of one exchange say the same thing.
func (g Gist) Restates(other Gist) bool {
	shared, shorter := g.count(other.Words), min(len(g.Words), len(other.Words))
	sameValues := g.count(other.Values) == len(other.Values) || other.count(g.Values) == len(g.Values)
	return shared >= fewestWords && 2*shared > shorter && sameValues
}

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
