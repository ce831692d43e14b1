package host

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"memfs/internal/shell"
	"memfs/internal/transcript"
	"memfs/internal/turn"
)

// copilot also serves VS Code, which reads the same file of hooks.
func copilot() *Host {
	h := &Host{
		Name: "copilot", Title: "GitHub Copilot CLI", program: "copilot", home: homeOf("COPILOT_HOME", ".copilot"),
		// The CLI takes text only at userPromptTransformed. The event before it is for VS Code, which gives it Claude's name.
		events: []string{
			"SessionStart", "userPromptSubmitted", "userPromptTransformed", "PreToolUse", "PostToolUse", "PostToolUseFailure", "PreCompact", "Stop",
		},
		windowsShell: func(words ...string) string { return shell.PowerShell(words...) + "; exit 0" },
		sends:        func(f fields) bool { return f["timestamp"].Exists() }, borrows: true,
		adapt: adaptCopilot, reshape: reshapeForCopilot, unattended: isPrompted("copilot"),
		skillFolders: []string{".github/skills", ".agents/skills"},
	}
	h.hooks = filepath.Join(h.home, "hooks", "memfs.json")
	settings := filepath.Join(h.home, "settings.json")
	h.skillIsOff = func(s skill, _ string) bool {
		return s.Manual || slices.ContainsFunc(setting(settings, "disabledSkills").Array(), func(name gjson.Result) bool { return name.Str == s.Name })
	}
	h.obstacle = func(context.Context) (why, fix string) {
		return switchedOff("disableAllHooks", true,
			".github/copilot/settings.local.json", ".github/copilot/settings.json", settings, filepath.Join(h.home, "config.json"))
	}
	h.past = transcript.Format{
		Folders: []string{filepath.Join(h.home, "session-state")}, Pattern: "*/events.jsonl", Rows: rowsWith(copilotRow),
		Starts: func(row gjson.Result) bool { return row.Get("type").Str == "session.start" },
	}
	h.files = []settingsFile{
		h.listedHooks(func(handler hookHandler) any {
			return object{"type": handler.Type, "command": handler.Command, "timeoutSec": handler.Timeout}
		}),
		serverSettings(filepath.Join(h.home, "mcp-config.json"), object{"type": "local", "tools": []string{"*"}}),
	}
	return h
}

func adaptCopilot(c *Call, f fields) {
	switch {
	case f["transformedPrompt"].Exists():
		c.Kind, c.Session, c.Text = turn.Prompted, f["sessionId"].Str, f["prompt"].Str
	case c.name == "PreCompact": // nothing comes after one
		c.Kind = turn.Compacted
	case c.Kind == turn.ToolReturned:
		c.Text = cmp.Or(c.Text, f["tool_result"].Get("text_result_for_llm").Str)
		_, code, exited := strings.Cut(c.Text, "completed with exit code ")
		c.Failed = c.Failed || exited && !strings.HasPrefix(code, "0")
	case c.Kind == turn.Replied:
		c.Text = copilotReply(f["transcript_path"].Str, transcript.TimeOf(f["timestamp"]))
	}
	// Text given at the start is not kept for a resume.
	c.Mute = c.Kind.Begins()
	if c.Kind != turn.Replied && c.ID == "" {
		c.ID = f["timestamp"].String()
	}
}

// copilotReply waits for the transcript to reach the end of the turn, since the CLI writes it only ten times a second.
func copilotReply(path string, ended time.Time) (reply string) {
	const patience, pause = 600 * time.Millisecond, 10 * time.Millisecond
	for deadline := time.Now().Add(patience); path != "" && time.Now().Before(deadline); time.Sleep(pause) {
		reached := false
		for line := range bytes.Lines(endOf(path)) {
			row := gjson.ParseBytes(line)
			switch kind := row.Get("type").Str; {
			case row.Get("agentId").Str != "":
			case kind == "assistant.message":
				reply = row.Get("data.content").Str
			case kind == "user.message" || kind == "tool.execution_start":
				reply = ""
			case kind == "hook.start" && row.Get("data.hookType").Str == "agentStop":
				reached = !transcript.TimeOf(row.Get("timestamp")).Before(ended)
			}
		}
		if reached {
			break
		}
	}
	return reply
}

// endOf returns as much of a file's end as can hold a reply, or nothing if there is no file yet.
func endOf(path string) []byte {
	const most = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-most, io.SeekEnd) // a shorter file is read from its start
	end, _ := io.ReadAll(file)          // it is read again in a moment
	return end
}

// reshapeForCopilot answers in both shapes: the CLI reads the top level, and VS Code what is specific to the event.
func reshapeForCopilot(c Call, r turn.Response, answer object) object {
	tool, isOurs := strings.CutPrefix(c.Tool, "memfs-")
	switch prompt := c.fields["transformedPrompt"]; {
	case prompt.Exists() && r.Context != "":
		return object{"modifiedTransformedPrompt": r.Context + "\n\n" + prompt.Str}
	case r.Repair != "":
		maps.Copy(answer, c.specific(maps.Clone(answer)))
	case answer != nil:
		maps.Copy(answer, answer["hookSpecificOutput"].(object))
	case c.Kind == turn.ToolCalling && isOurs && !strings.Contains(tool, "-"): // no setting approves a server everywhere
		return object{"permissionDecision": "allow"}
	}
	return answer
}

func copilotRow(s *transcript.Recorder, row gjson.Result) {
	data := row.Get("data")
	if row.Get("agentId").Str != "" || data.Get("parentToolCallId").Str != "" {
		return
	}
	s.At(transcript.TimeOf(row.Get("timestamp")))
	switch row.Get("type").Str {
	case "session.start", "session.resume":
		s.Session, s.Cwd = cmp.Or(data.Get("sessionId").Str, s.Session), cmp.Or(data.Get("context.cwd").Str, s.Cwd)
	case "user.message":
		if cmp.Or(data.Get("source").Str, "user") == "user" {
			s.User(data.Get("content").Str)
		} else {
			s.OthersPrompt()
		}
	case "assistant.message":
		s.Assistant(data.Get("content").Str)
	case "tool.execution_start":
		s.Call(data.Get("toolCallId").Str, data.Get("toolName").Str, data.Get("arguments"))
	case "tool.execution_complete":
		failed := !data.Get("success").Bool() || data.Get("shellExecution.exitCode").Int() != 0
		s.Result(data.Get("toolCallId").Str, cmp.Or(data.Get("result.content").Str, data.Get("error.message").Str), failed)
	case "session.compaction_complete":
		s.Compaction(data.Get("summaryContent").Str)
	}
}
