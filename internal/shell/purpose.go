package shell

import (
	"slices"
	"strings"
	"unicode"

	"memfs/internal/text/words"
)

// Purposes are what the commands of a runbook are for, in its order.
var Purposes = []string{"build", "test", "lint", "run", "deploy"}

var purposeOf = words.Lookup("purposes")

// PurposeOf returns what a command is for, or "".
func PurposeOf(command string) string {
	const longest = 160
	last := command[strings.LastIndexByte(command, '&')+1:]
	if len(command) > longest || !IsCommand(last) || programKind(strings.Fields(last)[0]) == "general" {
		return ""
	}
	var found []string
	for field := range strings.FieldsSeq(last) {
		if field[0] == '-' && purposeOf(strings.TrimLeft(field, "-")) != "none" {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			found = append(found, purposeOf(word))
		}
	}
	// `npm run lint` is for the last of its words, and `make test` too.
	for _, purpose := range []string{"none", "deploy", "lint", "test", "run", "build"} {
		if slices.Contains(found, purpose) && (purpose != "run" || !slices.Contains(strings.Fields(last), "build")) {
			return strings.TrimPrefix(purpose, "none")
		}
	}
	return ""
}

// Bare returns a command without what only trims or redirects its output.
func Bare(command string) string {
	for _, mark := range []string{" 2>", " |", " >", " #"} {
		command, _, _ = strings.Cut(command, mark)
	}
	return strings.TrimSpace(command)
}

// OnlyLooks reports whether a command changes nothing.
func OnlyLooks(command string) bool {
	program, _, _ := strings.Cut(command, " ")
	return programKind(program) == "looks"
}

// Edits reports whether a host's tool is one that changes files.
func Edits(tool string) bool {
	return purposeOf(strings.ReplaceAll(strings.ToLower(tool), "_", " ")) == "edits"
}
