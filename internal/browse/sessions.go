package browse

import (
	"context"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/store"
	"memfs/recall"
)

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
		seen := map[uint32]bool{0: true}
		files := f.Index.FilesUnder(archive.DialogueFolder, "")
		for ; len(files) > 0 && len(sessions) <= w.From+w.Limit; files = files[:len(files)-1] {
			layout, err := f.Index.LayoutOf(files[len(files)-1].Path)
			f.Fail(err)
			for i := len(layout) - 1; i >= 0 && len(sessions) <= w.From+w.Limit; i-- {
				doc, err := f.Index.Doc(layout[i])
				if f.Fail(err); seen[doc.Session] || doc.Role == archive.Tool || doc.Role == archive.Assistant {
					continue
				}
				p := numbered(f, layout[i])
				if last, ok := f.Show(p); ok {
					sessions, seen[doc.Session] = append(sessions, Session{Session: p.Session, Last: last}), true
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

// A Conversation is a page of one session, in order, whichever logs hold it.
type Conversation struct {
	Page[Passage]
	Total int `json:"total"`
	consolidate.Tasks
}

// Conversation returns a page of a session. A page does not end inside a turn.
func (c *Catalog) Conversation(ctx context.Context, session string, w Window) (Conversation, error) {
	return store.Get(ctx, c.store, store.Person, func(f *store.Filter) (Conversation, error) {
		var moments []moment
		for _, number := range f.Numbers(0, archive.SessionKey(session)) {
			doc, err := f.Index.Doc(number)
			f.Fail(err)
			moments = append(moments, moment{day: doc.Time.Day, clock: doc.Time.Clock, order: f.Index.RangeOf(number).Order, number: number})
		}
		if len(moments) == 0 {
			return Conversation{}, advice.Errorf("it may have been purged, or not captured", "nothing is stored for %s", session)
		}
		slices.SortFunc(moments, earlierFirst)
		page := Page[Passage]{Items: []Passage{}}
		for at := w.From; at < len(moments) && page.Next == 0; at++ {
			p := numbered(f, moments[at].number)
			if at >= w.From+w.Limit && p.Place.Piece == 0 {
				page.Next = at
			} else if shown, ok := present(f, p); ok && p.Record == nil {
				page.Items = append(page.Items, shown)
			}
		}
		return Conversation{page, len(moments), f.For(store.Audience{AllProjects: true}).Tasks(session)}, nil
	})
}
