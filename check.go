package memfs

import (
	"context"
	"time"

	"memfs/archive"
	"memfs/internal/checks"
	"memfs/internal/ringlog"
	"memfs/protocol"
)

// mostRepairs is how often one prompt's reply is sent back.
const mostRepairs = 2

// A CheckReport is the checks that a reply failed.
type CheckReport struct {
	Time       string             `json:"time"`
	Session    string             `json:"session,omitempty"`
	Violations []checks.Violation `json:"violations"`
	// Repair is set when the model was asked to mend the reply.
	Repair bool `json:"repair"`
}

// Check runs the machine config's checks on a reply.
func (m *Memory) Check(ctx context.Context, reply, cwd string) CheckReport {
	ctx, cancel := context.WithTimeout(ctx, 50*time.Second) // hosts wait a minute
	defer cancel()
	return CheckReport{Time: m.timestamp(), Violations: append([]checks.Violation{}, checks.Reply(ctx, m.machine.Checks, reply, ProjectOf(cwd), cwd)...)}
}

// CheckLog returns the reports of the latest replies that failed a check, the latest first.
func (m *Memory) CheckLog(limit int) []CheckReport {
	return ringlog.Latest(m.statePath(explanationsFolder, "checks"), limit, func(CheckReport) bool { return true })
}

// checkReply asks for a repair only when it has counted that request, so that no fault of state or host can make a loop.
func (m *Memory) checkReply(ctx context.Context, e Event, reply string) (response Response) {
	report := m.Check(ctx, reply, e.Cwd)
	if len(report.Violations) == 0 {
		return response
	}
	request := ""
	for _, v := range report.Violations {
		if response.Notice += v.Check + ": " + v.Message + "\n"; v.Block {
			request += "\n- " + protocol.Escape(v.Message)
		}
	}
	_, err := m.updateSession(ctx, e.Session, func(s *session) error {
		// A reply that follows a repair which was never counted means that the count was lost.
		if report.Repair = request != "" && s.id != "" && s.Repairs < mostRepairs && (!e.Continued || s.Repairs > 0); report.Repair {
			s.Repairs++
		}
		return nil
	})
	if report.Session, report.Repair = e.Session, report.Repair && err == nil; report.Repair {
		response.Repair = protocol.RepairMark + " Give your answer again, mending this:" + request
	}
	_ = ringlog.Append(m.statePath(explanationsFolder, "checks"), archive.Encode(report), largestExplanations) // the notice says the same
	return response
}
