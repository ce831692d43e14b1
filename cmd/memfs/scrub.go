package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) scrubCommand() *cobra.Command {
	var allWriters bool
	command := &cobra.Command{
		Use:   "scrub",
		Short: "Mask the secrets that an earlier memfs stored in its logs",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			result, err := m.Scrub(ctx, allWriters)
			if err != nil {
				return err
			}
			return a.report(result, func() {
				for _, log := range result.Masked {
					fmt.Println("masked in", log)
				}
				for _, log := range result.Waiting {
					fmt.Printf("still in %s; run this on the machine that wrote it, or with --all-writers\n", log)
				}
				if len(result.Masked)+len(result.Waiting) == 0 {
					fmt.Println("No log holds a secret that memfs can recognise.")
				} else {
					note("backups and git's history keep what they had, so change these secrets if they matter")
				}
			})
		}),
	}
	command.Flags().BoolVar(&allWriters, "all-writers", false, "also rewrite the logs of machines that will never write again")
	return command
}
