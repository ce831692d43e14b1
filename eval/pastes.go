package main

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"memfs/internal/linear"
	"memfs/internal/parallel"
	"memfs/internal/paste"
	"memfs/internal/text"
)

// A pasteCase is a prompt, and the range of it that is not the user's own.
type pasteCase struct {
	prompt string
	other  text.Span
}

func loadPasteCases() (cases []pasteCase) {
	for _, row := range slices.Concat(readTable("pastes/*.txt"), readTable("messages/*.lasting.tsv"), readTable("messages/*.passing.tsv")) {
		plain := strings.NewReplacer("⟦", "", "⟧", "").Replace
		c := pasteCase{prompt: plain(row[0])}
		if start := strings.Index(row[0], "⟦"); start >= 0 {
			c.other = text.Span{Start: start, End: len(plain(row[0][:strings.LastIndex(row[0], "⟧")]))}
		}
		cases = append(cases, c)
	}
	return append(cases, recombined(cases)...)
}

// recombined puts other words under each lead-in, since it is the lead-in that should tell whose they are.
func recombined(cases []pasteCase) (more []pasteCase) {
	const copies, farApart = 1, 40
	random, bodies := rand.New(rand.NewPCG(2, 3)), map[bool][]string{}
	for _, row := range readTable("messages/*.lasting.tsv") {
		bodies[text.HasCJK(row[0])] = append(bodies[text.HasCJK(row[0])], row[0])
	}
	// Most long prompts are several things of the user's own.
	own := slices.DeleteFunc(slices.Clone(cases), func(c pasteCase) bool { return c.other.End > 0 })
	for range len(own) {
		at, gaps := random.IntN(len(own)-farApart), []string{" ", "\n", "\n\n"}
		prompt := own[at].prompt
		for range 1 + random.IntN(3) {
			prompt += gaps[random.IntN(len(gaps))] + own[at+random.IntN(farApart)].prompt
		}
		more = append(more, pasteCase{prompt: prompt})
	}
	for _, c := range cases {
		if body := c.other.Of(c.prompt); body != "" {
			bodies[text.HasCJK(body)] = append(bodies[text.HasCJK(body)], body)
		}
	}
	for _, c := range slices.Repeat(cases, copies) {
		choices := bodies[text.HasCJK(c.prompt)]
		body := choices[random.IntN(len(choices))]
		lead, rest, _ := strings.Cut(c.prompt, "\n")
		if c.other.Start > 0 {
			prompt := c.prompt[:c.other.Start] + body + c.prompt[c.other.End:]
			more = append(more, pasteCase{prompt, text.Span{Start: c.other.Start, End: c.other.Start + len(body)}})
		} else if rest != "" && c.other.End == 0 {
			more = append(more, pasteCase{prompt: lead + "\n\n"[:1+one(rest[0] == '\n')] + body})
		}
	}
	return more
}

// fitPastes maximises the likelihood of the right run of sentences among all runs and none.
func fitPastes(cases []pasteCase) linear.Weights {
	const epochs, rate, dropped = 12, 0.12, 0.25
	model, random := newSparseModel(linear.Size), rand.New(rand.NewPCG(1, 3))
	all := parallel.Map(cases, func(c pasteCase) paste.Choices { return paste.ChoicesIn(c.prompt) })
	for range epochs {
		for _, i := range random.Perm(len(cases)) {
			c, other := all[i], cases[i].other
			var features [3][][]linear.Feature
			var sums [3][]float32
			for part, lists := range [][][]linear.Feature{c.First, c.Among, c.Last} {
				for _, list := range lists {
					list = thinned(list, dropped, random)
					features[part], sums[part] = append(features[part], list), append(sums[part], model.sum(list)/(1-dropped))
				}
			}
			runs, scores, right := [][2]int{{}}, []float32{0}, 0
			for from := range c.Spans {
				score := sums[0][from]
				for to := from; to < len(c.Spans); to++ {
					score += sums[1][to]
					runs, scores = append(runs, [2]int{from, to}), append(scores, score+sums[2][to])
					startsIt := c.Spans[from].End > other.Start && (from == 0 || c.Spans[from-1].End <= other.Start)
					if other.End > 0 && startsIt && c.Spans[to].Start < other.End {
						right = len(runs) - 1
					}
				}
			}
			slopes := [3][]float32{make([]float32, len(c.Spans)), make([]float32, len(c.Spans)), make([]float32, len(c.Spans))}
			for n, share := range softmax(scores)[1:] {
				run, slope := runs[n+1], share-float32(one(n+1 == right))
				slopes[0][run[0]] += slope
				slopes[2][run[1]] += slope
				for at := run[0]; at <= run[1]; at++ {
					slopes[1][at] += slope
				}
			}
			for part := range features {
				for n, list := range features[part] {
					model.step(list, slopes[part][n], rate)
				}
			}
		}
	}
	return model.stored()
}

func refitPastes() {
	check(os.WriteFile("internal/paste/weights.bin", []byte(fitPastes(loadPasteCases())), 0o644))
}
