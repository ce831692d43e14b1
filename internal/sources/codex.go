package sources

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// codexRow reads the event_msg rows. The response_item rows repeat them, mixed with what Codex itself told the model.
func (s *session) codexRow(row gjson.Result) {
	kind := row.Get("type").Str
	if kind != "session_meta" && kind != "turn_context" && kind != "event_msg" {
		return
	}
	payload := row.Get("payload")
	s.at(timeOf(row.Get("timestamp")))
	if kind != "event_msg" {
		if s.Cwd = cmp.Or(payload.Get("cwd").Str, s.Cwd); kind == "session_meta" && s.Session == "" {
			s.Session = cmp.Or(payload.Get("session_id").Str, payload.Get("id").Str)
			s.markSubagent(payload.Get("thread_source").Str == "subagent" || payload.Get("source.subagent").Exists())
		}
		return
	}
	item := payload.Get("item")
	id, failed := item.Get("id").Str, item.Get("status").Str == "failed"
	switch event := payload.Get("type").Str; {
	case event == "user_message": // as earlier versions wrote it
		s.user(payload.Get("message").Str)
	case event == "agent_message":
		s.assistant(payload.Get("message").Str)
	case event != "item_completed":
	case item.Get("type").Str == "UserMessage":
		s.user(textOf(item.Get("content")))
	case item.Get("type").Str == "AgentMessage":
		s.assistant(textOf(item.Get("content")))
	case item.Get("type").Str == "HookPrompt":
		s.end()
	case item.Get("type").Str == "ContextCompaction":
		s.compaction("")
	case item.Get("type").Str == "CommandExecution":
		s.call(id, "Bash", item.Get("command|@reverse|0")) // the last word is the script that the shell was given
		s.result(id, item.Get("aggregated_output").Str, failed)
	case item.Get("type").Str == "McpToolCall":
		s.call(id, "mcp__"+item.Get("server").Str+"__"+item.Get("tool").Str, item.Get("arguments"))
		s.result(id, cmp.Or(textOf(item.Get("result.content")), item.Get("error.message").Str), failed)
	}
}

func (s *session) markSubagent(is bool) {
	if s.subagent = is; is {
		s.sink.Skip("subagent's transcript")
	}
}
