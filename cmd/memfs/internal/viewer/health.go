package viewer

import (
	"context"
	"errors"
	"net/http"

	"memfs"
	"memfs/internal/advice"
	"memfs/internal/browse"
)

// health opens the memory afresh, as a hook would, and so sees the machine config as it is now.
func (s *Server) health(ctx context.Context, _ query) (any, error) {
	const mostChecks = 10
	m, err := memfs.Open(s.dir)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	writers, err := s.catalog.Writers(ctx)
	status, statusErr := m.Status()
	judge, judgeErr := m.JudgeStatus()
	checks, checksErr := m.CheckLog(mostChecks)
	failures := []memfs.Finding{}
	if err := errors.Join(statusErr, judgeErr, checksErr, err); err != nil {
		failures = append(failures, advice.FindingOf("state", err))
	}
	return map[string]any{"failures": failures, "stats": status.Stats, "writers": writers, "judge": judge, "checks": checks}, nil
}

// doctor is a request of its own, since it starts other programs and reads every log.
func (s *Server) doctor(r *http.Request) (any, error) {
	const findingsPerPage = 50
	m, err := memfs.Open(s.dir)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	findings := append(m.DoctorHosts(r.Context()), m.Doctor(r.Context())...)
	return browse.PageOf(findings, query{r.URL.Query()}.window(findingsPerPage)), nil
}
