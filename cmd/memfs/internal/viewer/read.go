package viewer

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"time"
	"unicode/utf16"

	"memfs"
	"memfs/internal/advice"
	"memfs/internal/browse"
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
		"tasks": func(ctx context.Context, q query) (any, error) {
			return s.catalog.Sessions(ctx, q.window(sessionsPerPage))
		},
		"activity": func(ctx context.Context, q query) (any, error) { return s.catalog.Activity(ctx, q.timelineFilter()) },
		"timeline": func(ctx context.Context, q query) (any, error) {
			return s.catalog.Timeline(ctx, q.timelineFilter(), q.Get("until"), q.window(momentsPerPage))
		},
		"records": func(ctx context.Context, q query) (any, error) {
			filter := browse.RecordFilter{Standing: q.Get("standing"), Project: q.Get("project"), Type: q.Get("type")}
			return s.catalog.Records(ctx, filter, q.window(recordsPerPage))
		},
		"document": func(ctx context.Context, q query) (any, error) {
			return s.catalog.Document(ctx, q.Get("path"), q.number("line"), q.window(passagesPerPage))
		},
		"mood": func(ctx context.Context, q query) (any, error) {
			const steps, mostDays = 336, 90
			return s.memory.Affect(ctx, time.Duration(min(max(q.number("days"), 1), mostDays))*24*time.Hour, steps)
		},
	}
}

func (s *Server) overview(ctx context.Context, _ query) (any, error) {
	activity, err := s.catalog.Activity(ctx, browse.TimelineFilter{})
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

func show(hits []memfs.Hit) []shownHit {
	shown := []shownHit{}
	for _, hit := range hits {
		units := func(offset int) int { return len(utf16.Encode([]rune(hit.Text[:offset]))) }
		matches := [][2]int{}
		for _, mark := range hit.Marks {
			matches = append(matches, [2]int{units(mark.Start), units(mark.End)})
		}
		shares, _ := recall.DefaultModel().Shares(hit)
		shown = append(shown, shownHit{hit, matches, shares})
	}
	return shown
}

func (s *Server) search(ctx context.Context, q query) (any, error) {
	w := q.window(hitsPerPage)
	result, err := s.memory.Search(ctx, q.Get("q"), memfs.SearchOptions{Limit: min(w.From+w.Limit+1, mostHits), Project: q.Get("project"), Retired: q.Get("retired") != ""})
	page := browse.PageOf(result.Hits, w)
	return browse.Page[shownHit]{Items: show(page.Items), Next: page.Next}, err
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
	explanations, err := s.memory.Explain("", w.From+w.Limit+1)
	return browse.PageOf(explanations, w), err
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
	status, statusErr := m.Status()
	judge, judgeErr := m.JudgeStatus()
	checks, checksErr := m.CheckLog(mostChecks)
	s.mutex.Lock()
	writers, err := s.catalog.Writers(r.Context())
	s.mutex.Unlock()
	if err := errors.Join(statusErr, judgeErr, checksErr, err); err != nil {
		findings = append(findings, advice.FindingOf("state", err))
	}
	const findingsPerPage = 50
	return map[string]any{
		"findings": browse.PageOf(findings, query{r.URL.Query()}.window(findingsPerPage)), "stats": status.Stats, "writers": writers,
		"judge": judge, "checks": checks,
	}, nil
}
