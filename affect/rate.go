package affect

import (
	"math"

	"memfs/affect/tables"
)

// NeutralArousal is the arousal of a message that shows no feeling.
const NeutralArousal = 0.3

// A Rating says how a message feels.
type Rating struct {
	Valence float64 `json:"valence"` // -1, unpleasant, to 1, pleasant
	Arousal float64 `json:"arousal"` // 0, calm, to 1, agitated
	Kind    Kind    `json:"kind,omitempty"`
}

// Rate rates a message in Chinese or English. It passes over code and pasted logs, and reads only
// the ends of a very long message.
func Rate(message string) Rating { return RateWith(tables.Builtin(), message) }

// RateWith is Rate with another table, such as one fitted without the rows that it is measured on.
func RateWith(table tables.Table, message string) Rating {
	cues := Cues(table, message)
	var valence, arousal float64
	for _, cue := range cues {
		valence += cue.ValenceWeight * cue.Valence
		arousal += cue.ArousalWeight * cue.Arousal
	}
	valence = math.Tanh(valence)
	arousal = max(0, NeutralArousal+(1-NeutralArousal)*math.Tanh(arousal))
	return Rating{toThousandths(valence), toThousandths(arousal), kindOfMessage(cues, valence)}
}

// toThousandths keeps ratings short in JSON. Adding 0 turns -0 into 0.
func toThousandths(x float64) float64 { return math.Round(x*1000)/1000 + 0 }
