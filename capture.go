package memfs

import (
	"errors"
	"os"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/secret"
	"memfs/internal/text"
	"memfs/protocol"
)

// How much of a turn is kept. What is cut from a longer one is its middle, which is where pasted material sits.
const (
	longestSpeech     = 256 << 10
	longestToolInput  = 500
	longestToolResult = 1500
)

// ownWords is what may be stored of something that a person or assistant said.
func ownWords(s string) string {
	return shorten(secret.Mask(protocol.OwnWords(strings.ToValidUTF8(s, "\ufffd"))), longestSpeech)
}

func shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return text.Cut(s, limit*2/3) + "\n[…]\n" + strings.ToValidUTF8(s[len(s)-limit/3:], "")
}

// toolText is a tool call as it is stored. Secrets are masked first, so that a cut cannot leave half of one.
func toolText(tool, input, result string) string {
	return strings.TrimSpace(tool + ": " + shorten(secret.Mask(input), longestToolInput) + "\n" + shorten(ownWords(result), longestToolResult))
}

// callsMemfs reports whether a tool call is one of memfs's own, whose result is memory that is stored already.
func callsMemfs(tool, input string) bool {
	if tool = strings.ToLower(tool); strings.HasPrefix(tool, "memfs_") || strings.Contains(tool, "_memfs_") {
		return true
	}
	for command := range strings.FieldsFuncSeq(text.Cut(input, 4<<10), func(r rune) bool { return strings.ContainsRune(";|&(\n`", r) }) {
		command = strings.TrimSpace(command)
		words := slices.DeleteFunc(strings.Fields(command), func(w string) bool { return strings.Contains(w, "=") || w == "env" || w == "sudo" || w == "time" })
		if command != "" && (command[0] == '"' || command[0] == '\'') {
			words = strings.Split(command[1:], command[:1])
		}
		if len(words) > 0 && strings.TrimSuffix(words[0][strings.LastIndexAny(words[0], `/\`)+1:], ".exe") == "memfs" {
			return true
		}
	}
	return false
}

// scoped gives a turn the scope that the settings ask for.
func (m *Memory) scoped(turn archive.Turn, project string) archive.Turn {
	if m.Settings.Scope != GlobalScope {
		turn.Project = project
	}
	if m.Settings.Scope == SessionScope {
		turn.Scope = SessionScope
	}
	return turn
}

// capture appends a turn unless it is there already, and returns it as a passage if it did. The caller holds the lock.
func (m *Memory) capture(s *session, e Event, turn archive.Turn) (*archive.Passage, error) {
	if strings.TrimSpace(strings.ReplaceAll(turn.Text, secret.Placeholder, "")) == "" || slices.Contains(s.Recent, turn.ID) || !m.captures(e.project, s.id) {
		return nil, nil
	}
	w, err := m.writer()
	if err != nil || w.JustWrote(m.Now(), turn.ID) {
		return nil, err
	}
	turn.Time, turn.Session, turn.Host, turn.Context = m.timestamp(), s.id, e.Host, s.Context
	row := archive.Encode(m.scoped(turn, e.project))
	name, err := w.AppendDialogue(m.Now(), row)
	if err != nil {
		return nil, writeFailure(err)
	}
	s.Recent = append(s.Recent, turn.ID)
	p := archive.ReadRow(name, string(row))
	p.Path = name
	return &p, nil
}

func turnID(parts ...string) string { return consolidate.Digest(16, parts...) }

// captures reports whether turns of a session in a project are kept.
func (m *Memory) captures(project, session string) bool {
	switch strings.ToLower(os.Getenv("MEMFS_CAPTURE")) {
	case "off", "0", "false", "no":
		if session != "" && !m.isMarked(unrecordedRun+session) {
			_ = archive.WriteFile(m.noCapturePath(unrecordedRun+session), nil) // the turn itself stays out in any case
		}
		return false
	}
	return m.Settings.Capture && !m.captureIsOff(project, session)
}

// unrecordedRun marks a session that ran with MEMFS_CAPTURE=off, so that import leaves the host's transcript of it alone.
const unrecordedRun = "run:"

func (m *Memory) isMarked(scope string) bool {
	_, err := os.Stat(m.noCapturePath(scope))
	return err == nil
}

// captureIsOff reports whether SetCapture has turned it off for the project or the session.
func (m *Memory) captureIsOff(project, session string) bool {
	return m.isMarked(project) || m.isMarked(archive.SessionScope(session))
}

func (m *Memory) noCapturePath(scope string) string {
	return m.statePath("no-capture", consolidate.Digest(20, strings.ToLower(scope)))
}

// SetCapture turns capture on or off, on this machine, for a session or else for a project. Recall goes on either way.
func (m *Memory) SetCapture(project, session string, on bool) error {
	if session != "" {
		project = archive.SessionScope(session)
	}
	if !on {
		return archive.WriteFile(m.noCapturePath(project), []byte(project+"\n"))
	}
	if err := os.Remove(m.noCapturePath(project)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}
