package process

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// patience is how long `memfs install` tells hosts to wait.
const patience = 5 * time.Second

func prompt(text string) string {
	return fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":%q}`, text)
}

// hook sends a payload and leaves stdin open. It returns the context for the model once stdout has been closed.
func (h home) hook(payload string) string {
	h.Helper()
	hook := h.command("hook")
	in, err := hook.StdinPipe()
	h.check(err)
	go io.WriteString(in, payload) //nolint:errcheck // the hook may stop reading
	started := time.Now()
	out, err := hook.Output()
	h.check(err)
	if took := time.Since(started); took > patience {
		h.Errorf("the hook took %v", took)
	}
	context := gjson.GetBytes(out, "hookSpecificOutput.additionalContext").Str
	if len(out) > 0 && (!gjson.ValidBytes(out) || context == "" || len(context) > 10_000) {
		h.Errorf("no host would take %.300s", out)
	}
	return context
}

func TestHookDoesNotWaitForStdinToClose(t *testing.T) {
	h := newHome(t)
	h.note("home.md", "The boiler is serviced in May.")
	whole := prompt("When is the boiler serviced?")
	for _, unfinished := range []string{"", whole[:40]} {
		if got := h.hook(unfinished); got != "" {
			t.Errorf("%q got %q", unfinished, got)
		}
	}
	if got := h.hook(whole); !strings.Contains(got, "serviced in May") {
		t.Errorf("a whole payload got %q", got)
	}
}

func TestHookTakesAHugePromptInTime(t *testing.T) {
	h := newHome(t)
	h.note("home.md", "The boiler is serviced in May.")
	const line = "12:00:01 INFO worker finished {job}\n"
	h.hook(prompt(strings.Repeat(line, 20<<20/len(line)) + "Where is my umbrella?"))
	if got := h.hook(prompt("When is the boiler serviced?")); !strings.Contains(got, "serviced in May") {
		t.Errorf("the next prompt got %q", got)
	}
}

func TestDetachedIndexerDoesNotHoldStdout(t *testing.T) {
	h := newHome(t)
	h.note("memfs.toml", "time_limit_ms = 1\ncapture = false\n") // the log might begin after the child has looked
	for i := range 400 {
		h.note(fmt.Sprint(i, ".md"), strings.Repeat(fmt.Sprintf("Crate %d is kept in the north shed.\n\n", i), 500))
	}
	out, hooksEnd, err := os.Pipe()
	h.check(err)
	defer out.Close()
	hook := h.command("hook")
	hook.Stdin, hook.Stdout, hook.Stderr = strings.NewReader(prompt("Where is crate 7 kept?")), hooksEnd, hooksEnd
	h.check(hook.Run())
	hooksEnd.Close()
	_, err = io.ReadAll(out)
	h.check(err)

	// `status` indexes nothing, so only the child can get there.
	waiting := func() int64 { return gjson.Get(h.run("status", "--json"), "added").Int() }
	if waiting() == 0 {
		t.Fatal("stdout was closed only when the index was complete")
	}
	for deadline := time.Now().Add(time.Minute); waiting() > 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("nothing completed the index")
		}
	}
}
