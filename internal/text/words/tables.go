package words

import (
	_ "embed"
	"strings"
)

// Simplified pairs each Traditional character with its Simplified form, one pair a line.
//
//go:embed tables/simplified.txt
var Simplified string

// usage has a sorted line "word<TAB><part of speech><frequency letter>" for each common Chinese word
// and English stem. It is searched in place, because loading it would cost more than a whole prompt may.
//
//go:embed tables/usage.txt
var usage string

// Parts of speech, as far as they bear on how much a word says about a topic.
const (
	Noun  = 'n'
	Name  = 'p'
	Verb  = 'v'
	Other = 'o'
)

// Use says how a word is used in the language at large.
type Use struct {
	Part byte
	// Rarity is minus the base-2 logarithm of the word's share of running text.
	Rarity int
}

// Usage looks up a Simplified Chinese word or an English stem.
func Usage(word string) (Use, bool) {
	rest := usage
	for rest != "" {
		start := strings.LastIndexByte(rest[:len(rest)/2], '\n') + 1
		key, after, _ := strings.Cut(rest[start:], "\t")
		switch {
		case word == key:
			return Use{Part: after[0], Rarity: int(after[1] - 'a')}, true
		case word < key:
			rest = rest[:start]
		default:
			_, rest, _ = strings.Cut(after, "\n")
		}
	}
	return Use{}, false
}
