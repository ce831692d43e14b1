package affect

import (
	"math"
	"strings"
	"unicode/utf8"

	"memfs/affect/tables"
)

// A Cue is a word, phrase or mark in a message, with how much its entry counts there.
// A rating is the weighted sum of its cues, which is what lets a table be fitted by regression.
type Cue struct {
	Key string
	tables.Entry
	ValenceWeight, ArousalWeight float64

	sentence, clause  int
	mark              bool // is punctuation, or a way of writing
	negated, stressed bool
	supposed          bool // stands in an aside
}

// gradedValence is the least valence of a word that carries feeling, as against a faint fitted leaning.
const gradedValence = 0.1

func (c *Cue) graded() bool { return !c.mark && math.Abs(c.Valence) >= gradedValence }

func (c *Cue) scale(valence, arousal float64) {
	c.ValenceWeight *= valence
	c.ArousalWeight *= arousal
}

// Cues returns the cues in a message, weighted for their context.
func Cues(table tables.Table, message string) []Cue {
	prose, hadBlocks := proseOf(message)
	atoms, hadIdentifiers := atomsOf(prose)
	cues := cuesOf(table, atoms)
	weighDegree(cues)
	weighNegation(cues)
	weighClauses(cues)
	weighWorkTalk(cues, hadBlocks || hadIdentifiers)
	cues = append(cues, styleCues(table, atoms, cues)...)
	weighLength(cues)
	return cues
}

// cuesOf looks the atoms up, and numbers their sentences and clauses.
func cuesOf(table tables.Table, atoms []atom) []Cue {
	cues := make([]Cue, 0, len(atoms)+styleCueCount)
	sentence, clause := 0, 0
	for i := 0; i < len(atoms); {
		first := atoms[i]
		key, entry, length := longestEntry(table, atoms[i:])
		endsSentence := strings.Trim(key, ".!?。…\n") == ""
		endsClause := endsSentence || strings.Trim(key, ",;:、~—") == ""
		// Chinese chat is often punctuated with spaces.
		if entry.Is(tables.Contrast) || first.spaced && i > 0 && isHan(first.folded) && isHan(atoms[i-1].folded) {
			clause++
		}
		cue := Cue{Key: key, Entry: entry, ValenceWeight: 1, ArousalWeight: 1, sentence: sentence, clause: clause, mark: endsClause}
		if cue.graded() && (first.shouted || first.stretched) {
			cue.scale(1.3, 1.3)
		}
		cues = append(cues, cue)
		if endsClause {
			clause++
		}
		if endsSentence {
			sentence++
		}
		i += length
	}
	return cues
}

func isHan(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return r >= 0x4E00 && r <= 0x9FFF
}

const styleCueCount = 3

// styleCues returns the cues for how a message is written: in capitals, stretched or with intensifiers.
func styleCues(table tables.Table, atoms []atom, cues []Cue) []Cue {
	var shout, stretch, boost float64
	for i, a := range atoms {
		// One word in capitals is usually an acronym.
		if a.shouted && i > 0 && atoms[i-1].shouted {
			shout += 0.5
		}
		if a.stretched {
			stretch = 1
		}
	}
	for _, cue := range cues {
		if cue.stressed {
			boost = 1
		}
	}
	var style []Cue
	add := func(key string, weight float64) {
		if weight > 0 {
			entry, _, _ := table.Find(key)
			style = append(style, Cue{Key: key, Entry: entry, ArousalWeight: weight, mark: true, clause: -1})
		}
	}
	add("<shout>", min(shout, 1))
	add("<stretch>", stretch)
	add("<boost>", boost)
	return style
}

// weighLength makes a word count for less in a long message, and for less each time that it recurs.
func weighLength(cues []Cue) {
	const shortMessage = 10.0 // cues
	share := 1.25 / math.Sqrt(1+float64(len(cues))/shortMessage)
	for i := range cues {
		times := 1.0
		for j := range i {
			if cues[j].Key == cues[i].Key {
				times++
			}
		}
		if cues[i].mark {
			cues[i].scale(share/times, 1/times)
		} else {
			cues[i].scale(share/times, share/times)
		}
	}
}
