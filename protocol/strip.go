package protocol

import (
	"slices"
	"strings"

	"memfs/internal/text/words"
)

// RepairMark starts a request for a repair, which some hosts hand back as if the user had typed it.
const RepairMark = "[memfs check]"

// standingKeys name the phrases that stand outside the block: the rules and the tones.
var standingKeys = []string{"rules", "subdued", "lively", "relaxed", "quick"}

// OwnWords returns a prompt or reply without what a host or memfs put into it. For a pure notice that is "".
func OwnWords(s string) string {
	var notices []string
	for group, entry := range words.Groups("notices") {
		if group == "notice" {
			notices = append(notices, entry)
		} else if group == "element" && strings.Contains(s, "<") {
			s = WithoutElement(s, strings.ReplaceAll(entry, " ", "_"))
		}
	}
	for line := range words.Lines("phrases") {
		key, rest, _ := strings.Cut(line, " ")
		if _, phrase, _ := strings.Cut(rest, " "); slices.Contains(standingKeys, key) {
			s = strings.ReplaceAll(s, phrase, "")
		}
	}
	if s = strings.TrimSpace(s); slices.ContainsFunc(notices, func(notice string) bool { return strings.HasPrefix(s, notice) }) {
		return ""
	}
	return s
}

// WithoutElement removes each such element. One that starts a line and is never closed runs to the end;
// elsewhere a lone tag is being talked about.
func WithoutElement(s, name string) string {
	var kept strings.Builder
	closing, closed := "</"+name+">", true
	for {
		before, rest, found := strings.Cut(s, "<"+name)
		if !found && kept.Len() == 0 {
			return s
		}
		if kept.WriteString(before); !found {
			return kept.String()
		}
		isTag, after := rest != "" && (rest[0] == '>' || rest[0] == ' '), ""
		if isTag && closed {
			_, after, closed = strings.Cut(rest, closing)
		}
		switch {
		case isTag && closed:
			s = after
		case isTag && (kept.Len() == 0 || strings.HasSuffix(before, "\n")):
			return kept.String()
		default:
			kept.WriteString("<" + name)
			s = rest
		}
	}
}
