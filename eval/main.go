// Command eval measures memfs beside its baselines, prints the tables of docs/evaluation.md, and refits the weights.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	affecteval "memfs/eval/affect"
	"memfs/recall"
)

// The sources of off-topic prompts.
const public, modelWritten = "public", "model-written"

// scratch holds every folder, cache and binary of a run.
var scratch string

func main() {
	data := flag.String("data", "../shared/data", "the folder of public data sets")
	only := flag.String("only", "quality,gate,lasting,changes,replies,need,targets,pastes,corrections,forgetting,sessions,planted,affect,speed,scale,bulk,calls", "the parts to run")
	refit := flag.Bool("refit", false, "rewrite the weights of the parts that are run")
	brief := flag.Bool("brief", false, "leave out the baselines and the slower checks")
	misses := flag.Bool("misses", false, "list the cases that went wrong")
	keep := flag.Bool("keep", false, "keep the generated folders, for profiling")
	flag.Parse()
	log.SetFlags(0)
	if _, err := os.Stat(filepath.Join(*data, "recall")); err != nil {
		log.Fatalf("eval: no data sets in %s; docs/evaluation.md says where they come from, and -data where they are", *data)
	}
	scratch = must(os.MkdirTemp("", "memfs-eval"))
	if *keep {
		log.Println("eval: keeping", scratch)
	} else {
		defer os.RemoveAll(scratch)
	}
	wanted := func(part string) bool { return slices.Contains(strings.Split(*only, ","), part) }
	binary := buildMemfs()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData", "AppData"} {
		check(os.Setenv(name, scratch))
	}
	corpora := loadCorpora(*data, "eval/testdata")
	prompts := append(loadPrompts(*data, public), loadPrompts("eval/testdata", modelWritten)...)

	if wanted("quality") || wanted("gate") || wanted("lasting") || wanted("targets") {
		messages := loadMessages(loadStories(*data), prompts)
		if lastingModels = heldOutLasting(messages); wanted("lasting") {
			reportLasting(messages, lastingModels, *misses)
		}
		if wanted("lasting") && *refit {
			ship("consolidate/lasting/weights.bin", fitLasting(messages, func(message) bool { return true }), lastingModels[0], lastingModels[1])
		}
	}
	if wanted("quality") || wanted("gate") {
		t := newTrainer(append(corpora, loadLives(*data, prompts)...))
		var heldOut [folds]*recall.Model
		for left := range folds {
			heldOut[left] = t.fit(func(_ string, fold int) bool { return fold != left })
		}
		if wanted("quality") {
			reportQuality(t, heldOut, *brief, *misses)
		}
		if wanted("gate") {
			gateAndRefit(t, heldOut, prompts, *refit, *misses)
		}
	}
	if wanted("pastes") && *refit {
		refitPastes()
	}
	if wanted("replies") {
		reportReplies(*refit)
	}
	if wanted("need") && *refit {
		refitNeed()
	}
	if wanted("targets") && *refit {
		refitTargets()
	}
	if wanted("changes") {
		pairs := loadPairs(loadStories(*data))
		reportChanges(pairs, *misses)
		if *refit {
			const noFold = math.MinInt
			without := func(left int) string { return string(fitChanges(pairs, func(p pair) bool { return p.fold != left })) }
			ship("consolidate/change/weights.bin", without(noFold), without(0), without(1))
		}
	}
	if wanted("corrections") {
		reportCorrections(prompts, *brief, *misses)
	}
	if wanted("forgetting") {
		reportForgetting()
	}
	if wanted("sessions") {
		reportSessions(prompts, *misses)
	}
	if wanted("planted") {
		reportPlanted(corpora, prompts, *misses)
	}
	if wanted("affect") {
		if *refit {
			check(affecteval.Refit(*data))
		}
		fmt.Print("\nAffect: Pearson r\n\n")
		check(affecteval.Report(*data))
	}
	if wanted("speed") {
		shapes := []shape{{1e6, 100}, {100e6, 730}, {10e6, 730}, {1e6, 1}, {100e6, 1}}
		if *brief {
			shapes = shapes[:2]
		}
		reportSpeed(binary, corpora, shapes)
	}
	if wanted("scale") {
		reportScale(binary, corpora)
	}
	if wanted("bulk") {
		reportBulk(binary, corpora)
	}
	if wanted("calls") {
		reportCalls(binary, corpora)
	}
}

func gateAndRefit(t *trainer, heldOut [folds]*recall.Model, prompts []prompt, refit, misses bool) {
	corpora := append(smallArchives(t.corpora), t.corpora...)
	trials := runTrials(corpora, prompts, heldOut, true)
	for left, model := range heldOut {
		fitGates(model, 0, trials, func(t trial) bool { return t.fold != left })
	}
	if refit {
		model := t.fit(func(string, int) bool { return true })
		use := func(trial) bool { return true }
		fitGates(model, 0, trials, use)
		fitGates(model, recall.ForWords, runTrials(corpora, prompts, heldOut, false), use)
		ship("recall/weights.txt", model.String(), heldOut[0].String(), heldOut[1].String())
		ship("recall/trees.bin", model.Trees, heldOut[0].Trees, heldOut[1].Trees)
	}
	trials = runTrials(corpora, prompts, heldOut, true)
	reportGate(trials)
	if reportLives(trials); misses {
		printGateMisses(trials)
	}
}

var heldOutFolder = flag.String("heldout", "", "with -refit, also write the weights that have not seen each fold, under 0 and 1 in this folder")

// ship writes a file of weights. A binary that is built with one of the others can be measured on the fold that it lacks.
func ship[T ~string](path string, weights T, withoutFold ...T) {
	check(os.WriteFile(path, []byte(weights), 0o644))
	for fold := 0; *heldOutFolder != "" && fold < len(withoutFold); fold++ {
		other := filepath.Join(*heldOutFolder, fmt.Sprint(fold), path)
		check(os.MkdirAll(filepath.Dir(other), 0o755))
		check(os.WriteFile(other, []byte(withoutFold[fold]), 0o644))
	}
}

func printHeader(title string, columns ...string) {
	fmt.Printf("\n%s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func printRow(cells ...any) {
	for _, cell := range cells {
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

func check(err error) {
	if err != nil {
		os.RemoveAll(scratch)
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
