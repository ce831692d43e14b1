package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"memfs"
	"memfs/internal/store"
	"memfs/recall"
)

// kind is what a prompt should get.
type kind int

const (
	asked      kind = iota // its evidence
	buried                 // its evidence, although a paragraph of other text comes first
	offTopic               // nothing
	ordinary               // nothing: it is one of the person's own requests
	unanswered             // nothing: it is a question about the user, but this archive lacks the answer
)

// A trial is one prompt put to `recall`.
type trial struct {
	kind                  kind
	set, language, source string
	// text is the prompt, and category what a story calls it.
	text, category string
	fold           int
	// right is how many right answers search had in its top three, and kept how many of those recall gave.
	right, kept int
	injected    bool
	// judged holds each gate's features for the passages that could have opened it usefully, and wrong for the others.
	judged, wrong [recall.GateKinds][][]float32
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

// runTrials puts to each archive its questions, plain and buried, its ordinary requests, and the off-topic prompts
// of its language and fold.
func runTrials(corpora []*corpus, prompts []prompt, models [folds]*recall.Model, withMeaning bool) []trial {
	return slices.Concat(eachCorpus(corpora, func(c *corpus) (trials []trial) {
		f := c.open(rows)
		defer f.Close()
		f.Settings.Meaning = withMeaning
		run := func(k kind, q question, source string, right int) {
			f.Model = models[q.fold]
			t := trial{kind: k, set: c.set, language: c.language, source: source, text: q.Question, category: q.Kind, fold: q.fold, right: right}
			t.record(f.recall(q), func(hit memfs.Hit) bool { return f.isEvidence(q, hit) })
			trials = append(trials, t)
		}
		random := rand.New(rand.NewPCG(uint64(len(c.turns)), uint64(len(c.questions))))
		paragraphs := slices.DeleteFunc(slices.Clone(prompts), func(p prompt) bool { return p.language != c.language || len(p.Text) < 200 })
		for _, q := range c.questions {
			right := 1
			if c.dir == "" {
				right = f.rightAnswers(q, models[q.fold])
			}
			if right > 0 {
				run(asked, q, "", right)
			}
			if right > 0 && (c.dir == "" || q.Kind == "direct") {
				gap := []string{"\n\n", "\n", " "}[random.IntN(3)]
				q.Question, q.Kind = paragraphs[random.IntN(len(paragraphs))].Text+gap+q.Question, "buried"
				run(buried, q, "", right)
			}
		}
		for _, q := range c.ordinary {
			if !recall.IsAcknowledgement(q.Question) {
				run(ordinary, q, "", 0)
			}
		}
		for _, q := range c.unanswerable {
			q.fold = c.fold
			run(unanswered, q, "", 0)
		}
		for _, p := range prompts {
			// There are hundreds of small archives and dozens of stories, so each gets a sample.
			if (p.language == c.language) != (c.set == "cross-language") && (p.fold == c.fold || c.fold < 0) && random.IntN(30) < cmp.Or(len(c.turns), 8) {
				run(offTopic, question{Question: p.Text, fold: p.fold}, p.source, 0)
			}
		}
		return trials
	})...)
}

// rightAnswers counts the evidence in search's top three.
func (f *folder) rightAnswers(q question, model *recall.Model) (count int) {
	f.Model = model
	for _, hit := range f.search(q, recall.Options{Limit: 3}) {
		count += one(f.isEvidence(q, hit))
	}
	return count
}

func (t *trial) record(result store.Answers, isRight func(memfs.Hit) bool) {
	t.injected = len(result.Hits) > 0
	for _, hit := range result.Hits {
		t.kept = min(t.kept+one(isRight(hit)), t.right)
	}
	for _, verdict := range result.Verdicts {
		for i, hit := range verdict.Candidates {
			switch {
			case i >= 3 && !hit.GateKind.Is(recall.ForLasting):
			case t.right == 0 || isRight(memfs.Hit{Line: hit.Line, Passage: hit.Passage}):
				t.judged[hit.GateKind] = append(t.judged[hit.GateKind], hit.GateFeatures)
			default:
				t.wrong[hit.GateKind] = append(t.wrong[hit.GateKind], hit.GateFeatures)
			}
		}
	}
}
