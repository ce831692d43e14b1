package memfs

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/text"
)

const skillFile = "SKILL.md"

// SkillSettings is the [skills] table.
type SkillSettings struct {
	// Include and Exclude hold patterns for skills' names. An empty Include means all.
	Include []string `toml:"include"`
	Exclude []string `toml:"exclude"`
	// Classes overrides the class of a rule, named by its id or by some of its words.
	Classes map[string]string `toml:"classes"`
}

func (s SkillSettings) wants(name string) bool {
	matches := func(pattern string) bool { matched, _ := path.Match(pattern, name); return matched }
	return (len(s.Include) == 0 || slices.ContainsFunc(s.Include, matches)) && !slices.ContainsFunc(s.Exclude, matches)
}

func (s SkillSettings) classOf(r *archive.Record) string {
	for _, key := range slices.Sorted(maps.Keys(s.Classes)) {
		if key == r.ID || strings.Contains(r.Quote, key) {
			return s.Classes[key]
		}
	}
	return r.Type
}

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

// Skills returns the skills that have been indexed and are not excluded.
func (m *Memory) Skills() []Skill {
	return slices.DeleteFunc(m.knownSkills(), func(s Skill) bool { return !m.Settings.Skills.wants(s.Name) })
}

func (m *Memory) knownSkills() []Skill {
	skills := []Skill{}
	if data, err := os.ReadFile(m.statePath("skills.json")); err == nil && json.Unmarshal(data, &skills) != nil {
		return []Skill{} // they are found again
	}
	return skills
}

// indexSkills brings the ledger up to date with the folder's skills and with those that an event's host has enabled.
// It stops between skills when ctx ends; the next session goes on.
func (v *view) indexSkills(ctx context.Context, pass *consolidate.Pass, e Event) (skills []Skill, changed bool) {
	skills = v.m.knownSkills()
	before := string(archive.Encode(skills...))
	enabled := v.enabledSkills(e)
	for _, next := range enabled {
		at := slices.IndexFunc(skills, func(s Skill) bool { return s.Path == next.Path && s.Project == next.Project })
		if at < 0 {
			at, skills = len(skills), append(skills, next)
		}
		skills[at].Hosts = consolidate.Union(skills[at].Hosts, next.Hosts)
	}
	for i := range skills {
		s := &skills[i]
		if (s.Project == "" || s.Project == e.project) && !slices.ContainsFunc(enabled, func(o Skill) bool { return o.Path == s.Path }) {
			s.Hosts = slices.DeleteFunc(s.Hosts, func(host string) bool { return host == e.Host })
		}
		content := readSmall(s.Path)
		if version := consolidate.Digest(8, content); version != s.Version && ctx.Err() == nil && v.m.Settings.Skills.wants(s.Name) {
			s.Version = version
			v.replaceRules(pass, *s, consolidate.RulesOf(content))
		}
	}
	skills = slices.DeleteFunc(skills, func(s Skill) bool {
		return s.Version == consolidate.Digest(8, "") || len(s.Hosts) == 0 && !archive.Within(v.m.Dir(), s.Path)
	})
	v.skills = nil
	return skills, string(archive.Encode(skills...)) != before
}

func (v *view) enabledSkills(e Event) (enabled []Skill) {
	for _, file := range v.ix.Files() {
		if path.Base(file.Path) == skillFile {
			enabled = append(enabled, Skill{Name: filepath.Base(filepath.Dir(v.m.folder.Abs(file.Path))), Path: v.m.folder.Abs(file.Path)})
		}
	}
	home, _ := os.UserHomeDir()
	for _, dir := range e.Skills {
		s := Skill{Name: filepath.Base(dir), Path: filepath.Join(dir, skillFile), Hosts: []string{e.Host}}
		// <home>/.host/skills/<name> is the user's; the same below any other folder is that project's.
		if owner := filepath.Dir(filepath.Dir(filepath.Dir(dir))); owner != home && archive.Within(owner, e.Cwd) && !archive.Within(owner, home) {
			s.Project = e.project
		}
		enabled = append(enabled, s)
	}
	return slices.DeleteFunc(enabled, func(s Skill) bool { return !v.m.Settings.Skills.wants(s.Name) })
}

func (s Skill) ruleID(rule string) string {
	return consolidate.RecordID(rule, s.Project+" skill "+s.Name)
}

