package host

import (
	"bufio"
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

	"memfs"
	"memfs/cmd/memfs/internal/shell"
	"memfs/internal/machine"
)

const codexName = "codex"

func codex() *Host {
	h := &Host{
		Name: codexName, Title: "Codex", program: "codex", home: machine.Homes().Codex, promptEvent: "UserPromptSubmit",
		windowsShell: shell.PowerShell, Afterwards: "start Codex and trust the new hooks (/hooks); until then it skips them in silence",
	}
	h.hooks = filepath.Join(h.home, "hooks.json")
	h.skillFolders, h.skillIsOff = []string{".codex/skills", ".agents/skills"}, h.codexSkillIsOff
	h.files = []settingsFile{
		jsonSettings(h.hooks, func(f *jsonFile, t *Target) error {
			return h.editHooks(f, t, 1, "SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostCompact", "Stop")
		}),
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

const codexTable = "[mcp_servers.memfs]"

// codexServer names the variables that the hook sees, since Codex gives a server almost none and the two
// must share a config, a lock and an index. Without the approval, a save is cancelled in `codex exec`.
const codexServer = "\n" + codexTable + `
command = %s
args = ["mcp", "--dir", %s]
env_vars = ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "OPENROUTER_API_KEY"]
default_tools_approval_mode = "approve"
`

// editCodexConfig works on the text, since no TOML library keeps a file's comments and layout.
func editCodexConfig(content []byte, t *Target, _ []string) ([]byte, error) {
	valid := func(s string) error {
		return toml.Unmarshal([]byte(strings.TrimPrefix(s, "\ufeff")), new(map[string]any))
	}
	if err := valid(string(content)); err != nil {
		return nil, err
	}
	before, after := cutCodexTable(string(content))
	edited := before + after
	if t != nil {
		eol := "\n"
		if strings.Contains(edited, "\r\n") {
			eol = "\r\n"
		}
		table := fmt.Sprintf(codexServer, quoted(t.Binary), quoted(t.Dir))
		edited = before + strings.ReplaceAll(table, "\n", eol) + after
	}
	return []byte(edited), valid(edited)
}

// cutCodexTable returns what stands before memfs's table and the line end that leads up to it, and what follows its last key.
func cutCodexTable(content string) (before, after string) {
	start, end, offset := -1, 0, 0
	for line := range strings.Lines(content) {
		trimmed := strings.TrimSpace(line)
		ours := strings.HasPrefix(trimmed, codexTable) || strings.HasPrefix(trimmed, "[mcp_servers.memfs.")
		if start >= 0 && !ours && strings.HasPrefix(trimmed, "[") {
			break
		}
		if ours && start < 0 {
			start = offset
		}
		if offset += len(line); trimmed != "" && trimmed[0] != '#' {
			end = offset
		}
	}
	if start < 0 {
		return content, ""
	}
	before, after = strings.TrimSuffix(strings.TrimSuffix(content[:start], "\n"), "\r"), content[end:]
	if after != "" && before != "" && !strings.HasSuffix(before, "\n") {
		before = content[:start]
	}
	return before, after
}

func adaptCodex(c *Call) {
	// A resume may be followed at once by the start after a compaction, and both texts would stay.
	c.Host, c.Mute = codexName, c.Kind == memfs.SessionResumed
	if c.Tool == "apply_patch" {
		for line := range strings.Lines(c.Input) {
			if _, path, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(line, "*** ") {
				c.Paths = append(c.Paths, strings.TrimSpace(path))
			}
		}
	}
	// Codex reports no exit status, so a failure has to be told from the output.
	signs := []string{"error:", "Error:", "ERROR", "fatal:", "FAIL", "panic:", "Traceback", "No such file", "not found", "denied", "refused"}
	c.Failed = c.Kind == memfs.ToolReturned && c.Tool == "Bash" && len(c.Text) < 8<<10 &&
		slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(c.Text, sign) })
}

// untrustedCodexHooks asks Codex how many of memfs's hooks it would skip. Without the program, it counts
// the hooks that have no trust entry at all.
func (h *Host) untrustedCodexHooks(ctx context.Context) (count int) {
	if hooks, ok := listCodexHooks(ctx); ok {
		for _, hook := range hooks {
			if status := hook.Get("trustStatus").Str; isHookCommand(hook.Get("command").Str) && status != "trusted" && status != "managed" {
				count++
			}
		}
		return count
	}
	config, _ := os.ReadFile(filepath.Join(h.home, "config.toml")) // with no config, nothing is trusted
	if !strings.Contains(string(config), "hooks.json:user_prompt_submit:") {
		return 1
	}
	return 0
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
