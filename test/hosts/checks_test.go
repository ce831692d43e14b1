//go:build real

package hosts

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

const machineConfig = ".config/memfs/config.toml"

// OpenCode and Kimi have ended the turn by the time that memfs hears of the reply.
func TestBlockingCheckGetsTwoRepairsAtMost(t *testing.T) {
	inEach(t, allBut(opencode, kimi), func(m *machine, h *host) {
		m.write(machineConfig, "[[checks]]\ntype = 'forbidden_terms'\nterms = ['guaranteed']\nblock = true\n")
		s, bad := m.start(h), reply{text: "It is guaranteed."}
		for _, c := range []struct {
			prompt  string
			script  []reply
			repairs int
		}{
			{"Will it hold?", []reply{bad, bad, bad, bad}, 2},
			{"Will it last?", []reply{bad, {text: "It is likely."}}, 1},
		} {
			_, requests := s.enter(c.prompt, c.script...)
			if len(requests) != 1+c.repairs {
				m.Fatalf("%q led to %d requests, want one and %d repairs", c.prompt, len(requests), c.repairs)
			}
			m.has(requests[1], "the reply must not say")
		}
		m.hasTimes(m.dialogue(), 0, "the reply must not say")
	})
}

func TestPreconditionDeniesAToolCall(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		m.write(machineConfig, "[[preconditions]]\npath = '*.lock'\nmessage = 'Lock files are generated.'\n")
		denied, allowed := filepath.Join(m.project, "deps.lock"), filepath.Join(m.project, "deps.txt")
		m.has(m.start(h).say("Write the files.", h.createFile(denied), h.createFile(allowed)), "deps.lock is off limits. Lock files are generated")
		if _, err := os.Stat(denied); err == nil {
			m.Error("the denied call ran")
		}
		_, err := os.Stat(allowed)
		m.check(err)
	})
}

// A disabled skill is one that the host itself no longer describes to the model.
func TestRulesComeFromEnabledSkillsOnly(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		folder := cmp.Or(map[*host]string{dsh: ".dsh", claude: ".claude", gemini: ".gemini", qwen: ".qwen"}[h], ".agents")
		skill := func(dir, name, frontMatter, rule string) {
			m.write(filepath.Join(dir, "SKILL.md"), fmt.Sprintf("---\nname: %s\ndescription: All about %[1]s.\n%s---\n\n- %s\n", name, frontMatter, rule))
		}
		skill("shop/"+folder+"/skills/glazing", "glazing", "", "Always fire the celadon glaze at cone 10.")
		var hidden string
		switch h {
		case dsh, qwen, copilot, pi, kimi:
			hidden = "disable-model-invocation: true\n"
		case claude:
			m.write("shop/.claude/settings.local.json", `{"skillOverrides": {"old": "off"}}`)
		case codex:
			m.write(".codex/config.toml", "\n[[skills.config]]\nname = 'firing'\nenabled = false\n")
		case gemini:
			m.write("shop/.gemini/settings.json", `{"skills": {"disabled": ["firing"]}}`)
		case opencode:
			m.write("shop/opencode.json", `{"permission": {"skill": {"firing": "deny"}}}`)
		}
		skill(folder+"/skills/old", "firing", hidden, "Always fire the celadon glaze at cone 6.")
		request := m.start(h).say("At which cone do I fire the celadon glaze?")
		listed := "All about %s."
		if h == codex {
			listed = "- %s:"
		}
		m.has(request, fmt.Sprintf(listed, "glazing"), "at cone 10.")
		m.hasTimes(request, 0, fmt.Sprintf(listed, "firing"), "at cone 6.")
	})
}
