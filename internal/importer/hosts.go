package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"memfs/internal/text"
	"memfs/internal/transcript"
)

// hostFolder imports what a host keeps on this machine.
func (in *importer) hostFolder(format transcript.Format, folder string) error {
	switch {
	case format.Dump != nil:
		in.noteFailure(folder, in.dump(format))
		return in.failure
	case format.Pattern == "":
		return in.tree(folder)
	}
	files, err := fs.Glob(os.DirFS(folder), format.Pattern)
	for i := range files {
		files[i] = filepath.Join(folder, files[i])
	}
	return cmp.Or(err, in.files(files))
}

// dump reads the rows that a host's own program prints.
func (in *importer) dump(format transcript.Format) error {
	// A file, since some programs end before a pipe has taken all of their output.
	rows, err := os.CreateTemp("", "memfs-import")
	if err != nil {
		return err
	}
	defer os.Remove(rows.Name())
	defer rows.Close()
	var complaints strings.Builder
	command := exec.CommandContext(in.ctx, format.Dump[0], format.Dump[1:]...)
	command.Stdout, command.Stderr = rows, &complaints
	if err := command.Run(); err != nil {
		return fmt.Errorf("%w %s", err, text.Cut(strings.TrimSpace(complaints.String()), 200))
	}
	if size := in.expect(rows.Name()); size < int64(len("{}\n{}")) { // there is no session yet
		return nil
	}
	return in.file(rows.Name())
}

// hostMemory imports a folder if it is a host's own memory, and reports whether it is.
func (in *importer) hostMemory(dir string) bool {
	for _, format := range in.formats {
		if format.Memories != nil {
			kind, err := format.Memories(dir, in)
			in.noteFailure(dir, err)
			if kind != "" {
				in.result.Sources[kind]++
				return true
			}
		}
	}
	return false
}
