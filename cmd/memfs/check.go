package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) checkCommand() *cobra.Command {
	var log bool
	command := &cobra.Command{
		Use:   "check",
		Short: "Run the configured checks on a reply on stdin, or show those that replies failed",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			if log {
				reports, err := m.CheckLog(20)
				if err != nil {
					return err
				}
				return a.report(map[string]any{"reports": reports}, func() { printCheckReports(reports...) })
			}
			reply, err := io.ReadAll(os.Stdin)
			if err != nil {
				return err
			}
			report := m.Check(ctx, string(reply), cwd())
			if err := a.report(report, func() { printCheckReports(report) }); err != nil || len(report.Violations) == 0 {
				return err
			}
			return errors.New(count(len(report.Violations), "check") + " failed")
		}),
	}
	command.Flags().BoolVar(&log, "log", false, "show the latest failures in sessions")
	return command
}

func printCheckReports(reports ...memfs.CheckReport) {
	for _, report := range reports {
		for _, v := range report.Violations {
			outcome := "reported"
			if report.Repair && v.Block {
				outcome = "repair asked"
			}
			fmt.Println(faint.of(report.Time+" "+outcome), cited.of(v.Check), oneLine(v.Message))
		}
	}
}
