package sources

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/archive"
)

// readLongMemory reads dsh-long-memory's export of one session.
func readLongMemory(export gjson.Result, sink Sink) error {
	if export.Get("version").Int() > 1 {
		return errors.New("it is from a later dsh-long-memory than memfs knows")
	}
	s := &session{sink: sink}
	s.Host, s.Cwd = "dsh", export.Get("session.cwd").Str
	s.Session = cmp.Or(export.Get("session.sessionId").Str, export.Get("memoryItems.0.sessionId").Str, export.Get("events.0.session_id").Str)
	s.at(timeOf(export.Get("exportedAt")))
	for _, event := range export.Get("events").Array() {
		s.at(timeOf(event.Get("time")))
		words, callID := event.Get("text").Str, event.Get("call_id").Str
		switch event.Get("type").Str {
		case "user/message":
			if slices.Contains([]string{"", "user", "input", "prompt", "steer"}, event.Get("source_kind").Str) && export.Get("session.origin").Str != "subagent" {
				s.user(words)
			}
		case "assistant/message":
			s.assistant(words)
		case "tool/call":
			s.call(callID, event.Get("tool_name").Str, gjson.Parse(words))
		case "tool/result":
			s.result(callID, words, false)
		}
	}
	s.end()
	// The state as the plugin had folded it, in the lines that set task state here.
	var lines []string
	for _, part := range [][2]string{{"Goal", "goal"}, {"Progress", "progress"}, {"Blocker", "blockers"}, {"Todo", "openItems"}} {
		for _, entry := range stringsOf(export.Get("taskState." + part[1])) {
			if entry != "" {
				lines = append(lines, part[0]+": "+entry)
			}
		}
	}
	if s.at(timeOf(export.Get("taskState.updatedAt"))); len(lines) > 0 {
		s.send("system", archive.TaskKind, strings.Join(lines, "\n"), "", "")
	}
	var memories []Memory
	for _, item := range export.Get("memoryItems").Array() {
		memories = append(memories, s.longMemoryItem(item))
	}
	sink.Memories(memories)
	return nil
}

func (s *session) longMemoryItem(item gjson.Result) Memory {
	status := item.Get("status").Str
	m := Memory{
		ID: item.Get("id").Str, Text: item.Get("content").Str, Type: item.Get("kind").Str, Time: timeOf(item.Get("createdAt")),
		Session: s.Session, Cwd: s.Cwd, Conditions: stringsOf(item.Get("conditions")), Tags: stringsOf(item.Get("scope")),
		Superseded: status == "superseded", SupersededBy: item.Get("supersededBy").Str, Forgotten: status == "retracted",
	}
	if status == "disputed" {
		m.Review, m.ConflictsWith = "disputed in dsh-long-memory", m.SupersededBy
	}
	return m
}
