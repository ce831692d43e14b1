package host

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/internal/shell"
	"memfs/internal/transcript"
	"memfs/internal/turn"
)

const geminiName = "gemini"

func gemini() *Host {
	h := &Host{Name: geminiName, Title: "Gemini CLI", program: "gemini", windowsShell: shell.PowerShell}
	h.home = filepath.Join(homeOf("GEMINI_CLI_HOME", ""), ".gemini")
	h.events = []string{"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"}
	h.sends, h.adapt, h.reshape = isGeminis, h.adaptGemini, reshapeForGemini
	h.unattended, h.obstacle = isPrompted("gemini"), h.geminiObstacle
	h.past = transcript.Format{
		Folders: []string{filepath.Join(h.home, "tmp")}, Rows: geminiRows, Document: geminiDocument,
		Starts: func(row gjson.Result) bool { return row.Get("projectHash").Exists() && !row.Get("messages").Exists() },
	}
	h.hooks = filepath.Join(h.home, "settings.json")
	h.skillFolders = []string{".gemini/skills", ".agents/skills"}
	h.skillIsOff = func(s skill, cwd string) bool { return h.isListedAsDisabled(s, cwd, ".gemini") }
	h.files = []settingsFile{jsonSettings(h.hooks, func(f *jsonFile, t *Target) error {
		return errors.Join(h.editHooks(f, t, grouped(1000)), editServer(f, t, trustedServer()))
	})}
	return h
}

func (h *Host) geminiObstacle(context.Context) (why, fix string) {
	files := []string{".gemini/settings.json", h.hooks}
	for _, file := range files {
		if slices.ContainsFunc(setting(file, "hooksConfig.disabled").Array(), func(hook gjson.Result) bool { return isHookCommand(hook.Str) }) {
			return "it is listed under hooksConfig.disabled in " + file, "take it off that list"
		}
	}
	return switchedOff("hooksConfig.enabled", false, files...)
}

func isGeminis(f fields) bool {
	name := f["hook_event_name"].Str
	inChats := strings.Contains(filepath.ToSlash(f["transcript_path"].Str), "/chats/session-")
	return strings.HasPrefix(name, "Before") || strings.HasPrefix(name, "After") || inChats
}

func reshapeForGemini(_ Call, r turn.Response, answer object) object {
	if r.Deny != "" {
		return object{"decision": "deny", "reason": r.Deny}
	}
	return answer
}

func (h *Host) adaptGemini(c *Call, f fields) {
	// Text given at the start is glued to the first prompt, and on a resume Gemini drops that whole message.
	c.Mute = c.Kind.Begins()
	if c.ID == "" && c.name == "BeforeAgent" {
		c.ID = f["timestamp"].Str
	}
	if c.name == "BeforeAgent" {
		c.Text = h.markGeminiCommand(c.Text, c.Cwd)
	}
	if _, code, ok := strings.Cut(c.Text, "Exit Code: "); c.name == "AfterTool" {
		c.Failed = f["tool_response"].Get("error").Exists() || ok && !strings.HasPrefix(code, "0")
	}
}

// markGeminiCommand encloses a custom command's template, which Gemini hands over as if it had been typed.
// Only the command line that it appends to a template without {{args}} stays outside.
func (h *Host) markGeminiCommand(prompt, cwd string) string {
	extensions, _ := filepath.Glob(filepath.Join(h.home, "extensions", "*", "commands")) // the pattern is valid
	isTemplate := false
	for _, root := range append(extensions, filepath.Join(h.home, "commands"), filepath.Join(cwd, ".gemini", "commands")) {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error { // most do not exist
			isTemplate = isTemplate || filepath.Ext(path) == ".toml" && fillsTemplate(prompt, path)
			return err
		})
	}
	if !isTemplate {
		return prompt
	}
	end := strings.LastIndex(prompt, "\n\n/")
	if end < 0 {
		end = len(prompt)
	}
	return "<command_template>\n" + strings.TrimSpace(prompt[:end]) + "\n</command_template>" + prompt[end:]
}

// fillsTemplate reports whether a prompt holds the longest fixed stretch of a command's.
func fillsTemplate(prompt, file string) bool {
	const shortest = 12
	var command struct{ Prompt string }
	content, _ := archive.ReadSmall(file)
	_ = toml.Unmarshal([]byte(content), &command) // Gemini cannot run a broken one either
	longest := ""
	for _, stretch := range regexp.MustCompile(`(?s)\{\{args\}\}|[!@]\{.*?\}+`).Split(command.Prompt, -1) {
		if stretch = strings.TrimSpace(stretch); len(stretch) > len(longest) {
			longest = stretch
		}
	}
	return len(longest) >= shortest && strings.Contains(prompt, longest)
}

// A geminiReader holds each message back, since a later row with the same id replaces it.
type geminiReader struct {
	*transcript.Recorder
	held gjson.Result
	seen map[string]bool
}

func geminiRows(file string, r *transcript.Recorder) func(gjson.Result) {
	// Beside the chats folder, Gemini may note which project it belongs to. Without that, its hash has to do.
	root, _ := os.ReadFile(filepath.Join(filepath.Dir(filepath.Dir(file)), ".project_root"))
	g := &geminiReader{Recorder: r, seen: map[string]bool{}}
	r.Cwd, r.Flush = strings.TrimSpace(string(root)), g.release
	return g.row
}

// geminiDocument reads the earlier form of a transcript.
func geminiDocument(document gjson.Result) []gjson.Result {
	if !document.Get("sessionId").Exists() || !document.Get("messages").IsArray() {
		return nil
	}
	return append([]gjson.Result{document}, document.Get("messages").Array()...)
}

func (g *geminiReader) row(row gjson.Result) {
	if row.Get("projectHash").Exists() {
		g.Session, g.CwdHash = row.Get("sessionId").Str, row.Get("projectHash").Str
		g.MarkSubagent(row.Get("kind").Str == "subagent")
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

func (g *geminiReader) release() {
	message := g.held
	g.seen[strings.Clone(message.Get("id").Str)] = true
	g.At(transcript.TimeOf(message.Get("timestamp")))
	switch words := transcript.TextOf(message.Get("content")); message.Get("type").Str {
	case "user":
		// What the user typed is kept apart whenever something was added to it. A hook's request for another answer has no such part.
		if typed := message.Get("displayContent"); typed.Exists() {
			g.User(transcript.TextOf(typed))
		} else if strings.HasSuffix(words, "</hook_context>") {
			g.End()
			g.Skip(transcript.NotTheUsers)
		} else if words != "" {
			g.User(words)
		}
	case "gemini":
		g.Assistant(words)
		for _, call := range message.Get("toolCalls").Array() {
			id, response := call.Get("id").Str, call.Get("result.0.functionResponse.response")
			g.Call(id, call.Get("name").Str, call.Get("args"))
			g.Result(id, cmp.Or(resultText(response), response.Get("error").Str), call.Get("status").Str == "error")
		}
	}
}
