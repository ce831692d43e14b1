package archive

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// parse writes a file and describes its passages. It also checks that each can be read back from its place.
func parse(t *testing.T, name, content string) (described []string) {
	t.Helper()
	folder := &Folder{Root: t.TempDir()}
	if err := os.WriteFile(filepath.Join(folder.Root, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	reader := folder.NewReader()
	defer reader.Close()
	for chunk, err := range folder.Chunks(File{Path: name}, Chunk{}) {
		if err != nil {
			return []string{err.Error()}
		}
		passages, _ := chunk.Passages()
		for _, p := range passages {
			if again, err := reader.Read(Citation{Path: name, Chunk: chunk.Bounds, Place: p.Place, Form: p.Form, Sum: p.Sum()}); err != nil || again.Text != p.Text {
				t.Errorf("%q was read back as %q, %v", p.Text, again.Text, err)
			}
			described = append(described, fmt.Sprintf("%d|%s|%s|%s", p.Line, p.Time, p.Speaker, p.Text))
		}
	}
	return described
}

const sampleNote = `---
date: 2026-01-05
---
# Title

A paragraph that
wraps.

## 2026-03-04 21:40

Ana: Where is it?
**Bo:** In the shed.
用户：好的

- item
  - nested

| Day | Who |
|---|---|
| Sat | Bo |

2026-04-01 | dated line

<!-- never closed

~~~
# not a heading
~~~

## Empty heading
`

var sampleNotePassages = []string{
	"6|2026-01-05||A paragraph that\nwraps.",
	"11|2026-03-04T21:40:00|Ana|Ana: Where is it?", "12|2026-03-04T21:40:00|Bo|**Bo:** In the shed.", "13|2026-03-04T21:40:00|用户|用户：好的",
	"15|2026-03-04T21:40:00||item", "16|2026-03-04T21:40:00||nested", "20|2026-03-04T21:40:00||| Sat | Bo |",
	"22|2026-04-01||2026-04-01 | dated line", "24|2026-03-04T21:40:00||<!-- never closed", "27|2026-03-04T21:40:00||# not a heading",
	"30|2026-01-05||Empty heading",
}

func TestMarkdownHoweverItIsSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sampleNote)
	for variant, content := range map[string]string{
		"clean": sampleNote, "BOM": "\ufeff" + sampleNote, "UTF-16": utf16, "no final newline": strings.TrimSpace(sampleNote),
		"CRLF": strings.ReplaceAll(sampleNote, "\n", "\r\n"), "CR": strings.ReplaceAll(sampleNote, "\n", "\r"),
	} {
		if got := parse(t, "a.MD", content); !slices.Equal(got, sampleNotePassages) {
			t.Errorf("%s:\n%s", variant, strings.Join(got, "\n"))
		}
	}
}

func TestPassages(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          []string
	}{
		{"a.txt", "5 March 2026\nFirst fact.\nSecond fact.\n", []string{"2|2026-03-05||First fact.", "3|2026-03-05||Second fact."}},
		{"2026.md", "## March 5\n\nEntry.\n", []string{"3|2026-03-05||Entry."}},
		{"20260305 trip.md", "Entry.\n", []string{"1|2026-03-05||Entry."}},
		{"todo.sync-conflict-20270304-101500-ABCDEFG.md", "Entry.\n", []string{"1|||Entry."}},
		{"a.md", "<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> other\n", []string{"2|||Ours.", "4|||Theirs."}},
		{"a.md", "Before <private>one\n\n# two\n\nthree</private> after.\n", []string{"1|||Before [masked]", "5|||[masked] after."}},
		{"a.md", "An entry.\n---\nAnother.\n", []string{"1|||An entry.", "3|||Another."}},
		{"a.jsonl", "\n" + `{"Text":"a\nb","TIME":"2026/3/5 9:05","role":"user"}` + "\r\n" + `{"other":1}`, []string{"2|2026-03-05T09:05:00|user|a\nb"}},
		{"a.jsonl", `{"text":"late","time":"2026-03-05T23:58:00-08:00"}`, []string{"1|2026-03-05T23:58:00||late"}},
	} {
		if got := parse(t, c.name, c.content); !slices.Equal(got, c.want) {
			t.Errorf("%s %q: got %q", c.name, c.content, got)
		}
	}
}

func TestLaterChunksInheritDatesAndPrivacy(t *testing.T) {
	filler := strings.Repeat("Some words to fill the file with.\n\n", 4000)
	got := parse(t, "a.md", "# 2026-03-04\n\n"+filler+"<private>\n\n"+strings.ReplaceAll(filler, "words", "secrets")+"</private>\n\nLast.\n")
	if last := got[len(got)-1]; last != "16007|2026-03-04||Last." || strings.Contains(strings.Join(got, ""), "secrets") {
		t.Errorf("the last passage is %q", last)
	}
}

func TestLaterChunksInheritLeadingProperties(t *testing.T) {
	filler := strings.Repeat("Some words to fill the file with.\n\n", 4000)
	for name, line := range map[string]string{"a.md": "%s:: %s\n", "b.md": "- %s:: %s\n", "a.org": "#+%s: %s\n"} {
		title := fmt.Sprintf(line, "title", "Plans")
		if got := parse(t, name, title+fmt.Sprintf(line, "memfs", "false")+"\n"+filler); len(got) > 0 {
			t.Errorf("%s is hidden, and gives %d passages", name, len(got))
		}
		if got := parse(t, name, title+fmt.Sprintf(line, "date", "2026-03-04")+"\n"+filler+"Last.\n"); got[len(got)-1] != "8004|2026-03-04||Last." {
			t.Errorf("the last passage of %s is %q", name, got[len(got)-1])
		}
	}
}

func FuzzPassages(f *testing.F) {
	f.Add(sampleNote, false)
	f.Add(`{"text":"x password=abcdef1","time":1e9}`+"\n{", true)
	f.Fuzz(func(t *testing.T, content string, rows bool) {
		parse(t, map[bool]string{false: "a.md", true: "a.jsonl"}[rows], content)
	})
}
