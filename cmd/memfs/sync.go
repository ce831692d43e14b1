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
		Short:   "Merge the memory with a git remote, both ways",
		Example: "  memfs sync --remote git@example.com:me/memory.git   # once on each machine\n  memfs sync",
		Args:    cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			if remote != "" {
				if err := m.SetRemote(ctx, remote); err != nil {
					return err
				}
			}
			giveWay()
			result, err := m.Sync(ctx)
			if err != nil {
				return err
			}
			return a.report(result, func() {
				for _, name := range result.Copies {
					note("both sides had changed the same lines; the other side's version is %s", name)
				}
				words := map[bool]string{true: "changes", false: "nothing"}
				done := fmt.Sprintf("sent %s, received %s", words[result.Committed], words[result.Merged])
				if len(result.Behind) == 0 {
					fmt.Printf("In sync: %s.\n", done)
					return
				}
				fmt.Printf("Partly done: %s. Left behind:\n", done)
				for _, problem := range result.Behind {
					fmt.Println(" ", printable(problem.Error()))
				}
			})
		}),
	}
	command.Flags().StringVar(&remote, "remote", "", "record this `URL` for the folder in the machine config, trusting the folder's .git")
	return command
}
