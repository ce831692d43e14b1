package affecteval

import (
	"fmt"
	"math"

	"memfs/affect"
	"memfs/affect/tables"
)

const (
	folds       = 5
	nearNeutral = 0.2 // valence
)

// Report prints how well ratings agree with each set, as a Markdown table. Every row is rated with
// a table fitted without its fold.
func Report(dataDir string) error {
	c, err := loadCorpus(dataDir)
	if err != nil {
		return err
	}
	var without [folds]tables.Table
	for fold := range folds {
		without[fold] = c.fit(func(row int) bool { return row%folds != fold })
	}
	fmt.Printf("| Set | Rows | Valence r | Arousal r | Valence within ±%.1f | Taken as praise or scolding |\n", nearNeutral)
	fmt.Println("| --- | ---: | ---: | ---: | ---: | ---: |")
	for _, s := range c.sets {
		ratings := make([]affect.Rating, len(s.rows))
		for i, r := range s.rows {
			ratings[i] = affect.RateWith(without[i%folds], r.Text)
		}
		fmt.Printf("| %s | %d | %s |\n", s.name, len(s.rows), s.cells(ratings))
	}
	return nil
}

// cells returns the set's measures, leaving out those that its labels cannot support.
func (s set) cells(ratings []affect.Rating) string {
	var gotValence, wantValence, gotArousal, wantArousal []float64
	near, judged := 0, 0
	for i, got := range ratings {
		gotValence, wantValence = append(gotValence, got.Valence), append(wantValence, s.rows[i].Valence)
		gotArousal, wantArousal = append(gotArousal, got.Arousal), append(wantArousal, s.rows[i].Arousal)
		if math.Abs(got.Valence) <= nearNeutral {
			near++
		}
		if got.Kind == affect.Praise || got.Kind == affect.Scolding {
			judged++
		}
	}
	switch {
	case s.neutral:
		return fmt.Sprintf("- | - | %.1f%% | %d", 100*float64(near)/float64(len(ratings)), judged)
	case s.hasArousal:
		return fmt.Sprintf("%.3f | %.3f | - | -", pearson(gotValence, wantValence), pearson(gotArousal, wantArousal))
	}
	return fmt.Sprintf("%.3f | - | - | -", pearson(gotValence, wantValence))
}
