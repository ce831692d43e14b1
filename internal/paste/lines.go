package paste

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// markedSpans returns, in order, the text that a host's mark or its own shape gives away.
func markedSpans(prompt string) (spans []text.Span) {
	speakers, unclosed := chatSpeakers(prompt), map[string]bool{}
	for at, inLog := 0, false; at < len(prompt); {
		line, _, _ := strings.Cut(prompt[at:], "\n")
		span := text.Span{Start: at, End: at + len(line)}
		if block, found := blockAt(prompt, span, unclosed); found {
			spans, at = append(spans, block), block.End
			continue
		}
		trimmed := strings.TrimSpace(line)
		continues := inLog && trimmed != "" && (line[0] == ' ' || line[0] == '\t')
		inLog = continues || IsMachineLine(line)
		switch last := len(spans) - 1; {
		case inLog && last >= 0 && isGap(prompt[spans[last].End:at]):
			spans[last].End = span.End
		case inLog, speakers[speakerOf(trimmed)]:
			spans = append(spans, span)
		case isChatHeader(trimmed) && span.End < len(prompt):
			message, _, _ := strings.Cut(prompt[span.End+1:], "\n")
			span.End += 1 + len(message)
			spans = append(spans, span)
		}
		at = span.End + 1
	}
	return spans
}

// isGap reports whether what stands between two lines of a log belongs to it.
func isGap(between string) bool {
	const longest = 2000
	return len(between) <= longest && !strings.Contains(strings.ReplaceAll(between, "\r", ""), "\n\n")
}

// enclosures are the starts and ends of what hosts attach. One that is never closed runs to the end.
var enclosures = [][2]string{
	{"<pasted_content", "</pasted_content"},
	{"<stdin>", "</stdin>"},
	{"<command_template>", "</command_template>"},
	{"--- Content from referenced files ---", "--- End of content ---"},
	{"# Context from my IDE setup:", "## My request for Codex:"},
}

// blockAt returns the enclosed text that starts in a line. unclosed remembers the ends that were sought in vain.
func blockAt(prompt string, line text.Span, unclosed map[string]bool) (text.Span, bool) {
	words := line.Of(prompt)
	until := func(from int, closing string) int {
		if at := strings.Index(prompt[from:], closing); at >= 0 && !unclosed[closing] {
			return from + at + len(closing)
		}
		unclosed[closing] = true
		return -1
	}
	for _, pair := range enclosures {
		if at := strings.Index(words, pair[0]); at >= 0 && !strings.HasSuffix(words[:at], "`") {
			block := text.Span{Start: line.Start + at, End: until(line.Start+at, pair[1])}
			if block.End < 0 {
				block.End = len(prompt)
			} else if !strings.HasSuffix(pair[1], ">") && pair[1][0] == '<' {
				block.End = max(block.End, until(block.End, ">"))
			}
			return block, true
		}
	}
	closing, opensAt := closingOf(words)
	if closing == "" || unclosed[closing] {
		return line, false
	}
	end := until(line.End, closing)
	if end < 0 && !strings.Contains(closing, "```") {
		return line, false
	} else if end < 0 {
		end = len(prompt)
	}
	if closing[0] == '\n' { // the rest of that line belongs to it
		rest, _, _ := strings.Cut(prompt[end:], "\n")
		end += len(rest)
	}
	return text.Span{Start: line.Start + opensAt, End: end}, true
}

// closingOf returns what ends the block that a line opens, and where in the line that starts.
func closingOf(line string) (closing string, opensAt int) {
	trimmed := strings.TrimSpace(line)
	for _, fence := range []string{"```", "~~~", `"""`, "'''"} {
		if strings.Count(line, fence) == 1 && (fence == "```" || strings.HasPrefix(trimmed, fence) || strings.HasSuffix(trimmed, fence)) {
			return fence, strings.Index(line, fence)
		}
	}
	name := strings.TrimSuffix(strings.TrimPrefix(trimmed, "<"), ">")
	switch {
	case len(name) == len(trimmed)-2 && name != "" && name[0] != '/' && len(name) < 80:
		name, _, _ = strings.Cut(name, " ")
		return "</" + name + ">", 0
	case len(trimmed) >= 3 && strings.Trim(trimmed, "-") == "":
		return "\n---", 0
	case strings.HasPrefix(trimmed, "===") || strings.HasPrefix(trimmed, "---") && strings.Contains(strings.ToLower(trimmed), "begin"):
		return "\n" + trimmed[:3], 0
	}
	return "", 0
}

