package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Report on the folder and its index, and name what could not be read",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(_ context.Context, m *memfs.Memory, _ []string) error {
			s, err := m.Status()
			if err != nil {
				return err
			}
			return a.report(s, func() { printStatus(s) })
		}),
	}
}

func printStatus(s memfs.Status) {
	state := "up to date"
	if s.Behind {
		state = fmt.Sprintf("behind by %s; the next question catches up, or run `memfs index`", count(s.Added+s.Changed+s.Removed, "file"))
	}
	field("folder", s.Dir)
	field("memory", fmt.Sprintf("%s in %s, %s of text", count(s.Passages, "passage"), count(s.Files, "file"), size(s.TextBytes)))
	field("index", state)
	field("cache", fmt.Sprintf("%s, %s", s.Cache, size(s.IndexBytes)))
	field("not read", tally(s.Unread))
	field("hook", s.HookError)
	field("judge", s.JudgeError)
	for _, problem := range s.Problems {
		field("problem", problem.Error())
	}
}

func field(name, value string) {
	if value != "" {
		fmt.Printf("%s %s\n", faint.of(fmt.Sprintf("%-10s", name)), printable(value))
	}
}
