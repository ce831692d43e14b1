package host

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/internal/shell"
	"memfs/internal/transcript"
	"memfs/internal/turn"
)

const codexName = "codex"

func codex() *Host {
	h := &Host{
		Name: codexName, Title: "Codex", program: "codex",
		events: []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostCompact", "Stop"},
		sends: func(f fields) bool {
			return f["turn_id"].Exists() || strings.Contains(f["transcript_path"].Str, "rollout-")
		},
		home: homeOf("CODEX_HOME", ".codex"), windowsShell: shell.PowerShell, adapt: adaptCodex, unattended: isCodexExec,
		Afterwards: "start Codex and trust the new hooks (/hooks); until then it skips them in silence",
	}
	h.past = transcript.Format{
		Folders: []string{filepath.Join(h.home, "sessions"), filepath.Join(h.home, "archived_sessions")},
		Starts:  func(row gjson.Result) bool { return row.Get("type").Str == "session_meta" },
		Rows:    rowsWith(codexRow),
	}
	h.obstacle = h.codexObstacle
	h.hooks = filepath.Join(h.home, "hooks.json")
	h.skillFolders, h.skillIsOff = []string{".codex/skills", ".agents/skills"}, h.codexSkillIsOff
	h.files = []settingsFile{
		jsonSettings(h.hooks, func(f *jsonFile, t *Target) error { return h.editHooks(f, t, grouped(1)) }),
		{filepath.Join(h.home, "config.toml"), editCodexConfig},
	}
	return h
}

// codexSkillIsOff goes by the last entry that has the skill's name or path.
func (h *Host) codexSkillIsOff(s skill, _ string) (off bool) {
	type entry struct {
		Name, Path string
		Enabled    *bool
	}
	var config struct{ Skills struct{ Config []entry } }
	data, _ := os.ReadFile(filepath.Join(h.home, "config.toml"))
	_ = toml.Unmarshal(data, &config) // no config, or a broken one, disables nothing
	for _, e := range config.Skills.Config {
		if e.Name == s.Name || filepath.Clean(e.Path) == s.dir || filepath.Dir(e.Path) == s.dir {
			off = e.Enabled != nil && !*e.Enabled
		}
	}
	return off
}

// codexServer names the variables that the hook sees, since Codex gives a server almost none and the two
// must share a config, a lock and an index. Without the approval, a save is cancelled in `codex exec`.
const codexServer = `
[mcp_servers.memfs]
command = %s
args = ["mcp", "--dir", %s]
env_vars = ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "OPENROUTER_API_KEY"]
default_tools_approval_mode = "approve"
`

func editCodexConfig(content []byte, t *Target, _ []string) ([]byte, error) {
	table := ""
	if t != nil {
		table = fmt.Sprintf(codexServer, quoted(t.Binary), quoted(t.Dir))
	}
	return replaceTables(string(content), table, func(table string) bool {
		return strings.HasPrefix(table, "[mcp_servers.memfs]") || strings.HasPrefix(table, "[mcp_servers.memfs.")
	})
}

// isCodexExec asks the first row of the transcript, since the payload does not say.
func isCodexExec(f fields) bool {
	start, _ := archive.ReadSmall(f["transcript_path"].Str) // an ephemeral run has none
	if start == "" {
		return startedWith("codex", "exec", "e")
	}
	return gjson.Get(start, "payload.source").Str == "exec"
}

func adaptCodex(c *Call, f fields) {
	if c.Kind == turn.SessionForked {
		start, _ := archive.ReadSmall(f["transcript_path"].Str) // without it, the parent is the session that was open
		c.Parent = gjson.Get(start, "payload.forked_from_id").Str
	}
	// A resume may be followed at once by the start after a compaction, and both texts would stay.
	c.Mute = c.Kind == turn.SessionResumed
	if c.Tool == "apply_patch" {
		for line := range strings.Lines(c.Input) {
			if _, path, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(line, "*** ") {
				c.Paths = append(c.Paths, strings.TrimSpace(path))
			}
		}
	}
	// Codex reports no exit status, so a failure has to be told from the output.
	signs := []string{"error:", "Error:", "ERROR", "fatal:", "FAIL", "panic:", "Traceback", "No such file", "not found", "denied", "refused"}
	c.Failed = c.Kind == turn.ToolReturned && c.Tool == "Bash" && len(c.Text) < 8<<10 &&
		slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(c.Text, sign) })
}

