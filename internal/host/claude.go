package host

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/internal/shell"
	"memfs/internal/transcript"
)

const claudeName = "claude-code"

func claude() *Host {
	h := &Host{
		Name: claudeName, Title: "Claude Code", program: "claude", promptEvent: "UserPromptSubmit",
		home: homeOf("CLAUDE_CONFIG_DIR", ".claude"), windowsShell: shell.POSIX, // it runs hooks in Git Bash
	}
	h.unattended = func(fields) bool {
		attended := os.Getenv("CLAUDE_CODE_SESSION_ATTENDED")
		return attended == "0" || attended == "" && isClaudeSDK(os.Getenv("CLAUDE_CODE_ENTRYPOINT"))
	}
	h.past = transcript.Format{
		Folders: []string{filepath.Join(h.home, "projects")}, Rows: rowsWith(claudeRow), Memories: readClaudeMemory,
		Starts: func(row gjson.Result) bool {
			return row.Get("type").Str != "" && (row.Get("sessionId").Exists() || row.Get("isSidechain").Exists())
		},
	}
	h.hooks = filepath.Join(h.home, "settings.json")
	h.skillFolders, h.skillIsOff = []string{".claude/skills"}, h.claudeSkillIsOff
	servers := h.home + ".json"
	if os.Getenv("CLAUDE_CONFIG_DIR") != "" {
		servers = filepath.Join(h.home, ".claude.json")
	}
	h.files = []settingsFile{
		jsonSettings(h.hooks, func(f *jsonFile, t *Target) error {
			const permission = "mcp__memfs"
			path, isOurs := []string{"permissions", "allow"}, func(v hujson.Value) bool { return string(plainJSON(v)) == `"`+permission+`"` }
			if t == nil {
				f.drop(path, isOurs)
			} else if err := f.add(path, permission, isOurs); err != nil {
				return err
			}
			return h.editHooks(f, t, 1, "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "PostCompact", "Stop")
		}),
		jsonSettings(servers, func(f *jsonFile, t *Target) error { return editServer(f, t, "type", "stdio") }),
	}
	return h
}

// isClaudeSDK recognises `claude -p` and the SDKs.
func isClaudeSDK(entrypoint string) bool { return strings.HasPrefix(entrypoint, "sdk-") }

// claudeSkillIsOff goes by the narrowest settings file that names the skill's folder.
func (h *Host) claudeSkillIsOff(s skill, cwd string) bool {
	var override string
	for _, file := range []string{filepath.Join(cwd, ".claude", "settings.local.json"), filepath.Join(cwd, ".claude", "settings.json"), h.hooks} {
		override = cmp.Or(override, setting(file, "skillOverrides").Map()[filepath.Base(s.dir)].Str)
	}
	return s.Manual || override == "off" || override == "user-invocable-only"
}

func claudeRow(s *transcript.Recorder, row gjson.Result) {
	kind := row.Get("type").Str
	if kind != "user" && kind != "assistant" {
		return
	}
	f := row.Map()
	if f["isSidechain"].Bool() || f["isApiErrorMessage"].Bool() {
		s.Skip(transcript.NotTheUsers)
		return
	}
	s.Session, s.Cwd = cmp.Or(f["sessionId"].Str, s.Session), cmp.Or(f["cwd"].Str, s.Cwd)
	s.At(transcript.TimeOf(f["timestamp"]))
	s.Scripted = isScripted(func() bool { return isClaudeSDK(f["entrypoint"].Str) })
	content := f["message"].Get("content")
	if kind == "assistant" {
		s.Assistant(transcript.TextOf(content))
	}
	results := false
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "tool_use":
			s.Call(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
		case "tool_result":
			s.Result(block.Get("tool_use_id").Str, transcript.TextOf(block.Get("content")), block.Get("is_error").Bool())
			results = true
		}
	}
	switch origin := f["origin"].Get("kind").Str; {
	case kind != "user" || results:
	case f["isCompactSummary"].Bool():
		s.Compaction(transcript.TextOf(content))
	case f["isMeta"].Bool() || f["promptSource"].Str == "system" || origin != "" && origin != "human":
		s.End()
		s.Skip(transcript.NotTheUsers)
	default:
		s.User(transcript.TextOf(content))
	}
}

// isClaudeMemory reports whether a folder is one in which Claude Code keeps its own memory.
func isClaudeMemory(dir string) bool {
	if filepath.Base(dir) != "memory" || archive.Exists(filepath.Join(dir, "memfs.toml")) {
		return false
	}
	return archive.Exists(filepath.Join(dir, "MEMORY.md")) || filepath.Base(filepath.Dir(filepath.Dir(dir))) == "projects"
}

// readClaudeMemory reads such a folder: a file for each memory, and MEMORY.md, which lists them and may hold some itself.
func readClaudeMemory(dir string, sink transcript.Sink) (kind string, err error) {
	if !isClaudeMemory(dir) {
		return "", nil
	}
	entries, err := os.ReadDir(dir)
	cwd := claudeProjectFolder(filepath.Dir(dir))
	var memories []transcript.Memory
	for _, entry := range entries {
		info, infoErr := entry.Info()
		if infoErr != nil || !info.Mode().IsRegular() || filepath.Ext(entry.Name()) != ".md" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return "", err
		}
		m := transcript.Memory{ID: entry.Name(), Cwd: cwd, Time: info.ModTime(), Tags: []string{"claude-code"}}
		m.Text = strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		if front, body, ok := strings.Cut(strings.TrimPrefix(m.Text, "---\n"), "\n---"); ok && strings.HasPrefix(m.Text, "---\n") {
			var about struct{ Name, Description, Type string }
			_ = yaml.Unmarshal([]byte(front), &about) // the body matters, with or without it
			if m.Text, m.Aliases = body, []string{about.Name, about.Description}; about.Type == "user" {
				m.Cwd = ""
			}
			memories = append(memories, m)
			continue
		}
		for line := range strings.Lines(m.Text) {
			if m.Text = strings.TrimLeft(strings.TrimSpace(line), "-* "); m.Text != "" && m.Text[0] != '#' && (m.Text[0] != '[' || !strings.Contains(m.Text, ".md)")) {
				memories = append(memories, m)
			}
		}
	}
	sink.Memories(memories)
	return "Claude Code memory", err
}

// claudeProjectFolder finds the working folder of one of Claude Code's projects. The project's own name has lost
// the difference between / and -, so a transcript is asked first.
func claudeProjectFolder(project string) string {
	entries, _ := os.ReadDir(project)
	for _, entry := range entries {
		if cwd := firstCwd(filepath.Join(project, entry.Name())); cwd != "" {
			return cwd
		}
	}
	name, found := strings.CutPrefix(filepath.Base(project), "-")
	if !found {
		return ""
	}
	dir, pending := "/", ""
	for part := range strings.SplitSeq(name, "-") {
		if _, err := os.Stat(filepath.Join(dir, pending+part)); err == nil {
			dir, pending = filepath.Join(dir, pending+part), ""
		} else {
			pending += part + "-"
		}
	}
	return filepath.Join(dir, strings.ReplaceAll(pending, "-", "/"))
}

func firstCwd(name string) string {
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	rows := bufio.NewScanner(file)
	for rows.Buffer(nil, transcript.LargestRow); filepath.Ext(name) == ".jsonl" && rows.Scan(); {
		if cwd := gjson.GetBytes(rows.Bytes(), "cwd").Str; cwd != "" {
			return cwd
		}
	}
	return ""
}
