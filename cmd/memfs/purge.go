package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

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
			if options.ID = append(args, "")[0]; options.ID+options.Session+options.Project == "" && !options.AllWriters {
				return usagef("give an id, --session or --project")
			}
			if !yes && !options.DryRun {
				if err := confirmPurge(ctx, m, options); err != nil {
					return err
				}
			}
			result, err := m.Purge(ctx, options)
			if err != nil {
				return err
			}
			return a.report(result, func() { printPurged(result, options.DryRun) })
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

func confirmPurge(ctx context.Context, m *memfs.Memory, options memfs.PurgeOptions) error {
	options.DryRun = true
	preview, err := m.Purge(ctx, options)
	if err != nil {
		return err
	}
	for _, quote := range preview.Quotes {
		fmt.Fprintln(os.Stderr, indent(oneLine(quote)))
	}
	fmt.Fprintf(os.Stderr, "Purge this from %s and %s, for good? [y/N] ", count(preview.Records, "record"), count(preview.Turns, "turn"))
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no input is no
	if !slices.Contains([]string{"y", "yes", "是"}, strings.ToLower(strings.TrimSpace(answer))) {
		return &memfs.UserError{Err: errors.New("nothing was purged"), Hint: "answer y, or pass --yes"}
	}
	return nil
}

func printPurged(p memfs.Purged, dryRun bool) {
	verb := "Purged"
	if dryRun {
		verb = "Would purge"
	}
	fmt.Printf("%s %s and %s.\n", verb, count(p.Records, "record"), count(p.Turns, "turn"))
	for _, line := range slices.Concat(p.Quotes, p.Report()) {
		fmt.Println(indent(printable(line)))
	}
}
