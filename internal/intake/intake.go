// Package intake decides what is stored of a turn, in the same way for the hook and for an import.
package intake

import (
	"cmp"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/paste"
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

// A Session is what earlier turns mean for later ones. The zero value is for words that belong to none.
type Session struct {
	Hidden secret.Echoes `json:"hidden,omitzero"`
	// Scripted is set if no person sent the latest prompt, and Playing while the user speaks in a role.
	Scripted bool `json:"scripted,omitempty"`
	Playing  bool `json:"playing,omitempty"`
}

// Words is what may be stored of something that a person or assistant said.
func (s *Session) Words(said string) string {
	return shorten(s.Hidden.Mask(withoutNotices(said), false), LongestSpeech)
}

func withoutNotices(s string) string { return protocol.OwnWords(strings.ToValidUTF8(s, "\ufffd")) }

// Prompt returns a prompt as it is stored. Its Text is "" for a mere notice.
func (s *Session) Prompt(prompt string, scripted bool) archive.Turn {
	row := archive.Turn{Speaker: "user", Text: s.Words(prompt)}
	if row.Text == "" {
		return row
	}
	var inRole bool
	inRole, s.Playing = paste.InPlay(row.Text, s.Playing)
	if s.Scripted = scripted; scripted {
		row.Speaker = archive.Script
	} else if inRole {
		row.Kind = archive.PlayKind
	}
	return row
}

// Reply returns a reply as it is stored. What a host prints in place of one is not the assistant's.
func (s *Session) Reply(reply string) archive.Turn {
	row := archive.Turn{Speaker: "assistant", Text: shorten(s.Hidden.Mask(withoutNotices(reply), true), LongestSpeech)}
	if IsHostError(row.Text) {
		row.Speaker = "system"
	} else if s.Playing {
		row.Kind = archive.PlayKind
	}
	return row
}

func shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return text.Cut(s, limit*2/3) + "\n[…]\n" + strings.ToValidUTF8(s[len(s)-limit/3:], "")
}

// Tool returns a tool call as it is stored. Secrets are masked first, so that a cut cannot leave half of one.
func (s *Session) Tool(tool, input, result string, failed bool) archive.Turn {
	input = shorten(s.Hidden.Mask(input, true), longestToolInput)
	result = shorten(s.Hidden.Mask(withoutNotices(result), true), longestToolResult)
	row := archive.Turn{Speaker: "tool", Text: strings.TrimSpace(tool + ": " + input + "\n" + result)}
	if failed {
		row.Kind = archive.FailureKind
	}
	return row
}

// Summary returns a compaction as it is stored. It is the model's, and may repeat memory that was given to it,
// so like a tool's output it is only searchable.
func (s *Session) Summary(summary string) archive.Turn {
	summary = cmp.Or(shorten(s.Words(summary), longestSummary), "The context was compacted.")
	return archive.Turn{Speaker: "system", Kind: archive.CompactionKind, Text: summary}
}

// IsHostError recognises what a host prints in place of a reply: "API Error: 529", "Error: quota used up".
func IsHostError(reply string) bool {
	return len(reply) < 300 && (strings.HasPrefix(reply, "Error:") || strings.HasPrefix(reply, "API Error"))
}

// Labels returns tags or aliases as they are stored.
func (s *Session) Labels(values []string) (labels []string) {
	for _, value := range values {
		if value = strings.TrimSpace(s.Hidden.Mask(value, true)); value != "" {
			labels = append(labels, value)
		}
	}
	return consolidate.Union(nil, labels)
}
