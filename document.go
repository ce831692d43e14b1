package memfs

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"memfs/archive"
)

// A Document is a stretch of one file: its passages from position From, of Total in all.
type Document struct {
	Path     string    `json:"path"`
	Passages []Passage `json:"passages"`
	From     int       `json:"from"`
	To       int       `json:"to"`
	Total    int       `json:"total"`
}

// Document returns a page of a file, with the Markdown between its passages so that it can be rendered. With a line it
// returns the page around that line, and otherwise the one at window.From.
func (m *Memory) Document(ctx context.Context, path string, line int, window Window) (d Document, err error) {
	_, err = m.look(ctx, complete, func(v *view) error {
		layout, err := v.ix.LayoutOf(path)
		if errors.Is(err, fs.ErrNotExist) || archive.IsLedger(path) {
			return hint("it may have been moved or deleted", "%s is not a memory file", path)
		}
		from := window.From
		if line > 0 {
			if from, err = v.ix.Position(layout, line); err != nil {
				return err
			}
			from = min(from-window.Limit/2, len(layout)-window.Limit)
		}
		from = min(max(from, 0), len(layout))
		d = Document{path, []Passage{}, from, min(from+window.Limit, len(layout)), len(layout)}
		framed, err := v.ix.Frame(layout[d.From:d.To])
		c := v.forPeople()
		for _, f := range framed {
			if p, ok := c.present(f.Passage); ok {
				if !isLog(path) { // between rows stand only rows that are not memory
					p.Markup = f.Markup
				}
				d.Passages = append(d.Passages, p)
			}
		}
		return err
	})
	return d, err
}

func isLog(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".jsonl") }
