package archive

import (
	"strings"
	"unicode"
	"unicode/utf8"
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
