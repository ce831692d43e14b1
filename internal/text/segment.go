package text

import "memfs/internal/text/words"

// A Segment is one word of a run of Chinese characters.
type Segment struct {
	Span
	words.Use
}

// UnlistedRarity is assumed for a word that the usage table lacks.
const UnlistedRarity = 21

// Segments cuts the run s[span] of CJK characters into its most probable sequence of words.
// The index holds only characters and pairs; this tells a question's real words from pairs that straddle two.
func Segments(s string, run Span) []Segment {
	const longest = 4
	var folded []rune
	var offsets []int
	for i, r := range run.Of(s) {
		folded, offsets = append(folded, foldCJK(r)), append(offsets, run.Start+i)
	}
	offsets = append(offsets, run.End)

	type step struct {
		cost, next int
		use        words.Use
	}
	best := make([]step, len(folded)+1)
	for i := len(folded) - 1; i >= 0; i-- {
		best[i] = step{best[i+1].cost + UnlistedRarity, i + 1, words.Use{Part: words.Name, Rarity: UnlistedRarity}}
		if script := kanaOf(folded[i]); script != nil && i+1 < len(folded) && kanaOf(folded[i+1]) == script {
			best[i] = best[i+1] // the table has no such words, and a run of one script is mostly one
			continue
		}
		for j := i + 1; j <= min(i+longest, len(folded)); j++ {
			if use, ok := words.Usage(string(folded[i:j])); ok && use.Rarity+best[j].cost <= best[i].cost {
				best[i] = step{use.Rarity + best[j].cost, j, use}
			}
		}
	}
	var segments []Segment
	for i := 0; i < len(folded); i = best[i].next {
		segments = append(segments, Segment{Span{offsets[i], offsets[best[i].next]}, best[i].use})
	}
	return segments
}
