package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) reviewCommand() *cobra.Command {
	var limit int
	command := &cobra.Command{
		Use:   "review",
		Short: "List doubtful records, possible changes and duplicates",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			if limit < 1 {
				return usagef("--limit must be positive")
			}
			doubts, err := m.Review(ctx, limit)
			if err != nil {
				return err
			}
			return a.report(map[string]any{"doubts": doubts}, func() {
				for _, doubt := range doubts {
					fmt.Println(highlight.of(doubt.Why))
					for _, hit := range doubt.Records {
						fmt.Println(" ", cited.of(hit.ID), faint.of(hit.Passage.Time.Day.String()), oneLine(hit.Text))
					}
				}
				if len(doubts) == 0 {
					note("nothing needs a look")
				} else {
					note("settle each with `keep`, `forget`, `merge` or `remember --supersedes`")
				}
			})
		}),
	}
	command.Flags().IntVarP(&limit, "limit", "n", 20, "how many to show")
	return command
}
