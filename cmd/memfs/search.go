package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) searchCommand() *cobra.Command {
	const mostHits = 1000
	var options memfs.SearchOptions
	var asOf string
	command := &cobra.Command{
		Use:     "search QUERY",
		Short:   "Rank passages from all projects, however weak the match",
		Example: "  memfs search boiler --limit 20\n  memfs search \"deploy day\" --as-of 2026-06-30\n  memfs search -- --force",
		Args:    needsText("the query"),
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) (err error) {
			if options.Limit < 1 || options.Limit > mostHits {
				return usagef("--limit must be from 1 to %d", mostHits)
			}
			if asOf != "" {
				if options.AsOf, err = m.ParseDay(asOf); err != nil {
					return usagef("--as-of: %w", err)
				}
			}
			result, err := m.Search(ctx, strings.Join(args, " "), options)
			if err != nil {
				return err
			}
			return a.reportResult(result, "no passage matches")
		}),
	}
	command.Flags().IntVarP(&options.Limit, "limit", "n", 10, "how many passages to show")
	command.Flags().StringVar(&asOf, "as-of", "", "show what was known on this `date`")
	command.Flags().StringVar(&options.Project, "project", "", "leave out other projects than this `name`")
	command.Flags().BoolVar(&options.Retired, "all", false, "also find what was superseded or forgotten")
	addOnlyFlags(command, &options.Only)
	return command
}
