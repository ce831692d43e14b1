package main

import (
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memfs"
	"memfs/internal/host"
)

// Past these the hook gives up in silence. Hosts send their event at once, and are set up to wait
// five seconds for the answer, or a minute after a reply, whose checks may run a command.
const (
	inputWait  = time.Second
	answerWait = 4 * time.Second
	checkWait  = 55 * time.Second
)

// hookCommand is here for the help text; hookCall takes the real calls.
func hookCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer a host's event on stdin",
		Long:  "Answer a host's event, given as JSON on stdin.\nIt prints the host's own shape or nothing, and always exits 0.",
		Run:   func(*cobra.Command, []string) {},
	}
	command.Flags().String("host", "", "the `name` of the host that calls (default: Claude Code, Codex or Gemini CLI, by the event)")
	return command
}

// hookCall recognises `memfs [flags] hook [anything]`. A wrong flag must not fail, as that would block the prompt.
func hookCall(args []string) (flags map[string]string, ok bool) {
	flags = map[string]string{}
	for i := 0; i < len(args); i++ {
		name, value, hasValue := strings.Cut(args[i], "=")
		switch {
		case name == "--dir" || name == "--host":
			if !hasValue && i+1 < len(args) {
				i++
				value = args[i]
			}
			flags[name] = value
		case !ok && !strings.HasPrefix(name, "-"):
			if ok = args[i] == "hook"; !ok {
				return nil, false
			}
		}
	}
	return flags, ok && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

func runHook(dir, hostName string) {
	// A panic exits with 2, which hosts take as "block this prompt". A crash by signal they pass over.
	debug.SetTraceback("crash")
	debug.SetGCPercent(400)
	ignoreBrokenPipe()
	defer func() {
		if failure := recover(); failure != nil {
			note("hook: %v", failure)
		}
	}()
	giveUp := time.AfterFunc(inputWait, func() { os.Exit(0) })
	payload := host.ReadPayload(os.Stdin)
	giveUp.Reset(answerWait)
	call, ok := host.ParseCall(hostName, payload)
	if !ok {
		return
	}
	if call.Kind == memfs.Replied {
		giveUp.Reset(checkWait)
	}
	answered := false
	defer func() {
		if unprompted := call.Answer(memfs.Response{}); !answered && unprompted != nil {
			os.Stdout.Write(unprompted) // a host that does not get it goes on all the same
		}
	}()
	m, err := open(dir)
	if err == nil {
		var response memfs.Response
		call.Deliver = func(r memfs.Response) error {
			answered = true
			return writeAnswer(call.Answer(r))
		}
		response, err = m.Handle(context.Background(), call.Event)
		if response.Notice != "" {
			note("check failed: %s", strings.TrimSpace(response.Notice))
		}
	}
	if err != nil {
		note("hook: %v", err)
	}
}

// writeAnswer fails if nobody is listening. Go puts the null device in place of a stdout that is closed.
// Windows does not, and there SameFile takes any pipe for that device.
func writeAnswer(answer []byte) error {
	out, outErr := os.Stdout.Stat()
	null, nullErr := os.Stat(os.DevNull)
	if runtime.GOOS != "windows" && outErr == nil && nullErr == nil && os.SameFile(out, null) {
		return errors.New("the host is not reading the answer")
	}
	_, err := os.Stdout.Write(answer)
	return err
}
