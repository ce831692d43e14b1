package recall

import (
	"slices"
	"strings"

	"memfs/internal/text"
)

const (
	// longestPart is more than any question takes. Beyond it a prompt is a question plus something pasted.
	longestPart = 600
	mostParts   = 4
	// promptEnds is how much of each end of a huge prompt is looked at: people ask before or after what they paste.
	promptEnds = 64 << 10
)

// A part is a stretch of a prompt that may be the question.
type part struct {
	text  string
	whole bool
}

// partsOf returns the stretches of a prompt worth judging alone: the whole if it is short, its last
// line and sentence, its questions, and its first sentence.
func partsOf(prompt string) []part {
	prompt = strings.TrimSpace(prompt)
	if len(prompt) > 2*promptEnds {
		prompt = text.Cut(prompt, promptEnds) + "\n" + strings.ToValidUTF8(prompt[len(prompt)-promptEnds:], "")
	}
	var parts []part
	add := func(s string) {
		s = strings.TrimSpace(s)
		known := slices.ContainsFunc(parts, func(p part) bool { return p.text == s })
		if !known && len(s) <= longestPart && len(parts) < mostParts && !IsAcknowledgement(s) {
			parts = append(parts, part{s, s == prompt})
		}
	}
	add(prompt)
	sentences := text.ShortSentences(prompt, longestPart)
	if len(sentences) < 2 {
		return parts
	}
	add(prompt[strings.LastIndexByte(prompt, '\n')+1:])
	for _, sentence := range slices.Backward(sentences) {
		if isQuestion(sentence.Of(prompt)) {
			add(sentence.Of(prompt))
		}
	}
	add(sentences[len(sentences)-1].Of(prompt))
	if len(prompt) > longestPart {
		add(sentences[0].Of(prompt))
	}
	return parts
}
