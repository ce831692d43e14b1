// Package secret finds credentials and <private> text, so that they are never stored, indexed or shown.
package secret

import (
	"strings"

	"memfs/internal/text"
)

// Placeholder stands where a secret was.
const Placeholder = "[masked]"

const fill = "\x1a"

// Mask returns s with each secret and all <private> text replaced by Placeholder.
func Mask(s string) string { return Collapse(Blank(s)) }

// Blank overwrites secrets and keeps every length and line end, so that a position in the result is a position in s.
// It returns s itself when there is nothing to hide.
func Blank(s string) string { return blank(s, append(credentials(s), privateSpans(s)...)) }

func blank(s string, spans []text.Span) string {
	if len(spans) == 0 {
		return s
	}
	blanked := []byte(s)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if s[i] != '\n' && s[i] != '\r' {
				blanked[i] = fill[0]
			}
		}
	}
	return string(blanked)
}

// Blanked reports whether Blank hid anything in s.
func Blanked(s string) bool { return strings.Contains(s, fill) }

// Collapse turns each stretch that Blank overwrote into one Placeholder.
func Collapse(s string) string {
	if !Blanked(s) {
		return s
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(s, fill)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString(Placeholder)
		stretch := len(rest) - len(strings.TrimLeft(rest, fill+"\r\n"))
		s = rest[strings.LastIndex(rest[:stretch], fill)+1:]
	}
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
