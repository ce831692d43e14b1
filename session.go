package memfs

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"memfs/archive"
	"memfs/consolidate"
)

// Bounds on what is kept about sessions.
const (
	mostSessions = 300
	mostRecent   = 128
	mostShown    = 2000
)

// A session is what this machine knows of a conversation under way. It holds ids and counts, never text.
type session struct {
	id string
	// Context counts compactions. Prompts counts those in the whole session.
	Context int `json:"context,omitempty"`
	Prompts int `json:"prompts,omitempty"`
	// HasRules and Shown say what the model has in context.
	HasRules bool     `json:"has_rules,omitempty"`
	Shown    []string `json:"shown,omitempty"`
	Tone     string   `json:"tone,omitempty"`
	// Owed is an opening that the host could not take when it was due: "start" or "resume".
	Owed string `json:"owed,omitempty"`
	// JustCompacted is set until the next prompt, since hosts signal one compaction several times.
	JustCompacted bool `json:"just_compacted,omitempty"`

	// LastPrompt is the id of the latest prompt, and Unanswered a digest of its words until the reply comes.
	LastPrompt string `json:"last_prompt,omitempty"`
	Unanswered string `json:"unanswered,omitempty"`
	// Recent are the ids of the latest captured turns, for telling a redelivery.
	Recent []string `json:"recent,omitempty"`
	// ReplySize and ReplyDigest stand for the latest reply.
	ReplySize   int    `json:"reply_size,omitempty"`
	ReplyDigest string `json:"reply_digest,omitempty"`
	// Repairs counts those asked for since the latest prompt.
	Repairs int `json:"repairs,omitempty"`
}

func (s *session) hasInContext(p *archive.Passage) bool {
	return s.id != "" && p.Session == s.id && p.Context == s.Context && archive.IsOwn(p.Path) && !archive.IsLedger(p.Path)
}

func (s *session) compact() {
	s.Context++
	s.HasRules, s.Shown, s.Tone, s.Owed, s.JustCompacted = false, nil, "", resuming, true
}

func (m *Memory) sessionPath(id string) string {
	return m.statePath("sessions", consolidate.Digest(20, id))
}

// loadSession starts afresh if the state is missing or damaged.
func (m *Memory) loadSession(id string) *session {
	s := &session{id: id}
	if data, err := os.ReadFile(m.sessionPath(id)); id != "" && err == nil && json.Unmarshal(data, s) != nil {
		return &session{id: id}
	}
	return s
}

// updateSession lets change alter a session's state under the write lock, and returns the result.
// A hook waits only briefly, and where the state cannot be written it goes on without.
func (m *Memory) updateSession(ctx context.Context, id string, change func(*session) error) (*session, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var s *session
	err := m.locked(ctx, func() error {
		s = m.loadSession(id)
		return errors.Join(change(s), m.saveSession(s))
	})
	if s == nil {
		s = m.loadSession(id)
	}
	return s, err
}

func (m *Memory) saveSession(s *session) error {
	if s.id == "" {
		return nil
	}
	s.Recent, s.Shown = s.Recent[max(0, len(s.Recent)-mostRecent):], s.Shown[max(0, len(s.Shown)-mostShown):]
	path := m.sessionPath(s.id)
	if _, err := os.Stat(path); err != nil {
		if err := os.MkdirAll(filepath.Dir(path), archive.PrivateFolder); err != nil {
			return err
		}
		pruneSessions(filepath.Dir(path))
	}
	return archive.WriteCache(path, archive.Encode(s))
}

// pruneSessions drops the idlest third when there are too many, so that it seldom has to look at them all.
func pruneSessions(dir string) {
	entries, _ := os.ReadDir(dir)
	if len(entries) < mostSessions {
		return
	}
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files[:len(files)/3] {
		os.Remove(filepath.Join(dir, file.Name()))
	}
}

// noteHookError keeps the latest failure for status and doctor, or with nil clears it.
func (m *Memory) noteHookError(failure error) {
	if failure == nil {
		os.Remove(m.statePath("hook-error"))
		return
	}
	_ = archive.WriteCache(m.statePath("hook-error"), []byte(m.timestamp()+" "+failure.Error())) // there is nowhere else to say so
}

func (m *Memory) lastHookError() string {
	data, _ := os.ReadFile(m.statePath("hook-error"))
	return string(data)
}