var machineWords = sync.OnceValue(func() (marks []string) {
	for _, entry := range words.Groups("logs") {
		marks = append(marks, entry)
	}
	return marks
})

// IsMachineLine recognises a line of code, of a log or a stack trace, or a quotation.
func IsMachineLine(line string) bool {
	const head, longest = 48, 1000
	if line = text.Cut(strings.TrimSpace(line), longest); line == "" {
		return false
	}
	if strings.ContainsAny(line[:1], ">{}") || isShellPrompt(line) || startsWithTime(line) {
		return true
	}
	if strings.HasSuffix(line, "{") || strings.HasSuffix(line, ";") && strings.ContainsAny(line, "(=") || strings.HasPrefix(line, "at ") && strings.HasSuffix(line, ")") {
		return true
	}
	opening := text.Cut(line, head)
	for _, mark := range machineWords() {
		// A person's words before it make it a mention.
		if at := strings.Index(opening, mark); at >= 0 && !hasWords(line[:at]) {
			return true
		}
	}
	symbols := 0
	for i := range len(line) {
		switch line[i] {
		case '{', '}', '[', ']', '(', ')', '=', ';', '\\', '<', '>':
			symbols++
		}
	}
	return symbols >= 4 && symbols*10 > len(line) && !text.HasCJK(line)
}

func isShellPrompt(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	bracketed, _, closed := strings.Cut(line, "]")
	return first == "$" || first == "➜" || first == "❯" || line[0] == '[' && closed && strings.Contains(bracketed, "~/") ||
		strings.Contains(first, "@") && strings.HasSuffix(first, "$") || first == "PS" && strings.Contains(line, ">")
}

func hasWords(s string) bool {
	return text.HasCJK(s) || strings.Contains(s, " ") && slices.ContainsFunc(strings.Fields(s), func(word string) bool {
		return len(word) > 1 && strings.Trim(word[1:], "abcdefghijklmnopqrstuvwxyz',") == "" && unicode.IsLetter(rune(word[0]))
	})
}

// startsWithTime recognises a time to the second at the start of a line, with or without a date.
func startsWithTime(line string) bool {
	head := text.Cut(line, len("[2006-01-02T15:04:05"))
	for i := 2; i+len(":04:05") <= len(head); i++ {
		if head[i] == ':' && head[i+3] == ':' && strings.Trim(head[i-2:i+6], "0123456789:") == "" {
			return len(strings.Trim(head[:i], "0123456789-/[ T")) <= len("Jan")
		}
	}
	return false
}

// speakerOf returns the name before the colon of "Name: words", or "".
func speakerOf(line string) string {
	const longest = 24
	if end := strings.IndexAny(text.Cut(line, longest), ":："); end > 0 && strings.Count(line[:end], " ") < 2 && !strings.Contains(line[:end+1], "http") {
		if first, _ := utf8.DecodeRuneInString(line); unicode.IsUpper(first) || text.IsCJK(first) {
			return line[:end]
		}
	}
	return ""
}

// chatSpeakers returns the names that start lines, if one of them does so twice or they are a mail's headers.
func chatSpeakers(prompt string) map[string]bool {
	speakers, again := map[string]bool{}, false
	for line := range strings.Lines(prompt) {
		if name := speakerOf(strings.TrimSpace(line)); name != "" {
			again = again || speakers[name] && !isOwnLabel(name)
			speakers[name] = !isOwnLabel(name)
		}
	}
	if !again {
		return nil
	}
	return speakers
}

var roleName = words.Lookup("roles")

func isOwnLabel(name string) bool { return roleName(text.Fold(name)) == "label" }

// isChatHeader recognises a line that is only a name and a time, as chat programs copy them.
func isChatHeader(line string) bool {
	const longest = 40
	line = strings.TrimRight(line, "APM] ")
	name := strings.TrimRight(line, "0123456789:-/ [,")
	rest := line[len(name):]
	hasTime := len(rest) >= len(" 9:00") && rest[len(rest)-3] == ':'
	first, _ := utf8.DecodeRuneInString(name)
	inChinese := text.IsCJK(first) && utf8.RuneCountInString(name) <= 3 && strings.HasPrefix(rest, " ")
	inEnglish := unicode.IsUpper(first) && strings.Count(name, " ") < 2 && !strings.HasSuffix(name, " at")
	return len(line) <= longest && hasTime && (inChinese || inEnglish)
}
