package secret

import (
	"slices"
	"strings"
	"unicode/utf8"

	"memfs/internal/text"
)

// A value is what may be a secret, without its quotes.
type value struct {
	text.Span
	quoted bool
}

var quotes = [][2]string{{`\"`, `\"`}, {`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"「", "」"}, {"**", "**"}}

// readValue reads a quoted string, or else a run of ASCII without the punctuation that follows it.
func readValue(s string, at int) value {
	rest := text.Cut(s[at:], longestToken)
	for _, pair := range quotes {
		if inside, opens := strings.CutPrefix(rest, pair[0]); opens {
			if end := strings.Index(inside, pair[1]); end >= 0 && !strings.Contains(inside[:end], "\n") {
				return value{text.Span{Start: at + len(pair[0]), End: at + len(pair[0]) + end}, true}
			}
			at, rest = at+len(pair[0]), inside
		}
	}
	end := 0
	for end < len(rest) && isGraphic(rest[end]) && !endsValue(rest[end:]) {
		end++
	}
	return value{Span: text.Span{Start: at, End: at + len(strings.TrimRight(rest[:end], `.,;:)]}?\`))}}
}

// endsValue recognises a quote, a closing tag, an escaped line end and the next field of a query or connection string.
func endsValue(rest string) bool {
	if rest[0] == '&' || rest[0] == ';' || rest[0] == ',' {
		name := runEnd(text.Cut(rest, 40), 1, alphanumericOr("_ "))
		return name > 1 && strings.HasPrefix(rest[name:], "=")
	}
	return among("\"'`")(rest[0]) || strings.HasPrefix(rest, "</") || strings.HasPrefix(rest, `\n`) || strings.HasPrefix(rest, `\r`)
}

// partsOf splits a name at its marks and capitals, and gives each part in lower case.
func partsOf(name string) (parts []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		inPart := i < len(name) && isAlphanumeric(name[i])
		capital := inPart && i > start && isUpper(name[i]) && (!isUpper(name[i-1]) || i+2 < len(name) && isLower(name[i+1]) && isLower(name[i+2]))
		if i > start && (!inPart || capital) {
			parts, start = append(parts, strings.ToLower(name[start:i])), i
		}
		if !inPart {
			start = i + 1
		}
	}
	return parts
}

func withoutDigits(word string) string { return strings.TrimRight(word, "0123456789") }

// isBlank recognises what stands in for a secret: $TOKEN, <password>, ****, your-key-here.
func isBlank(v string) bool {
	if len(v) < 3 || strings.Contains(v, fill) || strings.Contains(v, "...") || strings.Contains(v, "…") {
		return true
	}
	name := runEnd(v, 1, alphanumericOr("_"))
	switch {
	case among("<{[(")(v[0]) && strings.ContainsAny(v, ">}])") || among("<{[]})")(v[0]) && !hasDigit(v):
		return true
	case v[0] == '$' && (name == 1 && among("{(")(v[1]) || strings.ToUpper(v) == v || !hasDigit(v)):
		return true
	case among("%#@:!")(v[0]) && (!hasDigit(v) || among("{(")(v[1])), strings.Contains(v, "${"), strings.Contains(v, "{{"):
		return true
	case strings.Trim(v[len(v)*2/3:], "*xX•") == "" && len(v) > 6, strings.Trim(v, "*xX•.-_=/") == "":
		return true
	}
	madeUp := hasDigit(v) && strings.ToLower(v) != v && strings.ToUpper(v) != v
	return !madeUp && !isRandom(v) && slices.ContainsFunc(partsOf(v), func(part string) bool { return is("blank", part) })
}

func hasDigit(v string) bool { return strings.ContainsAny(v, "0123456789") }

