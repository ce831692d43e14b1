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
	name   string
	host   *Host
	fields fields
}

type object = map[string]any

// fields is the top level of a payload.
type fields map[string]gjson.Result

// eventKind maps the names of Claude Code, which most hosts and the plugins borrow, and those of Gemini CLI.
func eventKind(name, source string) turn.EventKind {
	switch name {
	case "SessionStart":
		switch source {
		case "resume":
			return turn.SessionResumed
		case "compact":
			return turn.ContextReset
		case "fork":
			return turn.SessionForked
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

// sender returns the host that a payload is from, or nil if another hook of memfs's gets the same event.
func sender(named string, f fields) *Host {
	all := All()
	if h := find(all, named); h != nil && h.Name != claudeName && !h.toolsOnly {
		return h
	}
	for _, h := range all {
		switch {
		case h.sends == nil || !h.sends(f):
		case h.borrows && h.installedCommand(h.events[0]) != "":
			return nil
		default:
			return h
		}
	}
	return nil
}

// ParseCall reports whether the payload is an event that memfs acts on. named is the host on the hook's command line, if any.
func ParseCall(named, payload string) (Call, bool) {
	f := fields(gjson.Parse(payload).Map())
	c := Call{name: f["hook_event_name"].Str, host: sender(named, f), fields: f}
	if c.host == nil {
		return c, false
	}
	c.Event = turn.Event{
		Kind: eventKind(c.name, f["source"].Str), Host: c.host.Name, Session: f["session_id"].String(), Cwd: f["cwd"].Str,
		ID: cmp.Or(f["tool_use_id"].Str, f["prompt_id"].Str, f["turn_id"].Str), Subagent: f["agent_id"].Str != "",
		Continued: f["stop_hook_active"].Bool(), Failed: c.name == "PostToolUseFailure",
		Tool: f["tool_name"].Str, Input: transcript.ToolInput(f["tool_input"]), Paths: pathsOf(f["tool_input"]),
	}
	switch c.Kind {
	case turn.Prompted:
		c.Text = transcript.TextOf(f["prompt"])
	case turn.Replied:
		c.Text = cmp.Or(f["last_assistant_message"].Str, f["prompt_response"].Str)
	case turn.Compacted:
		c.Text = f["compact_summary"].Str
	case turn.ToolReturned:
		c.Text = cmp.Or(f["error"].Str, resultText(f["tool_response"]))
	}
	if c.host.adapt != nil {
		c.host.adapt(&c, f)
	}
	c.Mute = c.Mute && c.Session != "" // with no id, nothing can wait for the next prompt
	c.Scripted = c.Kind == turn.Prompted && isScripted(func() bool { return c.host.unattended != nil && c.host.unattended(f) })
	if c.Kind.Begins() && c.host.skillFolders != nil {
		project := c.Cwd
		if f["project_untrusted"].Bool() { // the host has not loaded its skills
			project = ""
		}
		c.Skills = c.host.skills(project)
	}
	return c, c.Kind != 0
}

func pathsOf(input gjson.Result) (paths []string) {
	for _, name := range []string{"file_path", "filePath", "path", "absolute_path", "notebook_path", "dir_path"} {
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
	var answer object
	switch {
	case r.Repair != "":
		answer = object{"decision": "block", "reason": r.Repair}
	case r.Deny != "":
		answer = c.specific(object{"permissionDecision": "deny", "permissionDecisionReason": r.Deny})
	case r.Context != "":
		answer = c.specific(object{"additionalContext": r.Context})
	}
	if c.host.reshape != nil {
		answer = c.host.reshape(c, r, answer)
	}
	if answer == nil {
		return nil
	}
	return archive.Encode(answer)
}

func (c Call) specific(output object) object {
	output["hookEventName"] = c.name
	return object{"hookSpecificOutput": output}
}

func quoted(s string) string { return string(bytes.TrimSpace(archive.Encode(s))) }
