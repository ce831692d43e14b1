package main

import (
	"math/rand/v2"
	"os"
	"slices"

	"memfs/internal/linear"
	"memfs/internal/reply"
)

var replyKinds = []string{reply.Done: "done", reply.Cause: "cause", reply.Fact: "fact", reply.Open: "open", reply.Moment: "moment", reply.Filler: "filler"}

func fitReplies(rows [][]string) reply.Model {
	const epochs, rate, dropped = 10, 0.12, 0.2
	model, random := newSparseModel(linear.Size), rand.New(rand.NewPCG(1, 9))
	for range epochs {
		for _, i := range random.Perm(len(rows)) {
			features, scores := reply.Features(rows[i][1]), make([]float32, reply.Kinds)
			for kind := range features {
				features[kind] = thinned(features[kind], dropped, random)
				scores[kind] = model.sum(features[kind]) / (1 - dropped)
			}
			for kind, share := range softmax(scores) {
				model.step(features[kind], share-float32(one(replyKinds[kind] == rows[i][0])), rate)
			}
		}
	}
	return reply.Model(model.stored())
}

// reportReplies measures on a fifth of the sentences, with a model fitted on the rest.
func reportReplies(refit bool) {
	rows := readTable("work/replies.tsv")
	rand.New(rand.NewPCG(2, 9)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	model, right, shown := fitReplies(rows[len(rows)/5:]), map[string]*fraction{}, map[string]*fraction{}
	for _, kind := range replyKinds {
		right[kind], shown[kind] = new(fraction), new(fraction)
	}
	for _, row := range rows[:len(rows)/5] {
		chances := model.Chances(row[1])
		right[row[0]].add(replyKinds[slices.Index(chances[:], slices.Max(chances[:]))] == row[0])
		shown[row[0]].add(reply.Part{Chances: chances}.Lasts(false))
	}
	printHeader("Sentences of replies", "Kind", "Named rightly", "May be shown")
	for _, kind := range replyKinds {
		printRow(kind, right[kind], shown[kind])
	}
	if refit {
		check(os.WriteFile("internal/reply/weights.bin", []byte(fitReplies(rows)), 0o644))
	}
}
