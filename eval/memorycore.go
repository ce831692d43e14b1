package main

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// searchMemoryCore ranks by dsh-memory-core's later formula, with a turn as its chunk and no decay:
// BM25 over pairs of characters, whatever the script.
func searchMemoryCore(c *corpus) (answers [][]string) {
	const k1, b = 1.2, 0.75
	ignored := strings.Fields("用户 我的 什么 怎么 这个 那个 就是 还是 可以 已经 一个 不是 没有 我们 你们 他们 现在 然后 因为 所以")
	type holder struct{ turn, count int }
	holders, lengths, average := map[string][]holder{}, make([]float64, len(c.turns)), 0.0
	for i, t := range c.turns {
		lengths[i] = float64(len([]rune(t.paragraph())))
		average += lengths[i] / float64(len(c.turns))
		for gram, count := range grams(t.paragraph()) {
			holders[gram] = append(holders[gram], holder{i, count})
		}
	}
	for _, q := range c.questions {
		scores := map[int]float64{}
		for _, gram := range slices.Sorted(maps.Keys(grams(q.Question))) {
			if slices.Contains(ignored, gram) {
				continue
			}
			df := float64(len(holders[gram]))
			idf := math.Log(1 + (float64(len(c.turns))-df+0.5)/(df+0.5))
			for _, h := range holders[gram] {
				scores[h.turn] += idf * (k1 + 1) * float64(h.count) / (float64(h.count) + k1*(1-b+b*lengths[h.turn]/average))
			}
		}
		best := slices.SortedFunc(maps.Keys(scores), func(x, y int) int { return cmp.Or(cmp.Compare(scores[y], scores[x]), x-y) })
		var ids []string
		for _, i := range best[:min(depth, len(best))] {
			ids = append(ids, c.turns[i].ID)
		}
		answers = append(answers, ids)
	}
	return answers
}

func grams(s string) map[string]int {
	runes, counts := []rune(strings.ToLower(strings.Join(strings.Fields(s), ""))), map[string]int{}
	for i := 1; i < len(runes); i++ {
		counts[string(runes[i-1:i+1])]++
	}
	return counts
}
