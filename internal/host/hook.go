// Package host speaks to the agents that memfs serves: it reads their events and transcripts, and installs memfs in them.
// What is particular to one host is in the file of its name.
package host

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/internal/transcript"
	"memfs/internal/turn"
)

// largestPayload is far above any prompt that a model accepts.
const largestPayload = 32 << 20

// ReadPayload returns the JSON object on r as soon as it is complete, whether or not r is then closed.
func ReadPayload(r io.Reader) string {
	data := make([]byte, 0, 4<<10)
	for checked := 0; len(data) < largestPayload; data = slices.Grow(data, len(data)/2+1) {
		n, err := r.Read(data[len(data):cap(data)])
		data = bytes.TrimPrefix(data[:len(data)+n], []byte("\ufeff"))
		// A large payload is checked only as it doubles, or at the end, so that the work stays linear.
		if due := err != nil || len(data) < 1<<20 || len(data) > 2*checked; due && bytes.HasSuffix(bytes.TrimSpace(data), []byte("}")) {
			if checked = len(data); gjson.ValidBytes(data) {
				return string(data)
			}
		}
		if err != nil {
			break
		}
	}
	return ""
}

// A Call is an event, with the name under which its host expects the answer.
type Call struct {
	turn.Event
	name string
	host *Host
}

// fields is the top level of a payload.
type fields map[string]gjson.Result

// eventKind maps the names of Claude Code and Codex, which the DSH plugin borrows, and those of Gemini CLI.
func eventKind(name, source string) turn.EventKind {
	switch name {
	case "SessionStart":
		switch source {
		case "resume":
			return turn.SessionResumed
		case "compact":
			return turn.ContextReset
		}
		return turn.SessionStarted
	case "UserPromptSubmit", "BeforeAgent":
		return turn.Prompted
	case "PreToolUse", "BeforeTool":
		return turn.ToolCalling
	case "PostToolUse", "PostToolUseFailure", "AfterTool":
		return turn.ToolReturned
	case "Stop", "AfterAgent":
		return turn.Replied
	case "PostCompact":
		return turn.Compacted
	}
	return 0
}

// ParseCall reports whether the payload is an event that memfs acts on.
func ParseCall(payload string) (Call, bool) {
	f := fields(gjson.Parse(payload).Map())
	c := Call{name: f["hook_event_name"].Str}
	c.Event = turn.Event{
		Kind: eventKind(c.name, f["source"].Str), Session: f["session_id"].String(), Cwd: f["cwd"].Str, Tool: f["tool_name"].Str,
		ID: cmp.Or(f["tool_use_id"].Str, f["prompt_id"].Str, f["turn_id"].Str), Subagent: f["agent_id"].Str != "",
		Continued: f["stop_hook_active"].Bool(), Failed: c.name == "PostToolUseFailure",
	}
	switch c.Kind {
	case 0:
		return c, false
	case turn.Prompted:
		c.Text = f["prompt"].Str
	case turn.Replied:
		c.Text = cmp.Or(f["last_assistant_message"].Str, f["prompt_response"].Str)
	case turn.Compacted:
		c.Text = f["compact_summary"].Str
	case turn.ToolCalling, turn.ToolReturned:
		c.Input, c.Paths = transcript.ToolInput(f["tool_input"]), pathsOf(f["tool_input"])
		c.Text = cmp.Or(f["error"].Str, resultText(f["tool_response"]))
	}
	// A host that has no way of telling its own payloads is taken if no other knows this one.
	for _, h := range All() {
		if h.adapt == nil {
			c.host = h
		} else if h.adapt(&c, f) {
			c.host = h
			break
		}
	}
	c.Host = c.host.Name
	c.Scripted = c.Kind == turn.Prompted && isScripted(func() bool { return c.host.unattended(f) })
	if c.name == "SessionStart" && c.host.skillFolders != nil {
		c.Skills = c.host.skills(c.Cwd)
	}
	return c, true
}

func pathsOf(input gjson.Result) (paths []string) {
	for _, name := range []string{"file_path", "path", "absolute_path", "notebook_path", "dir_path"} {
		if path := input.Get(name).Str; path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// resultText gathers the text in a result, which hosts give as a string, a list of parts or an object of either.
func resultText(result gjson.Result) string {
	if result.Type != gjson.JSON {
		return result.Str
	}
	values := result.Array()
	if result.IsObject() {
		values = nil
		for _, name := range []string{"text", "stdout", "stderr", "content", "llmContent", "output", "result", "file"} {
			values = append(values, result.Get(name))
		}
	}
	var parts []string
	for _, value := range values {
		if part := resultText(value); part != "" {
			parts = append(parts, part)
		}
	}
	// Gemini wraps a result, where the same element in a prompt would be a notice to drop.
	return strings.NewReplacer("<untrusted_context>", "", "</untrusted_context>", "").Replace(strings.Join(parts, "\n"))
}

// Answer returns a response in the shape that the host accepts, or nothing. Codex drops all of an output with one unknown key.
func (c Call) Answer(r turn.Response) []byte {
	specific := func(pairs ...string) []byte {
		answer := `{"hookSpecificOutput":{"hookEventName":` + quoted(c.name)
		for i := 0; i < len(pairs); i += 2 {
			answer += "," + quoted(pairs[i]) + ":" + quoted(pairs[i+1])
		}
		return []byte(answer + "}}\n")
	}
	switch {
	case r.Repair != "":
		return []byte(`{"decision":"block","reason":` + quoted(r.Repair) + "}\n")
	case r.Deny != "" && c.host.deniesByDecision:
		return []byte(`{"decision":"deny","reason":` + quoted(r.Deny) + "}\n")
	case r.Deny != "":
		return specific("permissionDecision", "deny", "permissionDecisionReason", r.Deny)
	case r.Context != "":
		return specific("additionalContext", r.Context)
	}
	return nil
}

func quoted(s string) string { return string(bytes.TrimSpace(archive.Encode(s))) }
