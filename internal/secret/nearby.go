package secret

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"memfs/internal/text"
)

// These values stand further from their label.

// afterRemark takes the value of "the password to the staging box is …".
func (f *finder) afterRemark(l label) bool {
	const longest = 64
	rest, _, _ := strings.Cut(text.Cut(f.s[l.End:], longest), "\n")
	first, _, _ := strings.Cut(strings.TrimPrefix(rest, " "), " ")
	if !is("remark", strings.ToLower(first)) || strings.EqualFold(l.Of(f.s), "pass") {
		return false
	}
	for i := range len(rest) {
		if strings.HasPrefix(rest[i:], ". ") || strings.HasPrefix(rest[i:], ", ") || namesOther(rest[:i]) {
			break
		}
		if rest[i] != ' ' && rest[i] != ':' {
			continue
		}
		how, start := skipLink(f.s, label{Span: text.Span{Start: l.Start, End: l.End + i}})
		if i > 0 && how >= said && f.takeValue(l, said, start) {
			return true
		}
	}
	return false
}

// afterName takes the second of "admin / hunter2", admin:hunter2 and ("admin", "hunter2").
func (f *finder) afterName(l label) bool {
	_, at := skipLink(f.s, l)
	at = runEnd(f.s, at, among("( "))
	if strings.HasSuffix(f.s[:l.Start], "/") { // a part of an address
		return false
	}
	for _, lead := range []string{" with ", " as "} {
		sentence, _, _ := strings.Cut(text.Cut(f.s[l.End:], 48), "\n")
		if found := strings.Index(sentence, lead); found >= 0 {
			at = l.End + found + len(lead)
		}
	}
	name := readValue(f.s, at)
	if isRandom(name.Of(f.s)) && !strings.Contains(name.Of(f.s), ":") {
		return false
	}
	end := runEnd(f.s, name.Start, alphanumericOr("_-.@"))
	gap := f.s[end:runEnd(f.s, end, among(" /:,\"'`"))]
	isCall := name.quoted && strings.Contains(gap, ",") && among(`"'`)(gap[len(gap)-1]) && strings.Contains(f.s[l.End:at], "(")
	if end == name.Start || !isCall && (strings.Count(gap, "/")+strings.Count(gap, ":") != 1 || strings.HasSuffix(gap, ": ")) {
		return false
	}
	v := readValue(f.s, end+len(strings.TrimRight(gap, "\"'`")))
	words := v.Of(f.s)
	madeUp := isMadeUp(words) && (!isName(words) || l.strength == password) && !strings.Contains(words, "/")
	ok := madeUp || isCall && !isBlank(words) && assignment{value: words, quoted: true}.isLiteral()
	if ok {
		f.hide(v.Span)
	}
	return ok
}

// inValueField takes the value of a pair whose name is a label, as Kubernetes and many others write them.
func (f *finder) inValueField(l label) (took bool) {
	span := f.pairAround(l)
	pair := text.LowerASCII(span.Of(f.s))
	for at := 0; strings.Contains(pair[at:], "value"); {
		at += strings.Index(pair[at:], "value") + len("value")
		field := l // as if the label stood there
		field.Span = text.Span{Start: span.Start + at - len("value"), End: span.Start + at}
		if how, value := skipLink(f.s, label{Span: field.Span}); how >= colon && f.takeValue(field, how, value) {
			if took = true; field.Start > l.Start {
				break
			}
		}
	}
	return took
}

// pairAround returns where the value may be if a label is a pair's name, and else nothing.
// The pair ends where the next is named. Only in braces may its value come first.
func (f *finder) pairAround(l label) text.Span {
	const longest = 100
	from := max(0, l.Start-longest)
	before, after := text.LowerASCII(f.s[from:l.Start]), text.LowerASCII(text.Cut(f.s[l.End:], longest))
	if near := before[max(0, len(before)-longest/3):]; !strings.Contains(near, "name") && !strings.Contains(near, "key") {
		return text.Span{}
	}
	pair := text.Span{Start: l.Start, End: l.End + len(after)}
	if brace := strings.LastIndexAny(before, "{}"); brace >= 0 && before[brace] == '{' && !strings.Contains(before[brace:], "- ") {
		pair.Start = from + brace
	}
	if next := strings.Index(strings.ReplaceAll(after, "</name", "</----"), "name"); next >= 0 {
		pair.End = l.End + next
	}
	return pair
}

