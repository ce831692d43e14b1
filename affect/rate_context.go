package affect

import (
	"math"
	"strings"

	"memfs/affect/tables"
)

// following returns up to limit cues after cues[i], within its clause.
func following(cues []Cue, i, limit int) []Cue {
	end := i + 1
	for end < len(cues) && end <= i+limit && cues[end].clause == cues[i].clause && !cues[end].mark {
		end++
	}
	return cues[i+1 : end]
}

// weighDegree applies "very", "slightly" and "as hell" to the words that they modify.
func weighDegree(cues []Cue) {
	const stronger, weaker = 1.4, 0.7
	for i := range cues {
		cue := &cues[i]
		if cue.Is(tables.Trailer) && i > 0 && cues[i-1].graded() {
			cues[i-1].scale(stronger, stronger)
			cues[i-1].stressed = true
			cue.scale(0, 0)
			continue
		}
		if !cue.Is(tables.Booster | tables.Softener) {
			continue
		}
		next := following(cues, i, 2)
		for j := range next {
			if !next[j].graded() || next[j].Is(tables.Negator) {
				continue
			}
			if cue.Is(tables.Booster) {
				next[j].scale(stronger, stronger)
				next[j].stressed = true
			} else {
				next[j].scale(weaker, weaker)
			}
			cue.scale(0, 1) // the 好 of 好难过 and the "damn" of "damn good" have no valence of their own
			break
		}
	}
}

// weighNegation turns round the first feeling after a negator. "Not good" is nearly bad,
// whereas "not terrible" is only a little good.
func weighNegation(cues []Cue) {
	const reach = 4
	for i := range cues {
		// 好用不好用 asks; it does not deny.
		if !cues[i].Is(tables.Negator) || i > 0 && i+1 < len(cues) && cues[i-1].Key == cues[i+1].Key {
			continue
		}
		next := following(cues, i, reach)
		for j := range next {
			cue := &next[j]
			if cue.Is(tables.Negator) {
				break
			}
			if !cue.graded() || cue.ValenceWeight == 0 {
				continue
			}
			turn := -0.25
			if cue.Valence > 0 {
				turn = -0.7
			}
			if cue.stressed && j > 0 { // "not very good"
				turn /= 2
			}
			cue.scale(turn, 0.6)
			cue.negated = true
			cues[i].scale(0, 1)
			break
		}
	}
}

// weighClauses discounts what is supposed, conceded or followed by "but", and the pleasant words of a
// question. It strengthens what is exclaimed.
func weighClauses(cues []Cue) {
	for i := range cues {
		switch cue := cues[i]; {
		case cue.Is(tables.Aside):
			next := following(cues, i, len(cues))
			for j := range next {
				next[j].scale(0.5, 0.8)
				next[j].supposed = true
			}
		case cue.Is(tables.Contrast):
			for j := range cues {
				if cues[j].sentence == cue.sentence && j < i {
					cues[j].scale(0.5, 1)
				} else if cues[j].clause == cue.clause {
					cues[j].scale(1.2, 1)
				}
			}
		case cue.mark && strings.ContainsAny(cue.Key, "!?"):
			for j := i - 1; j >= 0 && cues[j].sentence == cue.sentence; j-- {
				if strings.Contains(cue.Key, "!") {
					cues[j].scale(1.25, 1)
				} else if cues[j].clause == cue.clause && cues[j].Valence > 0 {
					cues[j].scale(0.4, 1)
					cues[j].supposed = true
				}
			}
		}
	}
}

// weighWorkTalk quietens technical talk and requests, whose words name a subject ("kill the process",
// "write a sad poem") and seldom a feeling. Thanks, insults and what the writer says of themselves still count.
func weighWorkTalk(cues []Cue, hadCode bool) {
	const (
		personal    = tables.Praise | tables.Scolding | tables.Affection | tables.Casual
		plainlyFelt = 0.25 // valence
	)
	if !hadCode && !isWorkTalk(cues) && !isFactualQuestion(cues) {
		return
	}
	for i := range cues {
		switch cue := &cues[i]; {
		case cue.Is(tables.Jargon) && !cue.stressed:
			cue.scale(0, 0)
		case cue.Key == "!": // cheerful in chat, but not in an order
			cue.scale(0, 1)
		case cue.Is(personal) && !comesAfter(cues, i, tables.Request), cue.mark && cue.Key != "?", isVerdict(cues, i):
		case math.Abs(cue.Valence) >= plainlyFelt && (cue.stressed || isEmoji(cue.Key) || comesAfter(cues, i, tables.Me)):
		default:
			cue.scale(0.2, 0.2)
		}
	}
}

func isWorkTalk(cues []Cue) bool {
	const cuesPerTerm = 40 // one stray "file" does not make a long story technical
	terms := 0
	for i, cue := range cues {
		if cue.Is(tables.Request) && (i == 0 || cues[i-1].sentence != cue.sentence || cues[i-1].Key == "please") {
			return true
		}
		if cue.Is(tables.Technical) {
			terms++
		}
	}
	return terms*cuesPerTerm >= len(cues)
}

// isFactualQuestion recognises a lone question that is about neither party: "Why did the dinosaurs die out?"
func isFactualQuestion(cues []Cue) bool {
	for _, cue := range cues {
		if cue.Is(tables.You | tables.Me) {
			return false
		}
		if cue.Key == "?" {
			return cue.sentence == 0 && cues[len(cues)-1].sentence == 0
		}
	}
	return false
}

func isEmoji(key string) bool { return !strings.ContainsFunc(key, isWordRune) && !isHan(key) }

// comesAfter reports whether one of the few cues before cues[i], in its clause, has any of the roles.
func comesAfter(cues []Cue, i int, roles tables.Role) bool {
	const reach = 4
	for j := i - 1; j >= max(0, i-reach) && cues[j].clause == cues[i].clause; j-- {
		if cues[j].Is(roles) {
			return true
		}
	}
	return false
}
