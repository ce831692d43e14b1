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
	// byStart has the place in all of the longest phrase with some first word or character.
	byStart map[string]int32
	// all starts with an empty phrase, which ends each chain.
	all []phrase
}

type phrase struct {
	text           string
	groups         []string
	atStart, atEnd bool
	// next is the place of the next longest with the same start. A chain spares every prompt thousands of small lists.
	next int32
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
	entries := words.Count(name)
	p := &Phrases{byStart: make(map[string]int32, entries/2), all: make([]phrase, 1, entries+1)}
	var groups []string
	for group, entry := range words.Groups(name) {
		if groups == nil || groups[0] != group {
			groups = []string{group}
		}
		added := phrase{groups: groups}
		entry, added.atStart = strings.CutPrefix(entry, "^")
		added.text, added.atEnd = strings.CutSuffix(entry, "$")
		p.add(added)
	}
	return p
}

func (p *Phrases) add(added phrase) {
	key := firstUnit(added.text)
	before := int32(0)
	for added.next = p.byStart[key]; len(p.all[added.next].text) >= len(added.text); added.next = p.all[before].next {
		before = added.next
		if same := &p.all[before]; same.text == added.text && same.atStart == added.atStart && same.atEnd == added.atEnd {
			same.groups = slices.Concat(same.groups, added.groups)
			return
		}
	}
	if place := int32(len(p.all)); before == 0 {
		p.byStart[key] = place
	} else {
		p.all[before].next = place
	}
	p.all = append(p.all, added)
}

// At returns the longest phrase that starts at s[i].
func (p *Phrases) At(s string, i int) (Match, bool) {
	var match Match
	for place := p.byStart[firstUnit(s[i:])]; place != 0; place = p.all[place].next {
		candidate := &p.all[place]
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
