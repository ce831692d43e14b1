package brief

import (
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/secret"
	"memfs/internal/shell"
	"memfs/internal/text"
	"memfs/protocol"
	"memfs/recall"
)

// runbook lists the commands that worked here, taking turns among their purposes.
func (c *composer) runbook() []Item {
	var rounds [3][]Item
	for _, purpose := range shell.Purposes {
		for i, found := range c.commandsFor(purpose, len(rounds)) {
			item := lineItem(protocol.Runbook, "", "`"+found.command+"`")
			item.Sources = []string{recall.PassageID(found.source.Sum())}
			if !c.MayInstruct(&found.source) {
				item.Section = protocol.Unvouched
			}
			rounds[i] = append(rounds[i], item)
		}
	}
	return slices.Concat(rounds[:]...)
}

// A use is a command, with the last turn that had it.
type use struct {
	command string
	source  archive.Passage
	times   int
}

// commandsFor returns those used most of late. One that failed the last time that it was run has not worked.
func (c *composer) commandsFor(purpose string, most int) (uses []use) {
	const lookedAt = 10
	var keys []text.Term
	for _, name := range c.OwnNames() {
		keys = append(keys, archive.CommandKey(name, purpose))
	}
	failed := map[string]bool{}
	for p := range c.Numbered(slices.Backward(c.Numbers(lookedAt, keys...))) {
		for _, command := range consolidate.Union(nil, p.Commands()) {
			at := slices.IndexFunc(uses, func(u use) bool { return u.command == command })
			switch {
			case shell.PurposeOf(command) != purpose || strings.Contains(command, secret.Placeholder) || failed[command]:
			case p.Failed:
				failed[command] = at < 0 || uses[at].source.Role == archive.Assistant
			case at < 0:
				uses = append(uses, use{command, p, 1})
			default:
				uses[at].times++
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return b.times - a.times })
	var shown []use
	for i := 0; i < len(uses) && len(shown) < most; i++ {
		if u := uses[i]; !failed[u.command] && c.Admit(&u.source) && strings.Contains(c.Visible(&u.source), u.command) {
			shown = append(shown, u)
		}
	}
	return shown
}
