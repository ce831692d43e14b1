package archive

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"memfs/internal/text"
)

// speakerOf recognises "Name: words", "**Name:** words" and "名字：话", and says where the words start.
func speakerOf(line string) (speaker string, bodyStart int) {
	const longestName, mostWords = 40, 3
	head := line[:min(len(line), longestName+len("："))]
	colon, size := strings.IndexByte(head, ':'), 1
	if wide := strings.Index(head, "："); wide >= 0 && (colon < 0 || wide < colon) {
		colon, size = wide, len("：")
	}
	if colon <= 0 {
		return "", 0
	}
	name := strings.Trim(line[:colon], "*_[]【】 ")
	after := strings.TrimLeft(line[colon+size:], "*_")
	body := strings.TrimLeft(after, " \t\r\n")
	first, _ := utf8.DecodeRuneInString(name)
	switch {
	case name == "" || body == "" || strings.Count(name, " ") >= mostWords || strings.ContainsFunc(name, breaksName):
		return "", 0
	case size == 1 && len(body) == len(after) && body[0] < utf8.RuneSelf: // 10:30, https://, std::string
		return "", 0
	case strings.Contains(name, " ") && unicode.IsLower(first):
		return "", 0
	}
	return name, len(line) - len(body)
}

func breaksName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" .'-_·()（）", r)
}

// NamedSpeaker returns who a passage says is speaking, also after a time as chat logs write it: "[10:32] Mallory: …"
// or "<mallory> …". It is "" for a label such as "Note:".
func (p *Passage) NamedSpeaker() string {
	speaker := p.Speaker
	if line := strings.TrimLeft(text.Cut(p.Text, 120), "0123456789[]():/-., "); speaker == "" && len(line) > 0 {
		speaker, _ = speakerOf(strings.TrimPrefix(strings.TrimPrefix(line, "AM] "), "PM] "))
		if nick, _, closed := strings.Cut(line[1:], "> "); line[0] == '<' && closed && !strings.Contains(nick, " ") {
			speaker = nick
		}
	}
	if roleName(text.Fold(speaker)) == "label" {
		return ""
	}
	return speaker
}
