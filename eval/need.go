package main

import (
	"math/rand/v2"
	"os"
	"slices"

	"memfs/internal/linear"
	"memfs/internal/text"
	"memfs/recall"
)

// refitNeed fits the prior on whether a prompt needs memory. It sees only messages that the gate is not fitted on.
func refitNeed() {
	const epochs, rate, dropped = 6, 0.08, 0.2
	type example struct {
		linear.Input
		needs bool
	}
	var examples []example
	add := func(needs bool, prompts ...string) {
		for _, prompt := range prompts {
			examples = append(examples, example{recall.NeedInput(text.Plain(text.Cut(prompt, 600))), needs})
		}
	}
	for _, row := range readTable("messages/*.lasting.tsv") {
		add(true, row[5], row[6])
	}
	for _, row := range readTable("meaning/pairs-*.tsv") {
		add(true, row[1], row[3])
	}
	for _, row := range readTable("meaning/personal-*.tsv") {
		add(true, row[0])
	}
	for _, row := range slices.Concat(readTable("messages/*.passing.tsv"), readTable("work/en-*.tsv"), readTable("work/zh*.tsv"), readTable("meaning/general-*.tsv")) {
		add(false, row[0])
	}
	model, random := newSparseModel(linear.SizeWithValues), rand.New(rand.NewPCG(1, 11))
	for range epochs {
		for _, i := range random.Perm(len(examples)) {
			e := examples[i]
			e.Features = thinned(e.Features, dropped, random)
			model.stepInput(&e.Input, (sigmoid(model.score(&e.Input))-float32(one(e.needs)))*float32(2-one(e.needs)), rate)
		}
	}
	check(os.WriteFile("recall/need.bin", []byte(model.stored()), 0o644))
}
