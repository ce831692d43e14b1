package host

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"memfs/cmd/memfs/internal/shell"
	"memfs/internal/machine"
)

// A Host is an agent that memfs can be installed in.
type Host struct {
	Name, Title string
	// program is its command, and home its folder of settings.
	program, home string
	// files are those that an installation changes.
	files []settingsFile
	// hooks is the JSON file that holds its hooks, and promptEvent the name of the one before each prompt.
	hooks, promptEvent string
	// windowsShell quotes a command for the shell in which it runs hooks on Windows.
	windowsShell func(words ...string) string
	// skillFolders are where it looks for skills below a project or the home folder, and skillIsOff tells one that the user disabled.
	skillFolders []string
	skillIsOff   func(s skill, cwd string) bool
	// Afterwards is what the user still has to do after installing.
	Afterwards string
}

// A Target is what a host is pointed at.
type Target struct {
	Binary string `json:"binary"`
	Dir    string `json:"dir"`
}

func (t Target) args(verb string) []string { return []string{verb, "--dir", t.Dir} }

// A settingsFile knows how to put memfs into one file, or with a nil target take it out.
// foreign is what the file's first installation found empty there.
type settingsFile struct {
	path string
	edit func(content []byte, target *Target, foreign []string) ([]byte, error)
}

// All returns the hosts.
func All() []*Host { return []*Host{dsh(), claude(), codex(), gemini()} }

// Named returns a host by its name or its command's, or nil.
func Named(name string) *Host {
	name = strings.ToLower(name)
	for _, h := range All() {
		if name == h.Name || name == h.program || name == h.program+"-cli" {
			return h
		}
	}
	return nil
}

// Present reports whether the host seems to be on this machine.
func (h *Host) Present() bool {
	_, noProgram := exec.LookPath(h.program)
	_, noHome := os.Stat(h.home)
	return noProgram == nil || noHome == nil
}

// A skill is a folder with a SKILL.md, and what the front matter of that says.
type skill struct {
	dir  string
	Name string `yaml:"name"`
	// Manual keeps it from the model until the user calls it, in the hosts that know the key.
	Manual bool `yaml:"disable-model-invocation"`
}

func readSkill(dir string) (skill, error) {
	s := skill{dir: dir, Name: filepath.Base(dir)}
	data, err := os.ReadFile(filepath.Join(dir, "SKILL.md"))
	if rest, ok := bytes.CutPrefix(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("---")); ok {
		frontMatter, _, _ := bytes.Cut(rest, []byte("\n---"))
		_ = yaml.Unmarshal(frontMatter, &s) // hosts forgive bad YAML too
	}
	return s, err
}

// skills returns the folders of the skills that the host has enabled for a working folder.
func (h *Host) skills(cwd string) (dirs []string) {
	roots := []string{filepath.Join(h.home, "skills")}
	for _, folder := range h.skillFolders {
		roots = append(roots, filepath.Join(machine.Homes().User, folder))
		for dir := cwd; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			roots = append(roots, filepath.Join(dir, folder))
			if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
				break
			}
		}
	}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		entries, _ := os.ReadDir(root) // most do not exist
		for _, entry := range entries {
			if s, err := readSkill(filepath.Join(root, entry.Name())); err == nil && !h.skillIsOff(s, cwd) {
				dirs = append(dirs, s.dir)
			}
		}
	}
	return dirs
}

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
	return settingsFile{path, func(content []byte, t *Target, foreign []string) ([]byte, error) {
		f, err := parseJSON(content, foreign)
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
