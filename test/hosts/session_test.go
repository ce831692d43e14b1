//go:build real

package hosts

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"testing"
)

// inEach runs a test for each host, on a machine of its own where memfs is ready.
func inEach(t *testing.T, hosts []*host, test func(*machine, *host)) {
	t.Parallel()
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, h)
			if h == codex {
				m.trustCodexHooks()
			}
			test(m, h)
		})
	}
}

// A session is one conversation. Each prompt after its first resumes it in a new process.
type session struct {
	*machine
	host    *host
	id      string
	started bool
}

func (m *machine) start(h *host) *session {
	var node [6]byte
	rand.Read(node[:])
	return &session{machine: m, host: h, id: fmt.Sprintf("00000000-0000-4000-8000-%x", node)}
}

// enter types a line, and returns what the host prints and the requests that the model gets.
func (s *session) enter(line string, script ...reply) (printed string, requests []string) {
	s.Helper()
	command := append([]string{tool(s.host.path)}, s.host.arguments(s, line)...)
	if s.host.driver != "" {
		driver, err := filepath.Abs(s.host.driver)
		s.check(err)
		command = append([]string{tool("node/bin/node"), driver}, command...)
	}
	requests = s.model.play(script, func() { printed = s.run(command[0], command[1:]...) })
	s.started = true
	return printed, requests
}

// say types a prompt, and returns the last request that it leads to.
func (s *session) say(prompt string, script ...reply) string {
	s.Helper()
	printed, requests := s.enter(prompt, script...)
	if len(requests) == 0 {
		s.Fatalf("%q did not reach the model; %s printed:\n%s", prompt, s.host.name, printed)
	}
	return requests[len(requests)-1]
}
