package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/archive"
)

func (a *app) importCommand() *cobra.Command {
	var options memfs.ImportOptions
	command := &cobra.Command{
		Use:     "import [PATH...]",
		Short:   "Take in transcripts, exports, other tools' memories, or another copy of the folder",
		Long:    "Take in what is not here yet. A PATH may be:\n  " + strings.ReplaceAll(memfs.ImportKinds, "; ", "\n  "),
		Example: "  memfs import --hosts --dry-run\n  memfs import ~/Downloads/chatgpt-export.zip",
		RunE: func(command *cobra.Command, args []string) error {
			if options.Paths = args; len(args) == 0 && !options.Hosts {
				return usagef("give a path, or --hosts")
			}
			result, err := a.importInto(command.Context(), options)
			if err != nil {
				return err
			}
			return a.report(result, func() { printImported(result, options.DryRun) })
		},
	}
	command.Flags().BoolVar(&options.Hosts, "hosts", false, "find the past transcripts and memory folders of the hosts on this machine")
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "report, and write nothing")
	return command
}

// importInto makes the memory folder if there is none. A dry run then compares with an empty one.
func (a *app) importInto(ctx context.Context, options memfs.ImportOptions) (result memfs.Imported, err error) {
	dir, err := memfs.ChooseDir(a.dir)
	switch {
	case err != nil || archive.Exists(dir):
	case options.DryRun:
		dir, err = os.MkdirTemp("", "memfs-dry-run")
		defer os.RemoveAll(dir)
	default:
		err = makeFolder(dir)
	}
	if err != nil {
		return result, err
	}
	m, err := open(dir)
	if err != nil {
		return result, err
	}
	defer m.Close()
	m.Progress = newProgress()
	giveWay()
	debug.SetMemoryLimit(300 << 20) // soft: it only makes the collector keep up
	return m.Import(ctx, options)
}

func printImported(result memfs.Imported, dryRun bool) {
	verb := "took"
	if dryRun {
		verb = "would take"
	}
	field("read", tally(result.Sources))
	field(verb, fmt.Sprintf("%s, %s, %s", count(result.Turns, "turn"), count(result.Records, "record"), count(len(result.Files), "file")))
	field("skipped", tally(result.Skipped))
	for _, problem := range result.Problems {
		note("not read: %s", printable(problem))
	}
	if learned := result.Learned; !dryRun && result.Turns+result.Records+len(result.Files) > 0 {
		field("learned", fmt.Sprintf("%s and %s, in %s", count(learned.Rules, "rule"), count(learned.Facts, "fact"), count(learned.Projects, "project")))
		note("run `memfs brief` in a project's folder to see what a new session there is told")
	}
	if result.Background && !dryRun {
		note("the instructions in that copy are only background; if it is your own, run `memfs trust`")
	}
}
