package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) briefCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "brief",
		Short: "Show what a new session in this folder is told",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			b, err := m.Brief(ctx, cwd())
			if err != nil {
				return err
			}
			return a.report(b, func() { fmt.Println(strings.TrimSpace(b.Rules + "\n" + b.Text)) })
		}),
	}
}
