package brief

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
	"memfs/internal/browse"
	"memfs/internal/text"
	"memfs/protocol"
)

// pageItems returns the user's page, or the agent's, with an item for each heading or few lines.
func (c *composer) pageItems(section string, names []string) (items []Item) {
	const mostPassages, longestItem = 200, 400
	name, err := c.store.Folder.Find(names...)
	c.Fail(err)
	layout, _ := c.Index.LayoutOf(name) // there may be none
	passages := browse.Framed(c.Filter, layout[:min(len(layout), mostPassages)])
	for len(passages) > 0 {
		end, size := 1, len(passages[0].Text)
		for ; end < len(passages) && size < longestItem && !strings.Contains(passages[end].Markup, "# "); end++ {
			size += len(passages[end].Text)
		}
		item := lineItem(section, name, browse.Markdown(passages[:end]))
		for _, p := range passages[:end] {
			item.Shown, item.Sources = append(item.Shown, p.ID), append(item.Sources, p.ID)
			for _, r := range p.Records {
				item.Shown = append(item.Shown, r.ID)
			}
			item.Known = append(item.Known, c.Known(p.Hit, consolidate.Earlier)...)
		}
		items, passages = append(items, item), passages[end:]
	}
	return items
}

// skillItems gives the first stable rules of each skill, taking turns, so that a small budget reaches every skill.
func (c *composer) skillItems() []Item {
	const perSkill, most = 3, 9
	var rounds [perSkill][]Item
	for _, s := range c.SkillsOf(c.Host) {
		if len(rounds[0]) == most || !c.Sees(s.Project) {
			continue
		}
		for i, count := 0, 0; count < perSkill && i < len(s.Rules()); i++ {
			hit, ok := c.ShowRecord(s.RuleID(s.Rules()[i].Text))
			if !ok || hit.Records[0].Type != consolidate.StableRule {
				continue
			}
			item := recordItem(protocol.Skills, hit, c.language)
			if len(s.Hosts) == 0 && !c.MayInstruct(&hit.Passage) { // no host has enabled it: it lies in the folder
				item.Section = protocol.Unvouched
			}
			item.line.About = []string{"skill " + s.Name}
			rounds[count] = append(rounds[count], item)
			count++
		}
	}
	all := slices.Concat(rounds[:]...)
	return all[:min(most, len(all))]
}

// agentFiles are the folded lines of the files in which a project tells every agent its rules.
type agentFiles []string

// readAgentFiles reads those of a working folder and of the folders above it in its worktree.
func readAgentFiles(cwd, below string) (lines agentFiles) {
	dirs := []string{cwd}
	for ; below != "" && below != "."; below = path.Dir(below) {
		dirs = append(dirs, filepath.Dir(dirs[len(dirs)-1]))
	}
	for _, dir := range dirs {
		for _, name := range []string{"CLAUDE.md", "AGENTS.md"} {
			if content, _ := archive.ReadSmall(filepath.Join(dir, name)); cwd != "" { // unread, it only leaves a repetition in
				lines = append(lines, strings.Split(text.Fold(content), "\n")...)
			}
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// say reports whether one line has all the words of a statement, and denies what that denies.
func (lines agentFiles) say(statement string) bool {
	if len(lines) == 0 {
		return false
	}
	said := change.Read(statement)
	return len(said.Words) > 0 && slices.ContainsFunc(lines, func(line string) bool {
		// A stem may end otherwise than its word.
		lacks := func(w change.Word) bool { return !strings.Contains(line, text.Cut(w.Form, max(len(w.Form)-1, 3))) }
		if slices.ContainsFunc(said.Words, lacks) {
			return false
		}
		written := change.Read(line)
		return written.Says(&said)
	})
}
