package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"memfs/internal/text/words"
)

// Phrases finds the entries of a word list in folded text: English ones as whole words, Chinese ones anywhere.
// In the list, ^ before an entry ties it to the start of a clause and $ after it to the end.
type Phrases struct {
	byStart map[string][]phrase // by first word or character, longest first
}

type phrase struct {
	text           string
	groups         []string
	atStart, atEnd bool
}

// A Match is a phrase that was found, and the groups that list it.
type Match struct {
	Span
	Groups []string
}

// Is reports whether the phrase is listed under group.
func (m Match) Is(group string) bool { return slices.Contains(m.Groups, group) }

// LoadPhrases reads the named word list.
func LoadPhrases(name string) *Phrases {
	p := &Phrases{byStart: make(map[string][]phrase, 256)}
	for group, entry := range words.Groups(name) {
		next := phrase{groups: []string{group}}
		entry, next.atStart = strings.CutPrefix(entry, "^")
		next.text, next.atEnd = strings.CutSuffix(entry, "$")
		key := firstUnit(next.text)
		list := p.byStart[key]
		at := 0
		for at < len(list) && len(list[at].text) >= len(next.text) {
			at++
		}
		same := slices.IndexFunc(list, func(o phrase) bool {
			return o.text == next.text && o.atStart == next.atStart && o.atEnd == next.atEnd
		})
		if same >= 0 {
			list[same].groups = append(list[same].groups, group)
		} else {
			p.byStart[key] = slices.Insert(list, at, next)
		}
	}
	return p
}

// At returns the longest phrase that starts at s[i].
func (p *Phrases) At(s string, i int) (Match, bool) {
	var match Match
	for _, candidate := range p.byStart[firstUnit(s[i:])] {
		end := i + len(candidate.text)
		if end < match.End {
			break
		}
		if !strings.HasPrefix(s[i:], candidate.text) || end < len(s) && isLatin(s[end-1]) && isLatin(s[end]) {
			continue
		}
		if candidate.atStart && !clauseEdge(utf8.DecodeLastRuneInString(strings.TrimRight(s[:i], " "))) ||
			candidate.atEnd && !clauseEdge(utf8.DecodeRuneInString(strings.TrimLeft(s[end:], " "))) {
			continue
		}
		if match.Groups == nil {
			match = Match{Span{i, end}, candidate.groups}
		} else {
			match.Groups = slices.Concat(match.Groups, candidate.groups)
		}
	}
	return match, match.Groups != nil
}

// Matches is the phrases found in one text, from left to right.
type Matches []Match

// Find returns the phrases in s. A longer phrase hides those inside it.
func (p *Phrases) Find(s string) Matches {
	var found Matches
	for i := 0; i < len(s); {
		if s[i] == ' ' {
			i++
		} else if match, ok := p.At(s, i); ok {
			found, i = append(found, match), match.End
		} else {
			i += len(firstUnit(s[i:]))
		}
	}
	return found
}

// First returns the leftmost match listed under group.
func (ms Matches) First(group string) (Match, bool) {
	for _, m := range ms {
		if m.Is(group) {
			return m, true
		}
	}
	return Match{}, false
}

// Has reports whether any match is listed under one of the groups.
func (ms Matches) Has(groups ...string) bool {
	return slices.ContainsFunc(ms, func(m Match) bool { return slices.ContainsFunc(groups, m.Is) })
}

// Covers reports whether a match listed under group holds all of span.
func (ms Matches) Covers(group string, span Span) bool {
	return slices.ContainsFunc(ms, func(m Match) bool { return m.Start <= span.Start && span.End <= m.End && m.Is(group) })
}

// HasPhrase reports whether folded text holds a phrase: an English one as whole words, a Chinese one anywhere.
func HasPhrase(s, phrase string) bool {
	for from := 0; ; from++ {
		at := strings.Index(s[from:], phrase)
		if at < 0 {
			return false
		}
		from += at
		end := from + len(phrase)
		joinsBefore := from > 0 && isLatin(s[from-1]) && isLatin(s[from])
		joinsAfter := end < len(s) && isLatin(s[end-1]) && isLatin(s[end])
		if !joinsBefore && !joinsAfter {
			return true
		}
	}
}

// firstUnit returns the Latin word, or else the single character, that s starts with.
func firstUnit(s string) string {
	end := 0
	for end < len(s) && isLatin(s[end]) {
		end++
	}
	if end == 0 {
		_, end = utf8.DecodeRuneInString(s)
	}
	return s[:end]
}

func isLatin(c byte) bool { return c >= 'a' && c <= 'z' }

func clauseEdge(r rune, size int) bool { return size == 0 || !isWordRune(r) && !IsCJK(r) && r != '\'' }
