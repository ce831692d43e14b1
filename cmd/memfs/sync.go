package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) syncCommand() *cobra.Command {
	var remote string
	command := &cobra.Command{
		Use:     "sync",
		Short:   "Commit, merge and push the folder with git",
		Example: "  memfs sync --remote git@example.com:me/memory.git   # once on each machine\n  memfs sync",
		Args:    cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			if remote != "" {
				if err := m.SetRemote(ctx, remote); err != nil {
					return err
				}
			}
			result, err := m.Sync(ctx)
			if err != nil {
				return err
			}
			return a.report(result, func() {
				for _, name := range result.Copies {
					note("both sides had changed the same lines; the other side's version is %s", name)
				}
				words := map[bool]string{true: "changes", false: "nothing"}
				fmt.Printf("In sync: sent %s, received %s.\n", words[result.Committed], words[result.Merged])
			})
		}),
	}
	command.Flags().StringVar(&remote, "remote", "", "record this `URL` for the folder in the machine config, trusting the folder's .git")
	return command
}
