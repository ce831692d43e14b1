package process

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

type arguments = map[string]any

// A client is connected to a `memfs mcp` of its own.
type client struct {
	home
	session *mcp.ClientSession
}

// connect starts a server in a folder below the home, which is its project.
func (h home) connect(project string) client {
	server := h.command("mcp")
	server.Dir = filepath.Join(h.dir, project)
	h.check(os.MkdirAll(server.Dir, 0o755))
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(h.Context(), &mcp.CommandTransport{Command: server}, nil)
	h.check(err)
	h.Cleanup(func() { h.check(session.Close()) })
	return client{h, session}
}

// call checks that a tool's answer holds want. That of a failure starts with "error: ".
func (c client) call(tool string, args arguments, want string) string {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		c.Errorf("%s: %v", tool, err)
		return ""
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		text = "error: " + text
	}
	if !strings.Contains(text, want) || result.IsError != strings.HasPrefix(want, "error: ") || result.StructuredContent != nil {
		c.Errorf("%s %v gave %q, want %q as text alone", tool, args, text, want)
	}
	return text
}

func (c client) remember(args arguments) (id string) {
	c.Helper()
	return gjson.Get(c.call("remember", args, `"id":"mem-`), "id").Str
}

func TestToolsAreListedWithoutPurge(t *testing.T) {
	listed, err := newHome(t).connect("shop").session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	names := map[bool][]string{}
	for _, tool := range listed.Tools {
		names[tool.Annotations.ReadOnlyHint] = append(names[tool.Annotations.ReadOnlyHint], tool.Name)
	}
	if !slices.Equal(names[true], strings.Fields("brief list read recall search status timeline view")) || !slices.Equal(names[false], strings.Fields("diary forget merge pin remember restore review")) {
		t.Errorf("the tools that read are %v, and those that write %v", names[true], names[false])
	}
}

func TestEachTool(t *testing.T) {
	c := newHome(t).connect("shop")
	old := c.remember(arguments{"text": "The van is parked on level 2.", "aliases": []string{"货车"}})
	c.call("recall", arguments{"query": "货车"}, "level 2")
	van := c.remember(arguments{"text": "The van is parked in the yard.", "supersedes": old, "tags": []string{"fleet"}})
	c.call("list", arguments{"tag": "fleet"}, "1 records")
	c.call("view", arguments{"id": van}, "level 2")

	c.call("forget", arguments{"id": van}, van)
	c.call("recall", arguments{"query": "Where is the van parked?"}, "No memory fits")
	c.call("restore", arguments{"id": van}, `"status":"active"`)
	c.call("recall", arguments{"query": "Where is the van parked?"}, "in the yard")

	c.call("pin", arguments{"id": van}, `"pinned":true`)
	c.call("pin", arguments{"id": van, "pinned": false}, `"pinned":false`)
	c.call("merge", arguments{"ids": []string{van, c.remember(arguments{"text": "Its keys hang by the door."})}}, `"status":"active"`)
	c.call("list", nil, "1 records")

	c.call("diary", arguments{"text": "Fed the geese."}, "diary")
	c.call("recall", arguments{"query": "geese"}, "Fed the geese.")
	c.call("status", nil, `"passages"`)
}

func TestMistakesAreToldToTheModel(t *testing.T) {
	h := newHome(t)
	c := h.connect("shop")
	c.call("recall", nil, `error: the arguments do not fit the schema: validating root: required: missing properties: ["query"]`)
	c.call("recall", arguments{"q": "van"}, "error: the arguments do not fit")
	c.call("recall", arguments{"query": 7}, "error: the arguments do not fit")
	c.call("remember", arguments{"text": " "}, "error: ")
	c.call("view", arguments{"id": "mem-nothing"}, "error: ")

	id := h.connect("studio").remember(arguments{"text": "The kiln runs on gas."})
	c.call("recall", arguments{"query": "kiln"}, "No memory fits")
	c.call("forget", arguments{"id": id}, "error: no record or passage has the id "+id)

	h.check(os.Rename(h.memory, h.memory+".away"))
	c.call("status", nil, "error: ")
	h.check(os.Rename(h.memory+".away", h.memory))
	c.call("status", nil, `"passages"`)
}

func TestParallelWritersLoseNothing(t *testing.T) {
	const servers, processes, each = 2, 8, 25
	h := newHome(t)
	fact := func(writer, i int) string { return fmt.Sprintf("Parcel p%dx%d holds sample s%[1]dx%[2]d.", writer, i) }
	var writers sync.WaitGroup
	for writer := range servers {
		c := h.connect("")
		for i := range each {
			writers.Go(func() { c.remember(arguments{"text": fact(writer, i)}) })
		}
	}
	for writer := servers; writer < servers+processes; writer++ {
		writers.Go(func() {
			for i := range each {
				if out, err := h.command("remember", fact(writer, i)).CombinedOutput(); err != nil {
					t.Errorf("remember: %v: %s", err, out)
				}
			}
		})
	}
	writers.Wait()

	listed := h.run("list", "--all", "--json")
	for n := range (servers + processes) * each {
		if want := fact(n/each, n%each); !strings.Contains(listed, want) {
			t.Errorf("%q is lost", want)
		}
	}
	if problems := gjson.Get(h.run("status", "--json"), "problems").Array(); len(problems) > 0 {
		t.Errorf("rows are damaged: %v", problems)
	}
}
