package secret

import (
	"bytes"
	"strings"

	"memfs/internal/text"
)

const privateOpen, privateClose = "<private>", "</private>"

// privateSpans finds <private> elements. One that is never closed runs to the end: the writer meant it to be hidden.
func privateSpans(s string) []text.Span {
	var t Tracker
	return t.privateSpans(s)
}

// A Tracker follows a file line by line and tells when it is inside text that must be masked as a whole.
type Tracker struct {
	depth    int // open <private> elements
	keyBytes int // how much further a key block may run
}

// Inside reports whether the lines so far stop inside <private> text or a key block.
func (t *Tracker) Inside() bool { return t.depth > 0 || t.keyBytes > 0 }

// Private reports whether the lines so far stop inside <private> text.
func (t *Tracker) Private() bool { return t.depth > 0 }

// Feed takes the next line.
func (t *Tracker) Feed(line []byte) {
	if bytes.IndexByte(line, '<') >= 0 {
		t.privateSpans(string(line))
	}
	if t.keyBytes > 0 && bytes.Contains(line, []byte(keyEnd)) {
		t.keyBytes = 0
	} else if t.keyBytes -= len(line); bytes.HasSuffix(bytes.TrimSpace(line), []byte("PRIVATE KEY-----")) && bytes.Contains(line, []byte(keyBegin)) {
		t.keyBytes = longestKeyBlock
	}
}

func (t *Tracker) privateSpans(s string) []text.Span {
	var spans []text.Span
	for i := 0; ; i++ {
		next := strings.IndexByte(s[i:], '<')
		if next < 0 {
			return spans
		}
		i += next
		switch {
		case hasPrefixFold(s[i:], privateOpen) && (i == 0 || s[i-1] != '`'): // in backticks it is being talked about
			if t.depth++; t.depth == 1 {
				spans = append(spans, text.Span{Start: i, End: len(s)})
			}
		case t.depth > 0 && hasPrefixFold(s[i:], privateClose):
			if t.depth--; t.depth == 0 && len(spans) > 0 {
				spans[len(spans)-1].End = i + len(privateClose)
			}
		}
	}
}
