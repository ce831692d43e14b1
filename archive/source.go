package archive

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A source is an open file, seen as UTF-8 with no byte order mark. All offsets in this package count those bytes.
type source struct {
	*io.SectionReader
	io.Closer
}

func (f *Folder) open(name string) (source, error) {
	file, err := os.Open(f.Abs(name))
	if err != nil {
		return source{}, err
	}
	content, err := decoded(file)
	if err != nil {
		file.Close()
	}
	return source{content, file}, err
}

func decoded(file *os.File) (*io.SectionReader, error) {
	var head [3]byte
	n, _ := file.ReadAt(head[:], 0) // a failure shows again at the next read
	if string(head[:n]) == "\ufeff" {
		return io.NewSectionReader(file, int64(n), MaxFileSize), nil
	}
	if head[0] < 0xFE { // not UTF-16, so it can be read in place
		return io.NewSectionReader(file, 0, MaxFileSize), nil
	}
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, MaxFileSize), unicode.BOMOverride(transform.Nop)))
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}
