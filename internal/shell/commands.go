package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

var programKind = words.Lookup("programs")

// CommandsIn returns the commands that a text shows in backticks or in a fenced block.
func CommandsIn(markdown string) (commands []string) {
	for i, code := range strings.Split(strings.ReplaceAll(markdown, "```", "`"), "`") {
		if i%2 == 0 {
			continue
		}
		for line := range strings.Lines(code) {
			if line = strings.TrimPrefix(strings.TrimSpace(line), "$ "); IsCommand(line) {
				commands = append(commands, line)
			}
		}
	}
	return commands
}

// IsCommand reports whether a line runs a script, or a well-known program with something after it.
func IsCommand(line string) bool {
	fields := strings.Fields(line)
	for len(fields) > 1 && strings.Index(fields[0], "=") > 0 { // a variable for this command
		fields = fields[1:]
	}
	if len(fields) == 0 || programKind(fields[0]) == "looks" {
		return false
	}
	hasFlag := len(fields) > 1 && text.WordForm(fields[0]) != "" && slices.ContainsFunc(fields[1:], func(field string) bool {
		return len(field) > 2 && strings.HasPrefix(field, "--")
	})
	isScript := strings.HasPrefix(fields[0], "./") && (len(fields) > 1 || path.Ext(fields[0]) == "" || path.Ext(fields[0]) == ".sh")
	return isScript || hasFlag && unicode.IsLower(rune(fields[0][0])) || programKind(fields[0]) != "" && (len(fields) > 1 || programKind(fields[0]) == "alone")
}
