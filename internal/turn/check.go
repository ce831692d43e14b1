package turn

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"memfs/archive"
	"memfs/internal/checks"
	"memfs/internal/intake"
	"memfs/internal/project"
	"memfs/internal/ringlog"
	"memfs/internal/state"
	"memfs/internal/store"
	"memfs/protocol"
)

// A CheckReport is the checks that a reply failed.
type CheckReport struct {
	Time       string             `json:"time"`
	Session    string             `json:"session,omitempty"`
	Violations []checks.Violation `json:"violations"`
	// Repair is set when the model was asked to mend the reply.
	Repair bool `json:"repair"`
}

// Check runs the machine config's checks on a reply.
func Check(ctx context.Context, st *store.Store, reply, cwd string) CheckReport {
	ctx, cancel := context.WithTimeout(ctx, 50*time.Second) // hosts wait a minute
	defer cancel()
	violations := checks.Reply(ctx, st.Machine.Checks, reply, project.Of(cwd).Names(), cwd)
	return CheckReport{Time: st.Timestamp(), Violations: append([]checks.Violation{}, violations...)}
}

func checkLog(st *store.Store) string { return filepath.Join(st.State.ReportsDir(), "checks") }

// CheckReports returns those of the latest replies that failed a check, the latest first.
func CheckReports(st *store.Store, limit int) ([]CheckReport, error) {
	return ringlog.Latest[CheckReport](checkLog(st), limit, nil)
}

// check runs outside the session's lock, since a command may take long. It asks for a repair only when it has
// counted that request, so that no fault of state or host can make a loop.
func (t *turn) check() error {
	const mostRepairs = 2
	if len(t.store.Machine.Checks) == 0 || intake.IsHostError(t.Text) {
		return nil
	}
	report := Check(t.ctx, t.store, t.Text, t.Cwd)
	if len(report.Violations) == 0 {
		return nil
	}
	request := ""
	for _, v := range report.Violations {
		t.response.Notice += v.Check + ": " + v.Message + "\n"
		if v.Block {
			request += "\n- " + protocol.Escape(v.Message)
		}
	}
	counted := false
	err := t.store.State.InSession(t.ctx, t.Session, func(s *state.Session) error {
		countLost := t.Continued && s.Repairs == 0
		counted = request != "" && s.ID != "" && s.Repairs < mostRepairs && !countLost
		if counted {
			s.Repairs++
		}
		return nil
	})
	report.Session, report.Repair = t.Session, counted && err == nil
	if report.Repair {
		t.response.Repair = protocol.RepairMark + " Give your answer again, mending this:" + request
	}
	return errors.Join(err, t.send(), ringlog.Append(checkLog(t.store), archive.Encode(report), largestReport))
}