// isLocation recognises an address, a path and the name of a file.
func isLocation(v string) bool {
	if strings.Contains(v, "://") || strings.HasPrefix(v, "//") && strings.Contains(v, ".") || strings.HasPrefix(v, "arn:") || strings.Contains(v, "sha256:") || strings.Contains(v, `:\`) {
		return true
	}
	ending := v[strings.LastIndexByte(v, '.')+1:]
	dotted := ending != v && len(ending) >= 2 && len(ending) <= 4 && runEnd(ending, 0, isLower) == len(ending)
	rooted := v[0] == '/' || strings.HasPrefix(v, "~/") || strings.HasPrefix(v, "./") || strings.HasPrefix(v, "../")
	return dotted && (strings.ContainsAny(v, "/@") || !hasDigit(v)) || rooted && !isRandom(v)
}

// isMethod recognises the name of an algorithm, a protocol or a product: Argon2id, OAuth2-compatible, 256-bit.
func isMethod(v string) (named bool) {
	for part := range strings.FieldsFuncSeq(strings.ToLower(v), func(r rune) bool { return strings.ContainsRune("-_/. ", r) }) {
		numbered := withoutDigits(part) != part && len(part)-len(withoutDigits(part)) <= 5
		if is("method", part) && len(part) > 2 || numbered && is("method", withoutDigits(part)) {
			named = true
		} else if numbered && len(withoutDigits(part)) > 4 {
			return false
		}
	}
	return named
}

// isMadeUp recognises what a person makes up as a password: no word, number of a version, date or name of a thing.
func isMadeUp(v string) bool {
	const shortest = 6
	if len(v) < shortest || isBlank(v) || isLocation(v) || strings.ContainsAny(v, " \t") || v[0] == '-' {
		return false
	}
	if isRandom(v) {
		return true
	}
	isNumbering := strings.Trim(v, "0123456789.-/:v^~<>=x*") == "" && strings.ContainsAny(v, ".-/:")
	isCall := strings.ContainsAny(v, "([<{") && !strings.ContainsAny(v, "!@#%^") || strings.Contains(v, "[") && !strings.Contains(v, "]") || strings.Contains(v, "|") && strings.Contains(v, ":") || strings.Contains(v, ".") && mentionsLabel(v) && !strings.ContainsAny(v, "!@#")
	marked := hasDigit(v) || strings.ContainsAny(strings.TrimRight(v, "!*"), "!@#$%^&*+")
	return marked && !isNumbering && !isCall && !isMethod(v) && runEnd(v, 0, isGraphic) == len(v)
}

// isRunTogether recognises words without spaces, such as correcthorsebattery, by having no ending of an English word.
func isRunTogether(v string, shortest int) bool {
	endings := []string{"ed", "ly", "ing", "ble", "ive", "ent", "ant", "ion", "ous", "ory", "ary", "al", "ic", "ity", "ess", "ere"}
	return len(v) >= shortest && runEnd(v, 0, isLetter) == len(v) && !isMethod(v) && !is("code", strings.ToLower(v)) &&
		!slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(v, ending) })
}

// isRandom recognises what a machine draws.
func isRandom(v string) bool {
	const shortest = 16
	isQualifiedName := strings.Count(v, ".") > 1 && slices.ContainsFunc(strings.Split(v, "."), func(part string) bool {
		return len(part) > 5 && runEnd(part, 0, isLower) == len(part)
	})
	return len(v) >= shortest && runEnd(v, 0, alphanumericOr("+/=_-.~%:!@#$^&*")) == len(v) && !isQualifiedName && hasRandomPart(v, shortest/2)
}

// hasRandomPart looks for a run of letters and digits that is like no name.
func hasRandomPart(v string, shortest int) bool {
	isMark := func(r rune) bool { return r >= utf8.RuneSelf || !isAlphanumeric(byte(r)) }
	for part := range strings.FieldsFuncSeq(v, isMark) {
		if len(part) >= shortest && isRandomRun(part) {
			return true
		}
	}
	return false
}

// isRandomRun goes by how often the kind of character changes, and how few stand in what could be words.
func isRandomRun(run string) bool {
	const long = 20
	changes, inWords, lowerRun, consonants := 0, 0, 0, 0
	for i := range len(run) {
		c, previous := run[i], run[max(0, i-1)]
		if text.IsDigit(c) != text.IsDigit(previous) || isUpper(c) && isLower(previous) {
			changes++
		}
		if lowerRun++; !isLower(c) {
			lowerRun = 0
		} else if lowerRun >= 3 {
			inWords++
		}
		if isLetter(c) && !among("aeiou")(c|0x20) {
			consonants++
		}
	}
	size := len(run)
	switch oneCase := strings.ToUpper(run) == run || strings.ToLower(run) == run; {
	case strings.Trim(run, "0123456789abcdefABCDEF") == "":
		return changes > 1
	case oneCase:
		unpronounceable := size >= 16 && consonants*10 > size*7 && strings.Count(run, run[:1])*2 < size
		return changes >= 3 && changes*8 >= size || unpronounceable
	case size >= long && hasDigit(run) && changes*5 >= size:
		return inWords*2 < size
	}
	return changes >= 3 && (changes*4 >= size && inWords*3 <= size || changes*8 >= size && inWords*5 <= size)
}

// isName recognises words in one case that are joined by marks, such as color-surface-200.
func isName(v string) bool {
	oneCase := strings.ToLower(v) == v || strings.ToUpper(v) == v
	return oneCase && strings.ContainsAny(v, "-_.:/") && runEnd(v, 0, alphanumericOr("-_.:/")) == len(v) || strings.Trim(v, "0123456789,_") == ""
}

// A likeness is how much a token looks like a password, with no label to go by.
type likeness uint8

const (
	unlike   likeness = iota
	possible          // letters and digits, as the name of a host or a user may have too
	likely            // also a symbol, where no address, version or reference has one
)

func likenessOf(token string) likeness {
	const shortest, longest = 7, 40
	if len(token) < shortest || len(token) > longest || !isAlphanumeric(token[0]) || strings.ContainsAny(token, `/\=:`) || !isMadeUp(token) {
		return unlike
	}
	mixedCase := strings.ToLower(token) != token && strings.ToUpper(token) != token
	user, host, hasAt := strings.Cut(token, "@")
	isAddress := hasAt && (strings.ContainsAny(host, ".-_") || !mixedCase && !hasDigit(host) || user == "root")
	isReference := strings.ContainsAny(token, ".-_;") && !hasDigit(token) || strings.Count(token, ".") > 1
	switch {
	case isAddress, isReference, strings.Trim(token, "0123456789abcdef-") == "":
		return unlike
	case strings.ContainsAny(token, "!@#$%^&*") && (mixedCase || hasDigit(token) && !strings.Contains(token, "#")):
		return likely
	case strings.ContainsAny(token, "-.") && !mixedCase, strings.ToUpper(token) == token:
		return unlike
	}
	return possible
}
