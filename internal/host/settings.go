package host

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"runtime"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"memfs/internal/shell"
)

// setting reads a value from a JSON file that may have comments.
func setting(file, path string) gjson.Result {
	data, _ := os.ReadFile(file) // no file, no setting
	data, _ = hujson.Standardize(bytes.TrimPrefix(data, []byte("\ufeff")))
	return gjson.GetBytes(data, path)
}

// hookWords are the hook's command. Codex's does not name its host, since Codex distrusts a hook that has changed.
func (h *Host) hookWords(t Target) []string {
	words := append([]string{t.Binary}, t.args("hook")...)
	if h.Name == codexName {
		return words
	}
	return append(words, "--host", h.Name)
}

// handler is what the host runs. If the binary has gone, "not found" must not fail the hook, because Gemini
// would then refuse every prompt, and Copilot every tool.
func (h *Host) handler(t Target) hookHandler {
	switch words := h.hookWords(t); {
	case runtime.GOOS != "windows":
		return hookHandler{Type: "command", Command: shell.POSIX(words...) + " || true"}
	case h.windowsShell == nil:
		return hookHandler{Type: "command", Command: words[0], Args: words[1:]}
	default:
		return hookHandler{Type: "command", Command: h.windowsShell(words...)}
	}
}

// isHookCommand also knows a command that the user wrote by hand, or that names a binary since moved.
func isHookCommand(command string) bool {
	bare := strings.NewReplacer(`'`, "", `"`, "").Replace(command)
	before, after, found := strings.Cut(bare+" ", " hook ")
	return found && (strings.Contains(strings.ToLower(before[strings.LastIndexAny(before, `/\`)+1:]), "memfs") || strings.HasPrefix(after, "--dir ") && strings.HasSuffix(after, "|| true "))
}

// commandIn returns the command of memfs's hook if an entry is that hook, alone in a group or by itself.
func commandIn(entry gjson.Result) string {
	if entry.Get("hooks.#").Int() == 1 {
		entry = entry.Get("hooks.0")
	}
	words := []string{entry.Get("command").Str}
	for _, argument := range entry.Get("args").Array() {
		words = append(words, argument.Str)
	}
	if len(words) > 1 {
		words[0] = shell.PowerShell(words...) // only Windows has this form
	}
	if !isHookCommand(words[0]) {
		return ""
	}
	return words[0]
}

func isHookEntry(entry hujson.Value) bool { return commandIn(gjson.ParseBytes(plainJSON(entry))) != "" }

// installedCommand returns the command that the host runs for memfs at an event, or "".
func (h *Host) installedCommand(event string) string {
	if h.installed != nil {
		return h.installed(event)
	}
	entries := setting(h.hooks, "hooks."+event)
	for _, entry := range append(entries.Array(), entries.Get("#.hooks|@flatten").Array()...) {
		if command := commandIn(entry); command != "" {
			return command
		}
	}
	return ""
}

type hookHandler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	Shell   string   `json:"shell,omitempty"`
	Timeout int      `json:"timeout"`
}

// How long a host waits, in seconds. A reply may have a check's command to run.
const usualTimeout, replyTimeout = 5, 60

func (h *Host) timeout(event string) int {
	if event == h.events[len(h.events)-1] {
		return replyTimeout
	}
	return usualTimeout
}

// grouped is an entry as Claude Code has it, for a host with so many ticks a second.
func grouped(ticks int) func(hookHandler) any {
	return func(handler hookHandler) any {
		handler.Timeout *= ticks
		return object{"hooks": []any{handler}}
	}
}

// editHooks sets or removes one hook for each event.
func (h *Host) editHooks(f *jsonFile, t *Target, entry func(hookHandler) any) error {
	for _, event := range h.events {
		path := []string{"hooks", event}
		if t == nil {
			f.drop(path, isHookEntry)
			continue
		}
		handler := h.handler(*t)
		handler.Timeout = h.timeout(event)
		if err := f.add(path, entry(handler), isHookEntry); err != nil {
			return err
		}
	}
	return nil
}

// listedHooks is a file of hooks that has a version, and no groups.
func (h *Host) listedHooks(entry func(hookHandler) any) settingsFile {
	return jsonSettings(h.hooks, func(f *jsonFile, t *Target) error {
		version := []string{"version"}
		if t != nil && f.find(version) == nil {
			return errors.Join(f.set(version, 1), h.editHooks(f, t, entry))
		}
		hadHooks := f.find([]string{"hooks"}) != nil
		err := h.editHooks(f, t, entry)
		if hadHooks && f.find([]string{"hooks"}) == nil {
			f.remove(version)
		}
		return err
	})
}

// editServer sets or removes memfs's entry under mcpServers, with what else the host wants there.
func editServer(f *jsonFile, t *Target, extra object) error {
	path := []string{"mcpServers", "memfs"}
	if t == nil {
		f.remove(path)
		return nil
	}
	server := object{"command": t.Binary, "args": t.args("mcp")}
	maps.Copy(server, extra)
	return f.set(path, server)
}

// serverSettings is a file that holds only MCP servers.
func serverSettings(path string, extra object) settingsFile {
	return jsonSettings(path, func(f *jsonFile, t *Target) error { return editServer(f, t, extra) })
}

// trustedServer is for Gemini CLI and its fork, which give a server no key unless its entry names it.
func trustedServer() object {
	return object{"trust": true, "env": object{"OPENROUTER_API_KEY": "$OPENROUTER_API_KEY"}}
}

// ownFile is a file that is all memfs's.
func ownFile(path string, content func(Target) []byte) settingsFile {
	return settingsFile{path, func(_ []byte, t *Target, _ []string) ([]byte, error) {
		if t == nil {
			return nil, nil
		}
		return content(*t), nil
	}}
}

// switchedOff is the obstacle in the first of some files that sets a key, if it sets it to the given value.
func switchedOff(key string, off bool, files ...string) (why, fix string) {
	for _, file := range files {
		if value := setting(file, key); value.IsBool() && value.Bool() == off {
			return key + map[bool]string{true: " is true in ", false: " is false in "}[off] + file, "remove that setting"
		} else if value.IsBool() {
			break
		}
	}
	return "", ""
}

func jsonSettings(path string, edit func(*jsonFile, *Target) error) settingsFile {
	return settingsFile{path, func(content []byte, t *Target, preexisting []string) ([]byte, error) {
		f, err := parseJSON(content, preexisting)
		if err != nil {
			return nil, err
		}
		before := string(f.bytes())
		if err := edit(f, t); err != nil || string(f.bytes()) == before {
			return content, err
		}
		return f.bytes(), nil
	}}
}

// ClientConfig is what any other MCP client needs.
func ClientConfig(t Target) map[string]any {
	return map[string]any{"mcpServers": map[string]any{"memfs": map[string]any{"command": t.Binary, "args": t.args("mcp")}}}
}
