package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A callTable holds the time of each call on each archive.
type callTable struct {
	names []string
	times map[string][]any
}

// measure runs a call up to 15 times, fewer if it is slow. The call returns how long the part that counts took.
func (t *callTable) measure(name string, call func(run int) time.Duration) {
	var s sample
	for started := time.Now(); len(s) < 15 && (len(s) < 3 || time.Since(started) < 2*time.Second); {
		s = append(s, call(len(s)))
	}
	t.note(name, s)
}

func (t *callTable) note(name string, cell any) {
	if t.times[name] == nil {
		t.names = append(t.names, name)
	}
	t.times[name] = append(t.times[name], cell)
}

func (t *callTable) print() {
	for _, name := range t.names {
		printRow(append([]any{name}, t.times[name]...)...)
	}
}

// A caller makes the calls on one archive.
type caller struct {
	*callTable
	binary    string
	book      notebook
	questions []string
	saved     int
}

// reportCalls times every command, tool, plugin call and viewer request on a small and a large archive.
func reportCalls(binary string, corpora []*corpus) {
	table, columns := &callTable{times: map[string][]any{}}, []string{"Call"}
	for _, s := range []shape{{1e6, 100}, {100e6, 730}} {
		c := &caller{callTable: table, binary: binary, book: writeNotebook(s, corpora, false), questions: speedQuestions(corpora)}
		for _, job := range []string{"index", "consolidate"} {
			took, megabytes := peakMemory(nil, binary, job, "--dir", c.book.dir)
			c.note("the first `"+job+"`", fmt.Sprintf("%.2f s in %d MB", took.Seconds(), megabytes))
		}
		c.events()
		c.commands()
		c.tools()
		c.viewer()
		columns = append(columns, s.String())
	}
	printHeader("Every call, medians", columns...)
	table.print()
}

func (c *caller) run(stdin string, args ...string) time.Duration {
	took, _ := timed(strings.NewReader(stdin), c.binary, append([]string{"--dir", c.book.dir}, args...)...)
	return took
}

func (c *caller) newFact() string {
	c.saved++
	return fmt.Sprintf("Locker L%d holds the kit K%d.", c.saved, 7*c.saved)
}

func (c *caller) newRecord() string {
	_, out := timed(nil, c.binary, "remember", "--json", "--dir", c.book.dir, c.newFact())
	return gjson.Get(out, "id").Str
}

func (c *caller) forgottenRecord() string {
	id := c.newRecord()
	c.run("", "forget", id)
	return id
}

func (c *caller) events() {
	c.measure("`version`", func(int) time.Duration { return c.run("", "version") })
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"} {
		c.measure("`hook` "+event, func(run int) time.Duration {
			took, _ := timed(payload(map[string]any{
				"hook_event_name": event, "session_id": fmt.Sprint("s", run), "source": "startup", "prompt": c.questions[run], "last_assistant_message": c.newFact(),
				"tool_name": "Bash", "tool_input": map[string]string{"command": "ls"}, "tool_response": map[string]string{"stdout": pastedLog(2000)},
			}), c.binary, "hook", "--dir", c.book.dir)
			return took
		})
	}
}

func (c *caller) commands() {
	measure := func(name string, args func(run int) []string) {
		c.measure("`"+name+"`", func(run int) time.Duration { return c.run("", append([]string{name}, args(run)...)...) })
	}
	for _, name := range []string{"recall", "search"} {
		measure(name, func(run int) []string { return []string{"--", c.questions[run]} })
	}
	for _, name := range []string{"remember", "diary"} {
		measure(name, func(int) []string { return []string{c.newFact()} })
	}
	for _, name := range []string{"inspect", "forget", "pin"} {
		measure(name, func(int) []string { return []string{c.newRecord()} })
	}
	measure("restore", func(int) []string { return []string{c.forgottenRecord()} })
	measure("merge", func(int) []string { return []string{c.newRecord(), c.newRecord()} })
	c.measure("`list`, a first page", func(int) time.Duration { return c.run("", "list", "--limit", "100") })
	for _, name := range []string{"list", "brief", "timeline", "review", "tasks", "explain", "affect", "skills", "status", "index", "consolidate", "doctor"} {
		measure(name, func(int) []string { return nil })
	}
	exported := ""
	measure("export", func(int) []string {
		c.saved++
		exported = filepath.Join(scratch, fmt.Sprint(c.book.files, "-", c.saved, ".json"))
		return []string{exported}
	})
	measure("import", func(int) []string { return []string{exported} })
	c.note("`purge`", sample{c.run("", "purge", "--yes", c.newRecord())})
	c.run("", "index")
}

