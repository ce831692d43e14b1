package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// A fakeJudge speaks OpenRouter's decisions protocol on loopback.
type fakeJudge struct {
	*httptest.Server
	connections atomic.Int64

	sync.Mutex
	// fault is a status, or one of the words in ServeHTTP.
	fault string
	// likes matches the memories that are relevant, worth keeping or superseded.
	likes      *regexp.Regexp
	confidence float64
	// requests has a line for each: path, authorization and body.
	requests []string
}

func startFakeJudge() *fakeJudge {
	j := &fakeJudge{likes: regexp.MustCompile(""), confidence: 0.9}
	j.Server = httptest.NewUnstartedServer(j)
	j.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			j.connections.Add(1)
		}
	}
	j.Start()
	return j
}

func (j *fakeJudge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	j.Lock()
	j.requests = append(j.requests, fmt.Sprintf("%s %s %s %s", r.Method, r.URL.Path, r.Header.Get("Authorization"), strings.TrimSpace(string(body))))
	fault, answer := j.fault, map[string]any{"answers": j.answers(gjson.ParseBytes(body)), "usage": map[string]any{"input_tokens": 2000, "cost": 0.001}}
	j.Unlock()
	switch fault {
	case "":
	case "reset":
		if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_ = connection.(*net.TCPConn).SetLinger(0)
			connection.Close()
		}
		return
	case "hang":
		<-r.Context().Done()
		return
	case "malformed":
		fmt.Fprint(w, `{"answers": {"m1": `)
		return
	case "no-answers":
		delete(answer, "answers")
	case "no-usage":
		delete(answer, "usage")
	default:
		status, _ := strconv.Atoi(fault)
		w.Header().Set("Location", j.URL+"/elsewhere")
		w.WriteHeader(status)
		answer = map[string]any{"error": map[string]any{"code": status, "message": "could not take " + r.Header.Get("Authorization") + string(body)}}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (j *fakeJudge) answers(request gjson.Result) map[string]any {
	answers := map[string]any{}
	for name, question := range request.Get("questions").Map() {
		if question.Get("type").Str == "noul" {
			probability := 0.1
			if j.likes.MatchString(request.Get("state.memories."+name).Str + request.Get("state.new_memory").Str) {
				probability = 0.9
			}
			answers[name] = map[string]any{"type": "noul", "noul": probability}
			continue
		}
		choice := "none"
		for label, memory := range question.Get("criteria").Map() {
			if label != "none" && j.likes.MatchString(memory.Str) {
				choice = label
			}
		}
		answers[name] = map[string]any{"type": "choice", "choice": choice, "confidence": j.confidence}
	}
	return answers
}

// config is a machine config that names the fake, with further lines of the [judge] table.
func (j *fakeJudge) config(lines ...string) []byte {
	return fmt.Appendf(nil, "[judge]\nendpoint = %q\n%s\n", j.URL+"/decisions", strings.Join(lines, "\n"))
}

var scriptJudges sync.Map

// judge config LINE…        writes a machine config that names this script's fake judge
// judge fault [FAULT]       makes it fail, or work again
// judge likes REGEXP [CONFIDENCE]
// judge calls N             checks the number of requests since the last check, and prints them
// judge untouched           checks that nothing has ever connected
func steerJudge(ts *testscript.TestScript, _ bool, args []string) {
	known, ok := scriptJudges.Load(ts)
	if !ok {
		known = startFakeJudge()
		scriptJudges.Store(ts, known)
		ts.Defer(known.(*fakeJudge).Close)
	}
	j := known.(*fakeJudge)
	j.Lock()
	defer j.Unlock()
	switch args[0] {
	case "config":
		ts.Check(writeMachineConfig(ts.Getenv("WORK"), j.config(args[1:]...)))
	case "fault":
		j.fault = strings.Join(args[1:], "")
	case "likes":
		if j.likes = regexp.MustCompile(args[1]); len(args) > 2 {
			j.confidence, _ = strconv.ParseFloat(args[2], 64)
		}
	case "calls":
		requests := j.requests
		j.requests = nil
		if fmt.Fprintln(ts.Stdout(), strings.Join(requests, "\n")); !regexp.MustCompile("^(?:" + args[1] + ")$").MatchString(strconv.Itoa(len(requests))) {
			ts.Fatalf("the judge had %d calls", len(requests))
		}
	case "untouched":
		if n := j.connections.Load(); n > 0 {
			ts.Fatalf("the judge had %d connections", n)
		}
	default:
		ts.Fatalf("unknown step %s", args[0])
	}
}

// writeMachineConfig serves every system: macOS keeps the config below the home folder, whatever the environment says.
func writeMachineConfig(home string, config []byte) error {
	for _, dir := range []string{"config/memfs", "Library/Application Support/memfs"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(home, dir, "config.toml"), config, 0o644); err != nil {
			return err
		}
	}
	return nil
}
