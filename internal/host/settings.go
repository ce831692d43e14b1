package host

import (
	"bytes"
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

// hookCommand is the line that the host's shell runs. If the binary has gone, "not found" must not fail
// the hook, because Gemini would then refuse every prompt.
func (h *Host) hookCommand(t Target) string {
	words := append([]string{t.Binary}, t.args("hook")...)
	if runtime.GOOS == "windows" {
		return h.windowsShell(words...)
	}
	return shell.POSIX(words...) + " || true"
}

// isHookCommand also knows a command that the user wrote by hand, or that names a binary since moved.
func isHookCommand(command string) bool {
	bare := strings.NewReplacer(`'`, "", `"`, "").Replace(command)
	before, after, found := strings.Cut(bare+" ", " hook ")
	return found && (strings.Contains(strings.ToLower(before[strings.LastIndexAny(before, `/\`)+1:]), "memfs") || strings.HasPrefix(after, "--dir ") && strings.HasSuffix(after, "|| true "))
}

func isHookGroup(group hujson.Value) bool {
	handlers := gjson.GetBytes(plainJSON(group), "hooks").Array()
	return len(handlers) == 1 && isHookCommand(handlers[0].Get("command").Str)
}

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// How long a host waits, in seconds. A reply may have a check's command to run.
const usualTimeout, replyTimeout = 5, 60

// editHooks sets or removes one hook for each event, the last of which is the end of a reply. unit is the host's ticks a second.
func (h *Host) editHooks(f *jsonFile, t *Target, unit int, events ...string) error {
	for i, event := range events {
		path := []string{"hooks", event}
		if t == nil {
			f.drop(path, isHookGroup)
			continue
		}
		handler := hookHandler{"command", h.hookCommand(*t), usualTimeout * unit}
		if i == len(events)-1 {
			handler.Timeout = replyTimeout * unit
		}
		if err := f.add(path, map[string]any{"hooks": []any{handler}}, isHookGroup); err != nil {
			return err
		}
	}
	return nil
}

// editServer sets or removes memfs's entry under mcpServers.
func editServer(f *jsonFile, t *Target, extra string, value any) error {
	path := []string{"mcpServers", "memfs"}
	if t == nil {
		f.remove(path)
		return nil
	}
	return f.set(path, map[string]any{"command": t.Binary, "args": t.args("mcp"), extra: value})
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
