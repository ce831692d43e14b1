package host

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"

	"memfs/internal/shell"
	"memfs/internal/transcript"
	"memfs/internal/turn"
)

func qwen() *Host {
	h := &Host{
		Name: "qwen", Title: "Qwen Code", program: "qwen", home: homeOf("QWEN_HOME", ".qwen"),
		events:       claudeEvents,
		windowsShell: shell.PowerShell, adapt: adaptQwen, unattended: isQwenHeadless,
		skillFolders: []string{".qwen/skills", ".agents/skills"},
	}
	h.hooks = filepath.Join(h.home, "settings.json")
	h.skillIsOff = func(s skill, cwd string) bool { return s.Manual || h.isListedAsDisabled(s, cwd, ".qwen") }
	h.obstacle = func(context.Context) (why, fix string) {
		return switchedOff("disableAllHooks", true, ".qwen/settings.json", h.hooks)
	}
	h.past = transcript.Format{
		Folders: []string{filepath.Join(h.home, "projects")}, Pattern: "*/chats/*.jsonl", Rows: rowsWith(qwenRow),
		Starts: func(row gjson.Result) bool {
			return row.Get("sessionId").Exists() && (row.Get("message.parts").Exists() || row.Get("systemPayload").Exists())
		},
	}
	h.files = []settingsFile{jsonSettings(h.hooks, func(f *jsonFile, t *Target) error {
		server := trustedServer()
		server["alwaysLoadTools"] = true // or the model would have to search for them first
		return errors.Join(h.editHooks(f, t, qwenEntry), editServer(f, t, server))
	})}
	return h
}

// qwenEntry names the shell on Windows, where Qwen's own choice depends on the terminal.
func qwenEntry(handler hookHandler) any {
	if runtime.GOOS == "windows" {
		handler.Shell = "powershell"
	}
	return grouped(1)(handler)
}

// isQwenHeadless knows the launcher by the name of its script too, under which it starts itself again.
func isQwenHeadless(f fields) bool { return isPrompted("qwen")(f) || isPrompted("cli-entry")(f) }

func adaptQwen(c *Call, f fields) {
	// Text given at the start goes into the system prompt, where it is not kept for a resume.
	adaptPlugin(c, f)
	if c.Kind != turn.Prompted {
		return
	}
	// The prompt has the files that it names appended, and comes again, empty, after each tool.
	if c.Text = cmp.Or(f["submitted_prompt"].Str, c.Text); c.Text == "" {
		c.Kind = 0
	}
}

func qwenRow(s *transcript.Recorder, row gjson.Result) {
	f := row.Map()
	if f["isSidechain"].Bool() {
		s.Skip(transcript.NotTheUsers)
		return
	}
	s.Session, s.Cwd = cmp.Or(f["forkedFrom"].Get("sessionId").Str, f["sessionId"].Str, s.Session), cmp.Or(f["cwd"].Str, s.Cwd)
	s.At(transcript.TimeOf(f["timestamp"]))
	parts, subtype := f["message"].Get("parts"), f["subtype"].Str
	switch kind := f["type"].Str; {
	case subtype == "chat_compression":
		s.Compaction("")
	case kind == "assistant":
		s.Assistant(transcript.TextOf(parts))
		for _, call := range parts.Get("#.functionCall").Array() {
			s.Call(call.Get("id").Str, call.Get("name").Str, call.Get("args"))
		}
	case kind == "tool_result":
		for _, result := range parts.Get("#.functionResponse").Array() {
			failure := result.Get("response.error").Str
			s.Result(result.Get("id").Str, cmp.Or(failure, result.Get("response.output").Str), failure != "")
		}
	case kind != "user":
	case cmp.Or(f["provenance"].Str, "real_user") != "real_user" || subtype != "" && subtype != "mid_turn_user_message":
		s.OthersPrompt()
	default:
		s.User(cmp.Or(f["systemPayload"].Get("displayText").Str, transcript.TextOf(parts)))
	}
}
