package importer

import (
	"bufio"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/mood"
	"memfs/internal/store"
)

// exportFormat is the "format" of the JSON document that Export writes.
const exportFormat = "memfs-export"

// An exportedFile is a file of the folder: as text if it is UTF-8, and otherwise as bytes.
type exportedFile struct {
	Path  string `json:"path"`
	Text  string `json:"text,omitempty"`
	Bytes []byte `json:"base64,omitempty"`
}

// Export writes every file as it is, but for purged text in the logs, and for other programs the records as they stand.
func Export(ctx context.Context, st *store.Store, to io.Writer) error {
	var records []store.Record
	f, err := store.Get(ctx, st, store.Person, func(f *store.Filter) (*store.Filter, error) {
		records = f.Records()
		return f, nil
	})
	if err != nil {
		return err
	}
	files := f.Index.Files()
	for _, name := range []string{config.FolderFile, mood.CoreFile} {
		if st.Folder.Has(name) {
			files = append(files, archive.File{Path: name})
		}
	}
	out := bufio.NewWriter(to)
	fmt.Fprintf(out, "{\"format\":%q,\"version\":%d,\"exported_at\":%q,\n\"files\":[\n",
		exportFormat, config.FormatVersion, st.Timestamp())
	for i, file := range files {
		data, err := os.ReadFile(st.Folder.Abs(file.Path))
		if err != nil {
			return advice.Wrap(err, "an export must be whole; repair the file or list it under ignore", "")
		}
		if archive.IsOwn(file.Path) {
			data = f.Scrubbed(file.Path, data)
		}
		exported := exportedFile{Path: file.Path, Bytes: data}
		if utf8.Valid(data) {
			exported.Text, exported.Bytes = string(data), nil
		}
		fmt.Fprintf(out, "%s%s", strings.Repeat(",", min(i, 1)), archive.Encode(exported))
	}
	fmt.Fprintf(out, "],\n\"records\":%s}\n", archive.Encode(records))
	return errors.Join(f.Err(), out.Flush())
}

func (in *importer) readExport(document gjson.Result) error {
	files := map[string][]byte{}
	for _, file := range document.Get("files").Array() {
		content, err := base64.StdEncoding.DecodeString(file.Get("base64").Str)
		if err != nil {
			return err
		}
		files[file.Get("path").Str] = append(content, file.Get("text").Str...)
	}
	read := func(name string) ([]byte, error) { return files[name], nil }
	in.unite(slices.Sorted(maps.Keys(files)), int(document.Get("version").Int()), read)
	return nil
}
