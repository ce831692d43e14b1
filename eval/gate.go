package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"memfs/recall"
)

// falseRate is the share of off-topic prompts that may get something in the fit. It leaves a margin below the 2% promised.
const falseRate = 0.013

// best returns the passage that comes closest to opening the gate.
func (t trial) best(weights []float32) (features []float32, odds float32) {
	odds = float32(math.Inf(-1))
	for _, f := range t.judged {
		if o := dot(weights, f); o > odds {
			features, odds = f, o
		}
	}
	return features, odds
}

// fitGate is logistic regression on each trial's best passage, with every set and kind of trial given a fixed share.
// The bias is then set by the language with the most false alarms.
func fitGate(trials []trial, use func(trial) bool) []float32 {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !use(t) })
	type group struct {
		set, language string
		kind          kind
	}
	sizes := map[group]float32{}
	for _, t := range trials {
		sizes[group{t.set, t.language, t.kind}]++
	}
	share := map[kind]float32{asked: 1, buried: 0.5, offTopic: 6, unanswered: 1}
	weights := descend(len(recall.GateFeatureNames), len(trials), 12, 3e-4, func(example int, weights, sum []float32) {
		t := trials[example]
		features, odds := t.best(weights)
		if features == nil || t.kind == unanswered && t.set == "locomo" { // those turn on who did what, which words alone do not tell
			return
		}
		slope := float32(1 / (1 + math.Exp(-float64(odds))))
		if t.right > 0 {
			slope--
		}
		if isReworded(t.set) { // many of them cannot be told from chance, and would only pull the gate open
			slope *= 0.3
		}
		addScaled(sum, features, slope*share[t.kind]*float32(len(trials))/sizes[group{t.set, t.language, t.kind}]/float32(len(sizes)))
	})
	threshold := float32(math.Inf(-1))
	for _, language := range []string{"en", "zh"} {
		var odds []float32
		for _, t := range trials {
			if _, o := t.best(weights); t.kind == offTopic && t.language == language && t.source == public && !isModelWritten(t.set) {
				odds = append(odds, o)
			}
		}
		slices.Sort(odds)
		threshold = max(threshold, odds[int(float64(len(odds))*(1-falseRate))])
	}
	weights[0] -= threshold
	return weights
}

func isModelWritten(set string) bool {
	return set == "techtalk" || isReworded(set) || strings.HasPrefix(set, "notes")
}

func isReworded(set string) bool { return set == "cross-language" || set == "paraphrase" }

type fraction struct{ part, whole int }

func (f *fraction) add(holds bool) { f.part, f.whole = f.part+one(holds), f.whole+1 }

func (f fraction) String() string {
	if f.whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(f.part)/float64(f.whole))
}

func reportGate(trials []trial) {
	printHeader("Gate", "Set", "Right answers kept", "Of those, kept when buried", "Off-topic answered, public prompts",
		"Off-topic answered, model-written prompts", "Unanswerable answered")
	var names []string
	type tally struct{ kept, buried, public, written, unanswered fraction }
	tallies := map[string]*tally{}
	for i, t := range trials {
		for _, name := range []string{t.set, "all " + t.language + " public sets"} {
			if name != t.set && isModelWritten(t.set) {
				continue
			}
			if tallies[name] == nil {
				names, tallies[name] = append(names, name), new(tally)
			}
			sum := tallies[name]
			count := func(f *fraction, part, whole int) { f.part, f.whole = f.part+part, f.whole+whole }
			switch {
			case t.kind == asked:
				count(&sum.kept, t.kept, t.right)
			case t.kind == buried: // it follows the plain question
				count(&sum.buried, min(t.kept, trials[i-1].kept), trials[i-1].kept)
			case t.kind == unanswered:
				sum.unanswered.add(t.injected)
			case t.source == public:
				sum.public.add(t.injected)
			default:
				sum.written.add(t.injected)
			}
		}
	}
	slices.Sort(names)
	for _, name := range names {
		sum := tallies[name]
		printRow(name, sum.kept, sum.buried, sum.public, sum.written, sum.unanswered)
	}
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// printGateMisses lists the prompts that the gate got wrong, for error analysis.
func printGateMisses(trials []trial) {
	for _, t := range trials {
		if t.kind == offTopic && t.injected || t.kind == asked && t.kept == 0 {
			fmt.Printf("miss\t%s\t%t\t%.200q\n", t.set, t.injected, t.text)
		}
	}
}
