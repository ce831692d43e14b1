package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "index",
		Short: "Bring the index up to date now, instead of at the next question",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			giveWay()
			status, err := m.Index(ctx)
			if err != nil {
				return err
			}
			noteProblems(status.Problems, 20)
			return a.reportUpdate(status)
		}),
	}
}

func (a *app) reportUpdate(s memfs.Status) error {
	return a.report(s, func() {
		fmt.Printf("%s in %s (%d added, %d changed, %d removed)\n", count(s.Passages, "passage"), count(s.Files, "file"), s.Added, s.Changed, s.Removed)
	})
}
