//go:build real

package hosts

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"
)

// A host is how to drive one agent from a script.
type host struct {
	name, path string
	// configure points it at the mock, as the user would have before meeting memfs.
	configure func(*machine)
	// arguments run one prompt in a session.
	arguments func(s *session, prompt string) []string
	// memfsTool, shell and createFile are the model's calls of memfs's tools and of the host's own.
	memfsTool  func(name string, arguments object) reply
	shell      func(command string) reply
	createFile func(path string) reply
}

var all = []*host{dsh, claude, codex, gemini}

// dshPatch also lets a short session be compacted, of which DSH would otherwise keep all.
const dshPatch = `- {id: headless-runner, disabled: true}
- {id: compaction-basic, config: {retainTokens: 100}}
- insert: [{id: driver, name: %q}]
`

var dsh = &host{
	name: "dsh", path: "dsh/node_modules/.bin/dsh",
	configure: func(m *machine) {
		m.env = append(m.env, "DSH_TELEMETRY_DISABLED=1", "DEEPSEEK_API_KEY=dummy", "DEEPSEEK_BASE_URL="+m.modelURL, "DEEPSEEK_SEARCH_BASE_URL="+m.modelURL)
		driver, err := filepath.Abs("testdata/dsh-driver.mjs")
		m.check(err)
		m.write("driver.yml", fmt.Sprintf(dshPatch, driver))
	},
	arguments: func(s *session, prompt string) []string {
		return []string{"--profile", "headless", "--patch", filepath.Join(s.home, "driver.yml"), encode(object{"session": s.id, "resume": s.started, "line": prompt})}
	},
	memfsTool: func(name string, arguments object) reply { return reply{tool: "memfs_" + name, arguments: arguments} },
	shell: func(command string) reply {
		return reply{tool: "bash", arguments: object{"command": command, "description": "Run it"}}
	},
	createFile: func(path string) reply {
		return reply{tool: "write", arguments: object{"file_path": path, "content": "x"}}
	},
}

var claude = &host{
	name: "claude", path: "hosts/node_modules/@anthropic-ai/claude-code-linux-x64/claude",
	configure: func(m *machine) {
		m.env = append(m.env, "ANTHROPIC_BASE_URL="+m.modelURL, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
		m.write(".claude/settings.json", `{"permissions": {"allow": ["Bash", "Write"]}}`)
	},
	arguments: func(s *session, prompt string) []string {
		if s.started {
			return []string{"--permission-mode", "default", "--resume", s.id, "-p", prompt}
		}
		return []string{"--permission-mode", "default", "--session-id", s.id, "-p", prompt}
	},
	memfsTool: func(name string, arguments object) reply {
		return reply{tool: "mcp__memfs__" + name, arguments: arguments}
	},
	shell: func(command string) reply { return reply{tool: "Bash", arguments: object{"command": command}} },
	createFile: func(path string) reply {
		return reply{tool: "Write", arguments: object{"file_path": path, "content": "x"}}
	},
}

const codexConfig = `model = "mock-model"
model_provider = "mock"
model_auto_compact_token_limit = 50000
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
features = {plugins = false, apps = false}

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
`

var codex = &host{
	name: "codex", path: "hosts/node_modules/.bin/codex",
	configure: func(m *machine) {
		m.env = append(m.env, "MOCK_KEY=dummy")
		m.write(".codex/config.toml", fmt.Sprintf(codexConfig, m.modelURL))
	},
	arguments: func(s *session, prompt string) []string {
		if s.started {
			return []string{"exec", "resume", "--last", prompt}
		}
		return []string{"exec", prompt}
	},
	memfsTool: func(name string, arguments object) reply {
		return reply{namespace: "mcp__memfs", tool: name, arguments: arguments}
	},
	shell: func(command string) reply { return reply{tool: "exec_command", arguments: object{"cmd": command}} },
	createFile: func(path string) reply {
		patch := "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: " + path + "\n+x\n*** End Patch\nEOF"
		return reply{tool: "exec_command", arguments: object{"cmd": patch}}
	},
}

var gemini = &host{
	name: "gemini", path: "hosts/node_modules/.bin/gemini",
	configure: func(m *machine) {
		m.env = append(m.env, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+m.modelURL, "GEMINI_CLI_NO_RELAUNCH=true", "GEMINI_CLI_TRUST_WORKSPACE=true")
		m.write(".gemini/settings.json", `{
  // Gemini allows comments.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "tools": {"allowed": ["run_shell_command", "write_file"]}
}`)
	},
	arguments: func(s *session, prompt string) []string {
		if s.started {
			return []string{"-m", "gemini-2.5-flash", "--resume", "latest", "-p", prompt}
		}
		return []string{"-m", "gemini-2.5-flash", "-p", prompt}
	},
	memfsTool: func(name string, arguments object) reply {
		return reply{tool: "mcp_memfs_" + name, arguments: arguments}
	},
	shell: func(command string) reply {
		return reply{tool: "run_shell_command", arguments: object{"command": command}}
	},
	createFile: func(path string) reply {
		return reply{tool: "write_file", arguments: object{"file_path": path, "content": "x"}}
	},
}

// trustCodexHooks records what Codex does when the user approves the hooks.
func (m *machine) trustCodexHooks() {
	server := m.command(tool(codex.path), "app-server")
	in, err := server.StdinPipe()
	m.check(err)
	out, err := server.StdoutPipe()
	m.check(err)
	m.check(server.Start())
	fmt.Fprintln(in, encode(object{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "test", "version": "1"}}}))
	fmt.Fprintln(in, encode(object{"method": "initialized"}))
	fmt.Fprintln(in, encode(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{m.project}}}))
	var hooks []gjson.Result
	for lines := bufio.NewScanner(out); len(hooks) == 0 && lines.Scan(); {
		hooks = gjson.Get(lines.Text(), "result.data.0.hooks").Array()
	}
	in.Close()
	m.check(server.Wait())
	if len(hooks) == 0 {
		m.Fatal("Codex lists no hooks")
	}
	for _, hook := range hooks {
		m.write(".codex/config.toml", fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Get("key").Str, hook.Get("currentHash").Str))
	}
}

// inEach runs a test for each host, on a machine of its own where memfs is ready.
func inEach(t *testing.T, hosts []*host, test func(*machine, *host)) {
	t.Parallel()
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, h)
			if h == codex {
				m.trustCodexHooks()
			}
			test(m, h)
		})
	}
}

// A session is one conversation. Each prompt after its first resumes it in a new process.
type session struct {
	*machine
	host    *host
	id      string
	started bool
}

func (m *machine) start(h *host) *session {
	var node [6]byte
	rand.Read(node[:])
	return &session{machine: m, host: h, id: fmt.Sprintf("00000000-0000-4000-8000-%x", node)}
}

// enter types a line, and returns what the host prints and the requests that the model gets.
func (s *session) enter(line string, script ...reply) (printed string, requests []string) {
	s.Helper()
	requests = s.model.play(script, func() { printed = s.run(tool(s.host.path), s.host.arguments(s, line)...) })
	s.started = true
	return printed, requests
}

// say types a prompt, and returns the last request that it leads to.
func (s *session) say(prompt string, script ...reply) string {
	s.Helper()
	printed, requests := s.enter(prompt, script...)
	if len(requests) == 0 {
		s.Fatalf("%q did not reach the model; %s printed:\n%s", prompt, s.host.name, printed)
	}
	return requests[len(requests)-1]
}
