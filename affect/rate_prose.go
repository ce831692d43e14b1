package affect

import (
	"path"
	"strings"
	"unicode"

	"memfs/internal/text"
)

// What people have to say stands before or after what they paste, so only the ends are read.
const (
	scannedBytes = 32 << 10 // searched for prose
	ratedBytes   = 1 << 10  // of prose, at each end
)

// proseOf returns the lines of message that a person wrote as words, and whether it left any out.
func proseOf(message string) (prose string, hadCode bool) {
	if len(message) > scannedBytes {
		// Of the tail, only the last line is safe: the others may be in a fence that opens unseen.
		tail := strings.TrimSpace(message[len(message)-ratedBytes:])
		head, _ := proseOf(text.Cut(message, scannedBytes))
		last, _ := proseOf(tail[strings.LastIndexByte(tail, '\n')+1:])
		return text.Cut(head, ratedBytes) + "\n" + last, true
	}
	var b strings.Builder
	fenced := false
	for line := range strings.Lines(message) {
		trimmed := strings.TrimSpace(line)
		switch {
		case strings.Count(line, "```")%2 == 1 || strings.HasPrefix(trimmed, "~~~") && strings.Count(line, "~") == 3:
			if before, _, ok := strings.Cut(line, "```"); ok && !fenced {
				b.WriteString(before + "\n")
			}
			fenced, hadCode = !fenced, true
		case trimmed == "":
		case fenced || isCodeLine(line, trimmed) || isLogLine(trimmed):
			hadCode = true
		default:
			hadCode = writeOutsideBackticks(&b, line) || hadCode
		}
	}
	prose = b.String()
	if len(prose) > 2*ratedBytes {
		prose = text.Cut(prose, ratedBytes) + "\n" + prose[len(prose)-ratedBytes:]
	}
	return strings.TrimSpace(prose), hadCode
}

// writeOutsideBackticks writes line without its inline code, and reports whether it had any.
func writeOutsideBackticks(b *strings.Builder, line string) (hadCode bool) {
	for {
		before, rest, _ := strings.Cut(line, "`")
		_, after, closed := strings.Cut(strings.TrimLeft(rest, "`"), "`")
		if !closed {
			b.WriteString(line)
			return hadCode
		}
		b.WriteString(before + " ")
		line, hadCode = strings.TrimLeft(after, "`"), true
	}
}

func isCodeLine(line, trimmed string) bool {
	if strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "    ") {
		return true
	}
	for _, start := range [...]string{"$ ", ">>> ", "//", "/*", "#include", "#!", "@@ ", "+++ ", "--- ", "{", "}", "</", "def "} {
		if strings.HasPrefix(trimmed, start) {
			return true
		}
	}
	return strings.HasSuffix(trimmed, "{") || strings.HasSuffix(trimmed, ";") && strings.ContainsAny(trimmed, "(=")
}

// isLogLine recognises a line that starts with a level, an exception's name, a file position or a time stamp.
func isLogLine(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	switch strings.Trim(first, "[]:") {
	case "ERROR", "WARN", "WARNING", "INFO", "DEBUG", "FATAL", "FAILED", "Traceback", "npm":
		return first != "npm" || strings.HasPrefix(rest, "ERR!")
	case "error", "Error", "warning", "fatal", "panic", "FAIL":
		return strings.HasSuffix(first, ":")
	}
	if strings.HasSuffix(first, "Error:") || strings.HasSuffix(first, "Exception:") {
		return true
	}
	if strings.HasSuffix(first, ":") && strings.Contains(first, ".") && strings.Count(first, ":") > 1 {
		return true
	}
	stamp := text.Cut(line, len("[2026-01-02 15:04:05"))
	return strings.Count(stamp, ":") >= 2 && strings.IndexFunc(strings.TrimPrefix(stamp, "["), unicode.IsDigit) == 0
}

// isCodeWord recognises a URL, path, file name, flag, call or identifier in a run of printable ASCII.
func isCodeWord(word string) bool {
	word = strings.TrimRight(word, ".,!?:")
	if len(word) < len("a.go") || !strings.ContainsFunc(word, unicode.IsLower) {
		return false
	}
	if word[0] == '/' || strings.HasPrefix(word, "--") || strings.Count(word, "/") > 1 || strings.Contains(word, "()") {
		return true
	}
	for i := 1; i < len(word)-1; i++ {
		before, c, after := rune(word[i-1]), rune(word[i]), rune(word[i+1])
		joined := unicode.IsLetter(before) && unicode.IsLower(after)
		if joined && (c == '_' || c == '=' || i > 2 && unicode.IsLower(before) && unicode.IsUpper(c)) {
			return true
		}
	}
	switch path.Ext(word) {
	case ".go", ".py", ".js", ".ts", ".tsx", ".rs", ".c", ".h", ".cpp", ".java", ".sh", ".md", ".txt", ".log", ".json", ".yaml", ".yml", ".toml":
		return true
	}
	return false
}
