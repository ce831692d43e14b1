package importer

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memfs/internal/transcript"
)

// Kinds says, for a message, what can be imported.
const Kinds = "a transcript of a host; a Claude Code memory folder; SpecStory's or aider's history, or the project that holds it; " +
	"a ChatGPT or Claude export (the zip, or conversations.json); dsh-memory-jev's gate-store.json; " +
	"a dsh-long-memory export; a memfs export; or another copy of a memory folder"

var errUnknown = errors.New("it is of no kind that memfs knows")

// largestDocument bounds a JSON document, which has to be held whole.
const largestDocument = 1 << 30

// A counter reports progress, and ends the reading when the import has failed.
type counter struct {
	io.Reader
	in *importer
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	return n, cmp.Or(c.in.advance(n), err)
}

// read recognises a file by its content, takes that in, and returns its kind.
func (in *importer) read(name string) (kind string, err error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw := bufio.NewReaderSize(counter{file, in}, 256<<10)
	switch magic, _ := raw.Peek(4); string(magic) { // a failure shows again at the next read
	case "PK\x03\x04":
		info, err := file.Stat()
		if err != nil {
			return "", err
		}
		return in.readZip(name, file, info.Size(), true)
	case "\x28\xb5\x2f\xfd":
		decoder, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return "", err
		}
		defer decoder.Close()
		return in.readText(name, decoder)
	}
	return in.readText(name, raw)
}

// readZip also looks into the archives in an outer one, as ChatGPT's larger exports have them.
func (in *importer) readZip(name string, file io.ReaderAt, size int64, isOuter bool) (kind string, err error) {
	zipped, err := zip.NewReader(file, size)
	if err != nil {
		return "", err
	}
	for _, entry := range zipped.File {
		base := strings.ToLower(path.Base(entry.Name))
		isInner := isOuter && path.Ext(base) == ".zip"
		if !isInner && (!strings.HasPrefix(base, "conversations") || path.Ext(base) != ".json") {
			continue
		}
		content, err := entry.Open()
		if err != nil {
			return kind, err
		}
		read := in.readText
		if isInner {
			read = in.readInnerZip
		}
		found, err := read(name, content)
		if kind = cmp.Or(found, kind); isInner && errors.Is(err, errUnknown) { // one of attachments
			err = nil
		}
		if err = errors.Join(err, content.Close(), in.advance(int(entry.CompressedSize64))); err != nil {
			return kind, err
		}
	}
	if kind == "" {
		return "", errUnknown
	}
	return kind, nil
}

// readInnerZip needs a copy, since a zip is read from its end.
func (in *importer) readInnerZip(name string, content io.Reader) (kind string, err error) {
	const largest = 16 << 30
	copied, err := os.CreateTemp("", "memfs-import")
	if err != nil {
		return "", err
	}
	defer os.Remove(copied.Name())
	defer copied.Close()
	size, err := io.Copy(copied, io.LimitReader(content, largest))
	if err != nil {
		return "", err
	}
	if size == largest {
		return "", errors.New("it holds a zip of more than 16 GB")
	}
	return in.readZip(name, copied, size, false)
}

func (in *importer) readText(name string, raw io.Reader) (kind string, err error) {
	const looked = 1 << 20
	text := bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), looked)
	head, headErr := text.Peek(looked)
	if len(head) == 0 && !errors.Is(headErr, io.EOF) { // a short file only ends it early
		return "", headErr
	}
	if read := markdownReader(string(head[:min(len(head), 4<<10)])); read != nil {
		return in.readMarkdown(name, text, read)
	}
	if format, ok := in.formatOf(head); ok {
		r := in.recorder(format)
		defer r.Close()
		return format.Host, in.readRows(text, format.Rows(name, r))
	}
	if bytes.HasPrefix(bytes.TrimSpace(head), []byte("[")) {
		return readConversations(text, in)
	}
	marks := []string{`"memories"`, `-export"`, `"messages"`, `"files"`, `"memoryItems"`}
	if !slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(head, []byte(mark)) }) {
		return "", errUnknown
	}
	data, err := io.ReadAll(io.LimitReader(text, largestDocument))
	if err != nil {
		return "", err
	}
	// A command may have printed words around the object.
	document := string(data[max(bytes.IndexByte(data, '{'), 0) : bytes.LastIndexByte(data, '}')+1])
	if !gjson.Valid(document) {
		return "", errors.New("it is cut short or is not valid JSON")
	}
	return in.readDocument(name, gjson.Parse(document))
}

func (in *importer) recorder(format transcript.Format) *transcript.Recorder {
	r := transcript.NewRecorder(in)
	r.Host = format.Host
	return r
}

// formatOf tells the host from the first rows.
func (in *importer) formatOf(head []byte) (transcript.Format, bool) {
	const rowsLookedAt = 50
	lines := bytes.SplitN(head, []byte("\n"), rowsLookedAt+1)
	for _, line := range lines[:min(len(lines), rowsLookedAt)] {
		for _, format := range in.formats {
			if row := gjson.ParseBytes(line); row.IsObject() && format.Starts(row) {
				return format, true
			}
		}
	}
	return transcript.Format{}, false
}

func (in *importer) readRows(text *bufio.Reader, take func(gjson.Result)) error {
	var line []byte
	for {
		piece, err := text.ReadSlice('\n')
		if len(line) <= transcript.LargestRow {
			line = append(line, piece...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		switch row := bytes.TrimSpace(line); {
		case len(row) == 0:
		case len(line) > transcript.LargestRow:
			in.Skip("row over 32 MB")
		case row[0] != '{' || !gjson.ValidBytes(row):
			in.Skip(transcript.BadRow)
		default:
			take(gjson.ParseBytes(row))
		}
		line = line[:0]
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF): // the last frame of a log that is being written
			in.Skip(transcript.BadRow)
			return nil
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

func (in *importer) readDocument(name string, document gjson.Result) (kind string, err error) {
	switch format := document.Get("format").Str; {
	case format == exportFormat:
		return "memfs export", in.readExport(document)
	case format == "dsh-long-memory-export":
		return "dsh-long-memory", readLongMemory(document, in)
	case document.Get("memories").IsArray():
		return "dsh-memory-jev", readGateStore(name, document, in)
	}
	for _, format := range in.formats {
		if format.Document == nil {
			continue
		}
		if rows := format.Document(document); rows != nil {
			r := in.recorder(format)
			take := format.Rows(name, r)
			for _, row := range rows {
				take(row)
			}
			r.Close()
			return format.Host, nil
		}
	}
	return "", errUnknown
}
