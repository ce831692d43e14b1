package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/archive"
)

func (a *app) skillsCommand() *cobra.Command {
	var history bool
	command := &cobra.Command{
		Use:   "skills [NAME]",
		Short: "List the indexed skills, or one skill's rules",
		Long:  "List the indexed skills, or one skill's rules. A host's skills are indexed when a session starts,\nand SKILL.md files in the folder also by consolidate.",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			skills, err := m.Skills()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return a.report(map[string]any{"skills": skills}, func() { printSkills(skills) })
			}
			rules, err := m.List(ctx, memfs.ListOptions{Tag: args[0], All: history})
			if err != nil {
				return err
			}
			rules = slices.DeleteFunc(rules, func(r memfs.Record) bool { return r.Origin != archive.FromSkill })
			if len(rules) == 0 && !slices.ContainsFunc(skills, func(s memfs.Skill) bool { return s.Name == args[0] }) {
				return &memfs.UserError{Err: fmt.Errorf("no skill is named %s", args[0]), Hint: "`memfs skills` lists them, each by the name of its folder"}
			}
			return a.report(map[string]any{"records": rules}, func() {
				for _, rule := range rules {
					printRecord(rule.State, rule.SourceID)
				}
			})
		}),
	}
	command.Flags().BoolVar(&history, "all", false, "include the rules of earlier versions")
	return command
}

func printSkills(skills []memfs.Skill) {
	for _, s := range skills {
		fmt.Println(cited.of(s.Name+"@"+s.Version), faint.of(strings.Join(strings.Fields(strings.Join(s.Hosts, ",")+" "+s.Project), " ")), printable(s.Path))
	}
	if len(skills) == 0 {
		note("no skill has been indexed")
	}
}
