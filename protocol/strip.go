package protocol

import (
	"strings"

	"memfs/internal/text/words"
)

// RepairMark starts a request for a repair, which some hosts hand back as if the user had typed it.
const RepairMark = "[memfs check]"

// OwnWords returns a prompt or reply without what a host or memfs put into it. For a pure notice that is "".
func OwnWords(s string) string {
	for group, entry := range words.Groups("notices") {
		if group == "element" && strings.Contains(s, "<") {
			s = withoutElement(s, strings.ReplaceAll(entry, " ", "_"))
		} else if group == "notice" && strings.HasPrefix(strings.TrimSpace(s), entry) {
			return ""
		}
	}
	for _, language := range []string{"en", "zh"} {
		s = strings.ReplaceAll(s, Rules(language), "")
	}
	return strings.TrimSpace(s)
}

// withoutElement removes each such element. One that starts a line and is never closed runs to the end;
// elsewhere a lone tag is being talked about.
func withoutElement(s, name string) string {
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
