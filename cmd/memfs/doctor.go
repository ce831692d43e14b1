package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/internal/advice"
	"memfs/internal/host"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the folder, the index and each host, and say how to fix what is wrong",
		Long:  "Check the folder, the index and each host, firing the installed hook for real.\nIt exits 1 if something is broken, and 0 if there are only warnings.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			findings := a.diagnose(command.Context())
			return errors.Join(a.report(map[string]any{"findings": findings}, func() { printFindings(findings) }), failIfBroken(findings))
		},
	}
}

func (a *app) diagnose(ctx context.Context) []memfs.Finding {
	m, err := open(a.dir)
	if err != nil {
		return append([]memfs.Finding{advice.FindingOf("folder", err)}, host.Examine(ctx, host.Target{})...)
	}
	defer m.Close()
	m.Progress = newProgress()
	return append(m.Doctor(ctx), m.DoctorHosts(ctx)...)
}

func failIfBroken(findings []memfs.Finding) error {
	if slices.ContainsFunc(findings, func(f memfs.Finding) bool { return f.Level == advice.Broken }) {
		return errors.New("something is broken; the fixes are above")
	}
	return nil
}

func printFindings(findings []memfs.Finding) {
	for _, f := range findings {
		look := highlight
		if f.Level == advice.Fine || f.Level == advice.Notice {
			look = faint
		}
		fmt.Printf("%s %s: %s\n", look.of(fmt.Sprintf("%-7s", f.Level)), cited.of(f.Subject), printable(f.Message))
		if f.Fix != "" {
			fmt.Println("        fix:", printable(f.Fix))
		}
	}
}
