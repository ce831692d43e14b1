//go:build real

package hosts

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A host is how to drive one agent from a script.
type host struct {
	name, path string
	// folder holds its settings, unless the variable names another.
	folder, variable string
	// configure points it at the mock, as the user would have before meeting memfs.
	configure func(*machine)
	// driver, if set, is a script that is given the program and the arguments.
	driver string
	// arguments run one prompt in a session.
	arguments func(s *session, prompt string) []string
	// memfsTool, shell and createFile are the model's calls of memfs's tools and of the host's own.
	memfsTool  func(name string, arguments object) reply
	shell      func(command string) reply
	createFile func(path string) reply
}

var all = []*host{dsh, claude, codex, gemini, qwen, opencode, copilot, pi, kimi}

func allBut(hosts ...*host) []*host {
	return slices.DeleteFunc(slices.Clone(all), func(h *host) bool { return slices.Contains(hosts, h) })
}

// continued gives the arguments of a host that goes on with its latest session when it is told --continue.
func continued(before ...string) func(*session, string) []string {
	return func(s *session, prompt string) []string {
		if s.started {
			return slices.Concat(before, []string{prompt, "--continue"})
		}
		return slices.Concat(before, []string{prompt})
	}
}

func toolsNamed(prefix string) func(string, object) reply {
	return func(name string, arguments object) reply { return reply{tool: prefix + name, arguments: arguments} }
}

func shellNamed(tool string) func(string) reply {
	return func(command string) reply { return reply{tool: tool, arguments: object{"command": command}} }
}

func describedShell(command string) reply {
	return reply{tool: "bash", arguments: object{"command": command, "description": "Run it"}}
}

func writerNamed(tool, path, content string) func(string) reply {
	return func(file string) reply { return reply{tool: tool, arguments: object{path: file, content: "x"}} }
}

// dshPatch also lets a short session be compacted, of which DSH would otherwise keep all.
const dshPatch = `- {id: headless-runner, disabled: true}
- {id: compaction-basic, config: {retainTokens: 100}}
- insert: [{id: driver, name: %q}]
`

var dsh = &host{
	name: "dsh", path: "dsh/node_modules/.bin/dsh", folder: ".dsh", variable: "DSH_HOME",
	configure: func(m *machine) {
		m.env = append(m.env, "DSH_TELEMETRY_DISABLED=1", "DEEPSEEK_API_KEY=dummy", "DEEPSEEK_BASE_URL="+m.modelURL, "DEEPSEEK_SEARCH_BASE_URL="+m.modelURL)
		driver, err := filepath.Abs("testdata/dsh-driver.mjs")
		m.check(err)
		m.write("driver.yml", fmt.Sprintf(dshPatch, driver))
	},
	arguments: func(s *session, prompt string) []string {
		return []string{"--profile", "headless", "--patch", filepath.Join(s.home, "driver.yml"), encode(object{"session": s.id, "resume": s.started, "line": prompt})}
	},
	memfsTool: toolsNamed("memfs_"), shell: describedShell, createFile: writerNamed("write", "file_path", "content"),
}

var claude = &host{
	name: "claude", path: "hosts/node_modules/@anthropic-ai/claude-code-linux-x64/claude", folder: ".claude", variable: "CLAUDE_CONFIG_DIR",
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
	memfsTool: toolsNamed("mcp__memfs__"), shell: shellNamed("Bash"), createFile: writerNamed("Write", "file_path", "content"),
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
	name: "codex", path: "hosts/node_modules/.bin/codex", folder: ".codex", variable: "CODEX_HOME",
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
	name: "gemini", path: "hosts/node_modules/.bin/gemini", folder: ".gemini", variable: "GEMINI_CLI_HOME",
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
	memfsTool: toolsNamed("mcp_memfs_"), shell: shellNamed("run_shell_command"), createFile: writerNamed("write_file", "file_path", "content"),
}

