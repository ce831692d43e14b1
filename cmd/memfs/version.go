package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"memfs"
)

// release is set by the release build.
var release = "0.1.0-dev"

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of memfs and of its folder format",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.report(map[string]any{"version": release, "format": memfs.FormatVersion}, func() {
				fmt.Printf("memfs %s (folder format %d)\n", release, memfs.FormatVersion)
			})
		},
	}
}
