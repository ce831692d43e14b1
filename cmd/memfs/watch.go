package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) watchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "watch",
		Short: "Keep up with edits until stopped",
		Long:  "Keep up with edits until stopped. Answers are fresh without this;\nit only does the work before the question comes.",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
			defer stop()
			note("watching %s; Ctrl-C stops", m.Dir())
			var told []memfs.Problem
			return m.Watch(ctx, func(status memfs.Status) error {
				fresh := slices.DeleteFunc(slices.Clone(status.Problems), func(p memfs.Problem) bool { return slices.Contains(told, p) })
				noteProblems(fresh, 20)
				told = status.Problems
				return a.reportUpdate(status)
			})
		}),
	}
}
