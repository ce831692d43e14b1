package secret

import (
	"bytes"
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"memfs/internal/text"
)

// These secrets are known by their own shape, or by that of the address or command around them.

const (
	keyBegin, keyEnd = "-----BEGIN ", "-----END "
	longestKeyBlock  = 16 << 10
)

// prefixedToken takes a token that its issuer marks with a prefix, such as ghp_… or sk-….
func (f *finder) prefixedToken(at text.Span) {
	const shortestBody = 16
	if at.Start > 0 && (isAlphanumeric(f.s[at.Start-1]) || f.s[at.Start-1] == '+') {
		return
	}
	body := strings.TrimRight(f.s[at.End:runEnd(f.s, at.End, alphanumericOr("_-."))], ".")
	unbroken := len(body) >= 2*shortestBody && !strings.ContainsAny(body, "-_.") && !isAlphanumeric(f.s[at.End-1])
	if len(body) >= shortestBody && (unbroken && !isBlank(body) || hasRandomPart(body, shortestBody*3/4)) {
		f.hide(text.Span{Start: at.Start, End: runEnd(f.s, at.End+len(body), among("="))})
	}
}

func (f *finder) webhook(at text.Span) {
	start := runEnd(f.s, at.End, func(c byte) bool { return at.Of(f.s) == "//hooks." && alphanumericOr(".-")(c) })
	path := text.Span{Start: start, End: runEnd(f.s, start, alphanumericOr("/_-@:"))}
	inAddress := strings.Contains(f.s[runStart(f.s, at.Start, isGraphic):at.End], "://")
	if inAddress && isRandom(path.Of(f.s)) {
		f.hide(path)
	}
}

// botToken takes Telegram's, which is a number, a colon and a token that starts with AA.
func (f *finder) botToken(at text.Span) {
	const shortestNumber, shortestBody = 8, 30
	token := text.Span{Start: runStart(f.s, at.Start, text.IsDigit), End: runEnd(f.s, at.End, alphanumericOr("_-"))}
	if at.Start-token.Start >= shortestNumber && token.End-at.End >= shortestBody {
		f.hide(token)
	}
}

// secretManifest takes every value under the data of a Kubernetes Secret.
func (f *finder) secretManifest(at text.Span) {
	inData, start := false, at.End
	for line := range strings.Lines(text.Cut(f.s[at.End:], longestKeyBlock)) {
		name, _, _ := strings.Cut(line, ": ")
		switch {
		case strings.HasPrefix(line, "---"), strings.HasPrefix(line, "kind:"):
			return
		case line[0] != ' ':
			inData = strings.HasPrefix(line, "data:") || strings.HasPrefix(line, "stringData:")
		case inData && name != line:
			if v := readValue(f.s, start+len(name)+len(": ")); !isBlank(v.Of(f.s)) {
				f.hide(v.Span)
			}
		}
		start += len(line)
	}
}

// afterScheme takes the credentials of an Authorization header. Those of Basic are a name, a colon and a password.
func (f *finder) afterScheme(at text.Span) {
	const shortest = 12
	token := strings.TrimRight(f.s[at.End:runEnd(f.s, at.End, alphanumericOr("._~+/=-"))], ".")
	inHeader := strings.Contains(strings.ToLower(f.s[max(0, at.Start-24):at.Start]), "authorization")
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(token, "="))
	isAccount := err == nil && utf8.Valid(decoded) && bytes.Contains(decoded, []byte(":")) && len(token) >= 8
	if isAccount || isRandom(token) || inHeader && len(token) >= shortest && isMadeUp(token) {
		f.hide(text.Span{Start: at.End, End: at.End + len(token)})
	}
}

