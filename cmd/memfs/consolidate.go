package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/archive"
)

func (a *app) consolidateCommand() *cobra.Command {
	var options memfs.ConsolidateOptions
	command := &cobra.Command{
		Use:   "consolidate",
		Short: "Turn what is new into quoted records, and let corrections win",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			giveWay()
			result, err := m.Consolidate(ctx, options)
			if err != nil {
				return err
			}
			return a.report(result, func() { printConsolidation(result, options.DryRun) })
		}),
	}
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "show what would change, and write nothing")
	return command
}

func printConsolidation(c memfs.Consolidation, dryRun bool) {
	const mostListed = 20
	list := func(mark string, records []*archive.Record) {
		for i, r := range records {
			if i == mostListed && !dryRun {
				fmt.Printf("  and %d more\n", len(records)-i)
				break
			}
			fmt.Println(mark, cited.of(r.ID), faint.of(r.Type), oneLine(r.Quote))
		}
	}
	list("+", c.Added)
	list("-", c.Dropped)
	for i, link := range c.Links {
		if i < mostListed || dryRun {
			fmt.Println("~", cited.of(link.By), memfs.Step{What: link.Kind, Outward: true}.Relation(), cited.of(link.Record))
		}
	}
	for i, link := range c.Undone {
		if i < mostListed || dryRun {
			fmt.Println("undone:", cited.of(link.By), memfs.Step{What: link.Kind, Outward: true}.Relation(), cited.of(link.Record))
		}
	}
	for _, name := range c.Scrubbed {
		fmt.Println("scrubbed purged text from", printable(name))
	}
	summary := fmt.Sprintf("%s added, %d dropped, %s", count(len(c.Added), "record"), len(c.Dropped), count(len(c.Links), "link"))
	if len(c.Undone) > 0 {
		summary += fmt.Sprintf(", %d undone", len(c.Undone))
	}
	if dryRun {
		summary += " (dry run: nothing was written)"
	}
	fmt.Println(summary)
}
