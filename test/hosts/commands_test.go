//go:build real

package hosts

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestMemoryCommand(t *testing.T) {
	inEach(t, []*host{dsh}, func(m *machine, h *host) {
		m.memfs("remember", boiler)
		id := gjson.Get(m.memfs("list", "--json"), "records.0.id").Str
		s := m.start(h)
		s.say(askBoiler)
		for _, c := range [][2]string{
			{"", "/memory search WORDS"},
			{"status", m.memory},
			{"search boiler", boiler},
			{"inspect " + id, boiler},
			{"inspect nothing", "error: "},
			{"explain", id},
			{"export", "memfs-export-"},
			{"retract " + id, id},
			{"purge " + id, "Add --yes"},
			{"purge " + id + " --yes", "success: "},
		} {
			printed, requests := s.enter("/memory " + c[0])
			if m.has(printed, c[1]); len(requests) > 0 {
				m.Errorf("/memory %s went to the model", c[0])
			}
		}
		m.hasTimes(m.memfs("list", "--all"), 0, boiler)
	})
}

func TestInspectorListsAndCallsTools(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("mcp.json", m.memfs("install", "mcp"))
	inspect := func(args ...string) string {
		return m.run(tool("hosts/node_modules/.bin/mcp-inspector"), append([]string{"--cli", "--config", "../mcp.json", "--server", "memfs", "--method"}, args...)...)
	}
	m.has(gjson.Get(inspect("tools/list"), "tools.#.name").Raw, `["brief","diary","forget","list","merge","pin","read","recall","remember","restore","review","search","status","timeline","view"]`)
	inspect("tools/call", "--tool-name", "remember", "--tool-arg", "text="+boiler)
	m.has(inspect("tools/call", "--tool-name", "recall", "--tool-arg", "query="+askBoiler), boiler)
}

// diagnose returns what doctor prints when it must find something broken.
func (m *machine) diagnose() string {
	m.Helper()
	out, err := m.command(m.binary, "--dir", m.memory, "doctor").Output()
	if err == nil {
		m.Errorf("doctor found nothing broken:\n%s", out)
	}
	return string(out)
}

func TestDoctorNoticesUntrustedHooksAndAMovedBinary(t *testing.T) {
	t.Parallel()
	m := newMachine(t, all...)
	m.memfs("remember", boiler)
	m.has(m.diagnose(), "Codex has not trusted")
	m.hasTimes(m.start(codex).say(askBoiler), 0, boiler)
	m.trustCodexHooks()
	m.hasTimes(m.memfs("doctor"), len(all), "the hook answers")

	moved := filepath.Join(m.home, "memfs")
	m.check(os.Rename(m.binary, moved))
	m.binary = moved
	m.hasTimes(m.diagnose(), len(all), "the binary has moved")
	m.memfs("install")
	// Codex trusted the old command, and not this one.
	report := m.diagnose()
	m.has(report, "Codex has not trusted")
	m.hasTimes(report, len(all)-1, "the hook answers")
}

// The hosts rewrite their own settings as they run, and must still start once memfs has gone.
func TestUninstallLeavesAWorkingHost(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		m.memfs("remember", boiler)
		m.has(m.start(h).say(askBoiler), boiler)
		m.has(m.memfs("install"), "nothing to change")
		m.memfs("uninstall")
		m.hasTimes(m.start(h).say(askBoiler), 0, boiler, rules)
	})
}

func TestHomeVariablesAreFollowed(t *testing.T) {
	inEach(t, all, func(m *machine, h *host) {
		m.memfs("uninstall")
		elsewhere := filepath.Join(m.home, "else where")
		m.check(os.Mkdir(elsewhere, 0o755))
		moved := filepath.Join(elsewhere, h.folder)
		if h != dsh { // which has no settings yet
			m.check(errors.Join(os.MkdirAll(filepath.Dir(moved), 0o755), os.Rename(filepath.Join(m.home, h.folder), moved)))
		}
		if h == gemini { // whose variable names a home
			moved = elsewhere
		}
		if h.variable != "" {
			m.env = append(m.env, h.variable+"="+moved)
		}
		m.env = append(m.env, "XDG_CONFIG_HOME="+elsewhere+"/.config", "XDG_CACHE_HOME="+elsewhere+"/cache")
		usual := []string{filepath.Join(m.home, ".config", "memfs"), filepath.Join(m.home, ".cache", "memfs")}
		m.check(errors.Join(os.RemoveAll(usual[0]), os.RemoveAll(usual[1])))
		m.memfs("install")
		m.start(h).say("Write a haiku.", h.memfsTool("remember", object{"text": boiler}))
		m.has(m.memfs("list"), boiler)
		for _, dir := range usual {
			if _, err := os.Stat(dir); err == nil {
				m.Errorf("%s was used", dir)
			}
		}
	})
}

func TestDSHPluginFitsTheNextVersion(t *testing.T) {
	t.Parallel()
	m := newMachine(t, dsh)
	script, err := filepath.Abs("testdata/dsh-0.2.mjs")
	m.check(err)
	m.memfs("remember", boiler)
	m.has(m.run(tool("node/bin/node"), "--test-reporter=tap", script, filepath.Join(m.home, ".dsh", "memfs.mjs"), m.binary, m.memory), "# fail 0")
	m.hasTimes(m.dialogue(), 1, "In May, I believe.", "42 files")
	m.hasTimes(m.dialogue(), 0, "A checkpoint.", "A subagent's task")
}

func TestSystemdAcceptsTheUnits(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.check(os.Symlink("/bin/true", filepath.Join(m.home, "bin", "systemctl")))
	m.memfs("schedule", "install")
	units, err := filepath.Glob(filepath.Join(m.home, ".config/systemd/user/memfs-*"))
	if err != nil || len(units) != 2 {
		t.Fatalf("the units are %v (%v), want a service and a timer", units, err)
	}
	m.env = append(m.env, "XDG_RUNTIME_DIR="+m.home)
	out, err := m.command("systemd-analyze", append([]string{"--user", "verify"}, units...)...).CombinedOutput()
	if err != nil || strings.Contains(string(out), "memfs-") {
		t.Errorf("systemd-analyze: %v\n%s", err, out)
	}
}
