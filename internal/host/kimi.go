package host

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/internal/shell"
	"memfs/internal/transcript"
	"memfs/internal/turn"
)

func kimi() *Host {
	h := &Host{
		Name: "kimi", Title: "Kimi Code", program: "kimi", home: homeOf("KIMI_CODE_HOME", ".kimi-code"),
		events:       claudeEvents,
		windowsShell: shell.Windows, adapt: adaptKimi,
		skillFolders: []string{".kimi-code/skills", ".agents/skills"}, skillIsOff: isManual,
	}
	h.hooks = filepath.Join(h.home, "config.toml")
	h.installed, h.obstacle = h.kimiCommand, h.kimiObstacle
	h.past = transcript.Format{
		Folders: []string{filepath.Join(h.home, "sessions")}, Pattern: "*/*/agents/main/wire.jsonl", Rows: kimiRows,
		Starts: func(row gjson.Result) bool {
			return row.Get("type").Str == "metadata" && row.Get("protocol_version").Exists()
		},
	}
	h.files = []settingsFile{{h.hooks, h.editKimiConfig}, serverSettings(filepath.Join(h.home, "mcp.json"), nil)}
	return h
}

const (
	kimiTools = "mcp__memfs__*"
	// kimiEmptyList is what an empty list of hooks is kept as, since tables cannot add to that.
	kimiEmptyList = "#memfs: hooks = []"
)

func (h *Host) editKimiConfig(content []byte, t *Target, _ []string) ([]byte, error) {
	isOurs := func(table string) bool {
		parsed, _ := parseTOML(table) // a part of a broken file is not ours
		isRule := strings.HasPrefix(table, "[[permission.rules]]") && strings.Contains(table, kimiTools) && strings.Contains(table, "allow")
		return isRule || strings.HasPrefix(table, "[[hooks]]") && slices.ContainsFunc(kimiHooks(parsed), isKimiHook)
	}
	if t == nil {
		edited, err := replaceTables(string(content), "", isOurs)
		if !strings.Contains(string(edited), "[[hooks]]") {
			edited = []byte(strings.Replace(string(edited), kimiEmptyList, "hooks = []", 1))
		}
		return edited, err
	}
	var tables strings.Builder
	for _, event := range h.events {
		fmt.Fprintf(&tables, "\n[[hooks]]\nevent = %q\ncommand = %s\ntimeout = %d\n", event, quoted(h.handler(*t).Command), h.timeout(event))
	}
	fmt.Fprintf(&tables, "\n[[permission.rules]]\ndecision = \"allow\"\npattern = %q\n", kimiTools)
	open := strings.Replace("\n"+string(content), "\nhooks = []", "\n"+kimiEmptyList, 1)[1:]
	return replaceTables(open, tables.String(), isOurs)
}

func kimiHooks(config map[string]any) (hooks []object) {
	list, _ := config["hooks"].([]any)
	for _, entry := range list {
		hook, _ := entry.(object)
		hooks = append(hooks, hook)
	}
	return hooks
}

func isKimiHook(hook object) bool { return isHookCommand(fmt.Sprint(hook["command"])) }

func (h *Host) installedKimiHooks() []object {
	content, _ := os.ReadFile(h.hooks)      // no file, no hooks
	config, _ := parseTOML(string(content)) // nor in a broken one
	return kimiHooks(config)
}

func (h *Host) kimiCommand(event string) string {
	for _, hook := range h.installedKimiHooks() {
		if hook["event"] == event && isKimiHook(hook) {
			return fmt.Sprint(hook["command"])
		}
	}
	return ""
}

// kimiObstacle looks for a key that Kimi does not know, for which it refuses the whole list.
func (h *Host) kimiObstacle(context.Context) (why, fix string) {
	for _, hook := range h.installedKimiHooks() {
		for key := range hook {
			if !slices.Contains([]string{"event", "command", "matcher", "timeout"}, key) {
				return fmt.Sprintf("a hook in %s has the key %q, so Kimi Code loads none", h.hooks, key), "remove that key"
			}
		}
	}
	return "", ""
}

func adaptKimi(c *Call, f fields) {
	c.Subagent = cmp.Or(f["agent_id"].Str, "main") != "main"
	c.ID = f["tool_call_id"].Str
	switch c.Kind {
	case turn.ToolReturned:
		// It takes text here only in place of the whole result, of which it tells just the start.
		c.Text, c.Mute = cmp.Or(f["error"].Get("message").Str, f["tool_output"].Str), true
	case turn.Replied:
		c.Text = f["response_text"].Str
	}
}

func kimiRows(file string, s *transcript.Recorder) func(gjson.Result) {
	agent := filepath.Dir(file)
	folder := filepath.Dir(filepath.Dir(agent))
	about := setting(filepath.Join(folder, "state.json"), "@this")
	s.Session, s.Cwd = cmp.Or(about.Get("id").Str, filepath.Base(folder)), cmp.Or(about.Get("cwd").Str, about.Get("workDir").Str)
	s.CwdHash = filepath.Base(filepath.Dir(folder)) // it stands for the working folder, should the state be missing
	s.MarkSubagent(filepath.Base(filepath.Dir(agent)) == "agents" && filepath.Base(agent) != "main")
	s.ForkOf(about.Get("forkedFrom").Str, transcript.TimeOf(about.Get("createdAt")))
	return func(row gjson.Result) {
		s.At(transcript.TimeOf(row.Get("time")))
		event := row.Get("event")
		switch cmp.Or(event.Get("type").Str, row.Get("type").Str) {
		case "turn.prompt", "turn.steer":
			if row.Get("origin.kind").Str == "user" {
				s.User(transcript.TextOf(row.Get("input")))
			} else {
				s.OthersPrompt()
			}
		case "content.part":
			s.Assistant(event.Get("part.text").Str)
		case "tool.call":
			s.Call(event.Get("toolCallId").Str, event.Get("name").Str, event.Get("args"))
		case "tool.result":
			s.Result(event.Get("toolCallId").Str, transcript.TextOf(event.Get("result.output")), event.Get("result.isError").Bool())
		case "context.apply_compaction":
			s.Compaction(row.Get("summary").Str)
		}
	}
}
