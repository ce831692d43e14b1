package main

import (
	"context"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/consolidate"
)

func (a *app) tasksCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tasks [SESSION]",
		Short: "Show a session's goal, progress, blockers and to-dos",
		Long:  "Show the task state of a session, by default the latest in this project.\nIt is set by lines such as \"Goal: …\", \"Todo: …\", \"Blocked by …\", 目标：, 待办：.",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			tasks, session, err := m.Tasks(ctx, append(args, "")[0], cwd())
			if err != nil {
				return err
			}
			return a.report(struct {
				Session string `json:"session"`
				consolidate.Tasks
			}{session, tasks}, func() { printTasks(session, tasks) })
		}),
	}
}

func printTasks(session string, tasks consolidate.Tasks) {
	field("session", session)
	field("goal", tasks.Goal)
	for i, entries := range [][]string{tasks.Progress, tasks.Blockers, tasks.Todos} {
		for _, entry := range entries {
			field([]string{"progress", "blocker", "to do"}[i], entry)
		}
	}
	for _, closed := range tasks.Closed {
		field(closed.How, closed.Text)
	}
	if tasks.Empty() {
		note("no task is open")
	}
}
