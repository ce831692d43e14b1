package host

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"

	"memfs/cmd/memfs/internal/shell"
	"memfs/internal/machine"
)

const claudeName = "claude-code"

func claude() *Host {
	// On Windows, Claude Code runs hooks in Git Bash.
	h := &Host{Name: claudeName, Title: "Claude Code", program: "claude", home: machine.Homes().Claude, promptEvent: "UserPromptSubmit", windowsShell: shell.POSIX}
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

// claudeSkillIsOff goes by the narrowest settings file that names the skill's folder.
func (h *Host) claudeSkillIsOff(s skill, cwd string) bool {
	var override string
	for _, file := range []string{filepath.Join(cwd, ".claude", "settings.local.json"), filepath.Join(cwd, ".claude", "settings.json"), h.hooks} {
		override = cmp.Or(override, setting(file, "skillOverrides").Map()[filepath.Base(s.dir)].Str)
	}
	return s.Manual || override == "off" || override == "user-invocable-only"
}
