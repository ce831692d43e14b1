package sources

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"memfs/archive"
)

// A session turns a transcript's rows into what the hook would have captured: the user's prompts, the final
// replies, tool calls with their results, and compactions.
type session struct {
	Turn
	sink Sink
	// reply is held back until it is known to be the last before the user speaks again.
	reply *Turn
	calls map[string][2]string
	// subagent is set when the "user" is another agent, whose whole transcript is left out.
	subagent bool
}

func (s *session) at(t time.Time) {
	if !t.IsZero() {
		s.Time = t
	}
}

func (s *session) send(speaker, kind, text, tool, input string) {
	if t := s.Turn; !s.subagent {
		t.Speaker, t.Kind, t.Text, t.Tool, t.Input = speaker, kind, text, tool, input
		s.sink.Turn(t)
	}
}

func (s *session) user(text string) {
	s.end()
	s.send("user", "", text, "", "")
}

func (s *session) assistant(text string) {
	if t := s.Turn; text != "" && !s.subagent {
		t.Speaker, t.Text = "assistant", text
		s.reply = &t
	}
}

func (s *session) end() {
	if s.reply != nil {
		s.sink.Turn(*s.reply)
	}
	s.reply = nil
}

func (s *session) call(id, tool string, arguments gjson.Result) {
	const mostOpen = 1000
	if s.reply = nil; s.calls == nil || len(s.calls) > mostOpen { // what came before a call was a remark on the way
		s.calls = map[string][2]string{}
	}
	s.calls[strings.Clone(id)] = [2]string{strings.Clone(tool), strings.Clone(ToolInput(arguments))}
}

func (s *session) result(id, text string, failed bool) {
	call, kind := s.calls[id], ""
	if delete(s.calls, id); failed {
		kind = archive.FailureKind
	}
	s.send("tool", kind, text, cmp.Or(call[0], "tool"), call[1])
}

func (s *session) compaction(summary string) {
	s.end()
	s.send("system", archive.CompactionKind, cmp.Or(summary, "The context was compacted."), "", "")
}

// ToolInput is a shell tool's command, or any other's arguments as "name=value".
func ToolInput(input gjson.Result) string {
	if command := cmp.Or(input.Get("command").Str, input.Get("cmd").Str, input.Str); command != "" {
		return command
	}
	var parts []string
	input.ForEach(func(name, value gjson.Result) bool {
		parts = append(parts, name.Str+"="+value.String())
		return true
	})
	return strings.Join(parts, " ")
}

// A transcript is a JSONL file of one host.
type transcript struct {
	*session
	kind   string
	row    func(gjson.Result)
	finish func()
}

// transcriptOf tells the host from the first rows, or returns nil.
func transcriptOf(name string, head []byte, sink Sink) *transcript {
	const rowsLookedAt = 50
	s, count := &session{sink: sink}, 0
	for line := range bytes.Lines(head) {
		row := gjson.ParseBytes(line)
		if count++; count > rowsLookedAt {
			break
		}
		switch kind := row.Get("type").Str; {
		case !row.IsObject():
		case kind == "session_meta":
			s.Host = "codex"
			return &transcript{s, s.Host, s.codexRow, s.end}
		case kind == "session" && row.Get("createdAt").Exists():
			s.Host = "dsh"
			return &transcript{s, s.Host, s.dshRow, s.end}
		case row.Get("projectHash").Exists() && !row.Get("messages").Exists():
			g := newGemini(name, s)
			return &transcript{s, s.Host, g.row, g.end}
		case kind != "" && (row.Get("sessionId").Exists() || row.Get("isSidechain").Exists()):
			s.Host = "claude-code"
			return &transcript{s, s.Host, s.claudeRow, s.end}
		}
	}
	return nil
}

func (t *transcript) read(in *bufio.Reader) error {
	defer t.finish()
	var line []byte
	for {
		piece, err := in.ReadSlice('\n')
		if len(line) <= largestRow {
			line = append(line, piece...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		switch row := bytes.TrimSpace(line); {
		case len(row) == 0:
		case len(line) > largestRow:
			t.sink.Skip("row over 32 MB")
		case row[0] != '{' || !gjson.ValidBytes(row):
			t.sink.Skip("bad row")
		default:
			t.row(gjson.ParseBytes(row))
		}
		if line = line[:0]; errors.Is(err, io.ErrUnexpectedEOF) { // the last frame of a log that is being written
			t.sink.Skip("bad row")
			return nil
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
