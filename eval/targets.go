package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/lasting"
	"memfs/internal/parallel"
	"memfs/internal/store"
)

// A choice is what one request to forget may mean, and which of those it does, or -1.
type choice struct {
	targets []consolidate.Target
	meant   int
}

func loadTargetCases() (cases []forgettingCase) {
	for _, path := range must(filepath.Glob("eval/testdata/corrections/targets-*.jsonl")) {
		cases = append(cases, readRows[forgettingCase](path)...)
	}
	return cases
}

// choicesIn plays some cases in one memory, so that the later ones have many strangers to what they name.
func choicesIn(cases []forgettingCase) (choices []choice) {
	player := newPlayer()
	defer player.Close()
	st := must(store.Open(player.dir))
	defer st.Close()
	for i, c := range cases {
		player.say(fmt.Sprint("case", i), c.Said...)
		targets := must(store.Get(context.Background(), st, store.Person, func(f *store.Filter) ([]consolidate.Target, error) {
			var last archive.Passage
			for p := range f.Passages(archive.IsDialogue) {
				last = *p
			}
			request := archive.Passage{Path: last.Path, Role: archive.User, Time: last.Time, Text: c.Request}
			past := f.Draft(store.Live).PastOf(&request, func() *consolidate.Reading { return f.Read(&last) })
			return f.Read(&request).Weigh("").Targets(past), nil
		}))
		meant := slices.IndexFunc(targets, func(t consolidate.Target) bool {
			return c.Forgets >= 0 && strings.Contains(c.Said[c.Forgets], t.Text())
		})
		if targets != nil {
			choices = append(choices, choice{targets, meant})
		}
	}
	return choices
}

// refitTargets fits the choice of what a request to forget means.
func refitTargets() {
	const together, epochs, decay = 8, 200, 1e-3
	// Each request is read by weights that have not seen it, or its own wording would be trusted too far.
	var choices []choice
	shipped := lasting.Shipped
	for fold, model := range lastingModels {
		var cases []forgettingCase
		for i, c := range loadTargetCases() {
			if i%folds == fold {
				cases = append(cases, c)
			}
		}
		lasting.Shipped = model
		choices = append(choices, slices.Concat(parallel.Map(slices.Collect(slices.Chunk(cases, together)), choicesIn)...)...)
	}
	lasting.Shipped = shipped
	count := len(consolidate.TargetMeasures)
	weights := descend(2*count, len(choices), epochs, decay, func(example int, weights, sum []float32) {
		c := choices[example]
		for i, chance := range consolidate.Chances(c.targets, weights) {
			addScaled(sum, c.targets[i].Measures, chance-float32(one(i == c.meant)))
		}
	})
	var out strings.Builder
	for i, name := range consolidate.TargetMeasures {
		fmt.Fprintf(&out, "%-22s %6.2f %6.2f\n", name, weights[i], weights[count+i])
	}
	check(os.WriteFile("consolidate/targets.txt", []byte(out.String()), 0o644))
}