// takeCookies takes the random values of a Cookie header.
func (f *finder) takeCookies(l label) {
	end := runEnd(f.s, l.End, func(c byte) bool { return c != '\n' })
	for at := l.End; at < end; at++ {
		if f.s[at] == '=' {
			if v := readValue(f.s, at+1); isRandom(v.Of(f.s)) {
				f.hide(v.Span)
				at = v.End
			}
		}
	}
}

// inColumn takes the cells below a label that heads a column, in Markdown or in CSV.
func (f *finder) inColumn(l label) bool {
	const mostRows = 200
	notLineEnd := func(c byte) bool { return c != '\n' }
	at := runStart(f.s, l.Start, notLineEnd)
	header := f.s[at:runEnd(f.s, at, notLineEnd)]
	isCSV := strings.Count(header, ",") > 1 && runEnd(header, 0, alphanumericOr(",_\"\r")) == len(header)
	separator := map[bool]string{true: ",", false: "|"}[isCSV]
	if !isCSV && (header[0] != '|' || !strings.HasPrefix(strings.TrimLeft(text.Cut(f.s[l.End:], 40), " *"), "|")) {
		return false
	}
	column := strings.Count(f.s[at:l.Start], separator)
	for row := range mostRows {
		line := f.s[at:runEnd(f.s, at, notLineEnd)]
		cells := strings.SplitAfter(line, separator)
		if len(cells) <= column || row == 1 && !isCSV && strings.Trim(line, "|:- \r") != "" {
			return row > 1
		}
		start := at + len(strings.Join(cells[:column], ""))
		cell := text.Span{Start: start, End: start + len(strings.TrimSuffix(cells[column], separator))}.Trim(f.s)
		if words := strings.Trim(cell.Of(f.s), "`\""); row > 0 && (isRandom(words) || l.strength == password && isMadeUp(words)) {
			f.hide(cell)
		}
		at = min(len(f.s), at+len(line)+1)
	}
	return true
}

// reach is how far from a label a random token may be.
const reach = 60

// takeNearby takes a random token that comes soon after a label, unless a word between them says what else it is.
func (f *finder) takeNearby(l label) {
	inAddress := strings.HasSuffix(f.s[:l.Start], "/")
	if l.strength == loose && !strings.EqualFold(l.Of(f.s), "key") || l.verb || inAddress {
		return
	}
	f.takeExplained(l)
	for at := l.End; at < min(len(f.s), l.End+reach); at++ {
		between := f.s[l.End:at]
		endsLine := f.s[at] == '\n' && !standsAlone(f.s, runEnd(f.s, at, among(" \t\r\n")))
		if endsLine || strings.HasSuffix(between, ". ") || strings.HasSuffix(between, "。") {
			return
		}
		token := strings.TrimRight(f.s[at:runEnd(f.s, at, alphanumericOr("+/=_-.~%"))], ".")
		// A token with a name of its own is that name's.
		inOtherField := strings.Contains(between, `":`) && strings.Contains(between, ",")
		named := strings.Contains(strings.TrimRight(token, "="), "=") || f.s[at-1] == ':' || inOtherField
		isUUID := len(token) == len("00000000-0000-0000-0000-000000000000") && isRandom(token) && at-l.End <= 1
		if (hasRandomPart(token, 16) || isUUID) && !isLocation(token) && !isBlank(token) && !named && !namesOther(between) {
			f.hide(text.Span{Start: at, End: at + len(token)})
			return
		}
		at += max(0, len(token)-1)
	}
}

