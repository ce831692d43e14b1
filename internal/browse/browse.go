// Package browse pages through a memory: its files, sessions and days.
package browse

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"memfs/archive"
	"memfs/internal/store"
	"memfs/recall"
)

// A Catalog keeps what it has counted, so that a page costs what it shows. It is not safe for concurrent use.
type Catalog struct {
	store *store.Store
	// tallies are by the chunk's identity.
	tallies map[uint64][]tally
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
	Turn    string `json:"turn,omitempty"`
	// Role is "user", "assistant", "tool" or "".
	Role string `json:"role,omitempty"`
	Code bool   `json:"code,omitempty"`
	// Markup is the Markdown between the previous passage and this one. Only what is Framed has it.
	Markup string `json:"markup,omitempty"`
}

func present(f *store.Filter, p archive.Passage) (Passage, bool) {
	hit, ok := f.Show(p)
	role := map[archive.Role]string{archive.User: "user", archive.Assistant: "assistant", archive.Tool: "tool"}[p.Role]
	return Passage{Hit: hit, Kind: kindOf(fileKind(p.Path), p.Role), Session: p.Session, Turn: p.Turn, Role: role, Code: p.Form == archive.Code}, ok
}

func numbered(f *store.Filter, number int) (p archive.Passage) {
	doc, err := f.Index.Doc(number)
	if err == nil {
		p, err = f.Index.Read(number, doc)
	}
	f.Fail(err)
	return p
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
