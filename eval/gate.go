package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"memfs/recall"
)

// The shares of prompts that may get something in the fit. Each leaves a margin below what is promised.
const (
	offTopicRate = 0.02
	// Of a person's own requests that need nothing, so many may get the outcome of an exchange, and so many a statement.
	exchangeRate, lastingRate = 0.06, 0.14
	// Strangers' prompts often do touch a person's tastes and habits, so more of them may bring a lasting statement.
	lifeOffTopicRate = 0.045
)

// best returns the passage that comes closest to opening a gate.
func best(judged [][]float32, weights []float32) (features []float32, odds float32) {
	odds = float32(math.Inf(-1))
	for _, f := range judged {
		if o := dot(weights, f); o > odds {
			features, odds = f, o
		}
	}
	return features, odds
}

// fitGates fits the three gates, with meaning or by words alone.
func fitGates(model *recall.Model, words recall.GateKind, trials []trial, use func(trial) bool) {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !use(t) })
	for _, gate := range []recall.GateKind{words + recall.ForLine, words + recall.ForLasting, words + recall.ForExchange} {
		weights := fitGate(gate, trials)
		weights[0] -= threshold(gate, trials, weights)
		copy(model.Gates[gate][:], weights)
	}
}

// fitGate is logistic regression on each trial's best passage, with every set and kind of trial given a fixed share.
func fitGate(gate recall.GateKind, trials []trial) []float32 {
	isLasting, isExchange := gate.Is(recall.ForLasting), gate.Is(recall.ForExchange)
	var unused []recall.Feature
	if isLasting {
		unused = recall.GrowWithArchive
	}
	for feature := range recall.Feature(len(recall.GateFeatureNames)) {
		if isExchange && !slices.Contains(recall.OfExchanges, feature) {
			unused = append(unused, feature)
		}
	}
	if gate >= recall.ForWords {
		unused = slices.Concat(unused, recall.ByMeaning)
	}
	// LoCoMo's unanswerable questions turn on who did what, which neither words nor the table can tell.
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool {
		return t.judged[gate] == nil || t.kind == unanswered && t.set == "locomo" || isLasting && !isLife(t.set)
	})
	type group struct {
		set, language string
		kind          kind
	}
	sizes := map[group]float32{}
	for _, t := range trials {
		sizes[group{t.set, t.language, t.kind}]++
	}
	share := map[kind]float32{asked: 1, buried: 0.5, offTopic: 4, ordinary: 4, unanswered: 1}
	epochs := 12
	if isLasting || isExchange {
		share[offTopic], share[ordinary], epochs = 1.5, 1.5, 60
	}
	if isLasting {
		share[offTopic], share[ordinary] = 3, 0.5
	}
	return descend(len(recall.GateFeatureNames), len(trials), epochs, 3e-4, func(example int, weights, sum []float32) {
		const fewest = 60 // a smaller group counts for less
		t := trials[example]
		scale := share[t.kind] * float32(len(trials)) / max(sizes[group{t.set, t.language, t.kind}], fewest) / float32(len(sizes))
		if t.set == "paraphrase" { // many of them cannot be told from chance, and would only pull the gate open
			scale *= 0.3
		}
		if isLasting && t.kind == asked && (t.set == ownStories || t.set == "everyday") { // what this gate is for
			scale *= 3 + 1.5*float32(one(t.category == "task")) // which is the hardest to tell from a request that needs nothing
		}
		if isExchange && t.set != "sessions" && t.kind == asked { // a reply there only repeats what the user said
			scale *= 0.2
		}
		features, odds := best(t.judged[gate], weights)
		addScaled(sum, features, scale*(sigmoid(odds)-float32(one(t.right > 0))))
		if features, odds = best(t.wrong[gate], weights); features != nil && isLasting {
			addScaled(sum, features, 0.2*scale*sigmoid(odds))
		}
		for _, feature := range unused {
			sum[feature] = 0
		}
	})
}

// threshold returns the odds at which no group of prompts that need nothing gets more than its share.
func threshold(gate recall.GateKind, trials []trial, weights []float32) float32 {
	above := func(rate float32, in func(trial) bool) float32 {
		odds := []float32{float32(math.Inf(-1))}
		for _, t := range trials {
			if _, o := best(t.judged[gate], weights); in(t) {
				odds = append(odds, o)
			}
		}
		slices.Sort(odds)
		return odds[int(float32(len(odds))*(1-rate))]
	}
	if gate.Is(recall.ForLasting) {
		isQuiet := func(t trial) bool { return t.category == "quiet" }
		return max(above(lastingRate, isQuiet), above(lifeOffTopicRate, func(t trial) bool { return t.kind == offTopic && isLife(t.set) }))
	}
	if gate.Is(recall.ForExchange) {
		isWork := func(t trial) bool { return t.kind == ordinary && t.set == "sessions" }
		return max(above(exchangeRate, isWork), above(offTopicRate/2, func(t trial) bool { return t.kind == offTopic && isLife(t.set) }))
	}
	least := above(1.5*offTopicRate, func(t trial) bool { return t.kind == offTopic && t.set == "vaults" })
	for _, language := range []string{"en", "zh"} {
		least = max(least, above(offTopicRate, func(t trial) bool {
			return t.kind == offTopic && t.language == language && t.source == public && !isModelWritten(t.set)
		}))
	}
	return least
}

// isLife reports whether a set is one person's sessions or notes.
func isLife(set string) bool {
	return slices.Contains([]string{ownStories, "everyday", "prefeval", "sessions", "vaults"}, set)
}

// reportLives prints, for each kind of prompt in the stories and vaults, the share that recall got right.
func reportLives(trials []trial) {
	shares := map[[2]string]*fraction{}
	for _, t := range trials {
		key := [2]string{t.set, cmp.Or(t.category, "off-topic")}
		if isLife(t.set) && shares[key] == nil {
			shares[key] = new(fraction)
		}
		if isLife(t.set) {
			shares[key].add(t.kept > 0 || t.right == 0 && !t.injected)
		}
	}
	categories := []string{"direct", "buried", "partial", "keywords", "reworded", "task", "update", "howto", "fix", "dated", "quiet", "ordinary", "off-topic"}
	printHeader("Recall: answered, or for the last three left alone", append([]string{"Set"}, categories...)...)
	for _, set := range []string{ownStories, "everyday", "prefeval", "sessions", "vaults"} {
		row := []any{set}
		for _, category := range categories {
			row = append(row, cmp.Or(shares[[2]string{set, category}], new(fraction)))
		}
		printRow(row...)
	}
}

func isModelWritten(set string) bool {
	return set == "techtalk" || isLife(set) || isReworded(set) || strings.HasPrefix(set, "notes")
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
			if isLife(t.set) || name != t.set && isModelWritten(t.set) {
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
		if t.right == 0 && t.kind != unanswered && t.injected || t.kind == asked && t.kept == 0 {
			fmt.Printf("miss\t%s\t%s\t%t\t%d\t%.200q\n", t.set, t.category, t.injected, len(t.judged[0])+10*len(t.judged[1]), t.text)
		}
	}
}
