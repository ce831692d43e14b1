// Package sources reads what other programs have stored: hosts' transcripts, chat exports, and the files of
// the plugins that memfs succeeds. It only translates; package memfs decides what is kept.
package sources

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Kinds says, for a message, what can be imported.
const Kinds = "a transcript of Claude Code, Codex, Gemini CLI or DSH; a Claude Code memory folder; a ChatGPT or Claude export (the zip, or conversations.json); " +
	"dsh-memory-jev's gate-store.json; a dsh-long-memory export; a memfs export; or another copy of a memory folder"

// ErrUnknown reports a file of none of the Kinds.
var ErrUnknown = errors.New("it is of no kind that memfs knows")

// A Turn is something said or done in a session.
type Turn struct {
	Host, Session, Cwd string
	// CwdHash is the SHA-256 of the working folder, from a host that may not tell the folder itself.
	CwdHash string
	Time    time.Time
	// Speaker is "user", "assistant", "tool" or "system", and Kind one of archive's kinds of turn.
	Speaker, Kind, Text string
	Tool, Input         string
}

// A Memory is a statement that another tool had saved.
type Memory struct {
	// ID is the other tool's, and SupersededBy and ConflictsWith are such ids.
	ID, SupersededBy, ConflictsWith string
	Text, Type, Review              string
	Tags, Aliases, Conditions       []string
	Time                            time.Time
	Session, Cwd                    string
	Superseded, Forgotten, Pinned   bool
}

// A Sink receives what a source holds.
type Sink interface {
	Turn(Turn)
	// Memories gets all those of one file at once, after its turns, since they name each other.
	Memories([]Memory)
	// Files gets the files of a memfs export.
	Files(files map[string][]byte, version int)
	Skip(reason string)
	// Advance is told how many more bytes of the file have been read. An error stops the reading.
	Advance(bytes int) error
}

// largestDocument bounds what has to be held whole: one JSON document, or one row of a transcript.
const largestDocument, largestRow = 1 << 30, 32 << 20

type counter struct {
	io.Reader
	sink Sink
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if stop := c.sink.Advance(n); stop != nil {
		return n, stop
	}
	return n, err
}

// Read recognises a file by its content, hands that to the sink, and returns its kind.
func Read(name string, sink Sink) (kind string, err error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw := bufio.NewReaderSize(counter{file, sink}, 256<<10)
	switch magic, _ := raw.Peek(4); string(magic) {
	case "PK\x03\x04":
		return readZip(name, sink)
	case "\x28\xb5\x2f\xfd":
		decoder, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return "", err
		}
		defer decoder.Close()
		return readText(name, decoder, sink)
	}
	return readText(name, raw, sink)
}

func readZip(name string, sink Sink) (kind string, err error) {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	for _, entry := range archive.File {
		if matched, _ := path.Match("conversations*.json", path.Base(entry.Name)); !matched {
			continue
		}
		content, err := entry.Open()
		if err != nil {
			return kind, err
		}
		kind, err = readText(name, content, sink)
		if err = errors.Join(err, content.Close(), sink.Advance(int(entry.CompressedSize64))); err != nil {
			return kind, err
		}
	}
	if kind == "" {
		return "", ErrUnknown
	}
	return kind, nil
}

func readText(name string, raw io.Reader, sink Sink) (kind string, err error) {
	const looked = 1 << 20
	in := bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), looked)
	head, _ := in.Peek(looked) // a short file ends it early
	if t := transcriptOf(name, head, sink); t != nil {
		return t.kind, t.read(in)
	}
	if bytes.HasPrefix(bytes.TrimSpace(head), []byte("[")) {
		return readConversations(in, sink)
	}
	if !slices.ContainsFunc([]string{`"memories"`, `-export"`, `"messages"`, `"files"`, `"memoryItems"`}, func(mark string) bool { return bytes.Contains(head, []byte(mark)) }) {
		return "", ErrUnknown
	}
	data, err := io.ReadAll(io.LimitReader(in, largestDocument))
	if err != nil {
		return "", err
	}
	// A command may have printed words around the object.
	document := string(data[max(bytes.IndexByte(data, '{'), 0) : bytes.LastIndexByte(data, '}')+1])
	if !gjson.Valid(document) {
		return "", errors.New("it is cut short or is not valid JSON")
	}
	return readDocument(name, gjson.Parse(document), sink)
}

func readDocument(name string, document gjson.Result, sink Sink) (kind string, err error) {
	switch format := document.Get("format").Str; {
	case format == "memfs-export":
		return "memfs export", readExport(document, sink)
	case format == "dsh-long-memory-export":
		return "dsh-long-memory", readLongMemory(document, sink)
	case document.Get("memories").IsArray():
		return "dsh-memory-jev", readGateStore(name, document, sink)
	case document.Get("sessionId").Exists() && document.Get("messages").IsArray(): // Gemini's earlier, single-document form
		g := newGemini(name, &session{sink: sink})
		g.row(document)
		document.Get("messages").ForEach(func(_, message gjson.Result) bool { g.row(message); return true })
		g.end()
		return g.Host, nil
	}
	return "", ErrUnknown
}

func readExport(document gjson.Result, sink Sink) error {
	files := map[string][]byte{}
	for _, file := range document.Get("files").Array() {
		content, err := base64.StdEncoding.DecodeString(file.Get("base64").Str)
		if err != nil {
			return err
		}
		files[file.Get("path").Str] = append(content, file.Get("text").Str...)
	}
	sink.Files(files, int(document.Get("version").Int()))
	return nil
}

// timeOf reads RFC 3339, a day, or Unix seconds or milliseconds. It is zero for anything else.
func timeOf(value gjson.Result) time.Time {
	if value.Type == gjson.Number && value.Num > 1e11 {
		return time.UnixMilli(value.Int())
	} else if value.Type == gjson.Number {
		return time.Unix(value.Int(), 0)
	}
	t, err := time.Parse(time.RFC3339, value.Str)
	if err != nil {
		t, _ = time.ParseInLocation(time.DateOnly, value.Str, time.Local)
	} else if strings.HasSuffix(value.Str, "Z") {
		t = t.Local()
	}
	return t
}

// textOf joins the text of a string or a list of parts. A model's thinking is left out.
func textOf(content gjson.Result) string {
	var parts []string
	for _, part := range content.Array() {
		if part.IsObject() && !part.Get("thought").Bool() && part.Get("type").Str != "reasoning" {
			part = part.Get("text")
		}
		if part.Str != "" {
			parts = append(parts, part.Str)
		}
	}
	return strings.Join(parts, "\n")
}
