package main

import (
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
			var findings []memfs.Finding
			var target host.Target
			m, err := open(a.dir)
			if err == nil {
				defer m.Close()
				m.Progress = newProgress()
				findings = m.Doctor(command.Context())
				target, _ = targetOf(m) // under `go run` the hosts' own binaries are still checked
			} else {
				findings = []memfs.Finding{advice.FindingOf("folder", err)}
			}
			for _, h := range host.All() {
				findings = append(findings, h.Examine(command.Context(), target)...)
			}
			if err := a.report(map[string]any{"findings": findings}, func() { printFindings(findings) }); err != nil {
				return err
			}
			if slices.ContainsFunc(findings, func(f memfs.Finding) bool { return f.Level == advice.Broken }) {
				return errors.New("something is broken; the fixes are above")
			}
			return nil
		},
	}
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
