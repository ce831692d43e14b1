package secret

import (
	"slices"
	"strings"

	"memfs/internal/text"
)

// A strength is how little a value has to look like a secret, once it stands behind a label.
type strength uint8

const (
	noLabel  strength = iota
	loose             // it must be random
	handed            // a key or token, which is seldom a word
	password          // it may be anything
)

// A label is a name or word that says what follows it.
type label struct {
	text.Span
	strength strength
	// pair is set if a user's name may come first.
	pair bool
	// constant is set for a name in capitals, and verb for "pass" and "pin", which mostly are.
	constant, verb bool
	// last is the last part of a name.
	last string
}

func strengthOf(word string) strength {
	word = withoutDigits(word)
	for _, form := range []string{word, strings.TrimSuffix(word, "s")} {
		for group, s := range map[string]strength{"password": password, "key": handed, "loose": loose} {
			if is(group, form) {
				return s
			}
		}
	}
	for at := 1; at+len("key") <= len(word) && !is("other", word); at++ {
		if ending := word[at:]; is("password", ending) && ending != "pin" {
			return password
		} else if is("key", ending) || ending == "key" {
			return strengthOf(ending)
		}
	}
	return noLabel
}

// readLabel takes in the whole name around a trigger, whose other parts may say that it is no secret.
func readLabel(s string, at text.Span) label {
	word := strings.ReplaceAll(strings.ToLower(at.Of(s)), "_", " ")
	if text.HasCJK(word) || strings.Contains(word, " ") {
		pair := is("pair", word) || strings.ContainsAny(s[max(0, at.Start-2*len("号")):at.Start], "号號名户")
		return label{Span: at, strength: strengthOf(word), pair: pair}
	}
	inName := alphanumericOr("_-.")
	l := label{Span: text.Span{Start: runStart(s, at.Start, inName), End: runEnd(s, at.End, inName)}}
	l.End = l.Start + len(strings.TrimRight(l.Of(s), ".-"))
	name := l.Of(s)
	l.constant = isLetter(name[0]) && strings.ToUpper(name) == name
	l.verb = strings.EqualFold(name, "pass") || strings.EqualFold(name, "pin")
	before := strings.ToLower(s[runStart(s, max(0, l.Start-1), isLetter):max(0, l.Start-1)])
	for i, part := range partsOf(name) {
		switch found := strengthOf(part); {
		case found != noLabel && is("public", before):
			return label{Span: l.Span}
		case is("about", part):
			l.strength = noLabel
		case part == "key" && i > 0 && (l.constant || is("signing", before) || l.strength > loose):
			l.strength = max(l.strength, handed)
		case found != noLabel:
			l.strength = found
		case withoutDigits(part) != "": // DB_PASSWORD_PROD, but also PasswordAuthentication
			l.strength = min(l.strength, handed)
		}
		l.pair = is("pair", part) || part == "auth" || strings.HasPrefix(part, "cred")
		l.last, before = part, part
	}
	line := s[runStart(s, l.Start, func(c byte) bool { return c != '\n' }):l.Start]
	if strings.Count(line, "{{") > strings.Count(line, "}}") || strings.Contains(line[strings.LastIndexByte(line, ' ')+1:], "arn:") {
		return label{Span: l.Span}
	}
	if name == "PWD" || name == "OLDPWD" || name == "PASS" { // the shell's, and a test's
		l.strength = min(l.strength, handed)
	}
	return l
}

func (f *finder) afterLabel(at text.Span) {
	if at.End <= f.named {
		return
	}
	l := readLabel(f.s, at)
	if f.named = l.End; l.strength == noLabel && !l.pair {
		return
	}
	if l.pair && f.afterName(l) {
		return
	}
	if l.strength == noLabel {
		f.takeArgument(l)
		f.takePasswordsAround(l.Span)
		return
	}
	how, start := skipLink(f.s, l)
	f.takePiped(l.Span)
	took := f.takeValue(l, how, start)
	if !took || how < said { // what merely stands beside a name is not all of its pair
		took = f.inValueField(l) || took
	}
	if !took && !f.afterRemark(l) && !f.inColumn(l) {
		f.takeNearby(l)
		f.takeLoosePassword(l)
	}
	if hasPrefixFold(f.s[at.Start:], "cookie") {
		f.takeCookies(l)
	}
}

func mentionsLabel(words string) bool {
	return slices.ContainsFunc(partsOf(words), func(part string) bool { return strengthOf(part) != noLabel }) ||
		strings.Contains(words, "密码") || strings.Contains(words, "密碼")
}

// isLabelWord recognises a value that only says what goes there.
func isLabelWord(v string) bool {
	return !hasDigit(v) && mentionsLabel(v) && len(partsOf(v)) <= 2 && !strings.ContainsAny(v, "!@#")
}
