package main

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/archive"
)

func (a *app) readCommand() *cobra.Command {
	var page memfs.Window
	command := &cobra.Command{
		Use:   "read ID",
		Short: "Show the whole section, list or session around a hit",
		Args:  cobra.ExactArgs(1),
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			if err := checkWindow(page); err != nil {
				return err
			}
			reading, err := m.Read(ctx, args[0], page)
			if err != nil {
				return err
			}
			return a.report(reading, func() {
				if len(reading.Items) > 0 && !archive.IsLog(reading.Items[0].Path) {
					first := reading.Items[0]
					fmt.Printf("%s\n%s\n", cited.of(fmt.Sprintf("%s:%d", first.Path, first.Line)), printable(memfs.Markdown(reading.Items)))
					reading.Items = nil
				}
				printPage(reading.Page)
			})
		}),
	}
	addWindowFlags(command, &page)
	return command
}

func (a *app) timelineCommand() *cobra.Command {
	var only memfs.Only
	var page memfs.Window
	command := &cobra.Command{
		Use:     "timeline",
		Short:   "Show what happened in a period, from notes and dialogue",
		Example: "  memfs timeline --since \"last week\" --until \"last week\"\n  memfs timeline --since 2026-02-01 --path diary.md",
		Args:    cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			if err := checkWindow(page); err != nil {
				return err
			}
			period, err := m.Timeline(ctx, only, page)
			if err != nil {
				return err
			}
			return a.report(period, func() {
				if printPage(period); len(period.Items) == 0 {
					note("nothing is dated in that period")
				}
			})
		}),
	}
	addOnlyFlags(command, &only)
	addWindowFlags(command, &page)
	return command
}

func addOnlyFlags(command *cobra.Command, only *memfs.Only) {
	command.Flags().StringVar(&only.Since, "since", "", "only what is dated from this `date` on")
	command.Flags().StringVar(&only.Until, "until", "", "only what is dated up to this `date`")
	command.Flags().StringVar(&only.Path, "path", "", "only this file, folder or `pattern`")
	command.Flags().StringVar(&only.Tag, "tag", "", "only what has this `tag`")
}

func addWindowFlags(command *cobra.Command, page *memfs.Window) {
	command.Flags().IntVar(&page.From, "from", 0, "skip so many passages")
	command.Flags().IntVarP(&page.Limit, "limit", "n", 5000, "how many passages to show")
}

func checkWindow(page memfs.Window) error {
	if page.From < 0 || page.Limit < 1 || max(page.From, page.Limit) > math.MaxInt32 {
		return usagef("--from must not be negative, and --limit must be positive")
	}
	return nil
}

func printPage(page memfs.Period) {
	hits := make([]memfs.Hit, len(page.Items))
	for i, p := range page.Items {
		hits[i] = p.Hit
	}
	if printHits(hits); page.Next > 0 {
		note("there is more; go on with --from %d", page.Next)
	}
}
