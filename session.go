package memfs

import (
	"context"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/mood"
	"memfs/internal/project"
	"memfs/internal/state"
	"memfs/internal/store"
	"memfs/internal/turn"
	"memfs/protocol"
)

type (
	// An Event is what a host tells memfs, in the same form for all hosts.
	Event = turn.Event
	// A Response is what memfs has for the host. It is usually empty.
	Response = turn.Response
	// An Explanation says why a prompt got what it got.
	Explanation = turn.Explanation
	// A CheckReport is the checks that a reply failed.
	CheckReport = turn.CheckReport
	// An Affect is the mood now, why, and how it came about.
	Affect = mood.Report
)

// The kinds of event.
const (
	SessionStarted = turn.SessionStarted
	SessionResumed = turn.SessionResumed
	SessionForked  = turn.SessionForked
	ContextReset   = turn.ContextReset
	Compacted      = turn.Compacted
	Prompted       = turn.Prompted
	ToolCalling    = turn.ToolCalling
	ToolReturned   = turn.ToolReturned
	Replied        = turn.Replied
)

// Handle acts on a host's event. The response is good even when there is an error: a folder that cannot
// be written, say, still answers.
func (m *Memory) Handle(ctx context.Context, e Event) (Response, error) {
	return turn.Handle(ctx, m.store, e)
}

// Rules returns the five standing rules in the archive's language, for a host that keeps them in its system prompt.
func (m *Memory) Rules(ctx context.Context) (rules string, err error) {
	err = m.store.Read(ctx, store.Hurried, m.audience, func(f *store.Filter) error {
		rules = protocol.Rules(f.Language())
		return nil
	})
	return rules, err
}

// Explain returns why recent prompts got what they got, the latest first. With a session, only that session's.
func (m *Memory) Explain(session string, limit int) ([]Explanation, error) {
	return turn.Explanations(m.store, session, limit, false)
}

// Given is Explain with the briefs that sessions got at their starts.
func (m *Memory) Given(session string, limit int) ([]Explanation, error) {
	return turn.Explanations(m.store, session, limit, true)
}

// Tasks returns where the work of a session stands. With no session, it is that of the latest in the project of cwd.
func (m *Memory) Tasks(ctx context.Context, session, cwd string) (tasks consolidate.Tasks, of string, err error) {
	err = m.store.Read(ctx, store.Complete, m.current(), func(f *store.Filter) (err error) {
		of, err = f.Session(session)
		const lookedAt = 4 // the logs of one day are not in the order of time
		if latest := f.For(store.ModelIn(project.Of(cwd), "")).LatestSessions(lookedAt); session == "" && len(latest) > 0 {
			of = latest[0].Session
		}
		tasks = f.Tasks(of)
		return err
	})
	return tasks, of, err
}

// CaptureOptions names a session, or else a project, or else the working folder of one.
type CaptureOptions struct{ Session, Project, Cwd string }

// SetCapture turns capture on or off on this machine, until it is set again. Recall goes on either way.
func (m *Memory) SetCapture(ctx context.Context, options CaptureOptions, on bool) error {
	place := placeOf(options.Project, options.Cwd)
	scopes, err := store.Get(ctx, m.store, m.audience, func(f *store.Filter) ([]string, error) {
		if options.Session == "" {
			return f.Linked(append([]string{place.Name}, place.Former...)...), nil
		}
		session, err := f.Session(options.Session)
		return []string{archive.SessionScope(session)}, err
	})
	if err != nil {
		return err
	}
	return state.SetCapture(on, scopes, place.Lineage()...)
}

// Check runs the machine config's checks on a reply.
func (m *Memory) Check(ctx context.Context, reply, cwd string) CheckReport {
	return turn.Check(ctx, m.store, reply, cwd)
}

// CheckLog returns the reports of the latest replies that failed a check, the latest first.
func (m *Memory) CheckLog(limit int) ([]CheckReport, error) { return turn.CheckReports(m.store, limit) }

// Affect returns the mood, with its history over the given span in so many steps.
func (m *Memory) Affect(ctx context.Context, span time.Duration, steps int) (Affect, error) {
	return store.Get(ctx, m.store, m.current(), func(f *store.Filter) (Affect, error) {
		return mood.Describe(m.store, f, span, steps), nil
	})
}
