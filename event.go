package memfs

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"memfs/archive"
	"memfs/internal/checks"
	"memfs/recall"
)

// An EventKind is a moment in a session at which a host calls memfs.
type EventKind int

// The kinds of event.
const (
	SessionStarted EventKind = iota + 1
	SessionResumed
	// ContextReset is a compaction after which the host takes text for the model. Compacted is one after which it does not.
	ContextReset
	Compacted
	Prompted
	ToolCalling
	ToolReturned
	Replied
)

// An Event is what a host tells memfs, in the same form for all hosts.
type Event struct {
	Kind               EventKind
	Host, Session, Cwd string
	// ID tells a new prompt or tool call from a repeated delivery. It may be empty.
	ID string
	// Text is the prompt, the reply, the tool's result or the summary of a compaction.
	Text string
	// Tool is the tool's name, Input its command or arguments, and Paths the files that it names.
	Tool, Input string
	Paths       []string
	Failed      bool
	Subagent    bool
	// Continued is set on a reply that a hook's request for a repair led to.
	Continued bool
	// Mute says that the host cannot take text now. An opening is then given with the next prompt.
	Mute bool
	// HasRules says that the host keeps the rules in its system prompt.
	HasRules bool
	// Skills are the folders of the skills that the host has enabled, if it tells.
	Skills []string

	project string
}

// A Response is what memfs has for the host. It is usually empty.
type Response struct {
	// Context is for the model.
	Context string
	// Deny is why a tool call must not run, and Repair what a reply has to mend.
	Deny, Repair string
	// Notice is for the user.
	Notice string
}

// Handle acts on a host's event. The response is good even when there is an error: a folder that cannot
// be written, say, still answers.
func (m *Memory) Handle(ctx context.Context, e Event) (response Response, err error) {
	if e.Kind != ToolCalling {
		e.project = ProjectOf(e.Cwd)
	}
	switch e.Kind {
	case SessionStarted, SessionResumed, ContextReset:
		response, err = m.onStart(ctx, e)
	case Compacted:
		err = m.onCompaction(ctx, e)
	case Prompted:
		response, err = m.onPrompt(ctx, e)
	case ToolCalling:
		response.Deny = checks.ToolCall(m.machine.Preconditions, e.Tool, e.Paths, e.Cwd)
	case ToolReturned:
		response, err = m.onToolResult(ctx, e)
	case Replied:
		response, err = m.onReply(ctx, e)
	}
	if err != nil || e.Kind == Prompted {
		m.noteHookError(err)
	}
	return response, err
}

func (m *Memory) onStart(ctx context.Context, e Event) (Response, error) {
	if e.Subagent {
		return Response{}, nil
	}
	s, err := m.updateSession(ctx, e.Session, func(s *session) error {
		switch {
		case e.Kind == ContextReset:
			s.compact()
		case e.Kind == SessionResumed:
			s.Owed = resuming
		case s.Prompts == 0:
			s.Owed = starting
		}
		return nil
	})
	t := &turn{m: m, event: e, session: s}
	_, lookErr := m.look(ctx, hurried, func(v *view) error {
		if e.Session != "" {
			ctx, cancel := context.WithTimeout(ctx, m.timeLimit())
			defer cancel()
			err = errors.Join(err, v.updateSkills(ctx, e))
		}
		if !e.Mute {
			t.begin(v)
		}
		return nil
	})
	if e.Mute {
		return Response{}, errors.Join(err, lookErr)
	}
	response, deliverErr := t.deliver(ctx)
	return response, errors.Join(err, lookErr, deliverErr)
}

func (m *Memory) onCompaction(ctx context.Context, e Event) error {
	_, err := m.updateSession(ctx, e.Session, func(s *session) error {
		if !s.JustCompacted && !e.Subagent {
			s.compact()
		}
		// The summary is the model's, and may repeat injected memory, so like a tool's output it is only searchable.
		summary := cmp.Or(shorten(ownWords(e.Text), 4*longestToolResult), "The context was compacted.")
		_, err := m.capture(s, e, archive.Turn{ID: turnID(s.id, "compaction", strconv.Itoa(s.Prompts), summary), Speaker: "system", Kind: archive.CompactionKind, Text: summary})
		return err
	})
	return err
}

func (m *Memory) onToolResult(ctx context.Context, e Event) (Response, error) {
	if callsMemfs(e.Tool, e.Input) {
		return Response{}, nil
	}
	stored := archive.Turn{Speaker: "tool", Text: toolText(e.Tool, e.Input, e.Text)}
	if e.Failed {
		stored.Kind = archive.FailureKind
	}
	s, err := m.updateSession(ctx, e.Session, func(s *session) error {
		stored.ID = turnID(s.id, "tool", cmp.Or(e.ID, s.LastPrompt), stored.Text)
		_, err := m.capture(s, e, stored)
		return err
	})
	if !e.Failed || e.Subagent && !m.Settings.Subagents {
		return Response{}, err
	}
	if e.Subagent { // its context is not the session's
		s = &session{}
	}
	t := &turn{m: m, event: e, session: s, prompt: recall.Symptoms(ownWords(e.Text)), started: time.Now()}
	_, lookErr := m.look(ctx, hurried, func(v *view) error { t.reset(v); return t.recall(ctx) })
	response, deliverErr := t.deliver(ctx)
	return response, errors.Join(err, lookErr, deliverErr)
}

func (m *Memory) onReply(ctx context.Context, e Event) (Response, error) {
	if e.Subagent {
		return Response{}, nil
	}
	reply := e.Text
	_, err := m.updateSession(ctx, e.Session, func(s *session) error {
		// After a repair Gemini hands over the earlier reply again, with the new one after it.
		if size := s.ReplySize; e.Continued && size < len(reply) && turnID(reply[:size]) == s.ReplyDigest {
			reply = reply[size:]
		}
		reply, s.Unanswered, s.ReplySize, s.ReplyDigest = ownWords(reply), "", len(e.Text), turnID(e.Text)
		stored := archive.Turn{ID: turnID(s.id, "assistant", cmp.Or(e.ID, s.LastPrompt), reply), Speaker: "assistant", Text: reply}
		if isHostError(reply) {
			stored.Speaker = "system"
		}
		_, err := m.capture(s, e, stored)
		return err
	})
	if len(m.machine.Checks) == 0 || isHostError(reply) {
		return Response{}, err
	}
	return m.checkReply(ctx, e, reply), err
}

// isHostError recognises what a host prints in place of a reply: "API Error: 529", "Error: quota used up".
func isHostError(reply string) bool {
	return len(reply) < 300 && (strings.HasPrefix(reply, "Error:") || strings.HasPrefix(reply, "API Error"))
}
