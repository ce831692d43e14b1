// Package skill keeps the ledger's rules in step with the SKILL.md files of the folder and of the hosts.
package skill

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/machine"
	"memfs/internal/project"
	"memfs/internal/store"
)

// Enabled is the skills that a host has enabled for a session. The zero value names none.
type Enabled struct {
	Host, Cwd string
	Project   project.Place
	Dirs      []string
}

// Update indexes the skills that have changed. In a hurry it stops between two of them, and the next session goes on.
func Update(ctx context.Context, st *store.Store, pace store.Pace, enabled Enabled) (changed bool, err error) {
	known, err := st.Skills()
	if err != nil {
		return false, err
	}
	var skills []store.Skill
	var draft *store.Draft
	err = st.Read(ctx, pace, store.Person, func(f *store.Filter) error {
		deadline := time.Now().Add(st.Settings.TimeLimit())
		draft, skills = f.Draft(store.Replayed), enabled.applyTo(known, enabled.list(st, f))
		for i := range skills {
			s := &skills[i]
			content, _ := archive.ReadSmall(s.Path) // the host cannot read it either, so it has no rules
			version := consolidate.Digest(8, content)
			inTime := pace == store.Complete || time.Now().Before(deadline)
			if version != s.Version && inTime && st.Settings.Skills.Wants(s.Name) {
				s.Version = version
				replaceRules(draft, *s, rulesNamed(*s, skills), st.Now())
			}
		}
		return nil
	})
	skills = slices.DeleteFunc(skills, func(s store.Skill) bool {
		return s.Version == consolidate.Digest(8, "") || len(s.Hosts) == 0 && !archive.Within(st.Folder.Root, s.Path)
	})
	if err != nil || bytes.Equal(archive.Encode(skills...), archive.Encode(known...)) {
		return false, err
	}
	if err := st.Commit(ctx, draft); err != nil {
		return false, err
	}
	return true, st.SaveSkills(skills)
}

// list returns the folder's skills and the host's.
func (e Enabled) list(st *store.Store, f *store.Filter) (skills []store.Skill) {
	for _, file := range f.Index.Files() {
		if path.Base(file.Path) == store.SkillFile {
			at := st.Folder.Abs(file.Path)
			skills = append(skills, store.Skill{Name: filepath.Base(filepath.Dir(at)), Path: at})
		}
	}
	for _, dir := range e.Dirs {
		s := store.Skill{Name: filepath.Base(dir), Path: filepath.Join(dir, store.SkillFile), Hosts: []string{e.Host}}
		// <home>/.host/skills/<name> is the user's; the same below any other folder is that project's.
		owner := filepath.Dir(filepath.Dir(filepath.Dir(dir)))
		if archive.Within(owner, e.Cwd) && !archive.Within(owner, machine.Home()) {
			s.Project = e.Project.Name
		}
		skills = append(skills, s)
	}
	return slices.DeleteFunc(skills, func(s store.Skill) bool { return !st.Settings.Skills.Wants(s.Name) })
}

// applyTo adds the listed skills to those known, and takes the host off those that it no longer has.
func (e Enabled) applyTo(known, listed []store.Skill) []store.Skill {
	skills := slices.DeleteFunc(slices.Clone(known), func(s store.Skill) bool { return slices.Contains(e.Project.Former, s.Project) })
	for i, s := range skills {
		isListed := slices.ContainsFunc(listed, func(l store.Skill) bool { return l.Path == s.Path })
		if consolidate.InScope(s.Project, e.Project.Name) && !isListed {
			skills[i].Hosts = slices.DeleteFunc(slices.Clone(s.Hosts), func(host string) bool { return host == e.Host })
		}
	}
	for _, l := range listed {
		at := slices.IndexFunc(skills, func(s store.Skill) bool { return s.Path == l.Path && s.Project == l.Project })
		if at < 0 {
			skills = append(skills, l)
		} else {
			skills[at].Hosts = consolidate.Union(skills[at].Hosts, l.Hosts)
		}
	}
	return skills
}

// rulesNamed returns the rules of a skill and of other hosts' skills of its name, which share their records.
func rulesNamed(s store.Skill, skills []store.Skill) (rules []consolidate.Rule) {
	for _, same := range skills {
		if same.Name == s.Name && same.Project == s.Project {
			content, _ := archive.ReadSmall(same.Path) // as in Update
			rules = append(rules, consolidate.RulesOf(content)...)
		}
	}
	return rules
}

func replaceRules(d *store.Draft, s store.Skill, rules []consolidate.Rule, now time.Time) {
	current := map[string]bool{}
	for _, rule := range rules {
		id := s.RuleID(rule.Text)
		current[id] = true
		rows := d.State(id).Rows
		// It gets a row unless it has one that no change of the skill has retired. One that was forgotten stays so.
		hasRow := slices.ContainsFunc(rows, func(r *archive.Record) bool {
			return consolidate.StatusAfter(d.Retirement(r)) != consolidate.Superseded
		})
		occurrence := consolidate.Digest(16, id, strconv.Itoa(len(rows)))
		if !hasRow && !d.IsPurged(occurrence) {
			d.Add(&archive.Record{
				ID: id, Type: rule.Class, Fact: rule.Text, Quote: rule.Text, Status: consolidate.Active,
				SourceID: "skill:" + s.Name + "@" + s.Version, EventTime: dates.StampOf(now).String(),
				Occurrence: occurrence, Origin: archive.FromSkill, Project: s.Project, Tags: []string{s.Name},
			})
		}
	}
	for _, old := range d.Rows(archive.SkillKey(s.Name, s.Project)) {
		if !current[old.ID] && d.Retirement(old) == nil {
			d.Supersede(old, nil, "skill changed to "+s.Version)
		}
	}
}
