package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/internal/text"
)

func (a *app) projectCommand() *cobra.Command {
	list := a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
		here := memfs.ProjectOf(cwd())
		projects, err := m.Projects(ctx)
		if err != nil {
			return err
		}
		return a.report(map[string]any{"projects": projects, "here": here}, func() { printProjects(projects, here) })
	})
	var off bool
	unite := a.onMemory(func(ctx context.Context, m *memfs.Memory, names []string) error {
		if off {
			if err := m.UnlinkProject(ctx, names[0]); err != nil {
				return err
			}
			return a.report(map[string]any{"unlinked": names[0]}, func() { field("unlinked", printable(names[0])) })
		}
		if len(names) == 1 {
			names = []string{cwd(), names[0]}
		}
		linked, err := m.LinkProjects(ctx, names...)
		if err != nil {
			return err
		}
		return a.report(map[string]any{"names": linked}, func() { field("one project", printable(strings.Join(linked, ", "))) })
	})
	link := &cobra.Command{
		Use: "link NAME", Short: "Give this folder the memory of another project's name or folder",
		Args: cobra.RangeArgs(1, 2), RunE: unite,
	}
	link.Flags().BoolVar(&off, "off", false, "make NAME a project of its own again")
	command := &cobra.Command{Use: "project", Short: "Show the projects, and unite their names", Args: cobra.NoArgs, RunE: list}
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "Show each project with its names and folders", Args: cobra.NoArgs, RunE: list},
		link,
		&cobra.Command{Use: "merge NAME NAME...", Short: "Make several projects one", Args: cobra.MinimumNArgs(2), RunE: unite},
	)
	return command
}

func printProjects(projects []memfs.Project, here string) {
	for _, p := range projects {
		about := strings.TrimSuffix(count(p.Passages, "passage")+", last "+text.Cut(p.Latest, len(time.DateOnly)), ", last ")
		if p.Name == here || slices.Contains(p.Linked, here) {
			about += ", this folder"
		}
		fmt.Println(cited.of(printable(p.Name)), faint.of(about))
		for _, name := range p.Linked {
			fmt.Println("  also named", printable(name))
		}
		for _, folder := range p.Folders {
			fmt.Println("  in", printable(folder))
		}
		if len(p.Folders) == 0 {
			fmt.Println("  no known folder leads to it")
		}
	}
	if len(projects) == 0 {
		note("no project has any memory yet")
	}
}
