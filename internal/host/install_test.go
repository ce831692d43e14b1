package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func throwawayHome(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "QWEN_HOME", "KIMI_CODE_HOME"} {
		t.Setenv(name, "")
	}
	return home
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func apply(t *testing.T, h *Host, target *Target) (changes int) {
	t.Helper()
	plan, err := h.Plan(target)
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		t.Fatal(err)
	}
	return len(plan.Changes)
}

func TestUninstallGivesBackTheSameBytes(t *testing.T) {
	for file, contents := range map[string][]string{
		".gemini/settings.json": {
			"{}", "\ufeff{\r\n\t\"a\": 1\r\n}\r\n", `{"a": 1,}`, "{\"a\": 1, // last\n}", "{/* none */}", `{"a": 1 /* one */ , /* end */ }`,
			`{"hooks": {"BeforeAgent": []}, "mcpServers": {}}`, `{"hooks": {"BeforeAgent": [{"hooks": []},],},}`,
		},
		".codex/config.toml": {"", `model = "m"`, "a = 1\r\n\r\n[b]\r\n", "\ufeffa = 1\n# end", "[mcp_servers]\n\n\n"},
		".kimi-code/config.toml": {
			"", "hooks = []\n", "[[hooks]]\nevent = 'Stop'\ncommand = 'bell'", "[[permission.rules]]\r\ndecision = 'deny'\r\npattern = 'Bash'\r\n# end\r\n",
		},
		".cursor/hooks.json":    {"{}", `{"version": 1, "hooks": {}}`, `{"version": 1, "hooks": {"preCompact": [{"command": "bell"}]}}`},
		".qwen/settings.json":   {`{"$version": 4}`},
		".dsh/cordis.patch.yml": {"", "[]", "[]\n", "# none\n[]\n", "# none", "- {id: a}", "- id: a\r\n  disabled: !!js process.env.A\r\n"},
	} {
		for _, content := range contents {
			path, h := filepath.Join(throwawayHome(t), file), Named(filepath.Dir(file)[1:])
			write(t, path, content)
			target := &Target{Binary: "/我的 资料 (R&D)/memfs", Dir: `/it's "mine"`}
			if apply(t, h, target) == 0 || apply(t, h, target) > 0 {
				t.Errorf("%s with %q: the first install must change it, and the second not", file, content)
			}
			apply(t, h, nil)
			if got, err := os.ReadFile(path); err != nil || string(got) != content {
				t.Errorf("%s: %q became %q (%v)", file, content, got, err)
			}
		}
	}
}

func TestUninstallKeepsWhatWasAddedSince(t *testing.T) {
	for file, added := range map[string]string{
		".codex/config.toml":     "\n[projects.shop]\ntrust_level = \"trusted\"\n",
		".kimi-code/config.toml": "\n[[hooks]]\nevent = 'Stop'\ncommand = 'bell'\n",
		".dsh/cordis.patch.yml":  "- {id: hmr, disabled: true}\n",
	} {
		path, h := filepath.Join(throwawayHome(t), file), Named(filepath.Dir(file)[1:])
		apply(t, h, &Target{Binary: "/bin/memfs", Dir: "/m"})
		installed, _ := os.ReadFile(path)
		write(t, path, string(installed)+added)
		apply(t, h, nil)
		if got, _ := os.ReadFile(path); string(got) != added {
			t.Errorf("%s is left as %q", file, got)
		}
	}
}

func TestDisabledSkillsAreLeftOut(t *testing.T) {
	for _, c := range []struct {
		host, file, settings string
		enabled              bool
	}{
		{"claude", ".claude/settings.json", `{"skillOverrides": {"old": "name-only"}}`, true},
		{"claude", "shop/.claude/settings.json", `{"skillOverrides": {"old": "user-invocable-only"}}`, false},
		{"claude", ".claude/skills/old/SKILL.md", "---\ndisable-model-invocation: true\n---\n", false},
		{"gemini", ".gemini/settings.json", `{"skills": {"disabled": ["Firing"]}}`, false},
		{"gemini", ".gemini/settings.json", `{"skills": {"disabled": ["old"]}}`, true},
		{"codex", ".codex/config.toml", "skills.config = [{path = 'HOME/.codex/skills/old/SKILL.md', enabled = false}]", false},
		{"codex", ".codex/config.toml", "skills.config = [{name = 'firing', enabled = false}, {name = 'firing', enabled = true}]", true},
	} {
		home := throwawayHome(t)
		write(t, filepath.Join(home, "."+c.host, "skills/old/SKILL.md"), "---\nname: firing\n---\n")
		write(t, filepath.Join(home, c.file), strings.ReplaceAll(c.settings, "HOME", home))
		if got := Named(c.host).skills(filepath.Join(home, "shop")); (len(got) == 1) != c.enabled {
			t.Errorf("%s with %s has the skills %v", c.host, c.settings, got)
		}
	}
}
