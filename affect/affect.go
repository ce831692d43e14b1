// Package affect keeps a mood of two numbers, valence and arousal. Each message is rated (rate.go) and pulls the mood
// towards its rating; between messages the mood decays to its baseline. The mood sets a tone, and nothing else.
package affect

import (
	"math"
	"time"
)

const (
	// BaselineArousal is where arousal rests. Valence rests at 0.
	BaselineArousal = 0.3
	halfLife        = 7 * time.Hour
	// Memory is how long a message counts. By then less than a millionth of its effect is left.
	Memory = 6 * 24 * time.Hour
)

// A Mood is valence, from -1 to 1, and arousal, from 0 to 1, at a time.
type Mood struct {
	Valence float64   `json:"valence"`
	Arousal float64   `json:"arousal"`
	At      time.Time `json:"at,omitzero"`
	Trigger *Trigger  `json:"trigger"`
}

// A Trigger is the message that last moved the mood.
type Trigger struct {
	ID   string    `json:"id"`
	Kind Kind      `json:"kind"`
	At   time.Time `json:"at"`
}

// Baseline is the mood when nothing has happened.
func Baseline() Mood { return Mood{Arousal: BaselineArousal} }

// Decayed returns the mood at a later time, with no message in between.
func (m Mood) Decayed(now time.Time) Mood {
	left := math.Exp2(-float64(max(now.Sub(m.At), 0)) / float64(halfLife))
	m.Valence, m.Arousal, m.At = m.Valence*left, BaselineArousal+(m.Arousal-BaselineArousal)*left, now
	if m.Trigger != nil && now.Sub(m.Trigger.At) > Memory {
		m.Trigger = nil
	}
	return m
}

// pushes gives what each kind of message adds to its rating.
func pushes(kind Kind) (valence, arousal float64) {
	switch kind {
	case Praise:
		return 0.4, 0.1
	case Scolding:
		return -0.5, 0.3
	case Affection:
		return 0.35, 0.35
	case Serious:
		return 0, -0.15
	case Casual:
		return 0.15, 0.25
	}
	return 0, 0
}

// After returns the mood just after a message. It moves part of the way to where the message points, so it can
// never run away, and matter-of-fact messages calm it. routine marks a "thanks" or "great" that only keeps work going.
func (m Mood) After(id string, at time.Time, r Rating, routine bool) Mood {
	const pull, calmPull, noticeable = 0.35, 0.1, 0.25
	m = m.Decayed(at)
	valence, arousal := pushes(r.Kind)
	valence, arousal = min(max(valence+r.Valence, -1), 1), min(max(BaselineArousal+arousal+1.5*(r.Arousal-NeutralArousal), 0), 1)
	if routine {
		valence, arousal = min(valence, 0.3), min(arousal, 0.5)
	}
	share := calmPull
	if r.Kind != "" && r.Kind != Serious || math.Abs(valence) > noticeable || arousal-BaselineArousal > noticeable {
		share = pull
	}
	if share == pull || r.Kind != "" {
		m.Trigger = &Trigger{id, r.Kind, at}
	}
	m.Valence, m.Arousal = m.Valence+share*(valence-m.Valence), m.Arousal+share*(arousal-m.Arousal)
	return m
}

// Tone names how to speak, or is "" near the baseline. A mood that hovers at a border keeps its previous tone.
func (m Mood) Tone(previous string) string {
	past := func(tone string, value, border float64) bool {
		return value >= border || tone == previous && value >= border-0.08
	}
	switch {
	case past("subdued", -m.Valence, 0.35):
		return "subdued"
	case past("lively", m.Valence, 0.35) && past("lively", m.Arousal, 0.6):
		return "lively"
	case past("relaxed", m.Valence, 0.35):
		return "relaxed"
	case past("quick", m.Arousal, 0.7):
		return "quick"
	}
	return ""
}
