package consolidate

import (
	"path"
	"slices"
	"strings"

	"memfs/archive"
)

// voice is whose words a passage holds, which decides what they may become.
type voice uint8

const (
	nobody    voice = iota // tool output, host notices, and skills, which have rules instead
	assistant              // proposals only
	stranger               // notes at large, which may be clipped from anywhere: no constraints, no corrections
	owner
)

// Voices tells whose words a passage holds.
type Voices struct {
	// UserNames are the speakers, besides "user", who are the user.
	UserNames []string
}

// IsUsers reports whether a passage holds the user's own words.
func (v Voices) IsUsers(p *archive.Passage) bool { return v.of(p) == owner }

// IsNobodys reports whether a passage claims nothing, as a tool's output does not.
func (v Voices) IsNobodys(p *archive.Passage) bool { return v.of(p) == nobody }

func (v Voices) of(p *archive.Passage) voice {
	switch {
	case p.Role == archive.Tool, p.Text == "", path.Base(p.Path) == "SKILL.md", p.Record != nil && p.Record.Origin == archive.FromSkill:
		return nobody
	case p.Role == archive.Assistant:
		return assistant
	case p.Record != nil:
		return owner
	case p.Form == archive.Clipped, p.IsQuoted():
		return stranger
	}
	speaker := p.NamedSpeaker()
	isUser := archive.RoleOf(speaker) == archive.User || slices.ContainsFunc(v.UserNames, func(name string) bool {
		return strings.EqualFold(name, speaker)
	})
	inUsersTurn := p.Role == archive.User && (speaker == "" || !archive.IsLog(p.Path))
	if isUser || inUsersTurn || speaker == "" && archive.IsDiary(p.Path) {
		return owner
	}
	return stranger
}
