package consolidate

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"memfs/internal/text"
)

//go:embed related.txt
var relatedFile string

// related gives, for each word, the line of classes and the line of matters that list it.
var related = sync.OnceValues(func() (classes, matters map[string]string) {
	above, below, _ := strings.Cut(relatedFile, "[matters]")
	return linesByWord(above), linesByWord(below)
})

func linesByWord(list string) map[string]string {
	lines := make(map[string]string, strings.Count(list, " "))
	for line := range strings.Lines(list) {
		if _, entries, ok := strings.Cut(line, ":"); ok && line[0] != '#' {
			for entry := range strings.FieldsSeq(entries) {
				lines[entry] = line
			}
		}
	}
	return lines
}

// A matter is a line of words that speak of the same thing, such as "live" and "relocated".
type matter struct {
	// words is the line as it stands in the list.
	words string
	// at is the word of the text that brings it up.
	at text.Span
}

// relate looks up the class of each word, and the matters that the text brings up.
func (w *wording) relate() {
	classes, matters := related()
	note := func(span text.Span) {
		if line := matters[strings.TrimSuffix(span.Of(w.lower), "'s")]; line != "" {
			w.matters = append(w.matters, matter{line, span})
		}
	}
	for i, next := range w.words {
		if !next.isQuantity() {
			w.words[i].class, _, _ = strings.Cut(classes[next.Of(w.lower)], ":")
			note(next.Span)
		}
	}
	for _, cue := range w.cues { // 搬到 is a cue and no word
		if w.lower[cue.Start] >= utf8.RuneSelf && isAny(cue, "change", "becomes", "stops") {
			note(cue.Span)
		}
	}
}

// usual returns the words with which the matter is usually stated: those before the colon.
func (m matter) usual() string {
	first, _, _ := strings.Cut(m.words, ":")
	return first
}

func (m matter) mentionedIn(lower string) bool {
	return slices.ContainsFunc(strings.Fields(m.usual()), func(word string) bool { return strings.Contains(lower, word) })
}

// loneValue returns the only word of a text that says "we use" a member of a class.
func (w *wording) loneValue() (value word, ok bool) {
	if content := w.content(); len(content) == 1 && w.cues.Has("uses") {
		value = w.words[content[0]]
	}
	return value, value.class != ""
}

// implied returns words to search for besides the text's own: "I moved to Bristol" is about where I live.
func (w *wording) implied() (more string) {
	if value, lone := w.loneValue(); lone { // "I use Emacs now" is about whichever editor I used
		classes, _ := related()
		_, more, _ = strings.Cut(classes[value.Of(w.lower)], ":")
	}
	for _, m := range w.matters {
		more += " " + m.usual()
	}
	return more
}

// sharesMatter reports whether a word of this text speaks of something that the other text brings up too.
func (w *wording) sharesMatter(it word, other *wording) bool {
	for _, ours := range w.matters {
		for _, theirs := range other.matters {
			if ours.at == it.Span && ours.words == theirs.words {
				return true
			}
		}
	}
	return false
}
