package viewer

import (
	"context"
	"errors"

	"memfs"
	"memfs/archive"
	"memfs/cmd/memfs/internal/viewer/markdown"
	"memfs/internal/browse"
	"memfs/internal/text"
)

// A turn is one row of a conversation, rendered. Its nodes count passages as the whole page does.
type turn struct {
	// First is the place of its first passage.
	First int             `json:"first"`
	Nodes []markdown.Node `json:"nodes"`
	// Given says what its prompt got, if this machine's log still has that.
	Given *memfs.Explanation `json:"given,omitempty"`
}

// turnsOf joins the pieces of each row again, since one may end inside a list or a block of code.
func turnsOf(passages []browse.Passage) []turn {
	turns := []turn{}
	for first := 0; first < len(passages); {
		head, source := passages[first], ""
		spans := make([]text.Span, first, len(passages)) // empty ones stand for the passages before
		for _, p := range passages[first:] {
			if p.Path != head.Path || p.Line != head.Line {
				break
			}
			spans = append(spans, text.Span{Start: len(source), End: len(source) + len(p.Text)})
			source += p.Text + "\n"
		}
		next := turn{First: first, Nodes: markdown.Verbatim(source, spans)}
		if head.Role != "tool" {
			next.Nodes = markdown.Render(source, spans)
		}
		turns, first = append(turns, next), len(spans)
	}
	return turns
}

func (s *Server) document(ctx context.Context, q query) (any, error) {
	w := q.window(passagesPerPage)
	if !q.Has("from") {
		w.From = browse.AroundHit
	}
	d, err := s.catalog.Document(ctx, browse.Address{ID: q.Get("id"), Link: q.Get("link"), Path: q.Get("path"), Line: q.number("line")}, w)
	page := struct {
		browse.Document
		Nodes []markdown.Node `json:"nodes"`
		Turns []turn          `json:"turns"`
	}{Document: d, Nodes: markdown.Render(d.Source, d.Spans)}
	if archive.IsLog(d.Path) {
		page.Turns = turnsOf(d.Passages)
	}
	return page, err
}

func (s *Server) session(ctx context.Context, q query) (any, error) {
	const mostExplained = 1000
	conversation, err := s.catalog.Conversation(ctx, q.Get("session"), q.window(turnsPerPage))
	explanations, givenErr := s.memory.Given(q.Get("session"), mostExplained)
	page := struct {
		browse.Conversation
		Turns []turn `json:"turns"`
		// Starts are the briefs that came with no prompt.
		Starts []memfs.Explanation `json:"starts"`
	}{conversation, turnsOf(conversation.Items), []memfs.Explanation{}}
	byTurn := map[string]*memfs.Explanation{}
	for i, e := range explanations {
		if e.IsStart {
			page.Starts = append(page.Starts, e)
		} else if e.Turn != "" {
			byTurn[e.Turn] = &explanations[i] // the earliest, since a retry is given nothing again
		}
	}
	for i, t := range page.Turns {
		page.Turns[i].Given = byTurn[conversation.Items[t.First].Turn]
	}
	return page, errors.Join(err, givenErr)
}
