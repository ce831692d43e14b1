package main

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) recallCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "recall QUESTION",
		Short:   "Show what a prompt would get: the few passages that answer it, or none",
		Example: "  memfs recall \"when is the boiler serviced?\"\n  memfs recall 上周三聊了什么",
		Args:    needsText("the question"),
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			result, err := m.Recall(ctx, strings.Join(args, " "), memfs.RecallOptions{Cwd: cwd()})
			if err != nil {
				return err
			}
			return a.reportResult(result, "nothing fits; `memfs search` shows the nearest passages")
		}),
	}
}

func (a *app) reportResult(result memfs.Result, whenEmpty string) error {
	noteProblems(result.Problems, 3)
	if result.Behind {
		note("another memfs is still indexing, so this answer may be incomplete")
	}
	if result.Degraded != "" {
		note("the judge was not available (%s); this is the local order", result.Degraded)
	}
	return a.report(result, func() {
		if printHits(result.Hits); len(result.Hits) == 0 {
			note("%s", whenEmpty)
		}
	})
}

// cwd is "" if the working folder has been removed, which makes it part of no project.
func cwd() string {
	dir, _ := os.Getwd()
	return dir
}