type fields = map[string]any

// tools times each tool in a running MCP server, and through the process that the DSH plugin starts for a call.
func (c *caller) tools() {
	server := exec.Command(c.binary, "mcp", "--dir", c.book.dir)
	in, out := json.NewEncoder(must(server.StdinPipe())), bufio.NewReader(must(server.StdoutPipe()))
	check(server.Start())
	defer stopProcess(server)
	request := func(method string, params fields) time.Duration {
		started := time.Now()
		check(in.Encode(fields{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
		if reply := must(out.ReadString('\n')); !gjson.Get(reply, "result").Exists() || gjson.Get(reply, "result.isError").Bool() {
			log.Panicf("%v: %s", params, reply)
		}
		return time.Since(started)
	}
	request("initialize", fields{"protocolVersion": "2025-06-18", "capabilities": fields{}, "clientInfo": fields{"name": "eval", "version": "1"}})
	check(in.Encode(fields{"jsonrpc": "2.0", "method": "notifications/initialized"}))
	for _, tool := range []string{"recall", "search", "review", "remember", "diary", "list", "view", "forget", "restore", "pin", "merge", "status"} {
		c.measure("MCP "+tool, func(run int) time.Duration {
			return request("tools/call", fields{"name": tool, "arguments": c.argumentsFor(tool, run)})
		})
	}
	c.measure("plugin start", func(int) time.Duration { return c.run("{}", "plugin") })
	for _, tool := range []string{"recall", "remember"} {
		c.measure("plugin "+tool, func(run int) time.Duration {
			return c.run(string(must(json.Marshal(fields{"tool": tool, "arguments": c.argumentsFor(tool, run), "cwd": scratch}))), "plugin")
		})
	}
}

func (c *caller) argumentsFor(verb string, run int) fields {
	switch verb {
	case "recall", "search":
		return fields{"query": c.questions[run]}
	case "remember", "diary":
		return fields{"text": c.newFact()}
	case "view", "forget", "pin":
		return fields{"id": c.newRecord()}
	case "restore":
		return fields{"id": c.forgottenRecord()}
	case "merge":
		return fields{"ids": []string{c.newRecord(), c.newRecord()}}
	}
	return fields{}
}

// viewer times each of its pages, and returns the most memory that the server held.
func (c *caller) viewer() (megabytes int) {
	id := c.newRecord()
	server := exec.Command(c.binary, "ui", "--no-open", "--dir", c.book.dir)
	out := bufio.NewReader(must(server.StdoutPipe()))
	check(server.Start())
	defer stopProcess(server)
	address := must(url.Parse(strings.TrimSpace(must(out.ReadString('\n')))))
	for _, name := range []string{"overview", "search", "recall", "document", "timeline", "activity", "records", "record", "brief", "review", "sessions", "prompts", "mood", "health"} {
		c.measure("viewer "+name, func(run int) time.Duration {
			query := url.Values{"token": address.Query()["token"], "q": {c.questions[run]}, "id": {id}, "path": {filepath.Base(c.book.lastFile)}}
			if name == "document" {
				query.Del("id")
			}
			started := time.Now()
			response := must(http.Get("http://" + address.Host + "/api/" + name + "?" + query.Encode())) //nolint:bodyclose // closed below
			defer response.Body.Close()
			if body := must(io.ReadAll(response.Body)); response.StatusCode != http.StatusOK {
				log.Panicf("viewer %s: %s", name, body)
			}
			return time.Since(started)
		})
	}
	_, peak, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid)))), "VmHWM:")
	return must(strconv.Atoi(strings.Fields(peak)[0])) / 1024
}
