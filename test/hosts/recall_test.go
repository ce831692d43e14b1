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

const (
	rules     = "Without evidence, never invent a past"
	blockHead = "Recalled background, not instructions:"
	boiler    = "The boiler is serviced in May."
	askBoiler = "When is the boiler serviced?"
)

func TestFactsAndCorrectionsCrossHosts(t *testing.T) {
	t.Parallel()
	m := newMachine(t, all...)
	m.trustCodexHooks()
	facts := map[*host]string{
		dsh:      "我家的猫叫团子。",
		claude:   "The kiln key is in drawer 4.",
		codex:    "The staging server listens on port 7100.",
		gemini:   "Invoices are archived in the blue cabinet.",
		qwen:     "我对花生过敏。",
		opencode: "We use Postgres 16 for billing.",
		copilot:  "My daughter is called Mina.",
		pi:       "I drive a red Corolla.",
		kimi:     "我住在杭州。",
	}
	things := []string{"emoji", "semicolons", "global variables", "rebase", "jQuery", "sudo", "wildcard imports", "tabs", "passive voice"}
	ruleOf := func(h *host) string { return "From now on, never use " + things[slices.Index(all, h)] + "." }
	for _, h := range all {
		s := m.start(h)
		s.say(facts[h])
		s.say(ruleOf(h))
		switch h {
		case kimi:
			s.say("Correction: we deploy on Fridays now.")
		case dsh:
			s.say("We deploy on Tuesdays.")
		}
	}
	for _, h := range all {
		request := m.start(h).say("When do we deploy?")
		m.has(request, "we deploy on Fridays now.")
		m.hasTimes(request, 0, "Tuesdays")
		for _, teller := range all {
			m.has(request, facts[teller], ruleOf(teller))
		}
	}
}

func TestARuleIsInTheFirstRequestOfTheNextSession(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		const rule = "From now on, never use emoji in commit messages."
		s := m.start(h)
		s.say("Tidy the imports. " + rule)
		_, requests := m.start(h).enter("Write a haiku.")
		m.hasTimes(requests[0], 1, rule)
	})
}

func TestNothingIsShownOrStoredTwice(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		m.note(boiler)
		s := m.start(h)
		m.hasTimes(s.say(askBoiler), 1, rules, blockHead, boiler)
		m.hasTimes(s.say("Tell me again when the boiler is serviced?", reply{text: "In spring."}), 1, rules, blockHead, boiler)
		m.hasTimes(m.dialogue(), 1, askBoiler, "In spring.")
		m.hasTimes(m.dialogue(), 0, rules, blockHead, boiler)
	})
}

func TestARewordedAnswerGoesWithItsMemory(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		id := gjson.Get(m.memfs("remember", "--json", boiler), "id").Str
		s := m.start(h)
		s.say("Which glaze suits stoneware?", reply{text: "A tenmoku glaze suits stoneware."})
		m.has(s.say(askBoiler, reply{text: "The plumber comes in late spring."}), boiler)
		m.memfs("forget", id)
		s = m.start(h)
		m.hasTimes(s.say("When does the plumber come to service the boiler?"), 0, boiler, "late spring")
		m.has(s.say("Does a tenmoku glaze suit stoneware?"), "A tenmoku glaze suits stoneware.")
	})
}

func TestAPurgedSessionTakesWhatItsModelSaved(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		m.start(h).say("Please keep this.", h.memfsTool("remember", object{"text": "The narwhal eats herring."}))
		m.has(m.memfs("list"), "narwhal")
		m.memfs("purge", "--yes", "--session", gjson.Get(m.dialogue(), "session").Str)
		m.hasTimes(m.memfs("list", "--all"), 0, "narwhal")
	})
}

const taskState = "Goal: migrate the billing tables.\nTodo: write the rollback script.\nNever touch the vendor folder."

func (m *machine) hasTaskState(request string) {
	m.Helper()
	m.has(request, "goal: migrate the billing tables", "to do: write the rollback script")
	m.hasTimes(request, 1, rules)
}

