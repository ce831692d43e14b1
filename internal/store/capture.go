package store

import (
	"cmp"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/config"
	"memfs/internal/secret"
	"memfs/internal/text"
	"memfs/protocol"
)

// How much of a turn is kept. What is cut from a longer one is its middle, which is where pasted material sits.
const (
	LongestSpeech     = 256 << 10
	longestToolInput  = 500
	longestToolResult = 1500
	longestSummary    = 6000
)

// OwnWords is what may be stored of something that a person or assistant said.
func OwnWords(s string) string {
	return shorten(secret.Mask(protocol.OwnWords(strings.ToValidUTF8(s, "\ufffd"))), LongestSpeech)
}

func shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return text.Cut(s, limit*2/3) + "\n[…]\n" + strings.ToValidUTF8(s[len(s)-limit/3:], "")
}

// ToolText is a tool call as it is stored. Secrets are masked first, so that a cut cannot leave half of one.
func ToolText(tool, input, result string) string {
	input, result = shorten(secret.Mask(input), longestToolInput), shorten(OwnWords(result), longestToolResult)
	return strings.TrimSpace(tool + ": " + input + "\n" + result)
}

// SummaryText is a compaction as it is stored.
func SummaryText(summary string) string {
	return cmp.Or(shorten(OwnWords(summary), longestSummary), "The context was compacted.")
}

// IsHostError recognises what a host prints in place of a reply: "API Error: 529", "Error: quota used up".
func IsHostError(reply string) bool {
	return len(reply) < 300 && (strings.HasPrefix(reply, "Error:") || strings.HasPrefix(reply, "API Error"))
}

// CallsMemfs reports whether a tool call is one of memfs's own, whose result is memory that is stored already.
func CallsMemfs(tool, input string) bool {
	if tool = strings.ToLower(tool); strings.HasPrefix(tool, "memfs_") || strings.Contains(tool, "_memfs_") {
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

// Scoped gives a turn the scope that the settings ask for.
func (s *Store) Scoped(turn archive.Turn, project string) archive.Turn {
	if s.Settings.Scope != config.GlobalScope {
		turn.Project = project
	}
	if s.Settings.Scope == config.SessionScope {
		turn.Scope = config.SessionScope
	}
	return turn
}

// Labels returns tags or aliases as they are stored.
func Labels(values []string) (labels []string) {
	for _, value := range values {
		if value = strings.TrimSpace(secret.Mask(value)); value != "" {
			labels = append(labels, value)
		}
	}
	return consolidate.Union(nil, labels)
}
