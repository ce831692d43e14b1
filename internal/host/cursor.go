package host

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/internal/machine"
	"memfs/internal/shell"
	"memfs/internal/turn"
)

// cursor follows Cursor's documentation, and has not been run.
func cursor() *Host {
	h := &Host{
		Name: "cursor", Title: "Cursor", program: "cursor", home: filepath.Join(machine.Home(), ".cursor"),
		events:       []string{"sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure", "preCompact", "afterAgentResponse"},
		windowsShell: shell.PowerShell, adapt: adaptCursor, reshape: reshapeForCursor,
		sends: func(f fields) bool { return f["cursor_version"].Exists() }, borrows: true,
		skillFolders: []string{".cursor/skills", ".agents/skills"}, skillIsOff: isManual,
	}
	h.hooks = filepath.Join(h.home, "hooks.json")
	h.files = []settingsFile{
		h.listedHooks(func(handler hookHandler) any { return object{"command": handler.Command, "timeout": handler.Timeout} }),
		// Cursor starts a user's servers outside the project, and says where that is in this variable.
		serverSettings(filepath.Join(h.home, "mcp.json"), object{"env": object{"MEMFS_CWD": "${workspaceFolder}"}}),
	}
	return h
}

func adaptCursor(c *Call, f fields) {
	root := f["workspace_roots"].Get("0").Str
	if runtime.GOOS == "windows" {
		root = strings.TrimPrefix(root, "/") // as in /c:/code
	}
	c.Session, c.Cwd = cmp.Or(f["conversation_id"].Str, c.Session), cmp.Or(root, c.Cwd)
	c.ID = cmp.Or(c.ID, f["generation_id"].Str)
	switch c.name {
	case "sessionStart":
		c.Kind = turn.SessionStarted
	case "beforeSubmitPrompt":
		c.Kind, c.Text = turn.Prompted, f["prompt"].Str
	case "preToolUse":
		c.Kind = turn.ToolCalling
	case "postToolUse":
		output := gjson.Parse(f["tool_output"].Str)
		c.Kind, c.Text = turn.ToolReturned, cmp.Or(resultText(output), f["tool_output"].Str)
		c.Failed = output.Get("exitCode").Int() != 0
	case "postToolUseFailure":
		c.Kind, c.Text, c.Failed, c.Mute = turn.ToolReturned, f["error_message"].Str, true, true
	case "preCompact": // nothing comes after one
		c.Kind = turn.Compacted
	case "afterAgentResponse":
		c.Kind, c.Text = turn.Replied, f["text"].Str
	}
	// It does not name the server, so the result may be memfs's own, which must not be stored again.
	if c.Kind == turn.ToolReturned && strings.HasPrefix(c.Tool, "MCP:") {
		c.Kind = 0
	}
}

func reshapeForCursor(c Call, r turn.Response, _ object) object {
	answer := object{}
	if c.Kind == turn.Prompted {
		answer["continue"] = true
	}
	if r.Context != "" {
		answer["additional_context"] = r.Context
	}
	if r.Deny != "" {
		answer["permission"], answer["agent_message"] = "deny", r.Deny
	}
	return answer
}
