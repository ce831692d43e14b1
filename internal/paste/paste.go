// Package paste divides a prompt into what the user typed and what they pasted, attached, quoted or play-acted.
//
// Lines are marked by the host's tags and by their own shape (lines.go). Prose is known by its quotation marks
// (quotes.go), by a plain lead-in (leadin.go), or by the words around it (prose.go).
package paste

import (
	"strings"
	"sync"

	"memfs/internal/linear"
	"memfs/internal/text"
)

// A Part is a run of whole sentences.
type Part struct {
	text.Span
	// Typed is set for the user's own words.
	Typed bool
}

// A unit is a sentence of a prompt.
type unit struct {
	text.Span
	// breaks counts the line ends before it, up to 2.
	breaks int
	// marked is set if its line gives it away, and other once it is known not to be typed.
	marked, other bool
}

var cueWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("pastes") })

// folded is the start of a text, where the cues are. Looking no further keeps the work small.
func folded(s string) string {
	const longest = 400
	return text.Fold(text.Cut(s, longest))
}

func cuesIn(s string) text.Matches { return cueWords().Find(folded(s)) }

// Divide returns the parts of a prompt, in order. A sentence that is partly someone else's counts as theirs.
func Divide(prompt string) []Part { return DivideBy(linear.Weights(weights), prompt) }

func newDivision(prompt string) *division {
	d := &division{prompt: prompt}
	marked, end := markedSpans(prompt), 0
	for _, sentence := range text.Sentences(prompt) {
		for len(marked) > 0 && marked[0].End <= sentence.Start {
			marked = marked[1:]
		}
		u := unit{Span: sentence, breaks: min(2, strings.Count(prompt[end:sentence.Start], "\n"))}
		u.marked = len(marked) > 0 && marked[0].Start < sentence.End
		u.other, end = u.marked, sentence.End
		d.units = append(d.units, u)
	}
	return d
}

// DivideBy is Divide with other weights than those that memfs ships.
func DivideBy(w linear.Weights, prompt string) (parts []Part) {
	d := newDivision(prompt)
	d.markQuotations()
	d.markProse(w)
	for _, u := range d.units {
		if last := len(parts) - 1; last >= 0 && parts[last].Typed != u.other {
			parts[last].End = u.End
		} else {
			parts = append(parts, Part{u.Span, !u.other})
		}
	}
	return parts
}

// Typed returns only the user's own words.
func Typed(prompt string) string {
	var typed []string
	for _, part := range Divide(prompt) {
		if part.Typed {
			typed = append(typed, part.Of(prompt))
		}
	}
	return strings.Join(typed, "\n")
}

// InPlay reports whether a prompt is said in a role, and whether the next will be, given whether a game was under way.
func InPlay(prompt string, playing bool) (now, next bool) {
	cues := cuesIn(prompt)
	switch {
	case cues.Has("stops"):
		return false, false
	case playing:
		return true, true
	case !cues.Has("play", "pretend"):
		return false, false
	}
	opening := cuesIn(text.Sentences(prompt)[0].Of(prompt))
	return opening.Has("pretend") && opening.Has("role"), opening.Has("play")
}
