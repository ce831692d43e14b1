package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) captureCommand() *cobra.Command {
	var project, session string
	command := &cobra.Command{
		Use:       "capture on|off",
		Short:     "Stop or resume keeping the dialogue of this project, or of a session",
		Long:      "Turn capture off or on, on this machine. Recall goes on either way.\nTo keep one session out from its start, run the host with MEMFS_CAPTURE=off.",
		ValidArgs: []string{"on", "off"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			options := memfs.CaptureOptions{Session: session, Project: project, Cwd: cwd()}
			if err := m.SetCapture(ctx, options, args[0] == "on"); err != nil {
				return err
			}
			subject := cmp.Or(session, project, memfs.ProjectOf(cwd()), "the home folder")
			return a.report(map[string]any{"capture": args[0] == "on", "for": subject}, func() { field("capture", args[0]+" for "+subject) })
		}),
	}
	command.Flags().StringVar(&project, "project", "", "the project's `name` (default: that of this folder)")
	command.Flags().StringVar(&session, "session", "", "the session's `id`")
	return command
}