// codexObstacle asks Codex whether it would skip a hook of memfs's. Without the program, it looks for any trust entry at all.
func (h *Host) codexObstacle(ctx context.Context) (why, fix string) {
	var config struct{ Features map[string]any }
	path := filepath.Join(h.home, "config.toml")
	content, _ := os.ReadFile(path)      // with no config, nothing is trusted
	_ = toml.Unmarshal(content, &config) // doctor has just read it
	if config.Features["hooks"] == false || config.Features["codex_hooks"] == false {
		return "hooks are off under [features] in " + path, "remove that setting"
	}
	trusted := strings.Contains(string(content), "hooks.json:user_prompt_submit:")
	if hooks, ok := listCodexHooks(ctx); ok {
		hooks = slices.DeleteFunc(hooks, func(hook gjson.Result) bool { return !isHookCommand(hook.Get("command").Str) })
		trusted = len(hooks) > 0 && !slices.ContainsFunc(hooks, func(hook gjson.Result) bool {
			status := hook.Get("trustStatus").Str
			return status != "trusted" && status != "managed" || hook.Get("enabled").Type == gjson.False
		})
	}
	if trusted {
		return "", ""
	}
	return "Codex has not trusted memfs's hooks, or has one disabled", h.Afterwards
}

func listCodexHooks(ctx context.Context) (hooks []gjson.Result, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	server := exec.CommandContext(ctx, "codex", "app-server")
	server.WaitDelay = time.Second
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if inErr != nil || outErr != nil || server.Start() != nil {
		return nil, false
	}
	defer server.Wait() //nolint:errcheck // it has answered by then, or never will
	defer in.Close()
	cwd, _ := os.Getwd()
	fmt.Fprintln(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"memfs","version":"1"}}}`)
	for lines := bufio.NewReader(out); ; {
		line, err := lines.ReadString('\n')
		switch id := gjson.Get(line, "id").Int(); {
		case err != nil:
			return nil, false
		case id == 1:
			fmt.Fprintf(in, "{\"method\":\"initialized\"}\n{\"id\":2,\"method\":\"hooks/list\",\"params\":{\"cwds\":[%s]}}\n", quoted(cwd))
		case id == 2:
			return gjson.Get(line, "result.data.0.hooks").Array(), gjson.Get(line, "result").Exists()
		}
	}
}

// codexRow reads the event_msg rows. The response_item rows repeat them, mixed with what Codex itself told the model.
func codexRow(s *transcript.Recorder, row gjson.Result) {
	kind := row.Get("type").Str
	if kind != "session_meta" && kind != "turn_context" && kind != "event_msg" {
		return
	}
	payload := row.Get("payload")
	s.At(transcript.TimeOf(row.Get("timestamp")))
	if kind != "event_msg" {
		if s.Cwd = cmp.Or(payload.Get("cwd").Str, s.Cwd); kind == "session_meta" && s.Session == "" {
			s.Session = cmp.Or(payload.Get("session_id").Str, payload.Get("id").Str)
			if parent := payload.Get("forked_from_id").Str; parent != "" && !payload.Get("history_base").Exists() {
				s.Kin = []string{parent} // earlier versions copy its rows
			}
			s.Scripted = isScripted(func() bool { return payload.Get("source").Str == "exec" })
			s.MarkSubagent(payload.Get("thread_source").Str == "subagent" || payload.Get("source.subagent").Exists())
		}
		return
	}
	item := payload.Get("item")
	id, failed := item.Get("id").Str, item.Get("status").Str == "failed"
	switch event := payload.Get("type").Str; {
	case event == "user_message": // as earlier versions wrote it
		s.User(payload.Get("message").Str)
	case event == "agent_message":
		s.Assistant(payload.Get("message").Str)
	case event != "item_completed":
	case item.Get("type").Str == "UserMessage":
		s.User(transcript.TextOf(item.Get("content")))
	case item.Get("type").Str == "AgentMessage":
		s.Assistant(transcript.TextOf(item.Get("content")))
	case item.Get("type").Str == "HookPrompt":
		s.End()
	case item.Get("type").Str == "ContextCompaction":
		s.Compaction("")
	case item.Get("type").Str == "CommandExecution":
		s.Call(id, "Bash", item.Get("command|@reverse|0")) // the last word is the script that the shell was given
		s.Result(id, item.Get("aggregated_output").Str, failed)
	case item.Get("type").Str == "McpToolCall":
		s.Call(id, "mcp__"+item.Get("server").Str+"__"+item.Get("tool").Str, item.Get("arguments"))
		s.Result(id, cmp.Or(transcript.TextOf(item.Get("result.content")), item.Get("error.message").Str), failed)
	}
}
