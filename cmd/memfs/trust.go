package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) trustCommand() *cobra.Command {
	var off bool
	command := &cobra.Command{
		Use:   "trust",
		Short: "Let the brief give this folder's instructions and commands as things to follow",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			if err := m.Trust(ctx, !off); err != nil {
				return err
			}
			return a.report(map[string]any{"trusted": !off}, func() { field("trusted", fmt.Sprint(!off)) })
		}),
	}
	command.Flags().BoolVar(&off, "off", false, "give them as background again")
	return command
}
