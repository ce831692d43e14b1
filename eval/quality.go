package main

import (
	"fmt"
	"slices"

	"memfs/internal/parallel"
	"memfs/recall"
)

const depth = 10

// A score sums hit@1 and R@10 over questions.
type score struct{ first, found, questions float64 }

// add takes the ids of the turns that were returned, best first.
func (s *score) add(q question, turns []string) {
	s.questions++
	if len(turns) > 0 && slices.Contains(q.Evidence, turns[0]) {
		s.first++
	}
	for _, id := range q.Evidence {
		if slices.Contains(turns, id) {
			s.found += 1 / float64(len(q.Evidence))
		}
	}
}

func (s score) String() string {
	return fmt.Sprintf("%.3f / %.3f", s.first/s.questions, s.found/s.questions)
}

// A searcher answers all of a corpus's questions.
type searcher func(*corpus) [][]string

func memfsSearcher(l layout, modelFor func(c *corpus, q question) *recall.Model) searcher {
	return func(c *corpus) (answers [][]string) {
		f := c.open(l)
		defer f.Close()
		for _, q := range c.questions {
			f.Model = modelFor(c, q)
			var turns []string
			for _, hit := range f.search(q, recall.Options{Limit: depth}) {
				turns = append(turns, f.turnAt[hit.Line])
			}
			answers = append(answers, turns)
		}
		return answers
	}
}

func measure(corpora []*corpus, search searcher) map[string]score {
	scores := map[string]score{}
	for i, answers := range parallel.Map(corpora, search) {
		s := scores[corpora[i].set]
		for j, q := range corpora[i].questions {
			s.add(q, answers[j])
		}
		scores[corpora[i].set] = s
	}
	return scores
}

// printMisses lists the questions whose first hit is no evidence, with that hit and the evidence, for error analysis.
func printMisses(corpora []*corpus, search searcher) {
	for i, answers := range parallel.Map(corpora, search) {
		c := corpora[i]
		texts := map[string]string{}
		for _, t := range c.turns {
			texts[t.ID] = t.paragraph()
		}
		for j, q := range c.questions {
			if rank := slices.IndexFunc(answers[j], func(id string) bool { return slices.Contains(q.Evidence, id) }); rank != 0 {
				fmt.Printf("miss\t%s\t%s\t%d\t%s\t%.200s\t%.200s\n", c.set, q.Category, rank, q.Question, texts[q.Evidence[0]], texts[append(answers[j], "")[0]])
			}
		}
	}
}

// reportQuality prints hit@1 / R@10 for each set. Every memfs column uses weights that never saw the archive measured.
func reportQuality(t *trainer, heldOut [folds]*recall.Model, brief, misses bool) {
	corpora := slices.DeleteFunc(slices.Clone(t.corpora), func(c *corpus) bool { return c.dir != "" })
	byFold := func(_ *corpus, q question) *recall.Model { return heldOut[q.fold] }
	header, searchers := []string{"Set", "Questions", "memfs, JSONL"}, []searcher{memfsSearcher(rows, byFold)}
	if !brief {
		withoutSet := map[string]*recall.Model{}
		for _, left := range setNames(corpora) {
			withoutSet[left] = t.fit(func(set string, _ int) bool { return set != left })
		}
		header = append(header, "memfs, Markdown", "memfs, whole set left out", "FTS5 at its best", "dsh-memory-core")
		searchers = append(searchers, memfsSearcher(paragraphs, byFold),
			memfsSearcher(rows, func(c *corpus, _ question) *recall.Model { return withoutSet[c.set] }), searchFTS5, searchMemoryCore)
	}
	if misses {
		printMisses(corpora, searchers[0])
	}
	var columns []map[string]score
	for _, search := range searchers {
		columns = append(columns, measure(corpora, search))
	}
	printHeader("Quality: hit@1 / R@10", header...)
	for _, set := range setNames(corpora) {
		row := []any{set, columns[0][set].questions}
		for _, column := range columns {
			row = append(row, column[set])
		}
		printRow(row...)
	}
}
