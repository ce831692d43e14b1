package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"memfs/internal/advice"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) purgeCommand() *cobra.Command {
	var options memfs.PurgeOptions
	var yes bool
	command := &cobra.Command{
		Use:   "purge [ID]",
		Short: "Destroy a memory, a session or a project for good",
		Long:  "Remove the text from every file and cache that memfs wrote on this machine, and name\nwhatever still holds it. Other machines follow when they see the purge. It cannot be undone.",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			options.ID = append(args, "")[0]
			if options.ID+options.Session+options.Project == "" && !options.AllWriters {
				return usagef("give an id, --session or --project")
			}
			if !yes && !options.DryRun {
				shown, err := confirmPurge(ctx, m, options)
				if err != nil {
					return err
				}
				options.Shown = &shown
			}
			result, err := m.Purge(ctx, options)
			if err != nil {
				return err
			}
			return a.report(result, func() { printPurged(os.Stdout, result, options.DryRun) })
		}),
	}
	flags := command.Flags()
	flags.StringVar(&options.Session, "session", "", "purge the session with this `id`")
	flags.StringVar(&options.Project, "project", "", "purge the project of this `name`")
	flags.BoolVar(&options.AllWriters, "all-writers", false, "also scrub the logs of other machines, which must be retired; alone, for earlier purges")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&options.DryRun, "dry-run", false, "only say what would go")
	return command
}

func confirmPurge(ctx context.Context, m *memfs.Memory, options memfs.PurgeOptions) (memfs.Purged, error) {
	options.DryRun = true
	plan, err := m.Purge(ctx, options)
	if err != nil {
		return plan, err
	}
	printPurged(os.Stderr, plan, true)
	if !confirm("Purge this, for good?") {
		return plan, advice.Errorf("answer y, or pass --yes", "nothing was purged")
	}
	return plan, nil
}

func printPurged(to io.Writer, p memfs.Purged, dryRun bool) {
	verb := "Purged"
	if dryRun {
		verb = "Would purge"
	}
	fmt.Fprintf(to, "%s %s and %s.\n", verb, count(p.Records, "record"), count(p.Turns, "turn"))
	for _, quote := range p.Quotes {
		fmt.Fprintln(to, indent("> "+printable(quote)))
	}
	for _, line := range p.Lines() {
		fmt.Fprintln(to, indent(printable(line)))
	}
}
