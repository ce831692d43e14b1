package memfs

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"memfs/archive"
)

// ExportFormat is the "format" of the JSON document that Export writes.
const ExportFormat = "memfs-export"

// An ExportedFile is a file of the folder: as text if it is UTF-8, and otherwise as bytes.
type ExportedFile struct {
	Path  string `json:"path"`
	Text  string `json:"text,omitempty"`
	Bytes []byte `json:"base64,omitempty"`
}

// Export writes the whole memory as one JSON document that Import reads back: every file as it is, and for
// other programs the records as they stand. Purged text is left out of the logs.
func (m *Memory) Export(ctx context.Context, to io.Writer) error {
	var records []Record
	var files []archive.File
	var purged scrubber
	if _, err := m.look(ctx, complete, func(v *view) error {
		records, files, purged = v.allRecords(), v.ix.Files(), v.newScrubber(nil)
		return nil
	}); err != nil {
		return err
	}
	if m.has(settingsName) {
		files = append(files, archive.File{Path: settingsName})
	}
	out := bufio.NewWriter(to)
	fmt.Fprintf(out, "{\"format\":%q,\"version\":%d,\"exported_at\":%q,\n\"files\":[\n", ExportFormat, FormatVersion, m.timestamp())
	for i, file := range files {
		data, err := os.ReadFile(m.folder.Abs(file.Path))
		if err != nil {
			return hint("an export must be whole; repair the file or list it under ignore", "%w", err)
		}
		exported := ExportedFile{Path: file.Path, Text: string(data)}
		if archive.IsOwn(file.Path) {
			exported.Text = string(archive.EditRows(data, func(row string) string { return purged.edit(file.Path, row) }))
		}
		if !utf8.ValidString(exported.Text) {
			exported.Text, exported.Bytes = "", []byte(exported.Text)
		}
		fmt.Fprintf(out, "%s%s", strings.Repeat(",", min(i, 1)), archive.Encode(exported))
	}
	fmt.Fprintf(out, "],\n\"records\":%s}\n", archive.Encode(records))
	return out.Flush()
}
