package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"memfs"
	"memfs/internal/parallel"
	"memfs/internal/store"
	"memfs/recall"
)

// kind is what a prompt should get.
type kind int

const (
	asked      kind = iota // its evidence
	buried                 // its evidence, although a paragraph of other text comes first
	offTopic               // nothing
	unanswered             // nothing: it is a question about the user, but this archive lacks the answer
)

// A trial is one prompt put to `recall`.
type trial struct {
	kind                  kind
	set, language, source string
	text                  string
	fold                  int
	// right is how many right answers search had in its top three, and kept how many of those recall gave.
	right, kept int
	injected    bool
	// judged holds the gate's features for each passage that could have opened it usefully.
	judged [][]float32
}

// smallArchives cuts the notes into archives of three and twelve lines. The other notes' questions go unanswered there.
func smallArchives(corpora []*corpus) (small []*corpus) {
	for _, c := range corpora {
		for _, size := range []int{3, 12} {
			for start := 0; c.set == "notes" && start+size <= len(c.turns); start += size {
				part := &corpus{set: fmt.Sprintf("notes, %d lines", size), language: c.language, fold: c.fold, turns: c.turns[start : start+size]}
				for i, q := range c.questions {
					if slices.ContainsFunc(part.turns, func(t turn) bool { return t.ID == q.Evidence[0] }) {
						part.questions = append(part.questions, q)
					} else if i%(12/size) == 0 {
						part.unanswerable = append(part.unanswerable, q)
					}
				}
				small = append(small, part)
			}
		}
	}
	slices.SortStableFunc(small, func(a, b *corpus) int { return strings.Compare(b.set, a.set) })
	return small
}

// runTrials puts to each archive its questions, plain and buried, and the off-topic prompts of its language and fold.
func runTrials(corpora []*corpus, prompts []prompt, models [folds]*recall.Model) []trial {
	return slices.Concat(parallel.Map(corpora, func(c *corpus) (trials []trial) {
		f := c.open(rows)
		defer f.Close()
		run := func(k kind, q question, text, source string, right []string) {
			f.Model = models[q.fold]
			f.askedAt(q)
			t := trial{kind: k, set: c.set, language: c.language, source: source, text: text, fold: q.fold}
			t.record(f.recall(text), right)
			trials = append(trials, t)
		}
		random := rand.New(rand.NewPCG(uint64(len(c.turns)), uint64(len(c.turns[0].Text))))
		paragraphs := slices.DeleteFunc(slices.Clone(prompts), func(p prompt) bool { return p.language != c.language || len(p.Text) < 200 })
		for _, q := range c.questions {
			if right := f.rightAnswers(q, models[q.fold]); len(right) > 0 {
				run(asked, q, q.Question, "", right)
				gap := []string{"\n\n", "\n", " "}[random.IntN(3)]
				run(buried, q, paragraphs[random.IntN(len(paragraphs))].Text+gap+q.Question, "", right)
			}
		}
		for _, q := range c.unanswerable {
			q.fold = c.fold
			run(unanswered, q, q.Question, "", nil)
		}
		for _, p := range prompts {
			// There are hundreds of small archives, so each gets a sample.
			if (p.language == c.language) != (c.set == "cross-language") && (p.fold == c.fold || c.fold < 0) && random.IntN(30) < len(c.turns) {
				run(offTopic, question{fold: p.fold}, p.Text, p.source, nil)
			}
		}
		return trials
	})...)
}

// rightAnswers returns the ids of the evidence in search's top three.
func (f *folder) rightAnswers(q question, model *recall.Model) (ids []string) {
	f.Model = model
	f.askedAt(q)
	for _, hit := range f.search(q.Question, recall.Options{Limit: 3}) {
		if f.isEvidence(q, hit) {
			ids = append(ids, hit.ID)
		}
	}
	return ids
}

func (t *trial) record(result store.Answers, right []string) {
	isRight := func(hit memfs.Hit) bool { return slices.Contains(right, hit.ID) }
	t.right, t.injected = len(right), len(result.Hits) > 0
	for _, hit := range result.Hits {
		if isRight(hit) {
			t.kept++
		}
	}
	for _, verdict := range result.Verdicts {
		if len(right) == 0 || slices.ContainsFunc(verdict.Candidates, isRight) {
			for _, hit := range verdict.Candidates {
				t.judged = append(t.judged, hit.GateFeatures)
			}
		}
	}
}
