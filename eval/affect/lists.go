package affecteval

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memfs/affect/tables"
	"memfs/internal/text"
)

// lexicon holds a table's entries while it is being built.
type lexicon map[string]tables.Entry

// The worth of one grade in the lists.
const valenceStep, arousalStep = 0.15, 0.11

// gradedEntry gives strong valence some arousal of its own, as people who rate text do.
func gradedEntry(valence, arousal float64) tables.Entry {
	return tables.Entry{Valence: valence * valenceStep, Arousal: (arousal + math.Abs(valence)/4) * arousalStep}
}

// readLists returns the entries that the lists give, before any fit.
func readLists(root string) (lexicon, error) {
	lex := lexicon{}
	dir := filepath.Join(root, "affect", "tables", "lists")
	// A later list, or line, overrides an earlier one.
	for _, name := range []string{"afinn.txt", "en.txt", "zh.txt", "emoji.txt", "marks.txt"} {
		if err := readList(filepath.Join(dir, name), lex.addGraded); err != nil {
			return nil, err
		}
	}
	if err := lex.addChineseVocabulary(root); err != nil {
		return nil, err
	}
	if err := readList(filepath.Join(dir, "roles.txt"), lex.addRole); err != nil {
		return nil, err
	}
	return lex, nil
}

// readList calls add with each word of a list, and the heading of its line.
func readList(path string, add func(heading, word string) error) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(data)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		heading, words, _ := strings.Cut(line, ": ")
		for word := range strings.FieldsSeq(words) {
			word = strings.ReplaceAll(text.Fold(word), "+", " ")
			for _, spelling := range []string{word, strings.ReplaceAll(word, "n't", "nt")} {
				if err := add(heading, spelling); err != nil {
					return fmt.Errorf("read %s: %w", path, err)
				}
			}
		}
	}
	return nil
}

func (lex lexicon) addGraded(heading, word string) error {
	var valence, arousal float64
	switch n, err := fmt.Sscan(heading, &valence, &arousal); n {
	case 0:
		return fmt.Errorf("grade %q: %w", heading, err)
	case 1: // AFINN has no arousal, and its mildest words are mostly topics
		valence *= 0.8
		arousal = math.Abs(valence) / 2
	}
	lex[word] = gradedEntry(valence, arousal)
	return nil
}

func (lex lexicon) addRole(name, word string) error {
	bit := slices.Index(strings.Fields(tables.RoleNames), name)
	if bit < 0 {
		return fmt.Errorf("no role is named %q", name)
	}
	entry := lex[word]
	entry.Roles |= 1 << bit
	lex[word] = entry
	return nil
}
