//go:build real

package hosts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const spokenRule = "From now on, never use emoji in commit messages."

func (s *session) work() {
	first := s.host.shell("printf %sran 42")
	first.remark = "Let me look."
	s.say(spokenRule, first, reply{text: "The imports are tidy."})
}

func TestSetupBringsInThePast(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		m.memfs("uninstall")
		m.check(os.RemoveAll(m.memory))
		m.start(h).work()
		m.command(m.binary, "--dir", m.memory, "setup", "--yes").Run() //nolint:errcheck // Codex has yet to trust the hooks
		m.hasTimes(m.dialogue(), 1, spokenRule, "The imports are tidy.", "42ran")
		m.hasTimes(m.dialogue(), 0, "Let me look.")
		m.has(m.memfs("brief"), "Follow them", spokenRule)
	})
}

func (m *machine) importsNothing() {
	m.Helper()
	before := m.dialogue()
	if result := m.memfs("import", "--hosts", "--json"); m.dialogue() != before || gjson.Get(result, "skipped.already here").Int() == 0 {
		m.Errorf("the import gave %s, and added to\n%s\nthis:\n%s", result, before, strings.TrimPrefix(m.dialogue(), before))
	}
}

func TestWhatWasCapturedIsNotImportedAgain(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		m.note(boiler)
		m.write("shop/plan.txt", "Paint the shed.\n")
		m.write(".gemini/commands/tidy.toml", "prompt = 'Tidy all of the imports in {{args}} and report.'")
		s := m.start(h)
		s.work()
		s.say("Read @plan.txt and tell me when the boiler is serviced")
		if h == gemini {
			s.say("/tidy main.go")
		}
		m.importsNothing()
	})
}

func TestAForkIsToldAndStoresNothingTwice(t *testing.T) {
	inEach(t, []*host{claude, codex, opencode, pi}, func(m *machine, h *host) {
		m.note(boiler)
		s := m.start(h)
		s.work()
		s.say(askBoiler)
		const again = "Tell me again when the boiler is serviced?"
		parent, arguments := gjson.Get(m.dialogue(), "session").Str, h.arguments(s, again)
		arguments = map[*host][]string{
			claude: append(arguments, "--fork-session"), codex: {"exec", "fork", parent, again},
			opencode: append(arguments, "--fork"), pi: append(slices.Clone(arguments[:len(arguments)-1]), "--fork", parent),
		}[h]
		requests := m.model.play(nil, func() { m.run(tool(h.path), arguments...) })
		m.hasTimes(requests[0], 1, rules, boiler, again)
		m.importsNothing()

		m.check(os.RemoveAll(filepath.Join(m.memory, "dialogue")))
		m.memfs("import", "--hosts")
		m.hasTimes(m.dialogue(), 1, askBoiler, "The imports are tidy.", again)
	})
}
