package main

import (
	"context"

	"memfs/internal/advice"

	"github.com/spf13/cobra"

	"memfs"
)

// changeCommands are the verbs that take ids and add an event to the ledger.
func (a *app) changeCommands() []*cobra.Command {
	var option bool // each has at most one
	verb := func(use, short, flag, flagHelp string, change func(context.Context, *memfs.Memory, []string) (memfs.Change, error)) *cobra.Command {
		command := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
		if flag != "" {
			command.Flags().BoolVar(&option, flag, false, flagHelp)
		}
		command.RunE = a.onMemory(func(ctx context.Context, m *memfs.Memory, ids []string) error {
			result, err := change(ctx, m, ids)
			if err != nil {
				return err
			}
			return a.report(result, func() {
				for _, r := range result.Records {
					printRecord(r, "")
				}
			})
		})
		return command
	}
	forget := verb("forget ID...", "Stop recalling a memory, until it is restored or said again", "", "",
		func(ctx context.Context, m *memfs.Memory, ids []string) (memfs.Change, error) {
			return m.Forget(ctx, ids...)
		})
	forget.Aliases, forget.Args = []string{"retract"}, cobra.MinimumNArgs(1)
	move := verb("move ID...", "Make a memory hold in this folder's project alone", "global", "make it hold everywhere",
		func(ctx context.Context, m *memfs.Memory, ids []string) (memfs.Change, error) {
			if option {
				return m.Move(ctx, "", ids...)
			}
			project := memfs.ProjectOf(cwd())
			if project == "" {
				return memfs.Change{}, advice.Errorf("run it in the project's folder, or give --global", "this folder is no project")
			}
			return m.Move(ctx, project, ids...)
		})
	move.Args = cobra.MinimumNArgs(1)
	merge := verb("merge ID ID...", "Unite records into one that holds all their words", "", "",
		func(ctx context.Context, m *memfs.Memory, ids []string) (memfs.Change, error) {
			return m.Merge(ctx, ids...)
		})
	merge.Args = cobra.MinimumNArgs(2)
	return []*cobra.Command{
		forget,
		verb("restore ID", "Bring back a memory that was forgotten or superseded", "cascade", "also restore the retired records that replaced it",
			func(ctx context.Context, m *memfs.Memory, ids []string) (memfs.Change, error) {
				return m.Restore(ctx, ids[0], option)
			}),
		verb("pin ID", "Give a memory to the model once in every session", "off", "unpin it",
			func(ctx context.Context, m *memfs.Memory, ids []string) (memfs.Change, error) {
				return m.Pin(ctx, ids[0], !option)
			}),
		merge,
		move,
		verb("settle ID", "End a conflict in favour of a record", "both", "keep both sides, which do not conflict after all",
			func(ctx context.Context, m *memfs.Memory, ids []string) (memfs.Change, error) {
				return m.Settle(ctx, ids[0], option)
			}),
		verb("keep ID", "Say that a record in the review is right as it stands", "", "",
			func(ctx context.Context, m *memfs.Memory, ids []string) (memfs.Change, error) {
				return m.Keep(ctx, ids[0])
			}),
		verb("accept ID", "Make an assistant's proposal your decision", "", "",
			func(ctx context.Context, m *memfs.Memory, ids []string) (memfs.Change, error) {
				return m.Accept(ctx, ids[0])
			}),
	}
}
