package affecteval

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"memfs/affect/tables"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// Rarities, as words.Use gives them.
const (
	everydayWord = 16 // so common that the lists would hold it if it carried feeling
	commonWord   = 18 // worth a line just to keep its characters from being misread
)

// addChineseVocabulary adds the unlisted words of the usage table. Each gets a value from its
// characters, which are in turn fitted to the listed words: 悲怆 is unlisted, but 悲 is in many sad words.
func (lex lexicon) addChineseVocabulary(root string) error {
	data, err := os.ReadFile(filepath.Join(root, "internal", "text", "words", "tables", "usage.txt"))
	if err != nil {
		return err
	}
	unlisted := map[string]words.Use{}
	for line := range strings.Lines(string(data)) {
		word, _, _ := strings.Cut(line, "\t")
		if _, listed := lex[word]; !listed && text.HasCJK(word) {
			unlisted[word], _ = words.Usage(word)
		}
	}
	characters := fitCharacters(lex, unlisted)
	for character := range characters {
		if _, listed := lex[character]; !listed && unlisted[character] == (words.Use{}) {
			unlisted[character] = words.Use{Rarity: text.UnlistedRarity}
		}
	}
	guesses := lexicon{}
	for word, use := range unlisted {
		guess := guessEntry(characters, word, use)
		if guess != (tables.Entry{}) || utf8.RuneCountInString(word) > 1 && (use.Rarity <= commonWord || lex.hasPartOf(word)) {
			guesses[word] = guess
		}
	}
	maps.Copy(lex, guesses)
	return nil
}

// hasPartOf reports whether word holds a character that, read alone, would carry feeling or negate.
func (lex lexicon) hasPartOf(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool {
		return lex[string(r)].Valence != 0 || strings.ContainsRune("不没无未别", r)
	})
}

func guessEntry(characters lexicon, word string, use words.Use) tables.Entry {
	const faintest = 0.06 // valence
	trust := 0.8
	if use.Rarity <= everydayWord || use.Part == words.Name {
		trust = 0.4
	}
	var guess tables.Entry
	for _, f := range characterFeatures(word) {
		guess.Valence += trust * f.weight * characters[f.key].Valence
		guess.Arousal += trust * f.weight * characters[f.key].Arousal
	}
	if math.Abs(guess.Valence) < faintest {
		return tables.Entry{}
	}
	return guess
}

func characterFeatures(word string) []feature {
	var features []feature
	weight := math.Sqrt(2 / float64(max(2, utf8.RuneCountInString(word))))
	sign := 1.0
	for _, r := range word {
		features = append(features, feature{string(r), sign * weight})
		sign = 1
		if strings.ContainsRune("不没无", r) {
			sign = -0.5
		}
	}
	return features
}

func fitCharacters(listed lexicon, unlisted map[string]words.Use) lexicon {
	var valence, arousal []sample
	add := func(word string, entry tables.Entry, weight float64) {
		features := characterFeatures(word)
		valence = append(valence, sample{features, math.Tanh(entry.Valence), weight})
		arousal = append(arousal, sample{features, math.Tanh(entry.Arousal), weight})
	}
	for _, word := range slices.Sorted(maps.Keys(listed)) {
		if text.HasCJK(word) {
			add(word, listed[word], 1)
		}
	}
	for _, word := range slices.Sorted(maps.Keys(unlisted)) {
		if unlisted[word].Rarity <= everydayWord {
			add(word, tables.Entry{}, 0.3)
		}
	}
	fromZero := func(string) belief { return belief{stiffness: 1} }
	arousals := regress(arousal, fromZero)
	characters := lexicon{}
	for character, v := range regress(valence, fromZero) {
		if text.HasCJK(character) {
			characters[character] = tables.Entry{Valence: v, Arousal: arousals[character]}
		}
	}
	return characters
}
