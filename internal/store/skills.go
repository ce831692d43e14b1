package store

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"memfs/archive"
	"memfs/consolidate"
)

// SkillFile is the name of a skill's file.
const SkillFile = "SKILL.md"

// A Skill is a SKILL.md that this machine has indexed. Its rules are records in the ledger, which gives them a
// history; but a rule is only ever shown from the file, so what the file no longer says is gone at once.
type Skill struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Project is set for a project's own skill.
	Project string `json:"project,omitempty"`
	// Hosts are those that have it enabled. A skill in the memory folder has none, and serves all.
	Hosts []string `json:"hosts,omitempty"`
	// Version stands for the file's content.
	Version string `json:"version"`
}

// RuleID returns the id of one of the skill's rules.
func (s Skill) RuleID(rule string) string {
	return consolidate.RecordID(rule, s.Project+" skill "+s.Name)
}

// Skills returns those that have been indexed. If the list is damaged there are none, and they are found again.
func (s *Store) Skills() ([]Skill, error) {
	var skills []Skill
	data, err := archive.ReadIfAny(s.State.Path("skills.json"))
	if len(data) == 0 || json.Unmarshal(data, &skills) != nil {
		return []Skill{}, err
	}
	return skills, err
}

// SaveSkills replaces that list.
func (s *Store) SaveSkills(skills []Skill) error {
	return archive.WriteFile(s.State.Path("skills.json"), archive.Encode(skills))
}

// An OpenSkill is a skill with the rules that its file holds now.
type OpenSkill struct {
	Skill
	Rules func() []consolidate.Rule
}

// SkillsOf returns the skills that a host has enabled, or with no host all, less those that the settings exclude.
func (s *Snapshot) SkillsOf(host string) []*OpenSkill {
	if s.skills == nil {
		known, err := s.store.Skills()
		s.Fail(err)
		s.skills = []*OpenSkill{}
		for _, skill := range known {
			s.skills = append(s.skills, &OpenSkill{skill, sync.OnceValue(func() []consolidate.Rule {
				content, _ := archive.ReadSmall(skill.Path) // the host cannot read it either, so it has no rules
				return consolidate.RulesOf(content)
			})})
		}
	}
	return slices.DeleteFunc(slices.Clone(s.skills), func(skill *OpenSkill) bool {
		enabled := host == "" || len(skill.Hosts) == 0 || slices.Contains(skill.Hosts, host)
		return !enabled || !s.store.Settings.Skills.Wants(skill.Name)
	})
}

// ruleSource finds a rule in its skill's file.
func (s *Snapshot) ruleSource(r *archive.Record, host string) *source {
	for _, skill := range s.SkillsOf(host) {
		if skill.RuleID(r.Quote) != r.ID {
			continue
		}
		for _, rule := range skill.Rules() {
			if skill.RuleID(rule.Text) == r.ID {
				p := rule.Passage
				p.Path = filepath.ToSlash(strings.TrimPrefix(skill.Path, s.store.Folder.Root+string(filepath.Separator)))
				p.Record, p.Project, p.Speaker, p.BodyStart = r, r.Project, "", 0
				return &source{Passage: p}
			}
		}
	}
	return nil
}

// isRuleOrExcluded reports whether a passage is in a SKILL.md of the folder, and not to be recalled as a note.
func (s *Snapshot) isRuleOrExcluded(p *archive.Passage) bool {
	if p.Record != nil || path.Base(p.Path) != SkillFile {
		return false
	}
	skill := Skill{Name: filepath.Base(filepath.Dir(s.store.Folder.Abs(p.Path)))}
	isRule := s.count(archive.RecordKey(skill.RuleID(p.Text))) > 0 && len(s.SkillsOf("")) > 0
	return isRule || !s.store.Settings.Skills.Wants(skill.Name)
}
