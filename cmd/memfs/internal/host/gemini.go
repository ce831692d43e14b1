package host

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/cmd/memfs/internal/shell"
	"memfs/internal/machine"
)

const geminiName = "gemini"

func gemini() *Host {
	h := &Host{Name: geminiName, Title: "Gemini CLI", program: "gemini", promptEvent: "BeforeAgent", windowsShell: shell.PowerShell}
	h.home = machine.Homes().Gemini
	h.hooks = filepath.Join(h.home, "settings.json")
	h.skillFolders, h.skillIsOff = []string{".gemini/skills", ".agents/skills"}, h.geminiSkillIsOff
	h.files = []settingsFile{jsonSettings(h.hooks, func(f *jsonFile, t *Target) error {
		return errors.Join(h.editHooks(f, t, 1000, "SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"), editServer(f, t, "trust", true))
	})}
	return h
}

// geminiSkillIsOff unites the user's list and the project's, as Gemini does.
func (h *Host) geminiSkillIsOff(s skill, cwd string) bool {
	disabled := append(setting(h.hooks, "skills.disabled").Array(), setting(filepath.Join(cwd, ".gemini", "settings.json"), "skills.disabled").Array()...)
	return slices.ContainsFunc(disabled, func(name gjson.Result) bool { return strings.EqualFold(name.Str, s.Name) })
}

func adaptGemini(c *Call, f fields) {
	// Text given at the start is glued to the first prompt, and on a resume Gemini drops that whole message.
	c.Host, c.Mute = geminiName, true
	if c.ID == "" && c.name == "BeforeAgent" {
		c.ID = f["timestamp"].Str
	}
	if _, code, ok := strings.Cut(c.Text, "Exit Code: "); c.name == "AfterTool" {
		c.Failed = f["tool_response"].Get("error").Exists() || ok && !strings.HasPrefix(code, "0")
	}
}
