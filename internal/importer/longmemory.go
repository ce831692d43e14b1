package importer

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/internal/transcript"
)

// readLongMemory reads dsh-long-memory's export of one session.
func readLongMemory(export gjson.Result, sink transcript.Sink) error {
	if export.Get("version").Int() > 1 {
		return errors.New("it is from a later dsh-long-memory than memfs knows")
	}
	s := transcript.NewRecorder(sink)
	s.Host, s.Cwd = "dsh", export.Get("session.cwd").Str
	s.Session = cmp.Or(export.Get("session.sessionId").Str, export.Get("memoryItems.0.sessionId").Str, export.Get("events.0.session_id").Str)
	s.At(transcript.TimeOf(export.Get("exportedAt")))
	for _, event := range export.Get("events").Array() {
		s.At(transcript.TimeOf(event.Get("time")))
		words, callID := event.Get("text").Str, event.Get("call_id").Str
		switch event.Get("type").Str {
		case "user/message":
			if slices.Contains([]string{"", "user", "input", "prompt", "steer"}, event.Get("source_kind").Str) && export.Get("session.origin").Str != "subagent" {
				s.User(words)
			}
		case "assistant/message":
			s.Assistant(words)
		case "tool/call":
			s.Call(callID, event.Get("tool_name").Str, gjson.Parse(words))
		case "tool/result":
			s.Result(callID, words, false)
		}
	}
	s.End()
	// The state as the plugin had folded it, in the lines that set task state here.
	var lines []string
	for _, part := range [][2]string{{"Goal", "goal"}, {"Progress", "progress"}, {"Blocker", "blockers"}, {"Todo", "openItems"}} {
		for _, entry := range archive.StringsOf(export.Get("taskState." + part[1])) {
			if entry != "" {
				lines = append(lines, part[0]+": "+entry)
			}
		}
	}
	if s.At(transcript.TimeOf(export.Get("taskState.updatedAt"))); len(lines) > 0 {
		s.Send("system", archive.TaskKind, strings.Join(lines, "\n"), "", "")
	}
	var memories []transcript.Memory
	for _, item := range export.Get("memoryItems").Array() {
		memories = append(memories, longMemoryItem(s, item))
	}
	sink.Memories(memories)
	return nil
}

func longMemoryItem(s *transcript.Recorder, item gjson.Result) transcript.Memory {
	status := item.Get("status").Str
	m := transcript.Memory{
		ID: item.Get("id").Str, Text: item.Get("content").Str, Type: item.Get("kind").Str, Time: transcript.TimeOf(item.Get("createdAt")),
		Session: s.Session, Cwd: s.Cwd, Conditions: archive.StringsOf(item.Get("conditions")), Tags: archive.StringsOf(item.Get("scope")),
		Superseded: status == "superseded", SupersededBy: item.Get("supersededBy").Str, Forgotten: status == "retracted",
	}
	if status == "disputed" {
		m.Review, m.ConflictsWith = "disputed in dsh-long-memory", m.SupersededBy
	}
	return m
}
