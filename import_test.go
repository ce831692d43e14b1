package memfs_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"memfs"
)

func zipped(t *testing.T, files map[string][]byte) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range files {
		entry, err := archive.Create(name)
		if err == nil {
			_, err = entry.Write(content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

const rollout = `{"type":"session_meta","payload":{"id":"s"}}` + "\n" + `{"type":"event_msg","payload":{"type":"user_message","message":"I like figs."}}`

func TestImportLooksIntoPackedFiles(t *testing.T) {
	const chat = `[{"id":"c","mapping":{"a":{"message":{"author":{"role":"user"},"content":{"parts":["I like tea."]}}}}}]`
	inner := map[string][]byte{
		"Conversations.zip": zipped(t, map[string][]byte{"conversations-000.json": []byte(chat)}),
		"Files.zip":         zipped(t, map[string][]byte{"cat.png": nil}),
	}
	source := t.TempDir()
	m, _, err := memfs.Init(t.TempDir(), "en")
	if err = errors.Join(err,
		os.WriteFile(filepath.Join(source, "export.zip"), zipped(t, inner), 0o600),
		os.WriteFile(filepath.Join(source, "rollout.jsonl.zst"), zstd.EncodeTo(nil, []byte(rollout)), 0o600)); err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	if result, err := m.Import(t.Context(), memfs.ImportOptions{Paths: []string{source}}); err != nil || result.Turns != 2 {
		t.Errorf("the import gave %+v, %v", result, err)
	}
}

func TestImportNamesAPackedFileThatWasCutOff(t *testing.T) {
	source, packed := t.TempDir(), string(zstd.EncodeTo(nil, []byte(rollout)))
	write(t, source, "whole.jsonl.zst", packed)
	write(t, source, "cut.jsonl.zst", packed[:len(packed)/2])
	m, _, err := memfs.Init(t.TempDir(), "en")
	check(t, err)
	defer m.Close()
	result, _ := m.Import(t.Context(), memfs.ImportOptions{Paths: []string{source}})
	if result.Turns != 1 || len(result.Problems) != 1 || !strings.Contains(result.Problems[0], "cut.jsonl.zst") {
		t.Errorf("the import gave %+v", result)
	}
}
