package words

import (
	_ "embed"
	"strings"
	"sync"
	"sync/atomic"
)

// Simplified pairs each Traditional character with its Simplified form, one pair a line.
//
//go:embed tables/simplified.txt
var Simplified string

// usage has a sorted line "word<TAB>value" for each Simplified Chinese word or English stem.
// It is searched in place, because loading it would cost more than a whole prompt may.
//
//go:embed tables/usage.txt
var usage string

// FunctionWords has a line of that form for each function word of some other languages, with their names.
//
//go:embed tables/function_words.txt
var FunctionWords string

// Find returns a word's value in a table of that form.
func Find(table, word string) (value string, ok bool) {
	for table != "" {
		start := strings.LastIndexByte(table[:len(table)/2], '\n') + 1
		key, after, _ := strings.Cut(table[start:], "\t")
		value, rest, _ := strings.Cut(after, "\n")
		switch {
		case word == key:
			return value, true
		case word < key:
			table = table[:start]
		default:
			table = rest
		}
	}
	return "", false
}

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

// Usage looks up a common word.
func Usage(word string) (Use, bool) {
	value, ok := findUsage(word)
	if !ok {
		return Use{}, false
	}
	return Use{Part: value[0], Rarity: int(value[1] - 'a')}, true
}

var (
	usageLookups atomic.Int32
	loadedUsage  = sync.OnceValue(func() map[string]string {
		values := make(map[string]string, strings.Count(usage, "\n"))
		for line := range strings.Lines(usage) {
			word, value, _ := strings.Cut(line, "\t")
			values[word] = value
		}
		return values
	})
)

// findUsage loads the table once a long job has spent as much on searching it as that costs.
func findUsage(word string) (value string, ok bool) {
	const worthLoading = 20_000
	if usageLookups.Load() < worthLoading {
		usageLookups.Add(1)
		return Find(usage, word)
	}
	value, ok = loadedUsage()[word]
	return value, ok
}
