package viewer

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"memfs"
	"memfs/internal/advice"
	"memfs/internal/brief"
	"memfs/internal/browse"
	"memfs/internal/host"
	"memfs/internal/store"
	"memfs/recall"
)

// How much a page of each view holds.
const (
	hitsPerPage     = 10
	momentsPerPage  = 40
	recordsPerPage  = 25
	passagesPerPage = 60
	promptsPerPage  = 15
	sessionsPerPage = 8
	turnsPerPage    = 200
	doubtsPerPage   = 20
	// mostHits is the length of the one ranking that all pages of a search are cut from.
	mostHits = 200
)

type query struct{ url.Values }

// number is 0 for anything but a count.
func (q query) number(name string) int {
	n, err := strconv.ParseUint(q.Get(name), 10, 30)
	if err != nil {
		return 0
	}
	return int(n)
}

func (q query) window(limit int) browse.Window {
	return browse.Window{From: q.number("from"), Limit: limit}
}

func (q query) timelineFilter() browse.TimelineFilter {
	return browse.TimelineFilter{Project: q.Get("project"), Speaker: q.Get("speaker"), Kind: q.Get("kind")}
}

// reads are the requests that change nothing. They run one at a time.
func (s *Server) reads() map[string]func(context.Context, query) (any, error) {
	return map[string]func(context.Context, query) (any, error){
		"overview": s.overview,
		"search":   s.search,
		"recall":   s.recall,
		"record":   s.record,
		"prompts":  s.prompts,
		"brief":    s.brief,
		"records":  s.records,
		"document": s.document,
		"session":  s.session,
		"health":   s.health,
		"review":   func(ctx context.Context, _ query) (any, error) { return s.memory.Review(ctx, doubtsPerPage) },
		"sessions": func(ctx context.Context, q query) (any, error) {
			return s.catalog.Sessions(ctx, q.window(sessionsPerPage))
		},
		"activity": func(ctx context.Context, q query) (any, error) { return s.catalog.Activity(ctx, q.timelineFilter()) },
		"timeline": func(ctx context.Context, q query) (any, error) {
			return s.catalog.Timeline(ctx, q.timelineFilter(), q.Get("until"), q.window(momentsPerPage))
		},
		"mood": func(ctx context.Context, q query) (any, error) {
			const steps, mostDays = 336, 90
			return s.memory.Affect(ctx, time.Duration(min(max(q.number("days"), 1), mostDays))*24*time.Hour, steps)
		},
	}
}

func (s *Server) overview(ctx context.Context, _ query) (any, error) {
	projects, err := s.memory.Projects(ctx)
	if err != nil {
		return nil, err
	}
	names := []string{}
	for _, p := range projects {
		names = append(names, p.Name)
	}
	status, statusErr := s.memory.Status()
	prompts, err := s.memory.Given("", 1)
	return map[string]any{
		"name": filepath.Base(s.dir), "files": status.Files, "passages": status.Passages, "projects": names,
		"types": memfs.Types(), "today": s.memory.Now().Format(time.DateOnly), "judge": s.memory.JudgeEnabled(),
		"connected": len(prompts) > 0 || slices.ContainsFunc(host.All(), (*host.Host).IsInstalled),
	}, errors.Join(statusErr, err)
}

// A briefItem is a line of the brief, with its record if it is one.
type briefItem struct {
	brief.Item
	Record *memfs.Record `json:"record,omitempty"`
}

func (s *Server) brief(ctx context.Context, q query) (any, error) {
	const mostLeft = 40
	b, err := s.memory.BriefOf(ctx, q.Get("project"))
	if err != nil {
		return nil, err
	}
	var given, left []briefItem
	err = s.store.Read(ctx, store.Complete, store.Person, func(f *store.Filter) error {
		given, left = withRecords(f, b.Items), withRecords(f, b.Left[:min(len(b.Left), mostLeft)])
		return nil
	})
	return map[string]any{
		"items": given, "left": left, "omitted": b.Omitted, "tokens": b.Tokens, "budget": s.memory.Settings.StandingTokens,
		"text": strings.TrimSpace(b.Rules + "\n" + b.Text),
	}, err
}

func withRecords(f *store.Filter, items []brief.Item) []briefItem {
	all := make([]briefItem, len(items))
	for i, item := range items {
		if all[i].Item = item; item.Sources == nil {
			if r, ok := f.Record(item.ID); ok {
				all[i].Record = &r
			}
		}
	}
	return all
}

// globalScope is how a page names the scope of what belongs to no project.
const globalScope = "*"

func (q query) listOptions() memfs.ListOptions {
	project := q.Get("project")
	return memfs.ListOptions{
		All: true, Standing: q.Get("standing"), Type: q.Get("type"), Words: strings.TrimSpace(q.Get("q")),
		Project: strings.TrimPrefix(project, globalScope), Alone: project != "",
	}
}

func (s *Server) records(ctx context.Context, q query) (any, error) {
	w := q.window(recordsPerPage)
	if q.Has("every") {
		w = browse.Window{Limit: mostAtOnce}
	}
	return s.memory.Latest(ctx, q.listOptions(), w)
}

// A shownHit is a hit with its matches and the reasons for its rank.
type shownHit struct {
	memfs.Hit
	// Matches are ranges of Text as JavaScript counts them.
	Matches  [][2]int       `json:"matches"`
	Words    []string       `json:"words"`
	Features []recall.Share `json:"features"`
}

func show(hits []memfs.Hit) []shownHit {
	shown := []shownHit{}
	for _, hit := range hits {
		units := func(offset int) int { return len(utf16.Encode([]rune(hit.Text[:offset]))) }
		matches := [][2]int{}
		for _, mark := range hit.Marks {
			matches = append(matches, [2]int{units(mark.Start), units(mark.End)})
		}
		shares, _ := recall.DefaultModel().Shares(hit)
		shown = append(shown, shownHit{hit, matches, hit.Matched(), shares})
	}
	return shown
}

func (s *Server) search(ctx context.Context, q query) (any, error) {
	options := memfs.SearchOptions{Limit: mostHits, Project: q.Get("project"), Retired: q.Get("retired") != ""}
	if date := q.Get("asof"); date != "" {
		var err error
		if options.AsOf, err = s.memory.ParseDay(date); err != nil {
			return nil, advice.Errorf("write it as year-month-day", "%q is not a date", date)
		}
	}
	result, err := s.memory.Search(ctx, q.Get("q"), options)
	page := browse.PageOf(result.Hits, q.window(hitsPerPage))
	return map[string]any{"items": show(page.Items), "next": page.Next, "total": len(result.Hits)}, err
}

func (s *Server) recall(ctx context.Context, q query) (any, error) {
	result, err := s.memory.Recall(ctx, q.Get("q"), memfs.RecallOptions{Project: q.Get("project"), Local: true})
	return browse.Page[shownHit]{Items: show(result.Hits)}, err
}

func (s *Server) record(ctx context.Context, q query) (any, error) {
	inspection, err := s.memory.Inspect(ctx, q.Get("id"))
	inspection.Surroundings = nil // the page shows the document
	return inspection, err
}

func (s *Server) prompts(_ context.Context, q query) (any, error) {
	w := q.window(promptsPerPage)
	explanations, err := s.memory.Given("", w.From+w.Limit+1)
	return browse.PageOf(explanations, w), err
}