var qwen = &host{
	name: "qwen", path: "hosts/node_modules/.bin/qwen", folder: ".qwen", variable: "QWEN_HOME",
	configure: func(m *machine) {
		m.env = append(m.env, "OPENAI_BASE_URL="+m.modelURL, "OPENAI_API_KEY=dummy", "OPENAI_MODEL=mock")
		// Its own memory would ask the model too. It can miss the output of a command that ends at once.
		m.write(".qwen/settings.json", `{
  "security": {"auth": {"selectedType": "openai"}},
  "privacy": {"usageStatisticsEnabled": false},
  "memory": {"enableManagedAutoMemory": false},
  "tools": {"approvalMode": "default"},
  "permissions": {"allow": ["run_shell_command", "edit", "write_file"]}
}`)
	},
	arguments: continued("-p"),
	memfsTool: toolsNamed("mcp__memfs__"), createFile: writerNamed("write_file", "file_path", "content"),
	shell: func(command string) reply {
		if strings.HasPrefix(command, "printf") {
			command += "; sleep 0.3"
		}
		return shellNamed("run_shell_command")(command)
	},
}

const opencodeConfig = `{
  "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": %q, "apiKey": "dummy"},
    "models": {"m": {"limit": {"context": 200000, "output": 4000}}}}},
  "model": "mock/m", "autoupdate": false, "snapshot": false, "permission": {"external_directory": "allow"}
}`

var opencode = &host{
	name: "opencode", path: "hosts/node_modules/opencode-linux-x64/bin/opencode", folder: ".config/opencode",
	configure: func(m *machine) {
		// It would wait a minute for a package of types, which the plugin does not need.
		m.env = append(m.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true")
		m.write(".config/opencode/opencode.json", fmt.Sprintf(opencodeConfig, m.modelURL))
	},
	arguments: continued("run"),
	memfsTool: toolsNamed("memfs_"), shell: describedShell, createFile: writerNamed("write", "filePath", "content"),
}

var copilot = &host{
	name: "copilot", path: "hosts/node_modules/@github/copilot-linux-x64/copilot", folder: ".copilot", variable: "COPILOT_HOME",
	configure: func(m *machine) {
		m.env = append(m.env, "COPILOT_PROVIDER_BASE_URL="+m.modelURL, "COPILOT_MODEL=mock", "COPILOT_OFFLINE=true")
		// It unpacks itself there, which is the same on every machine.
		m.env = append(m.env, "COPILOT_CACHE_HOME="+filepath.Join(os.Getenv(builtVariable), "copilot-cache"))
		m.write(".copilot/settings.json", "{}")
	},
	arguments: continued("--allow-tool=shell", "--allow-tool=write", "--allow-all-paths", "-p"),
	memfsTool: toolsNamed("memfs-"), shell: describedShell, createFile: writerNamed("create", "path", "file_text"),
}

const piModels = `{"providers": {"mock": {"baseUrl": %q, "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "m"}]}}}`

var pi = &host{
	name: "pi", path: "hosts/node_modules/.bin/pi", folder: ".pi/agent", variable: "PI_CODING_AGENT_DIR",
	configure: func(m *machine) {
		m.env = append(m.env, "PI_OFFLINE=1")
		m.write(".pi/agent/models.json", fmt.Sprintf(piModels, m.modelURL))
		m.write(".pi/agent/settings.json", `{"compaction": {"keepRecentTokens": 10}}`)
	},
	arguments: continued("--approve", "--provider", "mock", "--model", "m", "-p"),
	memfsTool: toolsNamed("memfs_"), shell: shellNamed("bash"), createFile: writerNamed("write", "path", "content"),
}

const kimiConfig = `default_model = "m"

[providers.mock]
type = "openai"
base_url = %q
api_key = "dummy"

[models.m]
provider = "mock"
model = "mock"
max_context_size = 200000

[[hooks]]
event = "Stop"
command = "sleep 0.5; touch ~/kimi-stopped"
`

var kimi = &host{
	name: "kimi", path: "hosts/node_modules/.bin/kimi", folder: ".kimi-code", variable: "KIMI_CODE_HOME",
	configure: func(m *machine) {
		m.env = append(m.env, "KIMI_DISABLE_TELEMETRY=1", "KIMI_CODE_NO_AUTO_UPDATE=1")
		m.write(".kimi-code/config.toml", fmt.Sprintf(kimiConfig, m.modelURL))
	},
	driver: "testdata/kimi-driver.mjs", arguments: continued(),
	memfsTool: toolsNamed("mcp__memfs__"), shell: shellNamed("Bash"), createFile: writerNamed("Write", "path", "content"),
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
