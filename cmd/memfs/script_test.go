package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"memfs": main, "fake-editor": fakeEditor, "fake-linter": fakeLinter})
}

// TestScripts runs the command as a user would. Each script has its own home, with the memory in m/.
func TestScripts(t *testing.T) { testscript.Run(t, scriptsIn("testdata/script")) }

func scriptsIn(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		ContinueOnError:     true,
		Setup: func(env *testscript.Env) error {
			repository, err := filepath.Abs("../..")
			env.Vars = append(env.Vars, homeVars(env.WorkDir)...)
			env.Setenv("MEMFS_DIR", filepath.Join(env.WorkDir, "m"))
			env.Setenv("REPO", repository)
			return err
		},
		Condition: func(name string) (bool, error) { return name == "root" && os.Geteuid() == 0, nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"json": matchJSON, "capture": captureJSON, "write": writeFile, "append": appendFile, "edit": editInPlace,
			"event": sendEvent, "prompt": sendPrompt, "eventually": eventually, "holds": holds,
			"ask": askAfresh, "reply": sendReply, "record": findRecord, "tokens": fitsTokens, "rows": countRows,
			"snapshot": takeSnapshot, "unchanged": isUnchanged, "copy": copyFolder, "judge": steerJudge,
			"tool": callTool, "expand": expandFile,
		},
	}
}

func homeVars(home string) []string {
	cache, config := filepath.Join(home, "cache"), filepath.Join(home, "config")
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "TZ=UTC", "LANG=C", "GORACE=atexit_sleep_ms=0",
		"XDG_CACHE_HOME=" + cache, "LocalAppData=" + cache, "XDG_CONFIG_HOME=" + config, "AppData=" + config,
	}
}

// json PATH REGEXP matches all of a value in the last stdout.
func matchJSON(ts *testscript.TestScript, negate bool, args []string) {
	out := ts.ReadFile("stdout")
	if !gjson.Valid(out) {
		ts.Fatalf("stdout is not JSON")
	}
	if got := gjson.Get(out, args[0]).String(); regexp.MustCompile(`(?s)^(?:`+args[1]+`)$`).MatchString(got) == negate {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

// capture NAME PATH sets a variable to a value in the last stdout.
func captureJSON(ts *testscript.TestScript, _ bool, args []string) {
	value := gjson.Get(ts.ReadFile("stdout"), args[1])
	if !value.Exists() {
		ts.Fatalf("stdout has no %s", args[1])
	}
	ts.Setenv(args[0], value.String())
}

// unescape joins arguments that hold Go escapes. "N*text" repeats text, with %d counting.
func unescape(ts *testscript.TestScript, args []string) string {
	var out strings.Builder
	for _, arg := range args {
		times := 1
		if count, rest, ok := strings.Cut(arg, "*"); ok {
			if n, err := strconv.Atoi(count); err == nil {
				times, arg = n, rest
			}
		}
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(arg, `"`, `\"`) + `"`)
		ts.Check(err)
		for i := range times {
			out.WriteString(strings.ReplaceAll(text, "%d", strconv.Itoa(i)))
		}
	}
	return out.String()
}

// write FILE TEXT…
func writeFile(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(unescape(ts, args[1:])), 0o644))
}

// append FILE TEXT…
func appendFile(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(ts.ReadFile(args[0])+unescape(ts, args[1:])), 0o644))
}

// edit FILE OLD NEW replaces text and puts the file's mtime back.
func editInPlace(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(ts.ReadFile(args[0]), args[1], args[2], 1)), 0o644))
	ts.Check(os.Chtimes(ts.MkAbs(args[0]), info.ModTime(), info.ModTime()))
}

// event NAME KEY=VALUE… runs the hook on a payload. The host is $HOST, the session $SESSION, and the working folder the script's.
func sendEvent(ts *testscript.TestScript, _ bool, args []string) {
	fields := map[string]any{"hook_event_name": args[0], "session_id": "session" + ts.Getenv("SESSION"), "cwd": ts.MkAbs(".")}
	for _, arg := range args[1:] {
		key, value, _ := strings.Cut(arg, "=")
		if fields[key] = value; strings.IndexAny(value, "{[") == 0 && json.Valid([]byte(value)) || value == "true" {
			fields[key] = json.RawMessage(value)
		}
	}
	payload, err := json.Marshal(fields)
	ts.Check(err)
	hook := command(ts, "memfs", "hook", "--host="+ts.Getenv("HOST"))
	hook.Stdin, hook.Stdout, hook.Stderr = strings.NewReader(string(payload)), ts.Stdout(), ts.Stderr()
	ts.Check(hook.Run())
}

// prompt TEXT… is a new prompt in Claude Code.
func sendPrompt(ts *testscript.TestScript, _ bool, args []string) {
	turn, _ := strconv.Atoi(ts.Getenv("TURN"))
	ts.Setenv("TURN", strconv.Itoa(turn+1))
	sendEvent(ts, false, []string{"UserPromptSubmit", "prompt_id=turn" + ts.Getenv("TURN"), "prompt=" + unescape(ts, args)})
}

// eventually REGEXP PROGRAM ARG… runs a program until its output matches.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	var out []byte
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if out, _ = command(ts, args[1], args[2:]...).Output(); regexp.MustCompile(args[0]).Match(out) {
			return
		}
	}
	ts.Fatalf("no match for %s in %s", args[0], out)
}

// holds TEXT DIR… looks for text in every file below the folders.
func holds(ts *testscript.TestScript, negate bool, args []string) {
	var found []string
	for _, dir := range args[1:] {
		ts.Check(filepath.WalkDir(ts.MkAbs(dir), func(path string, entry os.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && strings.Contains(ts.ReadFile(path), args[0]) {
				found = append(found, path)
			}
			return err
		}))
	}
	if (len(found) > 0) == negate {
		ts.Fatalf("%q is in %v", args[0], found)
	}
}

func command(ts *testscript.TestScript, program string, args ...string) *exec.Cmd {
	c := exec.Command(program, args...)
	c.Dir, c.Env = ts.MkAbs("."), append(homeVars(ts.Getenv("WORK")), "PATH="+ts.Getenv("PATH"))
	for _, name := range []string{"MEMFS_DIR", "MEMFS_NOW", "MEMFS_CAPTURE", "MEMFS_ATTENDED", "CLAUDE_CODE_ENTRYPOINT", "TZ", "XDG_CACHE_HOME", "OPENROUTER_API_KEY"} {
		c.Env = append(c.Env, name+"="+ts.Getenv(name))
	}
	return c
}
