package host

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"memfs/internal/transcript"
	"memfs/internal/turn"
)

const claudeName = "claude-code"

// claudeEvents are those that memfs hooks into. Other hosts have taken over their names.
var claudeEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "PostCompact", "Stop"}

func claude() *Host {
	h := &Host{
		Name: claudeName, Title: "Claude Code", program: "claude", home: homeOf("CLAUDE_CONFIG_DIR", ".claude"),
		events: claudeEvents,
		sends:  func(fields) bool { return true },
	}
	h.adapt, h.obstacle = adaptClaude, h.claudeObstacle
	h.unattended = func(fields) bool {
		attended := os.Getenv("CLAUDE_CODE_SESSION_ATTENDED")
		return attended == "0" || attended == "" && isClaudeSDK(os.Getenv("CLAUDE_CODE_ENTRYPOINT"))
	}
	h.past = transcript.Format{
		Folders: []string{filepath.Join(h.home, "projects")}, Rows: new(claudeProject).rows, Memories: readClaudeMemory,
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
			return h.editHooks(f, t, grouped(1))
		}),
		serverSettings(servers, object{"type": "stdio"}),
	}
	return h
}

func (h *Host) claudeObstacle(context.Context) (why, fix string) {
	content, _ := os.ReadFile(h.hooks) // doctor has just read it
	if !json.Valid(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		return "Claude Code ignores all of " + h.hooks + ", which is not plain JSON", "remove its comments and trailing commas"
	}
	folders := map[string]string{"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}
	managed := filepath.Join(cmp.Or(folders[runtime.GOOS], "/etc/claude-code"), "managed-settings.json")
	if why, fix = switchedOff("allowManagedHooksOnly", true, managed); why != "" {
		return why, fix
	}
	return switchedOff("disableAllHooks", true, managed, ".claude/settings.local.json", ".claude/settings.json", h.hooks)
}

// adaptClaude finds the parent of a fork on the command line. With none there, it is the session that was open.
func adaptClaude(c *Call, _ fields) {
	if c.Kind != turn.SessionForked {
		return
	}
	command := commandOf("claude")
	at := slices.IndexFunc(command, func(word string) bool { return word == "--resume" || word == "-r" })
	if at >= 0 && at+1 < len(command) && slices.Contains(command, "--fork-session") {
		c.Parent = command[at+1]
	}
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

// A claudeProject knows which of a folder's transcripts hold each row, since a fork copies rows and does not say from where.
type claudeProject struct {
	dir      string
	sessions map[uint64][]string // by the hash of the row's uuid
}

func (p *claudeProject) rows(file string, s *transcript.Recorder) func(gjson.Result) {
	if dir := filepath.Dir(file); dir != p.dir && filepath.Base(dir) != "subagents" {
		p.dir, p.sessions = dir, map[uint64][]string{}
		entries, _ := os.ReadDir(dir) // the file has just been found there
		for _, entry := range entries {
			if session, ok := strings.CutSuffix(entry.Name(), ".jsonl"); ok && strings.Count(session, "-") == 4 {
				p.note(session)
			}
		}
	}
	return func(row gjson.Result) {
		if holders := p.sessions[uuidOf([]byte(row.Raw))]; len(holders) > 1 {
			s.Kin = slices.DeleteFunc(slices.Clone(holders), func(id string) bool { return id == row.Get("sessionId").Str })
		} else {
			s.Kin = nil
		}
		claudeRow(s, row)
	}
}

func (p *claudeProject) note(session string) {
	for row := range rowsOf(filepath.Join(p.dir, session+".jsonl")) {
		if id := uuidOf(row); id != 0 && !slices.Contains(p.sessions[id], session) {
			p.sessions[id] = append(p.sessions[id], session)
		}
	}
}

// uuidOf hashes a row's uuid without parsing the row, or gives 0.
func uuidOf(row []byte) uint64 {
	_, rest, found := bytes.Cut(row, []byte(`"uuid":"`))
	if id, _, _ := bytes.Cut(rest, []byte(`"`)); found {
		return xxhash.Sum64(id)
	}
	return 0
}

func claudeRow(s *transcript.Recorder, row gjson.Result) {
	kind := row.Get("type").Str
	queued := kind == "attachment" && row.Get("attachment.type").Str == "queued_command"
	if kind != "user" && kind != "assistant" && !queued {
		return
	}
	f := row.Map()
	if f["isSidechain"].Bool() || f["isApiErrorMessage"].Bool() {
		s.Skip(transcript.NotTheUsers)
		return
	}
	s.Session, s.Cwd = cmp.Or(f["forkedFrom"].Get("sessionId").Str, f["sessionId"].Str, s.Session), cmp.Or(f["cwd"].Str, s.Cwd)
	s.At(transcript.TimeOf(f["timestamp"]))
	s.Scripted = isScripted(func() bool { return isClaudeSDK(f["entrypoint"].Str) })
	content := f["message"].Get("content")
	if queued { // typed while the model was at work
		f = f["attachment"].Map()
		kind, content = "user", f["prompt"]
	}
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
	case f["isMeta"].Bool() || f["promptSource"].Str == "system" || cmp.Or(f["commandMode"].Str, "prompt") != "prompt" || origin != "" && origin != "human":
		s.OthersPrompt()
	default:
		s.User(transcript.TypedCommand(transcript.TextOf(content)))
	}
}

// rowsOf gives what can be read of a transcript. The import itself reports a file that cannot.
func rowsOf(name string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		file, err := os.Open(name)
		if err != nil {
			return
		}
		defer file.Close()
		rows := bufio.NewScanner(file)
		rows.Buffer(nil, transcript.LargestRow)
		for filepath.Ext(name) == ".jsonl" && rows.Scan() {
			if !yield(rows.Bytes()) {
				return
			}
		}
	}
}
