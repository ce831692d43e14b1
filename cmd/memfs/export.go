package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/archive"
)

func (a *app) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write the whole memory as one JSON document, which import reads back",
		Long:  "Write every file of the folder, and the records as they stand, to FILE or stdout.\nYour own files are copied as they are, with any secrets that they hold.",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.onMemory(func(ctx context.Context, m *memfs.Memory, args []string) error {
			if len(args) == 0 || args[0] == "-" {
				return m.Export(ctx, os.Stdout)
			}
			file, err := os.OpenFile(args[0], os.O_WRONLY|os.O_CREATE|os.O_EXCL, archive.PrivateFile)
			if err != nil {
				return &memfs.UserError{Err: err, Hint: "name a new file in a folder that you can write to"}
			}
			if err := errors.Join(m.Export(ctx, file), file.Close()); err != nil {
				return errors.Join(err, os.Remove(args[0]))
			}
			return a.report(map[string]string{"path": args[0]}, func() { field("exported", args[0]) })
		}),
	}
}
