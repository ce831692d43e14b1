package sources

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// gemini holds each message back, since a later row with the same id replaces it.
type gemini struct {
	*session
	held gjson.Result
	seen map[string]bool
}

func newGemini(name string, s *session) *gemini {
	// Beside the chats folder, Gemini notes which project it belongs to.
	root, _ := os.ReadFile(filepath.Join(filepath.Dir(filepath.Dir(name)), ".project_root"))
	s.Host, s.Cwd = "gemini", strings.TrimSpace(string(root))
	return &gemini{session: s, seen: map[string]bool{}}
}

func (g *gemini) row(row gjson.Result) {
	if row.Get("projectHash").Exists() {
		g.Session, g.CwdHash = row.Get("sessionId").Str, row.Get("projectHash").Str
		g.markSubagent(row.Get("kind").Str == "subagent")
	}
	id := row.Get("id").Str
	if id == "" || g.seen[id] {
		return
	}
	if id != g.held.Get("id").Str {
		g.release()
	}
	g.held = row
}

func (g *gemini) end() {
	g.release()
	g.session.end()
}

func (g *gemini) release() {
	message := g.held
	g.seen[strings.Clone(message.Get("id").Str)] = true
	g.at(timeOf(message.Get("timestamp")))
	switch words := textOf(message.Get("content")); message.Get("type").Str {
	case "user":
		// What the user typed is kept apart whenever something was added to it. A hook's request for another answer has no such part.
		if typed := message.Get("displayContent"); typed.Exists() {
			g.user(textOf(typed))
		} else if strings.HasSuffix(words, "</hook_context>") {
			g.session.end()
			g.sink.Skip("not the user's words")
		} else if words != "" {
			g.user(words)
		}
	case "gemini":
		g.assistant(words)
		for _, call := range message.Get("toolCalls").Array() {
			id, response := call.Get("id").Str, call.Get("result.0.functionResponse.response")
			g.call(id, call.Get("name").Str, call.Get("args"))
			g.result(id, cmp.Or(response.Get("output").Str, response.Get("error").Str), call.Get("status").Str == "error")
		}
	}
}