// takeExplained takes what stands before its label: "… is the token".
func (f *finder) takeExplained(l label) {
	before := f.s[max(0, l.Start-reach/2):l.Start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	for _, copula := range []string{" is the ", " is my ", " is our ", " as the ", "是", " 是", "这个", " 这个"} {
		at := strings.LastIndex(before, copula)
		if at < 0 {
			continue
		}
		end := l.Start - len(before) + at
		token := f.s[runStart(f.s, end, isGraphic):end]
		madeUp := l.strength == password && likenessOf(strings.TrimRight(token, ".")) > unlike
		if madeUp || isRandom(token) && !isLocation(token) {
			f.hide(text.Span{Start: end - len(token), End: end})
		}
	}
}

// takePasswordsAround takes what can hardly be anything but a password, in the lines around a word that suggests one.
func (f *finder) takePasswordsAround(at text.Span) {
	const before, after = 60, 160
	window := text.Span{Start: max(f.searched, at.Start-before), End: min(len(f.s), at.End+after)}
	isCall := strings.ContainsAny(f.s[at.End-1:min(len(f.s), at.End+len("_connect("))], "(")
	f.searched = max(f.searched, window.End-before)
	f.takePiped(at)
	for token := range f.tokens(window) {
		inCall := isCall && token.Start > at.End && among(`"'`)(f.s[token.Start-1]) && !strings.Contains(f.s[at.End:token.Start], "\n")
		isFirst := !strings.Contains(f.s[at.End:max(at.End, token.Start)], ",")
		if like := likenessOf(token.Of(f.s)); like == likely || like == possible && inCall && !isFirst {
			f.hide(token)
		}
	}
}

// takeArgument takes the token of "… login TOKEN".
func (f *finder) takeArgument(l label) {
	if v := readValue(f.s, min(len(f.s), l.End+1)); strings.HasPrefix(f.s[l.End:], " ") && hasRandomPart(v.Of(f.s), 24) {
		f.hide(v.Span)
	}
}

// takePiped takes what echo hands to a command that reads a password.
func (f *finder) takePiped(at text.Span) {
	start := runStart(f.s, at.Start, func(c byte) bool { return c != '\n' })
	line := f.s[start:min(len(f.s), at.End+len(" -S"))]
	before, after, piped := strings.Cut(line, "|")
	echo := strings.LastIndex(before, "echo ")
	if !piped || echo < 0 || !strings.Contains(after, "passw") && !strings.Contains(after, "sudo -S") {
		return
	}
	v := readValue(f.s, start+echo+len("echo "))
	if v.Start += strings.IndexByte(v.Of(f.s), ':') + 1; !isBlank(v.Of(f.s)) {
		f.hide(v.Span)
	}
}

// takeLoosePassword takes a password that a sentence, a line of code or the next line gives in its own way.
func (f *finder) takeLoosePassword(l label) {
	if l.strength != password || l.verb {
		return
	}
	f.takePasswordsAround(l.Span)
	for token := range f.tokens(text.Span{Start: l.End, End: min(len(f.s), l.End+reach)}) {
		between := f.s[l.End:token.Start]
		endsSentence := strings.ContainsAny(between, "。\n") || strings.Contains(between, ". ")
		rest := strings.TrimLeft(f.s[token.End:min(len(f.s), token.End+8)], ` "'`)
		endsClause := rest == "" || !isAlphanumeric(rest[0]) && !text.HasCJK(text.Cut(rest, len("字"))) && rest[0] != '('
		isSet := strings.HasSuffix(between, " ") || text.HasCJK(between) || among(`"'`)(f.s[token.Start-1])
		if !endsSentence && !namesOther(between) && !strings.Contains(between, "user") && endsClause && isSet && likenessOf(token.Of(f.s)) == possible {
			f.hide(token)
		}
	}
}

// tokens yields the runs between spaces, quotes and brackets that start within a window.
func (f *finder) tokens(window text.Span) iter.Seq[text.Span] {
	inToken := func(c byte) bool { return isGraphic(c) && !among("\"'`()[]<>{},:\\")(c) }
	return func(yield func(text.Span) bool) {
		at := window.Start
		if at > 0 && at < len(f.s) && inToken(f.s[at-1]) {
			at = runEnd(f.s, at, inToken)
		}
		for ; at < window.End; at++ {
			end := runEnd(f.s, at, inToken)
			token := strings.TrimRight(f.s[at:end], ".;?*")
			if strings.ContainsAny(token, "0123456789!@#$%^&") && !yield(text.Span{Start: at, End: at + len(token)}) {
				return
			}
			at = end
		}
	}
}

// namesOther reports whether some words speak of an id, a hash or the like.
func namesOther(words string) bool {
	if slices.ContainsFunc(partsOf(words), func(part string) bool { return is("about", part) }) {
		return true
	}
	for at := range words {
		if is("about", text.Cut(words[at:], 2*len("字"))) && words[at] >= utf8.RuneSelf {
			return true
		}
	}
	return false
}
