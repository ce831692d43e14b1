package affecteval

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"memfs/affect"
)

// A row is a rated text, on the scales of affect.Rating.
type row struct {
	Text      string
	Valence   float64
	Arousal   float64
	Sentiment string // CPED's label
}

// A set is the rows from one source.
type set struct {
	name string
	rows []row
	// valenceWeight and arousalWeight are a row's say in the fit. A set with neither is only measured.
	valenceWeight, arousalWeight float64
	hasArousal                   bool
	neutral                      bool // every row should rate as neutral
}

func readSets(root, dataDir string) ([]set, error) {
	var failure error
	read := func(convert func(*row), paths ...string) []row {
		var rows []row
		for _, path := range paths {
			more, err := readRows(path, convert)
			rows, failure = append(rows, more...), errors.Join(failure, err)
		}
		return rows
	}
	shared := func(name string) string { return filepath.Join(dataDir, name) }
	ours := func(name string) string { return filepath.Join(root, "eval", "testdata", name) }
	asIs := func(*row) {}
	sets := []set{
		{name: "EmoBank", valenceWeight: 1, arousalWeight: 1, hasArousal: true, rows: read(fromEmoBank, shared("affect/emobank.jsonl"))},
		{name: "CPED", valenceWeight: 0.3, rows: read(fromCPED, shared("affect/cped.jsonl"))},
		{name: "Informal English, model-labelled", hasArousal: true, rows: read(asIs, ours("affect/en.jsonl"))},
		{name: "Traditional Chinese, model-labelled", hasArousal: true, rows: read(asIs, ours("affect/zh.jsonl"))},
		{name: "Coding requests, model-written", neutral: true, rows: read(asIs, ours("offtopic/en.jsonl"), ours("offtopic/zh.jsonl"))},
		{name: "Public task prompts", neutral: true, rows: read(asIs, shared("offtopic/en.jsonl"), shared("offtopic/zh.jsonl"))},
	}
	return sets, failure
}

// fromEmoBank stretches the ratings, which are means of several readers and so huddle round the middle.
func fromEmoBank(r *row) {
	r.Valence *= 1.6
	r.Arousal = affect.NeutralArousal + (r.Arousal-0.48)*2
}

func fromCPED(r *row) {
	r.Valence = map[string]float64{"positive": 0.5, "negative": -0.5}[r.Sentiment]
}

func readRows(path string, convert func(*row)) ([]row, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var rows []row
	for line := range strings.Lines(string(data)) {
		var r row
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(rows)+1, err)
		}
		convert(&r)
		rows = append(rows, r)
	}
	return rows, nil
}

// checkoutRoot finds the checkout that holds the working directory.
func checkoutRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "affect", "tables", "lists")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("find affect/tables/lists: run this inside a memfs checkout")
}
