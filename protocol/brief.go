package protocol

import (
	"fmt"
	"strings"
)

const briefName = "memory-brief"

// The brief's tags.
const (
	BriefOpenTag  = "<" + briefName + ">"
	BriefCloseTag = "</" + briefName + ">"
)

// The sections of a brief. Only Instructions, Skills and Runbook are headed as things to follow.
const (
	Tasks        = "tasks"
	Profile      = "profile"
	Identity     = "identity"
	Pinned       = "pinned"
	Instructions = "instructions"
	Skills       = "skills"
	User         = "user"
	Project      = "project"
	Upcoming     = "upcoming"
	// Unvouched has the instructions and commands that may not be given as such.
	Unvouched = "unvouched"
	Handoff   = "handoff"
	Runbook   = "runbook"
)

// Sections are in the order in which they are told.
var Sections = []string{Tasks, Profile, Identity, Pinned, Instructions, Skills, User, Project, Upcoming, Unvouched, Handoff, Runbook}

// A Brief is what a session is told when it starts, while it is being filled.
type Brief struct {
	language string
	lines    map[string][]string
	// tokens and bytes are what is left.
	tokens, bytes int
}

// NewBrief returns an empty one. Its budget also pays for the rules, whether or not they come with it.
func NewBrief(language string, budget int) *Brief {
	// Where the brief comes with a prompt, that prompt's block needs room under the hosts' cap too.
	const roomForBlock = 1500
	frame := Rules(language) + BriefOpenTag + Phrase("briefhead", language) + Phrase("omitted", language) + BriefCloseTag + "0000000000"
	return &Brief{language, map[string][]string{}, budget - Tokens(frame), HostCap - roomForBlock - len(frame)}
}

// Room returns how many tokens are left.
func (b *Brief) Room() int { return b.tokens }

// An Entry is an item in a section.
type Entry struct {
	Section string
	Item
}

// Add adds all of some entries, if they fit the budget and cost at most so many tokens, and returns what they cost.
func (b *Brief) Add(most int, entries ...Entry) (cost int, added bool) {
	var all strings.Builder
	lines := make([]string, len(entries))
	for i, e := range entries {
		if len(b.lines[e.Section]) == 0 {
			all.WriteString(b.heading(e.Section))
		}
		lines[i] = e.render(b.language)
		all.WriteString(lines[i])
	}
	if cost = Tokens(all.String()); cost > min(most, b.tokens) || all.Len() > b.bytes {
		return 0, false
	}
	b.tokens, b.bytes = b.tokens-cost, b.bytes-all.Len()
	for i, e := range entries {
		b.lines[e.Section] = append(b.lines[e.Section], lines[i])
	}
	return cost, true
}

func (b *Brief) heading(section string) string { return Phrase("section."+section, b.language) + "\n" }

// Render returns the brief, or "" if it is empty. Its last line says how many memories were left out.
func (b *Brief) Render(omitted int) string {
	if len(b.lines) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString(BriefOpenTag + "\n" + Phrase("briefhead", b.language) + "\n")
	for _, section := range Sections {
		if lines := b.lines[section]; len(lines) > 0 {
			out.WriteString(b.heading(section) + strings.Join(lines, ""))
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&out, Phrase("omitted", b.language)+"\n", omitted)
	}
	return out.String() + BriefCloseTag
}