// urlPassword takes the password of scheme://user:password@host, in which people leave / and @ unescaped.
func (f *finder) urlPassword(at text.Span) {
	const longest = 300
	rest := text.Cut(f.s[at.End:], longest)
	rest = rest[:runEnd(rest, 0, func(c byte) bool { return isGraphic(c) && !among("\"'`")(c) })]
	user, password, _ := strings.Cut(rest, ":")
	first := strings.IndexByte(password, '@')
	if token, _, found := strings.Cut(user, "@"); found && !strings.Contains(token, "/") && isRandom(token) {
		f.hide(text.Span{Start: at.End, End: at.End + len(token)})
	}
	if first <= 0 || strings.ContainsAny(user, "/?[") {
		return
	}
	host := password[first:runEnd(password, first, func(c byte) bool { return c != '/' && c != ',' })]
	password = password[:first+strings.LastIndexByte(host, '@')]
	port := runEnd(password, 0, text.IsDigit)
	isPath := port > 0 && port <= 5 && port < len(password) && among("/?#,")(password[port])
	if start := at.End + len(user) + 1; !isPath && !isBlank(password) && !isLabelWord(password) {
		f.hide(text.Span{Start: start, End: start + len(password)})
	}
}

// dsnPassword takes that of user:password@tcp(host).
func (f *finder) dsnPassword(at text.Span) {
	account := f.s[runStart(f.s, at.Start, func(c byte) bool { return isGraphic(c) && !among("\"'`")(c) }):at.Start]
	if _, password, found := strings.Cut(account, ":"); found && !isBlank(password) {
		f.hide(text.Span{Start: at.Start - len(password), End: at.Start})
	}
}

// afterFlag takes what follows a flag of a command. The group says in what way.
func (f *finder) afterFlag(program text.Span, flag, group string) {
	const longest = 400
	account := group == "account"
	command := text.Cut(f.s[program.End:], longest)
	for i := range len(command) {
		if command[i] == '\n' && !strings.HasSuffix(strings.TrimRight(command[:i], "\r"), `\`) || among("|;&")(command[i]) {
			return
		}
		if command[i] != ' ' || !strings.HasPrefix(command[i+1:], flag) {
			continue
		}
		after := program.End + i + 1 + len(flag)
		v := readValue(f.s, runEnd(f.s, after, among(" =")))
		if account {
			name := strings.IndexAny(v.Of(f.s), ":%/")
			if v.Start += name + 1; name < 0 {
				return
			}
			if host := strings.LastIndexByte(v.Of(f.s), '@'); flag == "" && host > 0 { // Oracle's name/password@host
				v.End = v.Start + host
			}
		} else if group == "glued" && strings.HasPrefix(f.s[after:], " ") {
			return
		}
		// Apart from its flag, a plain word is more often the next argument.
		if sure := account || v.quoted || v.Start == after; !isBlank(v.Of(f.s)) && !isLabelWord(v.Of(f.s)) && (sure || isMadeUp(v.Of(f.s))) {
			f.hide(v.Span)
		}
		return
	}
}

// keyBlock takes a PEM private key, to its last line or, if that was cut off, as far as its encoding goes.
func (f *finder) keyBlock(at text.Span) {
	const longestTitle = 40
	s := f.s
	if !strings.Contains(text.Cut(s[at.End:], longestTitle), "PRIVATE KEY") {
		return
	}
	inTitle := func(c byte) bool { return c == ' ' || isUpper(c) }
	body := runEnd(s, runEnd(s, at.End, inTitle), among("- \t\r\n\\>"))
	if runEnd(s, body, alphanumericOr("+/-")) < body+len("MIIE") { // it is being talked about
		return
	}
	if last := strings.Index(text.Cut(s[at.End:], longestKeyBlock), keyEnd); last >= 0 {
		at.End = runEnd(s, runEnd(s, at.End+last+len(keyEnd), inTitle), among("-"))
	} else {
		at.End = runEnd(s, runEnd(s, runEnd(s, at.End, inTitle), among("-")), alphanumericOr("+/=\\\r\n"))
	}
	f.hide(at)
}
