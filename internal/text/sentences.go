package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"memfs/internal/text/words"
)

// A Span is a range of bytes in a text.
type Span struct{ Start, End int }

// Of returns the span's part of s.
func (p Span) Of(s string) string { return s[p.Start:p.End] }

// Trim returns the span without the white space at its ends.
func (p Span) Trim(s string) Span {
	left := strings.TrimLeftFunc(p.Of(s), unicode.IsSpace)
	p.Start = p.End - len(left)
	p.End = p.Start + len(strings.TrimRightFunc(left, unicode.IsSpace))
	return p
}

var abbreviation = words.Lookup("abbreviations")

// Sentences splits s after sentence punctuation, and at line ends that do not merely wrap a sentence. A link stays whole.
func Sentences(s string) []Span { return sentences(s, linkEnd) }

// SentencesThroughLinks splits as memfs 93ea9ac did, whose events name sentences by their words.
func SentencesThroughLinks(s string) []Span {
	return sentences(s, func(_ string, at int) int { return at })
}

// linkEnd returns where the link ends that starts at s[at], or else at.
func linkEnd(s string, at int) int {
	const longest = 590
	rest := Cut(s[at:], longest)
	closer := "]]"
	if !strings.HasPrefix(rest, "[[") {
		text := strings.IndexByte(rest, ']')
		if text < 0 || !strings.HasPrefix(rest[text:], "](") {
			return at
		}
		at, rest, closer = at+text, rest[text:], ")"
	}
	if end := strings.Index(rest, closer); end >= 0 && !strings.Contains(rest[:end], "\n") {
		return at + end + len(closer)
	}
	return at
}

func sentences(s string, linkEnd func(string, int) int) []Span {
	var spans []Span
	start, link := 0, 0
	cut := func(end int) {
		if span := (Span{start, end}).Trim(s); span.End > span.Start {
			spans = append(spans, span)
		}
		start = end
	}
	for i, r := range s {
		if i < start || i < link && r != '\n' {
			continue
		}
		switch r {
		case '[':
			link = linkEnd(s, i)
		case '\n':
			if !wraps(s[start:i], s[i+1:]) {
				cut(i)
			}
		case '。', '！', '？':
			cut(afterClosers(s, i))
		case '.', '!', '?':
			end := afterClosers(s, i)
			next, _ := utf8.DecodeRuneInString(s[end:])
			if (unicode.IsSpace(next) || r != '.' && IsCJK(next)) && (r != '.' || !abbreviates(s[start:i])) {
				cut(end)
			}
		}
	}
	cut(len(s))
	return spans
}

// wraps recognises hard-wrapped prose: a long line that stops in mid-sentence, then a lower-case word.
func wraps(before, after string) bool {
	const narrowestWrap = 50
	after = strings.TrimLeft(after, " ")
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " \r"))
	return len(before) >= narrowestWrap && after != "" && after[0] >= 'a' && after[0] <= 'z' && (last == ',' || unicode.IsLower(last))
}

func afterClosers(s string, i int) int {
	return len(s) - len(strings.TrimLeft(s[i:], `.!?。！？"'”’）)」』*`))
}

// abbreviates reports whether a full stop after s belongs to Dr., e.g. or a list number.
func abbreviates(s string) bool {
	s = s[max(0, len(s)-8):]
	word := s[strings.LastIndexAny(s, " (\n")+1:]
	if strings.TrimSpace(s) == word && len(word) <= 2 && strings.Trim(word, "0123456789") == "" {
		return true
	}
	return abbreviation(strings.ToLower(word)) != ""
}

// Pieces splits s into spans of at most limit bytes, at sentence ends where it can and between characters where not.
func Pieces(s string, limit int) []Span {
	if len(s) <= limit {
		return []Span{{0, len(s)}}
	}
	var pieces []Span
	for _, sentence := range ShortSentences(s, limit) {
		if last := len(pieces) - 1; last >= 0 && sentence.End-pieces[last].Start <= limit {
			pieces[last].End = sentence.End
		} else {
			pieces = append(pieces, sentence)
		}
	}
	return pieces
}

// ShortSentences is Sentences, with any sentence over limit bytes cut up further.
func ShortSentences(s string, limit int) []Span {
	var spans []Span
	for _, sentence := range Sentences(s) {
		for sentence.End-sentence.Start > limit {
			head := Cut(sentence.Of(s), limit)
			if link := strings.LastIndexByte(strings.TrimRight(head, "["), '['); link > 1 && linkEnd(sentence.Of(s), link-strings.Count(head[link-1:link], "[")) > len(head) {
				head = strings.TrimSuffix(head[:link], "[")
			} else if gap := strings.LastIndexAny(head, " ，；、"); gap > limit/2 {
				_, size := utf8.DecodeRuneInString(head[gap:])
				head = head[:gap+size]
			}
			spans = append(spans, Span{sentence.Start, sentence.Start + len(head)})
			sentence.Start += len(head)
		}
		spans = append(spans, sentence)
	}
	return spans
}

// Cut returns at most limit bytes of s, ending between characters.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for back := 1; back < utf8.UTFMax && limit > 0 && !utf8.RuneStart(s[limit]); back++ {
		limit--
	}
	return s[:limit]
}

// Clauses splits a sentence at commas, semicolons, colons and dashes, and at the spaces that Chinese is typed with in their place.
func Clauses(s string) (clauses []Span) {
	start, previous := 0, rune(0)
	cut := func(end, next int) {
		if span := (Span{start, end}).Trim(s); span.End > span.Start {
			clauses = append(clauses, span)
		}
		start = next
	}
	for i, r := range s {
		after := i + utf8.RuneLen(r)
		next, _ := utf8.DecodeRuneInString(s[min(after, len(s)):])
		switch r {
		case '，', '；', '：', '—':
			cut(i, after)
		case ',', ';', ':':
			if next == ' ' || IsCJK(next) || IsCJK(previous) {
				cut(i, after)
			}
		case '-', '–':
			if previous == ' ' && next == ' ' {
				cut(i, after)
			}
		case ' ':
			if IsCJK(previous) && IsCJK(next) {
				cut(i, after)
			}
		}
		previous = r
	}
	cut(len(s), len(s))
	return clauses
}
