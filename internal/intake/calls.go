package intake

import (
	"strings"

	"memfs/internal/text"
)

// CallsMemfs reports whether a tool call is one of memfs's own, whose result is memory that is stored already.
func CallsMemfs(tool, input string) bool {
	if tool = strings.ToLower(tool); strings.HasPrefix(tool, "memfs_") || strings.HasPrefix(tool, "memfs-") || strings.Contains(tool, "_memfs_") {
		return true
	}
	endsCommand := func(r rune) bool { return strings.ContainsRune(";|&(\n`", r) }
	for command := range strings.FieldsFuncSeq(text.Cut(input, 4<<10), endsCommand) {
		program := programOf(strings.TrimSpace(command))
		if strings.TrimSuffix(program[strings.LastIndexAny(program, `/\`)+1:], ".exe") == "memfs" {
			return true
		}
	}
	return false
}

func programOf(command string) string {
	if strings.HasPrefix(command, `"`) || strings.HasPrefix(command, "'") {
		program, _, _ := strings.Cut(command[1:], command[:1])
		return program
	}
	for word := range strings.FieldsSeq(command) {
		if !strings.Contains(word, "=") && word != "env" && word != "sudo" && word != "time" {
			return word
		}
	}
	return ""
}
