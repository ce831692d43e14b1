package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"memfs"
)

func (a *app) initCommand() *cobra.Command {
	var language string
	var git bool
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Make a memory folder with starter files",
		Long:  "Make a memory folder, or add the starter files that an existing one lacks.\nA folder of notes works without this.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dir := append(args, a.dir)[0]
			m, created, err := memfs.Init(dir, language)
			if err != nil {
				return err
			}
			defer m.Close()
			if git {
				made, err := m.InitGit(command.Context())
				if created = append(created, made...); err != nil {
					return err
				}
			}
			return a.report(map[string]any{"dir": m.Dir(), "created": append([]string{}, created...)}, func() {
				fmt.Println("Memory folder:", m.Dir())
				for _, name := range created {
					fmt.Println("  created", name)
				}
				if dir != "" {
					note("to use it by default, set MEMFS_DIR, or dir in %s", memfs.ConfigPath())
				}
			})
		},
	}
	command.Flags().StringVar(&language, "lang", "", "en or zh, for the starter files' names (default: the locale)")
	command.Flags().BoolVar(&git, "git", false, "also make it a git repository, for sync")
	return command
}
