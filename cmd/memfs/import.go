package main

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) importCommand() *cobra.Command {
	var options memfs.ImportOptions
	command := &cobra.Command{
		Use:     "import [PATH...]",
		Short:   "Take in transcripts, exports, other tools' memories, or another copy of the folder",
		Long:    "Take in what is not here yet. A PATH may be:\n  " + strings.ReplaceAll(memfs.ImportKinds, "; ", "\n  "),
		Example: "  memfs import --hosts --dry-run\n  memfs import ~/Downloads/chatgpt-export.zip",
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			if options.Paths = args; len(args) == 0 && !options.Hosts {
				return usagef("give a path, or --hosts")
			}
			debug.SetMemoryLimit(200 << 20) // soft: it only makes the collector keep up
			result, err := m.Import(ctx, options)
			if err != nil {
				return err
			}
			return a.report(result, func() { printImported(result, options.DryRun) })
		}),
	}
	command.Flags().BoolVar(&options.Hosts, "hosts", false, "find the past transcripts and memory folders of the hosts on this machine")
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "report, and write nothing")
	return command
}

func printImported(result memfs.Imported, dryRun bool) {
	verb := "took"
	if dryRun {
		verb = "would take"
	}
	field("read", tally(result.Sources))
	field(verb, fmt.Sprintf("%s, %s, %s", count(result.Turns, "turn"), count(result.Records, "record"), count(len(result.Files), "file")))
	field("skipped", tally(result.Skipped))
	if result.Background && !dryRun {
		note("the instructions in that copy are only background; if it is your own, run `memfs trust`")
	}
	if result.Unconsolidated {
		note("it is being indexed in the background; run `memfs consolidate` to turn it into records")
	}
}
