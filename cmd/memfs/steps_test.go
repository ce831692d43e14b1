package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"memfs/protocol"
)

// ask TEXT… is the first prompt of a session of its own.
func askAfresh(ts *testscript.TestScript, _ bool, args []string) {
	defer ts.Setenv("SESSION", ts.Getenv("SESSION"))
	ts.Setenv("SESSION", "-fresh"+ts.Getenv("TURN"))
	sendPrompt(ts, false, args)
}

// reply TEXT… ends the latest prompt's turn.
func sendReply(ts *testscript.TestScript, _ bool, args []string) {
	sendEvent(ts, false, []string{"Stop", "prompt_id=turn" + ts.Getenv("TURN"), "last_assistant_message=" + unescape(ts, args)})
}

// tool NAME JSON calls a tool of an MCP server that is started in the working folder. $VARIABLES are expanded.
// tool prompt NAME gets one of its prompts.
func callTool(ts *testscript.TestScript, negate bool, args []string) {
	ctx := context.Background()
	transport := &mcp.CommandTransport{Command: command(ts, "memfs", "mcp")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, transport, nil)
	ts.Check(err)
	defer session.Close()
	if args[0] == "prompt" {
		prompt, err := session.GetPrompt(ctx, &mcp.GetPromptParams{Name: args[1]})
		ts.Check(err)
		fmt.Fprintln(ts.Stdout(), prompt.Messages[0].Content.(*mcp.TextContent).Text)
		return
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: args[0], Arguments: json.RawMessage(os.Expand(args[1], ts.Getenv))})
	ts.Check(err)
	answer := result.Content[0].(*mcp.TextContent).Text
	fmt.Fprintln(ts.Stdout(), answer)
	if result.IsError != negate {
		ts.Fatalf("the tool says %s", answer)
	}
}

// expand FROM TO copies a file, with its $VARIABLES expanded.
func expandFile(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[1])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o644))
}

// record NAME REGEXP sets a variable to the id of the one record, of any status, whose quote matches,
// and leaves that record in stdout. Negated, it takes the REGEXP alone, and there must be none.
func findRecord(ts *testscript.TestScript, negate bool, args []string) {
	out, err := command(ts, "memfs", "list", "--all", "--json").Output()
	ts.Check(err)
	var found []string
	for _, record := range gjson.GetBytes(out, "records").Array() {
		if regexp.MustCompile(args[len(args)-1]).MatchString(record.Get("quote").Str) {
			found = append(found, record.Raw)
		}
	}
	if negate && len(found) > 0 || !negate && len(found) != 1 {
		ts.Fatalf("%d records match: %s", len(found), found)
	}
	if !negate {
		ts.Setenv(args[0], gjson.Get(found[0], "id").Str)
		fmt.Fprintln(ts.Stdout(), found[0])
	}
}

// tokens N says that the last hook gave the model something, within N tokens and the hosts' cap.
func fitsTokens(ts *testscript.TestScript, _ bool, args []string) {
	most, err := strconv.Atoi(args[0])
	ts.Check(err)
	given := gjson.Get(ts.ReadFile("stdout"), "hookSpecificOutput.additionalContext").Str
	if tokens := protocol.Tokens(given); tokens == 0 || tokens > most || len(given) > 10000 {
		ts.Fatalf("the model got %d tokens in %d bytes", tokens, len(given))
	}
}

func eachFile(ts *testscript.TestScript, dir string, visit func(path string, info os.FileInfo)) {
	ts.Check(filepath.Walk(ts.MkAbs(dir), func(path string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			visit(path, info)
		}
		return err
	}))
}

// rows N REGEXP DIR counts the lines that match, in all files below a folder.
func countRows(ts *testscript.TestScript, _ bool, args []string) {
	var found []string
	eachFile(ts, args[2], func(path string, _ os.FileInfo) {
		found = append(found, regexp.MustCompile(`(?m)^.*(?:`+args[1]+`).*$`).FindAllString(ts.ReadFile(path), -1)...)
	})
	if strconv.Itoa(len(found)) != args[0] {
		ts.Fatalf("%d rows match:\n%s", len(found), strings.Join(found, "\n"))
	}
}

func describeFiles(ts *testscript.TestScript, dir string) (files string) {
	eachFile(ts, dir, func(path string, info os.FileInfo) {
		files += fmt.Sprintf("%s %d %.4x\n", path, info.ModTime().UnixNano(), sha256.Sum256([]byte(ts.ReadFile(path))))
	})
	return files
}

// snapshot PATH notes the names, times and contents of a file or of all files below a folder.
func takeSnapshot(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(fmt.Sprintf("SNAPSHOT_%x", args[0]), strconv.Quote(describeFiles(ts, args[0])))
}

// unchanged PATH compares with the last snapshot.
func isUnchanged(ts *testscript.TestScript, negate bool, args []string) {
	before, err := strconv.Unquote(ts.Getenv(fmt.Sprintf("SNAPSHOT_%x", args[0])))
	ts.Check(err)
	if now := describeFiles(ts, args[0]); (now == before) == negate {
		ts.Fatalf("before:\n%snow:\n%s", before, now)
	}
}

// copy FROM TO copies the files below a folder, keeping those that TO already has.
func copyFolder(ts *testscript.TestScript, _ bool, args []string) {
	eachFile(ts, args[0], func(path string, _ os.FileInfo) {
		to := filepath.Join(ts.MkAbs(args[1]), strings.TrimPrefix(path, ts.MkAbs(args[0])))
		if _, err := os.Stat(to); err != nil {
			ts.Check(os.MkdirAll(filepath.Dir(to), 0o755))
			ts.Check(os.WriteFile(to, []byte(ts.ReadFile(path)), 0o644))
		}
	})
}

// fakeEditor types a line at the end of the file that is its last argument.
func fakeEditor() {
	file, err := os.OpenFile(os.Args[len(os.Args)-1], os.O_APPEND|os.O_WRONLY, 0)
	if err == nil {
		_, err = file.WriteString("Typed in the editor.\n")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// fakeLinter fails if stdin holds its argument.
func fakeLinter() {
	if input, _ := io.ReadAll(os.Stdin); strings.Contains(string(input), os.Args[1]) {
		fmt.Println("linter found", os.Args[1])
		os.Exit(1)
	}
}
