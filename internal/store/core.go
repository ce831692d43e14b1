package store

import (
	"crypto/sha1"
	"encoding/hex"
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

// CoreDialogue is the name of that file.
const CoreDialogue = "对话记录.md"

type coreSection struct {
	path          string
	line, endLine int
	text          string
}

type coreArchive struct {
	sections map[string]coreSection // by record
	retired  []coreSection
}

// coreArchive matches records and sections. A section that was edited is known by its start, or else its title.
func (s *Snapshot) coreArchive() *coreArchive {
	if s.core != nil {
		return s.core
	}
	s.core = &coreArchive{sections: map[string]coreSection{}}
	byID, byStart, byTitle := map[string]coreSection{}, map[string]coreSection{}, map[string][]coreSection{}
	start := func(s string) string { return text.Cut(consolidate.Normal(text.Cut(s, 200)), 60) }
	for _, section := range s.coreSections() {
		sum := sha1.Sum([]byte(section.text))
		title, _, _ := strings.Cut(section.text, "\n")
		title = strings.TrimSpace(strings.TrimLeft(title, "#"))
		byID["mem-"+hex.EncodeToString(sum[:6])] = section
		byStart[start(section.text)] = section
		byTitle[title] = append(byTitle[title], section)
	}
	ledger := s.For(Person).ledger
	for _, p := range s.Keyed(archive.CoreKey(), 0) {
		r := p.Record
		if section, ok := byID[r.ID]; ok {
			s.core.sections[r.ID] = section
		} else if section, ok := byStart[start(r.Quote)]; ok {
			s.core.sections[r.ID] = section
		} else if len(byTitle[r.Fact]) == 1 {
			s.core.sections[r.ID] = byTitle[r.Fact][0]
		}
	}
	for id, section := range s.core.sections {
		if ledger.State(id).Status != consolidate.Active {
			s.core.retired = append(s.core.retired, section)
		}
	}
	return s.core
}

func (s *Snapshot) coreSections() (sections []coreSection) {
	for _, file := range s.Index.Files() {
		if path.Base(file.Path) == CoreDialogue && file.Stamp.Size <= archive.MaxFileSize {
			data, err := archive.ReadIfAny(s.store.Folder.Abs(file.Path))
			s.Fail(err)
			sections = append(sections, splitSections(file.Path, strings.TrimPrefix(string(data), "\ufeff"))...)
		}
	}
	return sections
}

func splitSections(name, content string) (sections []coreSection) {
	start, offset, number := 0, 0, 0
	section := coreSection{path: name, line: 1}
	end := func() {
		section.text, section.endLine = strings.TrimSpace(content[start:offset]), number
		sections = append(sections, section)
		section.line, start = number+1, offset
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

func (s *Snapshot) coreSource(r *archive.Record) *source {
	section, ok := s.coreArchive().sections[r.ID]
	if !ok {
		return nil
	}
	p := archive.Passage{Path: section.path, Line: section.line, Text: secret.Mask(section.text), Record: r}
	return &source{Passage: p}
}

func (s *Snapshot) inRetiredSection(name string, line int) bool {
	return path.Base(name) == CoreDialogue && slices.ContainsFunc(s.coreArchive().retired, func(c coreSection) bool {
		return c.path == name && c.line <= line && line <= c.endLine
	})
}
