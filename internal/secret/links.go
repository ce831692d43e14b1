package secret

import (
	"strings"

	"memfs/internal/text"
)

// A link is what stands between a label and a value, from the weakest to the strongest.
type link uint8

const (
	apart    link = iota // nothing, or a space
	listed               // a comma, a bar or a bracket
	said                 // "is", 改成
	colon                // also a flag, or a line of its own
	assigned             // =, =>, an element's content
)

// skipLink passes the punctuation and the joining words after a label.
func skipLink(s string, l label) (how link, i int) {
	const longest = 80
	i = l.End
	if strings.HasSuffix(s[:l.Start], "<") {
		if end := strings.IndexByte(text.Cut(s[i:], longest), '>'); end >= 0 {
			return assigned, runEnd(s, i+end+1, among(" \t\r\n"))
		}
	}
	if strings.HasPrefix(s[i:], `\"`) {
		i++
	}
	i = runEnd(s, i, among("\"'`*])?"))
	if s[l.Start] == '-' {
		how = colon
	}
	for i-l.End < longest {
		i = runEnd(s, i, among(" \t"))
		mark, found := linkAt(s, i, how)
		if mark == "" {
			break
		}
		how, i = max(how, found), i+len(mark)
	}
	return how, i
}

var marks = []struct {
	text string
	link link
}{
	{":=", assigned}, {"=>", assigned}, {"->", said}, {"=", assigned}, {"＝", assigned}, {":-", colon},
	{":**", colon}, {"：**", colon}, {":", colon}, {"：", colon}, {"||", listed}, {"??", listed}, {"|", listed}, {",", listed},
	{"，", listed}, {"- ", listed}, {"→", said}, {"</key>", listed}, {"<string>", assigned}, {"<value>", assigned},
}

// linkAt returns the next piece of a link, given what it is so far.
func linkAt(s string, i int, sofar link) (string, link) {
	const longestAside = 40
	rest := s[i:]
	if strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "::") {
		return "", apart
	}
	for _, m := range marks {
		if strings.HasPrefix(rest, m.text) {
			return m.text, m.link
		}
	}
	for _, joiner := range joiners() {
		if hasPrefixFold(rest, joiner) && (!isLetter(joiner[0]) || runEnd(rest, 0, alphanumericOr("_-@#")) == len(joiner)) {
			return joiner, said
		}
	}
	if opening, closing := bracketAt(rest); opening != "" && sofar == apart {
		end := strings.Index(text.Cut(rest, longestAside), closing)
		if end < 0 || isMadeUp(rest[len(opening):end]) || among(`"'`)(rest[len(opening)]) {
			return opening, listed
		}
		return rest[:end+len(closing)], apart
	}
	// The value may be on the next line, or in a block of code.
	gap := rest[:runEnd(rest, 0, among(" \t\r\n"))]
	if fence := strings.HasPrefix(rest[len(gap):], "```"); fence && sofar >= said {
		return rest[:runEnd(rest, len(gap), alphanumericOr("`"))], apart
	}
	if standsAlone(s, i+len(gap)) || strings.HasPrefix(rest[len(gap):], "<") || sofar == listed {
		return gap, apart
	}
	return "", apart
}

func bracketAt(s string) (opening, closing string) {
	for _, pair := range [][2]string{{"(", ")"}, {"（", "）"}} {
		if strings.HasPrefix(s, pair[0]) {
			return pair[0], pair[1]
		}
	}
	return "", ""
}

// standsAlone reports whether one word is all that is left of a line.
func standsAlone(s string, i int) bool {
	end := runEnd(s, i, isGraphic)
	rest := runEnd(s, end, among(" \t\r"))
	return end > i && s[end-1] != ':' && (rest == len(s) || s[rest] == '\n' || s[rest] == '#')
}