func (v *view) replaceRules(pass *consolidate.Pass, s Skill, rules []consolidate.Rule) {
	current := map[string]bool{}
	for _, rule := range rules {
		id := s.ruleID(rule.Text)
		sayings := v.ledger.Records(archive.RecordKey(id))
		// It gets a row unless it has one that no change of the skill has retired. One that the user forgot stays forgotten.
		needsRow := !slices.ContainsFunc(sayings, func(r *archive.Record) bool {
			e := v.ledger.Retirement(r.Occurrence)
			return e == nil || e.Kind != archive.Supersede
		})
		occurrence := consolidate.Digest(16, id, strconv.Itoa(len(sayings)))
		if current[id] = true; needsRow && v.ledger.Retirement(occurrence) == nil {
			pass.Add(&archive.Record{
				ID: id, Type: rule.Class, Fact: rule.Text, Quote: rule.Text, SourceID: "skill:" + s.Name + "@" + s.Version, Status: consolidate.Active,
				EventTime: dates.StampOf(v.m.Now()).String(), CreatedAt: pass.Now, Occurrence: occurrence, Origin: archive.FromSkill,
				Project: s.Project, Tags: []string{s.Name},
			})
		}
	}
	for _, old := range v.ledger.Records(archive.SkillKey(s.Name, s.Project)) {
		if !current[old.ID] && v.ledger.Retirement(old.Occurrence) == nil {
			pass.AddEvent(&archive.Event{
				ID: "evt-" + consolidate.Digest(16, old.Occurrence, s.Version), Kind: archive.Supersede, Record: old.ID,
				Occurrences: []string{old.Occurrence}, Reason: "skill changed to " + s.Version, EventTime: dates.StampOf(v.m.Now()).String(),
			})
		}
	}
}

// updateSkills indexes skills and stores the result.
func (v *view) updateSkills(ctx context.Context, e Event) error {
	pass := v.newPass()
	skills, changed := v.indexSkills(ctx, pass, e)
	if !changed || v.err != nil {
		return nil //nolint:nilerr // look mends the index, and tries again
	}
	if err := v.m.commit(context.WithoutCancel(ctx), pass); err != nil {
		return err
	}
	return archive.WriteCache(v.m.statePath("skills.json"), archive.Encode(skills))
}

// A readSkill is a skill with the rules that its file holds now.
type readSkill struct {
	Skill
	rules []consolidate.Rule
	read  bool
}

// skillsFor returns the skills that a host has enabled, or with no host all.
func (v *view) skillsFor(host string) []*readSkill {
	if v.skills == nil {
		v.skills = []*readSkill{}
		for _, s := range v.m.Skills() {
			v.skills = append(v.skills, &readSkill{Skill: s})
		}
	}
	return slices.DeleteFunc(slices.Clone(v.skills), func(s *readSkill) bool { return host != "" && len(s.Hosts) > 0 && !slices.Contains(s.Hosts, host) })
}

func (s *readSkill) currentRules() []consolidate.Rule {
	if !s.read {
		s.rules, s.read = consolidate.RulesOf(readSmall(s.Path)), true
	}
	return s.rules
}

// ruleSource finds a rule in its skill's file.
func (v *view) ruleSource(r *archive.Record, host string) *source {
	for _, s := range v.skillsFor(host) {
		if r.Origin != archive.FromSkill || s.ruleID(r.Quote) != r.ID {
			continue
		}
		for _, rule := range s.currentRules() {
			if s.ruleID(rule.Text) == r.ID {
				p := rule.Passage
				if p.Path, p.Record, p.Project, p.Speaker, p.BodyStart = filepath.ToSlash(s.Path), r, r.Project, "", 0; archive.Within(v.m.Dir(), s.Path) {
					p.Path = filepath.ToSlash(s.Path[len(v.m.Dir())+1:])
				}
				return &source{p, text.Span{End: len(p.Text)}}
			}
		}
	}
	return nil
}

// offerSkillCore gives the first stable rules of each skill, taking turns, so that a small budget reaches every skill.
func (t *turn) offerSkillCore(c *censor) {
	const perSkill, most = 3, 9
	var rounds [perSkill][]offer
	for _, s := range t.skillsFor(t.event.Host) {
		count := 0
		for i := 0; len(rounds[0]) < most && c.sees(s.Project) && count < perSkill && i < len(s.currentRules()); i++ {
			if hit, ok := c.hitOf(s.ruleID(s.rules[i].Text)); ok && hit.Records[0].Type == consolidate.StableRule {
				o := offerOf(hit, "")
				o.About = []string{"skill " + s.Name}
				rounds[count], count = append(rounds[count], o), count+1
			}
		}
	}
	core := slices.Concat(rounds[:]...)
	t.opening = append(t.opening, core[:min(most, len(core))]...)
}

// isRuleOrExcluded reports whether a passage of a SKILL.md in the folder is not to be recalled as an ordinary note.
func (v *view) isRuleOrExcluded(p *archive.Passage) bool {
	s := Skill{Name: filepath.Base(filepath.Dir(v.m.folder.Abs(p.Path)))}
	return !v.m.Settings.Skills.wants(s.Name) || v.any(archive.RecordKey(s.ruleID(p.Text))) && len(v.skillsFor("")) > 0
}
