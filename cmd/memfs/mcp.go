package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/cmd/memfs/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the memory's tools to an MCP client on stdin and stdout",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// A folder that is missing now is reported by each call, and may be there by the next.
			m, err := open(a.dir)
			project := cwd()
			if named := os.Getenv("MEMFS_CWD"); filepath.IsAbs(named) { // a client may leave a variable of its own unfilled
				project = named
			}
			return mcp.Serve(command.Context(), release, project, err == nil && m.JudgeEnabled(), func() (*memfs.Memory, error) { return open(a.dir) })
		},
	}
}
