// Package browse pages through a memory: its records, files, sessions and days.
package browse

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/store"
	"memfs/recall"
)

// A Catalog keeps what it has counted and folded, so that a page costs what it shows. It is not safe for concurrent use.
type Catalog struct {
	store *store.Store
	// tallies are by the chunk's identity.
	tallies map[uint64][]tally
	// records are those of the index with this fingerprint, the latest first.
	records     []store.Record
	fingerprint uint64
}

// New returns an empty catalog, which fills as it is asked.
func New(st *store.Store) *Catalog { return &Catalog{store: st} }

// A Window picks one page of a list. From is 0, or the Next of the page before.
type Window struct{ From, Limit int }

// A Page is a part of a list. Next is 0 on the last.
type Page[T any] struct {
	Items []T `json:"items"`
	Next  int `json:"next"`
}

// PageOf returns a page of a list.
func PageOf[T any](all []T, w Window) Page[T] {
	from, to := min(w.From, len(all)), min(w.From+w.Limit, len(all))
	page := Page[T]{Items: append([]T{}, all[from:to]...)}
	if to < len(all) {
		page.Next = to
	}
	return page
}

// A Passage is a whole passage as a person reads it, with the records that are quoted from it.
type Passage struct {
	recall.Hit
	// Kind is one of the kinds of the timeline.
	Kind    string `json:"kind"`
	Session string `json:"session,omitempty"`
	// Role is "user", "assistant", "tool" or "".
	Role string `json:"role,omitempty"`
	Code bool   `json:"code,omitempty"`
	// Markup is the Markdown between the previous passage and this one. Only what is Framed has it.
	Markup string `json:"markup,omitempty"`
}

func present(f *store.Filter, p archive.Passage) (Passage, bool) {
	hit, ok := f.Show(p)
	role := map[archive.Role]string{archive.User: "user", archive.Assistant: "assistant", archive.Tool: "tool"}[p.Role]
	return Passage{Hit: hit, Kind: kindOf(fileKind(p.Path), p.Role), Session: p.Session, Role: role, Code: p.Form == archive.Code}, ok
}

func numbered(f *store.Filter, number int) (p archive.Passage) {
	doc, err := f.Index.Doc(number)
	if err == nil {
		p, err = f.Index.Read(number, doc)
	}
	f.Fail(err)
	return p
}

// A RecordFilter narrows the records. An empty field lets all through.
type RecordFilter struct {
	// Standing is a status, "pinned" or "conflict".
	Standing      string
	Project, Type string
}

func (f RecordFilter) accepts(r *store.Record) bool {
	stands := f.Standing == "" || f.Standing == r.Status
	switch f.Standing {
	case "pinned":
		stands = r.Pinned && r.Status == consolidate.Active
	case "conflict":
		stands = len(r.Conflicts) > 0
	}
	return stands && (f.Type == "" || r.Type == f.Type) && (f.Project == "" || strings.EqualFold(r.Project, f.Project))
}

// Records returns a page of records, the last said first.
func (c *Catalog) Records(ctx context.Context, filter RecordFilter, w Window) (Page[*store.Record], error) {
	err := c.store.Read(ctx, store.Complete, store.Person, func(f *store.Filter) error {
		if now := f.Index.Fingerprint(); now != c.fingerprint {
			c.records, c.fingerprint = f.Records(), 0
			slices.Reverse(c.records)
			if f.Err() == nil {
				c.fingerprint = now
			}
		}
		return nil
	})
	var accepted []*store.Record
	for i := range c.records {
		if filter.accepts(&c.records[i]) {
			accepted = append(accepted, &c.records[i])
		}
	}
	return PageOf(accepted, w), err
}

// A Session is a captured session, with the last thing that the user said in it.
type Session struct {
	Session string     `json:"session"`
	Last    recall.Hit `json:"last"`
	consolidate.Tasks
}

// Sessions lists them by the day on which they were last active, the latest first.
func (c *Catalog) Sessions(ctx context.Context, w Window) (Page[Session], error) {
	return store.Get(ctx, c.store, store.Person, func(f *store.Filter) (Page[Session], error) {
		var sessions []Session
		seen := map[string]bool{"": true}
		for _, file := range slices.Backward(f.Index.FilesUnder(archive.DialogueFolder, "")) {
			layout, err := f.Index.LayoutOf(file.Path)
			f.Fail(err)
			for i := len(layout) - 1; i >= 0 && len(sessions) <= w.From+w.Limit; i-- {
				if p := numbered(f, layout[i]); p.Role == archive.User && !seen[p.Session] {
					if last, ok := f.Show(p); ok {
						sessions, seen[p.Session] = append(sessions, Session{Session: p.Session, Last: last}), true
					}
				}
			}
		}
		page, current := PageOf(sessions, w), f.For(store.Audience{AllProjects: true})
		for i, s := range page.Items {
			page.Items[i].Tasks = current.Tasks(s.Session)
		}
		return page, nil
	})
}

// A Document is a part of one file: its passages from position From, of Total in all.
type Document struct {
	Path     string    `json:"path"`
	Passages []Passage `json:"passages"`
	From     int       `json:"from"`
	To       int       `json:"to"`
	Total    int       `json:"total"`
}

// Document returns a page of a file, with the Markdown between its passages so that it can be rendered.
// With a line it returns the page around that line, and otherwise the one at w.From.
func (c *Catalog) Document(ctx context.Context, path string, line int, w Window) (Document, error) {
	return store.Get(ctx, c.store, store.Person, func(f *store.Filter) (Document, error) {
		layout, err := f.Index.LayoutOf(path)
		if err != nil || archive.IsLedger(path) {
			return Document{}, advice.Errorf("it may have been moved or deleted", "%s is not a memory file", path)
		}
		from := w.From
		if line > 0 {
			from, err = f.Index.Position(layout, line)
			f.Fail(err)
			from = min(from-w.Limit/2, len(layout)-w.Limit)
		}
		from = min(max(from, 0), len(layout))
		d := Document{path, []Passage{}, from, min(from+w.Limit, len(layout)), len(layout)}
		d.Passages = append(d.Passages, Framed(f, layout[d.From:d.To])...)
		return d, nil
	})
}

// A Writer is an installation that has written to the folder.
type Writer struct {
	Name  string    `json:"name"`
	Own   bool      `json:"own"`
	Files int       `json:"files"`
	Bytes int64     `json:"bytes"`
	Last  time.Time `json:"last"`
}

// Writers lists them, the latest first.
func (c *Catalog) Writers(ctx context.Context) ([]Writer, error) {
	own, err := c.store.State.Writer()
	_, indexErr := c.store.Refresh(ctx, store.Complete)
	byName := map[string]Writer{}
	for _, file := range c.store.Index().Files() {
		if archive.IsOwn(file.Path) {
			name := archive.WriterOf(file.Path)
			w := byName[name]
			last := time.Unix(0, max(w.Last.UnixNano(), file.Stamp.Modified))
			byName[name] = Writer{name, name == own, w.Files + 1, w.Bytes + file.Stamp.Size, last}
		}
	}
	writers := slices.AppendSeq([]Writer{}, maps.Values(byName))
	slices.SortFunc(writers, func(a, b Writer) int { return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.Name, b.Name)) })
	return writers, errors.Join(err, indexErr)
}
