package sources

import (
	"github.com/tidwall/gjson"
)

// dshRow reads a session log of DSH 0.1 or 0.2.
func (s *session) dshRow(row gjson.Result) {
	data := row.Get("data")
	s.at(timeOf(row.Get("time")))
	switch row.Get("type").Str {
	case "session":
		s.Session, s.Cwd = row.Get("id").Str, row.Get("cwd").Str
		s.markSubagent(row.Get("origin").Str == "subagent")
	case "user/message":
		if data.Get("source.kind").Str == "user" {
			s.user(textOf(data.Get("content")))
		} else {
			s.end()
			s.sink.Skip("not the user's words")
		}
	case "assistant/message":
		s.assistant(textOf(data.Get("message.content")))
	case "tool/call":
		s.call(data.Get("callId").Str, data.Get("name").Str, gjson.Parse(data.Get("arguments").Str))
	case "tool/result":
		result := data.Get("message")
		if nested := result.Get("content.0"); nested.Get("type").Str == "tool-result" { // 0.1
			result = nested
		}
		s.result(result.Get("toolCallId").Str, textOf(result.Get("content")), result.Get("isError").Bool())
	case "compaction/summary":
		s.compaction(textOf(data.Get("summary")))
	}
}
