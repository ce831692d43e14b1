package viewer

import (
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"time"
	"unicode/utf16"

	"memfs"
	"memfs/consolidate"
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
	mostHits        = 200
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

func (q query) window(limit int) memfs.Window {
	return memfs.Window{From: q.number("from"), Limit: limit}
}

func (q query) timelineFilter() memfs.TimelineFilter {
	return memfs.TimelineFilter{Project: q.Get("project"), Speaker: q.Get("speaker"), Kind: q.Get("kind")}
}

// reads are the requests that change nothing. They run one at a time.
func (s *Server) reads() map[string]func(context.Context, query) (any, error) {
	return map[string]func(context.Context, query) (any, error){
		"overview": s.overview,
		"search":   s.search,
		"recall":   s.recall,
		"record":   s.record,
		"tasks":    s.tasks,
		"prompts":  s.prompts,
		"activity": func(ctx context.Context, q query) (any, error) { return s.catalog.Activity(ctx, q.timelineFilter()) },
		"timeline": func(ctx context.Context, q query) (any, error) {
			return s.catalog.Timeline(ctx, q.timelineFilter(), q.Get("until"), q.window(momentsPerPage))
		},
		"records": func(ctx context.Context, q query) (any, error) {
			filter := memfs.RecordFilter{Standing: q.Get("standing"), Project: q.Get("project"), Type: q.Get("type")}
			return s.catalog.Records(ctx, filter, q.window(recordsPerPage))
		},
		"document": func(ctx context.Context, q query) (any, error) {
			return s.memory.Document(ctx, q.Get("path"), q.number("line"), q.window(passagesPerPage))
		},
		"mood": func(ctx context.Context, q query) (any, error) {
			const steps, mostDays = 336, 90
			return s.memory.Affect(ctx, time.Duration(min(max(q.number("days"), 1), mostDays))*24*time.Hour, steps)
		},
	}
}

func pageOf[T any](all []T, w memfs.Window) memfs.Page[T] {
	from, to := min(w.From, len(all)), min(w.From+w.Limit, len(all))
	page := memfs.Page[T]{Items: append([]T{}, all[from:to]...)}
	if to < len(all) {
		page.Next = to
	}
	return page
}

func (s *Server) overview(ctx context.Context, _ query) (any, error) {
	activity, err := s.catalog.Activity(ctx, memfs.TimelineFilter{})
	if err != nil {
		return nil, err
	}
	status, err := s.memory.Status()
	return map[string]any{
		"name": filepath.Base(s.dir), "files": status.Files, "passages": status.Passages, "projects": activity.Projects,
		"types": memfs.Types(), "today": s.memory.Now().Format(time.DateOnly), "judge": s.memory.JudgeEnabled(),
	}, err
}

// A shownHit is a hit with its matches and the reasons for its rank.
type shownHit struct {
	memfs.Hit
	// Matches are ranges of Text as JavaScript counts them.
	Matches  [][2]int       `json:"matches"`
	Features []recall.Share `json:"features"`
}

func (s *Server) show(hits []memfs.Hit) []shownHit {
	shown := []shownHit{}
	for _, hit := range hits {
		units := func(offset int) int { return len(utf16.Encode([]rune(hit.Text[:offset]))) }
		matches := [][2]int{}
		for _, mark := range hit.Marks {
			matches = append(matches, [2]int{units(mark.Start), units(mark.End)})
		}
		shown = append(shown, shownHit{hit, matches, s.memory.ExplainHit(hit).Shares})
	}
	return shown
}

func (s *Server) search(ctx context.Context, q query) (any, error) {
	w := q.window(hitsPerPage)
	result, err := s.memory.Search(ctx, q.Get("q"), memfs.SearchOptions{Limit: min(w.From+w.Limit+1, mostHits), Project: q.Get("project"), Retired: q.Get("retired") != ""})
	page := pageOf(result.Hits, w)
	return memfs.Page[shownHit]{Items: s.show(page.Items), Next: page.Next}, err
}

func (s *Server) recall(ctx context.Context, q query) (any, error) {
	result, err := s.memory.RecallIn(ctx, q.Get("q"), q.Get("project"))
	return memfs.Page[shownHit]{Items: s.show(result.Hits)}, err
}

func (s *Server) record(ctx context.Context, q query) (any, error) {
	inspection, err := s.memory.Inspect(ctx, q.Get("id"))
	inspection.Surroundings = nil // the page shows the document
	return inspection, err
}

func (s *Server) prompts(_ context.Context, q query) (any, error) {
	w := q.window(promptsPerPage)
	return pageOf(s.memory.Explain("", w.From+w.Limit+1), w), nil
}

func (s *Server) tasks(ctx context.Context, q query) (any, error) {
	type sessionTasks struct {
		memfs.SessionInfo
		consolidate.Tasks
	}
	sessions, err := s.memory.RecentSessions(ctx, q.window(sessionsPerPage))
	page := memfs.Page[sessionTasks]{Items: []sessionTasks{}, Next: sessions.Next}
	for _, session := range sessions.Items {
		tasks, _, err := s.memory.Tasks(ctx, session.Session, "")
		if err != nil {
			return nil, err
		}
		page.Items = append(page.Items, sessionTasks{session, tasks})
	}
	return page, err
}

// health opens the memory afresh, as a hook would, and so sees the machine config as it is now.
func (s *Server) health(r *http.Request) (any, error) {
	const mostChecks = 10
	m, err := memfs.Open(s.dir)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	findings := m.Doctor(r.Context())
	status, _ := m.Status() // Doctor has reported what fails here
	writers, err := m.Writers(r.Context())
	if err != nil {
		findings = append(findings, memfs.FindingOf("writers", err))
	}
	const findingsPerPage = 50
	return map[string]any{
		"findings": pageOf(findings, query{r.URL.Query()}.window(findingsPerPage)), "stats": status.Stats, "writers": writers,
		"judge": m.JudgeStatus(), "checks": m.CheckLog(mostChecks),
	}, nil
}
