// Package affecteval fits the word table that rates messages, and measures the ratings.
package affecteval

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"memfs/affect"
	"memfs/affect/tables"
)

// Refit rewrites affect/tables/words.txt from the lists beside it and the rated sentences under dataDir.
func Refit(dataDir string) error {
	c, err := loadCorpus(dataDir)
	if err != nil {
		return err
	}
	table := c.fit(func(int) bool { return true })
	return os.WriteFile(filepath.Join(c.root, "affect", "tables", "words.txt"), []byte(table), 0o644)
}

// A corpus is all that a fit starts from.
type corpus struct {
	root   string
	listed lexicon
	sets   []set
}

func loadCorpus(dataDir string) (c corpus, err error) {
	if c.root, err = checkoutRoot(); err != nil {
		return c, err
	}
	if c.listed, err = readLists(c.root); err != nil {
		return c, err
	}
	c.sets, err = readSets(c.root, dataDir)
	return c, err
}

// The fit may move a value only as far as many rows agree, because what suits one corpus closely suits others less.
const (
	valenceStiffness = 6
	arousalStiffness = 8
	fewestRows       = 3 // that an unlisted word needs for an entry
)

// fit adjusts the listed values to the rows that use admits, by their number in their set.
func (c corpus) fit(use func(row int) bool) tables.Table {
	valence, arousal, counts := c.samples(use)
	prior := func(key string, value, stiffness float64) belief {
		_, listed := c.listed[key]
		switch {
		case strings.HasPrefix(key, offsetPrefix):
			stiffness = 1
		case strings.HasPrefix(key, "<"): // the rated sets are edited prose, and know little of chat's capitals and stretching
			stiffness *= 100
		case !listed && (counts[key] < fewestRows || strings.IndexFunc(key, unicode.IsLetter) != 0):
			stiffness = 1e9 // stays at 0
		}
		return belief{value, stiffness}
	}
	valences := regress(valence, func(key string) belief { return prior(key, c.listed[key].Valence, valenceStiffness) })
	arousals := regress(arousal, func(key string) belief { return prior(key, c.listed[key].Arousal, arousalStiffness) })

	fitted := maps.Clone(c.listed)
	for key, v := range valences {
		entry, listed := fitted[key]
		entry.Valence = v
		if a, ok := arousals[key]; ok {
			entry.Arousal = a
		}
		if listed || !strings.HasPrefix(key, offsetPrefix) && max(math.Abs(entry.Valence), math.Abs(entry.Arousal)) >= 0.01 {
			fitted[key] = entry
		}
	}
	return tables.Build(fitted)
}

// offsetPrefix names a feature that soaks up a set's own leaning (CPED is mostly negative), and is not shipped.
const offsetPrefix = "\x00offset "

// samples turns rows into samples, and counts the uses of each key.
func (c corpus) samples(use func(row int) bool) (valence, arousal []sample, counts map[string]int) {
	table := tables.Build(c.listed)
	counts = map[string]int{}
	for _, s := range c.sets {
		for i, r := range s.rows {
			if s.valenceWeight == 0 || !use(i) {
				continue
			}
			v := sample{[]feature{{offsetPrefix + s.name, 1}}, r.Valence, s.valenceWeight}
			a := sample{[]feature{{offsetPrefix + s.name, 1}}, (r.Arousal - affect.NeutralArousal) / (1 - affect.NeutralArousal), s.arousalWeight}
			for _, cue := range affect.Cues(table, r.Text) {
				v.features = append(v.features, feature{cue.Key, cue.ValenceWeight})
				a.features = append(a.features, feature{cue.Key, cue.ArousalWeight})
				counts[cue.Key]++
			}
			valence = append(valence, v)
			if s.arousalWeight > 0 {
				arousal = append(arousal, a)
			}
		}
	}
	return valence, arousal, counts
}