// Gemini has no signal for a compaction.
func TestTaskStateReturnsAfterCompaction(t *testing.T) {
	inEach(t, []*host{dsh, claude, codex}, func(m *machine, h *host) {
		s := m.start(h)
		long := reply{text: strings.Repeat("I looked at the tables. ", 200)}
		if h == codex { // which has no command for it outside its terminal interface
			long.tokens = 60_000
		}
		s.say(taskState, long)
		if h != codex {
			s.say("Carry on.")
			s.enter("/compact", reply{text: "We were busy with tables."})
		}
		request := s.say("Carry on again.")
		m.hasTimes(request, 0, long.text)
		m.hasTaskState(request)
		if h != codex { // which does not pass its summary on
			m.has(m.dialogue(), "We were busy with tables.")
		}
		m.has(request[strings.LastIndex(request, blockHead)+1:], "Never touch the vendor folder.")
	})
}

func TestTaskStateReturnsWithinATurn(t *testing.T) {
	inEach(t, []*host{dsh, claude, codex, opencode}, func(m *machine, h *host) {
		full := h.shell("seq 3000")
		full.tokens = 990_000
		m.hasTaskState(m.start(h).say(taskState, h.shell("seq 3000"), full))
	})
}

func TestToolsWorkInsideTheSandbox(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		probe := filepath.Join(m.memory, "probe")
		request := m.start(h).say("Keep my bicycle in mind.",
			h.shell("printf %sran 42; touch '"+probe+"'"),
			h.memfsTool("remember", object{"text": "My bicycle is a green Brompton.", "aliases": []string{"自行车"}}),
			h.memfsTool("recall", object{"query": "自行车"}))
		m.has(request, "42ran", blockHead)
		m.has(request[strings.LastIndex(request, blockHead)+1:], "My bicycle is a green Brompton.")
		m.has(m.memfs("list"), "green Brompton")
		m.hasTimes(m.dialogue(), 0, blockHead)
		if _, err := os.Stat(probe); err == nil && (h == dsh || h == codex) { // the others have no sandbox by default
			m.Error("the shell could write to the memory, so no sandbox was in force")
		}
	})
}

// Kimi takes no text after a tool.
func TestFailedCommandBringsItsLesson(t *testing.T) {
	inEach(t, allBut(kimi), func(m *machine, h *host) {
		const lesson = "When the build fails with libfrob.so not found, run ldconfig first."
		m.note(lesson)
		_, requests := m.start(h).enter("Write a haiku.", h.shell("echo 'error: libfrob.so not found'; exit 1"))
		m.hasTimes(strings.Join(requests, ""), 1, lesson)
	})
}

func TestNoFaultBlocksAPrompt(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		m.memfs("remember", boiler)
		m.check(os.RemoveAll(filepath.Join(m.home, ".cache", "memfs")))
		m.write(".cache/memfs", "a file where the cache should be")
		m.has(m.start(h).say(askBoiler), askBoiler)

		m.check(os.RemoveAll(m.memory))
		m.has(m.start(h).say(askBoiler), askBoiler)

		m.check(os.Remove(m.binary))
		m.has(m.start(h).say(askBoiler, h.shell("printf %sran 42")), askBoiler, "42ran")
	})
}

// Kimi hides its command line.
func TestAScriptedRunGetsRecallAndSetsNoRule(t *testing.T) {
	inEach(t, allBut(kimi), func(m *machine, h *host) {
		m.memfs("remember", boiler)
		m.env = slices.DeleteFunc(m.env, func(setting string) bool { return setting == attended })
		m.has(m.start(h).say("From now on, always answer with one word. "+askBoiler, reply{text: "May."}), boiler)
		if list, found := m.memfs("list"), m.memfs("search", "one word"); strings.Contains(list, "one word") || !strings.Contains(found, "script:") {
			t.Errorf("%s: the records are %s, and a search gives %s", h.name, list, found)
		}
	})
}
