package memfs

import (
	"crypto/sha1"
	"encoding/hex"
	"os"
	"path"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/secret"
	"memfs/internal/text"
)

// A dsh-memory-core archive is read in place. Each of its records stands for a section of the dialogue file,
// which it names by a hash of the section's text.
const foreignDialogue = "对话记录.md"

type foreignSection struct {
	path          string
	line, endLine int
	text          string
}

// foreignSections maps the ids of dsh-memory-core's records to their sections. One that was edited is known by its start.
func (v *view) foreignSections() map[string]foreignSection {
	if v.foreign != nil {
		return v.foreign
	}
	v.foreign = map[string]foreignSection{}
	var sections []foreignSection
	for _, file := range v.ix.Files() {
		if path.Base(file.Path) == foreignDialogue && file.Stamp.Size <= archive.MaxFileSize {
			data, _ := os.ReadFile(v.m.folder.Abs(file.Path)) // the index names a file that cannot be read
			sections = append(sections, splitSections(file.Path, strings.TrimPrefix(string(data), "\ufeff"))...)
		}
	}
	byID, byStart, byTitle := map[string]foreignSection{}, map[string]foreignSection{}, map[string][]foreignSection{}
	start := func(s string) string { return text.Cut(consolidate.Normal(text.Cut(s, 200)), 60) }
	for _, section := range sections {
		sum := sha1.Sum([]byte(section.text))
		title, _, _ := strings.Cut(section.text, "\n")
		title = strings.TrimSpace(strings.TrimLeft(title, "#"))
		byID["mem-"+hex.EncodeToString(sum[:6])], byStart[start(section.text)], byTitle[title] = section, section, append(byTitle[title], section)
	}
	for _, r := range v.ledger.Records(archive.ForeignKey()) {
		if section, ok := byID[r.ID]; ok {
			v.foreign[r.ID] = section
		} else if section, ok := byStart[start(r.Quote)]; ok {
			v.foreign[r.ID] = section
		} else if len(byTitle[r.Fact]) == 1 {
			v.foreign[r.ID] = byTitle[r.Fact][0]
		}
	}
	return v.foreign
}

func splitSections(name, content string) (sections []foreignSection) {
	start, offset, number := 0, 0, 0
	section := foreignSection{path: name, line: 1}
	end := func() {
		section.text, section.endLine = strings.TrimSpace(content[start:offset]), number
		sections, section.line, start = append(sections, section), number+1, offset
	}
	for line := range strings.Lines(content) {
		if offset > 0 && (strings.HasPrefix(line, "## ") || strings.HasPrefix(line, "### ")) {
			end()
		}
		offset, number = offset+len(line), number+1
	}
	end()
	return sections
}

func (v *view) foreignSource(r *archive.Record) *source {
	section, ok := v.foreignSections()[r.ID]
	if !ok {
		return nil
	}
	p := archive.Passage{Path: section.path, Line: section.line, Text: secret.Mask(section.text), Record: r}
	return &source{p, text.Span{End: len(p.Text)}}
}

func (v *view) inRetiredForeignSection(p *archive.Passage) bool {
	if path.Base(p.Path) != foreignDialogue {
		return false
	}
	if v.retiredSections == nil {
		v.retiredSections = []foreignSection{}
		for id, section := range v.foreignSections() {
			if state, _ := v.ledger.State(id); state.Status != consolidate.Active {
				v.retiredSections = append(v.retiredSections, section)
			}
		}
	}
	return slices.ContainsFunc(v.retiredSections, func(s foreignSection) bool { return s.path == p.Path && s.line <= p.Line && p.Line <= s.endLine })
}
