package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) rememberCommand() *cobra.Command {
	var options memfs.RememberOptions
	command := &cobra.Command{
		Use:     "remember TEXT",
		Short:   "Save a memory",
		Example: "  memfs remember \"I drive a red Corolla.\" --alias car --alias 汽车\n  memfs remember --scope project \"We use port 7100.\"",
		Args:    needsText("the text"),
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			options.Cwd = cwd()
			saved, err := m.Remember(ctx, strings.Join(args, " "), options)
			if err != nil {
				return err
			}
			return a.report(saved, func() {
				fmt.Println(cited.of(saved.ID), faint.of(saved.Type+", "+cmp.Or(saved.Project, memfs.GlobalScope)))
				field("supersedes", strings.Join(saved.Supersedes, " "))
				if saved.OnlyHere {
					note("outside %s the old memory still holds; --scope global replaces it everywhere", saved.Project)
				}
				field("conflicts", strings.Join(saved.Conflicts, " "))
				field("review", saved.Review)
			})
		}),
	}
	flags := command.Flags()
	flags.StringVar(&options.Type, "type", "", strings.Join(memfs.Types(), ", ")+" (default: told from the words)")
	flags.StringSliceVar(&options.Tags, "tag", nil, "a topic; may be repeated")
	flags.StringSliceVar(&options.Aliases, "alias", nil, "another word that should find it; may be repeated")
	flags.StringVar(&options.Scope, "scope", memfs.GlobalScope, "global, project (that of this folder) or session")
	flags.StringVar(&options.Session, "session", "", "the session's `id`, for --scope session")
	flags.StringVar(&options.Supersedes, "supersedes", "", "the `id` of the memory that this replaces")
	_ = command.RegisterFlagCompletionFunc("type", cobra.FixedCompletions(memfs.Types(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return command
}
