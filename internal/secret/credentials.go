package secret

import (
	"strings"
	"sync"
	"unicode"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

const (
	keyBegin, keyEnd = "-----BEGIN ", "-----END "
	longestKeyBlock  = 16 << 10
)

// A rule finds the secret that belongs to a trigger at s[start:end].
type rule func(s string, start, end int) (text.Span, bool)

type trigger struct {
	text string
	rule rule
}

// scanner finds triggers in one pass. Every indexed byte goes through it, and regexps are far too slow for that.
type scanner struct {
	pairs    [1 << 16 / 8]byte // a bit for the first two bytes of each trigger
	triggers map[uint16][]trigger
}

func pair(a, b byte) uint16 { return uint16(a|0x20)<<8 | uint16(b|0x20) }

var loadScanner = sync.OnceValue(func() *scanner {
	sc := &scanner{triggers: map[uint16][]trigger{}}
	add := func(word string, r rule) {
		p := pair(word[0], word[1])
		sc.pairs[p/8] |= 1 << (p % 8)
		sc.triggers[p] = append(sc.triggers[p], trigger{word, r})
	}
	rules := map[string]rule{"prefix": prefixedToken, "password": labelled(6), "key": labelled(12), "scheme": afterScheme}
	for group, entry := range words.Groups("secrets") {
		if r := rules[group]; r != nil {
			add(entry, r)
			if strings.Contains(entry, " ") {
				add(strings.ReplaceAll(entry, " ", "_"), r)
			}
		}
	}
	add("://", urlPassword)
	add(keyBegin, keyBlock)
	return sc
})

func credentials(s string) []text.Span {
	sc := loadScanner()
	var spans []text.Span
	for i := 0; i+2 < len(s); i++ {
		p := pair(s[i], s[i+1])
		if sc.pairs[p/8]&(1<<(p%8)) == 0 || i > 0 && isLower(s[i-1]) && isLower(s[i]) && s[i]|0x20 != 'p' {
			continue // a trigger starts a word, or a part of one: dbPassword, pgpassword
		}
		for _, t := range sc.triggers[p] {
			if s[i+2]|0x20 != t.text[2]|0x20 || !hasPrefixFold(s[i:], t.text) {
				continue
			}
			if span, ok := t.rule(s, i, i+len(t.text)); ok {
				spans, i = append(spans, span), span.End-1
				break
			}
		}
	}
	return spans
}

// prefixedToken takes a token that its issuer marks with a prefix, such as ghp_… or sk-….
func prefixedToken(s string, start, end int) (text.Span, bool) {
	const shortestBody = 16
	if start > 0 && isAlphanumeric(s[start-1]) {
		return text.Span{}, false
	}
	stop := runEnd(s, end, func(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' })
	body := strings.TrimRight(s[end:stop], ".")
	unbroken := len(body) >= 2*shortestBody && !strings.ContainsAny(body, "-_.")
	random := unbroken || strings.ContainsAny(body, "0123456789") || strings.ContainsFunc(body, unicode.IsUpper)
	return text.Span{Start: start, End: end + len(body)}, len(body) >= shortestBody && random && !wordy(body)
}

// wordy recognises a name made of short words, such as npm_config_cache_dir_2.
func wordy(s string) bool {
	const longestWord = 12
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '_' || r == '-' || r == '.' }) {
		if len(part) > longestWord || len(part) > 4 && strings.ContainsAny(part, "0123456789") {
			return false
		}
	}
	return true
}

var joiners = sync.OnceValue(func() []string {
	var list []string
	for group, entry := range words.Groups("secrets") {
		if group == "joiner" {
			list = append(list, entry)
		}
	}
	return list
})

// labelled takes the value after a label: password=…, "api_key": "…", 密码是 ….
func labelled(shortest int) rule {
	return func(s string, _, end int) (text.Span, bool) {
		if end < len(s) && isAlphanumeric(s[end-1]) && isLower(s[end]) {
			return text.Span{}, false
		}
		if end < len(s) && s[end] == '_' { // the name goes on: SECRET_KEY_BASE
			end = runEnd(s, end, func(c byte) bool { return c == '_' || isLower(c|0x20) })
		}
		start := skipJoiners(s, end)
		if start == end && s[end-1] < 0x80 {
			return text.Span{}, false
		}
		between := s[end:start]
		quote := byte(0)
		if start > end && strings.IndexByte("\"'`", s[start-1]) >= 0 {
			quote = s[start-1]
		}
		stop := runEnd(s, start, func(c byte) bool {
			return c < 0x7f && (c > ' ' && strings.IndexByte("\"'`", c) < 0 || quote != 0 && c >= ' ' && c != quote)
		})
		value := s[start:stop]
		if quote == 0 {
			value = strings.TrimRight(value, ".,;)}")
		}
		assigned := strings.Contains(between, "=") || strings.ContainsAny(between, ":：") && (quote != 0 || stop == len(s) || s[stop] != ' ')
		ok := len(value) >= shortest && !isReference(value, quote != 0) && (assigned || looksRandom(value) && !strings.Contains(value, " "))
		return text.Span{Start: start, End: start + len(value)}, ok
	}
}

// skipJoiners passes what stands between a label and its value: punctuation, "is", "for the router is", 改成.
func skipJoiners(s string, i int) int {
	const longestQualifier = 40
	if hasPrefixFold(s[i:], " for ") || hasPrefixFold(s[i:], " of ") || hasPrefixFold(s[i:], " on ") {
		qualifier, _, _ := strings.Cut(s[i:min(len(s), i+longestQualifier)], "\n")
		if at := strings.Index(qualifier, " is "); at >= 0 {
			i += at
		} else if at := strings.Index(qualifier, ": "); at >= 0 {
			i += at
		}
	}
	for skipped := true; skipped; {
		i, skipped = runEnd(s, i, func(c byte) bool { return strings.IndexByte(" \t\"'`:=*\\|", c) >= 0 }), false
		for _, joiner := range joiners() {
			if end := i + len(joiner); hasPrefixFold(s[i:], joiner) && (!isLower(joiner[0]) || end < len(s) && (s[end] == ' ' || s[end] == ':')) {
				i, skipped = end, true
				break
			}
		}
	}
	return i
}

// isReference recognises code that names a secret without holding it: $TOKEN, os.Getenv(…), cfg.password.
func isReference(value string, quoted bool) bool {
	if strings.HasPrefix(value, Placeholder) || strings.IndexByte("<{", value[0]) >= 0 || strings.HasPrefix(value, "${") ||
		value[0] == '$' && strings.ToUpper(value) == value {
		return true
	}
	return !quoted && !strings.ContainsAny(value, "0123456789") && (strings.ContainsAny(value, ".([/") || codeWord(strings.ToLower(value)) == "code")
}

var codeWord = words.Lookup("secrets")

func looksRandom(value string) bool {
	return strings.ContainsAny(value, "0123456789!@#$%^&*+") || strings.ContainsFunc(value[1:], unicode.IsUpper) && strings.ContainsFunc(value, unicode.IsLower)
}

// afterScheme takes the credentials of an Authorization header.
func afterScheme(s string, _, end int) (text.Span, bool) {
	const shortest = 12
	stop := runEnd(s, end, func(c byte) bool { return isAlphanumeric(c) || strings.IndexByte("._~+/=-", c) >= 0 })
	value := strings.TrimRight(s[end:stop], ".")
	return text.Span{Start: end, End: end + len(value)}, len(value) >= shortest && looksRandom(value)
}

// urlPassword takes the password of scheme://user:password@host.
func urlPassword(s string, _, end int) (text.Span, bool) {
	authority := s[end:runEnd(s, end, func(c byte) bool { return c > ' ' && c < 0x7f && c != '/' && c != '"' })]
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at <= colon+1 {
		return text.Span{}, false
	}
	return text.Span{Start: end + colon + 1, End: end + at}, !isReference(authority[colon+1:at], true)
}

// keyBlock takes a PEM private key, to its last line or, if that was cut off, as far as its encoding goes.
func keyBlock(s string, start, end int) (text.Span, bool) {
	const longestTitle = 40
	if !strings.Contains(s[end:min(len(s), end+longestTitle)], "PRIVATE KEY") {
		return text.Span{}, false
	}
	last := strings.Index(s[end:min(len(s), end+longestKeyBlock)], keyEnd)
	if last < 0 {
		title := runEnd(s, end, func(c byte) bool { return c == ' ' || c == '-' || c >= 'A' && c <= 'Z' })
		stop := runEnd(s, title, func(c byte) bool { return isAlphanumeric(c) || strings.IndexByte("+/=\\\r\n", c) >= 0 })
		return text.Span{Start: start, End: stop}, true
	}
	stop := runEnd(s, end+last+len(keyEnd), func(c byte) bool { return c == ' ' || c >= 'A' && c <= 'Z' })
	return text.Span{Start: start, End: runEnd(s, stop, func(c byte) bool { return c == '-' })}, true
}

// runEnd passes the bytes that belong, but no more than any real token has, which keeps the scan linear.
func runEnd(s string, i int, belongs func(byte) bool) int {
	const longestToken = 4096
	for limit := min(len(s), i+longestToken); i < limit && belongs(s[i]); {
		i++
	}
	return i
}

func isLower(c byte) bool        { return c >= 'a' && c <= 'z' }
func isAlphanumeric(c byte) bool { return isLower(c|0x20) || c >= '0' && c <= '9' }
