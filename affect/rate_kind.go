package affect

import "memfs/affect/tables"

// A Kind says what a message does to its listener. Most messages have none.
type Kind string

// The kinds of message.
const (
	Praise    Kind = "praise"
	Scolding  Kind = "scolding"
	Affection Kind = "affection"
	Serious   Kind = "serious" // asks for help or reports trouble
	Casual    Kind = "casual"
)

// kindOfMessage names the kind that the cues suggest, if the valence of the whole bears it out:
// "thanks, but it is still broken and I hate it" is no praise.
func kindOfMessage(cues []Cue, valence float64) Kind {
	const distinct = 0.15 // valence
	var seen tables.Entry
	for i, cue := range cues {
		switch {
		case cue.Is(tables.Serious):
			seen.Roles |= tables.Serious
		case cue.negated || cue.supposed || cue.ValenceWeight == 0:
		case isVerdict(cues, i):
			seen.Roles |= cue.Roles
		default:
			seen.Roles |= cue.Roles &^ (tables.Approval | tables.Insult)
		}
	}
	switch {
	case seen.Is(tables.Scolding|tables.Insult) && valence <= -distinct:
		return Scolding
	case seen.Is(tables.Affection) && valence > -distinct:
		return Affection
	case seen.Is(tables.Praise|tables.Approval) && valence >= distinct:
		return Praise
	case seen.Is(tables.Serious):
		return Serious
	case seen.Is(tables.Casual):
		return Casual
	}
	return ""
}

// isVerdict reports whether cues[i] judges the listener or their work: "you idiot", "this code is
// brilliant" or a bare "perfect", but not "the weather is terrible" or "make it beautiful".
func isVerdict(cues []Cue, i int) bool {
	if !cues[i].Is(tables.Approval | tables.Insult) {
		return false
	}
	start := i
	for start > 0 && cues[start-1].clause == cues[i].clause {
		start--
	}
	others := 0
	for j := start; j < len(cues) && cues[j].clause == cues[i].clause && !cues[j].mark; j++ {
		if j < i && cues[j].Is(tables.Request|tables.Me) {
			return false
		}
		if j != i && !cues[j].Is(tables.Booster|tables.Trailer|tables.Filler|tables.Technical) && !isEmoji(cues[j].Key) {
			others++
		}
	}
	return others == 0 || comesAfter(cues, i, tables.You) || cues[start].Is(tables.This) && i-start <= 5
}
