package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/consolidate"
)

func (a *app) listCommand() *cobra.Command {
	var options memfs.ListOptions
	var limit int
	command := &cobra.Command{
		Use:   "list",
		Short: "List the records that hold, oldest first",
		Args:  cobra.NoArgs,
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, _ []string) error {
			if limit < 0 && isTerminal(os.Stdout) && !a.json {
				limit = 100
			}
			records, err := listRecords(ctx, m, options, limit)
			if err != nil {
				return err
			}
			return a.report(map[string]any{"records": records}, func() {
				for _, r := range records {
					printRecord(r.State, sourceOf(r))
				}
				if len(records) == 0 && options != (memfs.ListOptions{All: options.All}) {
					note("no record matches")
				} else if len(records) == 0 {
					note("no records; `memfs consolidate` makes them from notes, and `memfs remember` saves one")
				}
			})
		}),
	}
	flags := command.Flags()
	flags.BoolVar(&options.All, "all", false, "include superseded, forgotten and ended records")
	flags.StringVar(&options.Type, "type", "", "only this `type`")
	flags.StringVar(&options.Tag, "tag", "", "only this `tag`")
	flags.StringVar(&options.Project, "project", "", "leave out other projects than this `name`")
	flags.BoolVar(&options.Conflicts, "conflicts", false, "only records in an unsettled conflict")
	flags.IntVar(&limit, "limit", -1, "only the latest `N`, or with 0 all (default: 100 on a terminal)")
	flags.Lookup("limit").DefValue = "0" // which the help leaves out
	return command
}

func listRecords(ctx context.Context, m *memfs.Memory, options memfs.ListOptions, limit int) ([]memfs.Record, error) {
	if limit <= 0 {
		return m.List(ctx, options)
	}
	page, err := m.Latest(ctx, options, memfs.Window{Limit: limit})
	if page.Next > 0 {
		note("these are the latest %d of about %d; --limit 0 lists all", limit, page.Total)
	}
	slices.Reverse(page.Items)
	return page.Items, err
}

func printRecord(r consolidate.State, source string) {
	about := []string{r.Type, strings.Replace(r.EventTime, "T", " ", 1), r.Project, source}
	var marks []string
	if r.SupersededBy != "" {
		marks = append(marks, "superseded by "+r.SupersededBy)
	} else if r.Status != consolidate.Active {
		marks = append(marks, r.Status)
	}
	if r.Wording != "" {
		marks = append(marks, "in the assistant's words")
	}
	if r.Pinned {
		marks = append(marks, "pinned")
	}
	if len(r.Conflicts) > 0 {
		marks = append(marks, "conflicts with "+strings.Join(r.Conflicts, ", "))
	}
	line := []string{cited.of(r.ID), faint.of(strings.Join(slices.DeleteFunc(about, func(s string) bool { return s == "" }), " ")), highlight.of(strings.Join(marks, "; "))}
	fmt.Printf("%s\n%s\n", strings.TrimSpace(strings.Join(line, " ")), indent(printable(r.Quote)))
}

func sourceOf(r memfs.Record) string {
	if r.Ended != "" {
		return fmt.Sprintf("%s:%d ended %s", r.Path, r.Line, r.Ended)
	}
	return fmt.Sprintf("%s:%d", r.Path, r.Line)
}
