package secret

import (
	"slices"
	"strings"
	"unicode/utf8"

	"memfs/internal/text"
)

// An assignment is a value with the label that it stands behind.
type assignment struct {
	label
	how    link
	quoted bool
	// value is the value's own text, gap what stands between the two, and after what follows.
	name, gap, value, after string
}

// takeValue hides the value at a place, if it looks enough like a secret for its label and link.
func (f *finder) takeValue(l label, how link, at int) bool {
	v := readValue(f.s, skipWrapper(f.s, at))
	if l.strength == password {
		if words := f.s[at:runEnd(f.s, at, func(c byte) bool { return isLower(c) || c == ' ' })]; how >= said && isPhrase(l.Of(f.s), words) {
			f.hide(text.Span{Start: at, End: at + len(strings.TrimSpace(words))})
			return true
		}
	}
	a := assignment{l, how, v.quoted, l.Of(f.s), f.s[l.End:v.Start], v.Of(f.s), f.s[v.End:]}
	isSecret := a.isSecret()
	if isSecret {
		f.hide(v.Span)
	}
	return isSecret
}

func (a assignment) isSecret() bool {
	switch {
	case isBlank(a.value), strings.HasSuffix(a.value, ":"), isLocation(a.value), a.gap == "" && a.value[0] == '/', a.isNextField():
		return false
	case a.how == colon && !a.quoted && strings.HasPrefix(a.after, ";") && !isRandom(a.value): // a type
		return false
	case a.verb && a.how < said:
		return a.last == "pin" && a.how == apart && len(a.value) >= 4 && withoutDigits(a.value) == ""
	case a.last == "appid": // mostly public, but some services take nothing else
		return len(a.value) == 32 && a.gap == "="
	case isRandom(a.value):
		return a.how > listed || a.strength > loose || a.quoted
	case a.strength == password:
		return a.isPassword()
	}
	return a.strength == handed && a.isKey()
}

// isNextField recognises the next key of an object, and the line after a label that was left empty.
func (a assignment) isNextField() bool {
	if rest := strings.TrimLeft(a.after, `\"' `); a.quoted && a.how == listed && (strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "=>")) {
		return true
	}
	if a.quoted || !strings.Contains(a.gap, "\n") {
		return false
	}
	return strings.Contains(strings.TrimRight(a.value, "="), "=") || strings.HasSuffix(strings.TrimSpace(a.gap), "=")
}

func (a assignment) isKey() bool {
	const shortest = 8
	setToName := a.quoted && a.how >= colon && hasDigit(a.value) && strengthOf(a.last) != noLabel
	isGroups := len(a.value) > 2*shortest && strings.Trim(a.value, "0123456789-") == "" && strings.Count(a.value, "-") > 2
	madeUp := isMadeUp(a.value) && (!isName(a.value) || setToName) || isGroups
	switch {
	case a.how == said:
		return madeUp && strings.ToLower(a.value) != a.value || isGroups
	case a.how < colon, len(a.value) < shortest:
		return false
	}
	mayBeWords := a.constant && strengthOf(a.last) != noLabel || a.quoted && (a.last == "secret" || strings.HasSuffix(strings.ToLower(a.name), "secret_key"))
	return madeUp || mayBeWords && a.isLiteral()
}

func (a assignment) isPassword() bool {
	const shortestCode, shortestInChinese, shortestInEnglish = 4, 6, 11
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(a.after, " "))
	switch {
	case len(a.value) >= shortestCode && withoutDigits(a.value) == "":
		hasUnit := strings.ContainsRune("年位次天秒个-/%", next)
		return a.how >= said && !hasUnit || a.how == apart && len(a.value) > len("2027")
	case isMadeUp(a.value):
		isIdentifier := isName(a.value) && strings.ContainsAny(a.value, "_./")
		return !isIdentifier && (a.how != listed || a.quoted || likenessOf(a.value) > unlike) || (a.how >= said || a.quoted) && !a.verb && !mentionsLabel(a.value)
	case a.verb && (!a.quoted || a.how < colon):
		return false
	case a.how >= colon:
		return a.isLiteral() || a.how == assigned && a.constant && isMethod(a.value)
	case mentionsLabel(a.value):
		return false
	case a.how == said && a.quoted:
		return !isMethod(a.value) && (a.name != "口令" || !text.HasCJK(a.value)) && !strings.HasSuffix(a.gap, "*")
	case a.how == said && text.HasCJK(a.name):
		return isRunTogether(a.value, shortestInChinese) && !text.IsCJK(next)
	case a.how == said:
		return isRunTogether(a.value, shortestInEnglish)
	}
	return a.how == listed && a.constant && a.quoted && strings.ToUpper(a.value) != a.value
}

// isLiteral tells the value of a setting from code that only names one, and from the start of a sentence.
func (a assignment) isLiteral() bool {
	const shortest, shortestBare = 4, 6
	v := a.value
	weakSecret := a.constant && isName(v) && !strings.HasSuffix(v, "key") && !strings.HasSuffix(v, "token") // JWT_SECRET=my-little-secret
	if len(v) < shortest || is("code", strings.ToLower(v)) || isMethod(v) || mentionsLabel(v) && !weakSecret {
		return false
	}
	if a.quoted {
		isMessage := isUpper(v[0]) && strings.Contains(v, " ") || text.HasCJK(v)
		isVariable := isName(v) && strings.ToUpper(v) == v
		return !isMessage && !isVariable && !strings.Contains(v, "|")
	}
	tight, isFlag := strings.HasSuffix(a.gap, "="), strings.HasPrefix(a.name, "--") && a.gap == " " && strengthOf(a.last) == password
	switch {
	case strings.ContainsAny(v, "([<") || !isAlphanumeric(v[0]):
		return false
	case tight && a.constant:
		return true
	case strings.Contains(v, "."): // Tulip.Garden.Rain, and not config.db.value
		return strings.Count(v, ".") > 1 && isUpper(v[0]) && isUpper(v[strings.LastIndexByte(v, '.')+1])
	case a.after != "" && among(",)")(a.after[0]):
		return false
	case tight, isFlag && a.last != "pin":
		return true
	}
	endsLine := standsAlone(v+text.Cut(a.after, 80), 0) && !strings.HasPrefix(a.after, ";")
	return endsLine && (a.constant || isRunTogether(strings.ReplaceAll(v, "-", ""), shortestBare))
}

// isPhrase tells the words of a wallet's phrase or a passphrase from words about one.
func isPhrase(label, s string) bool {
	const fewest, inWallet = 4, 12
	words := strings.Fields(s)
	if len(words) >= inWallet {
		return !slices.ContainsFunc(words, func(word string) bool { return len(word) < 3 || word == "the" || word == "and" })
	}
	return hasPrefixFold(label, "passphrase") && len(words) >= fewest && isRunTogether(words[0], 3) &&
		!text.IsStopWord(words[0]) && !text.IsStopWord(words[1])
}

// skipWrapper passes a cast or a prefix before a string: []byte("…"), N'…', SecretStr("…").
// What looks a name up, such as getenv("…"), has that name taken for a value, and names are no secrets.
func skipWrapper(s string, at int) int {
	end := runEnd(s, at, alphanumericOr("[]._"))
	if strings.HasPrefix(s[end:], "(") {
		end++
	} else if end > at+1 {
		return at
	}
	if v := readValue(s, end); v.quoted && (isRandom(v.Of(s)) || isMadeUp(v.Of(s)) && strings.ToUpper(v.Of(s)) != v.Of(s)) {
		return end
	}
	return at
}
