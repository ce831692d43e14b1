package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// An installation is a throwaway home with the memory in m/, for tests that need many processes.
type installation struct {
	*testing.T
	home string
	env  []string
}

func newInstallation(t *testing.T) *installation {
	in := &installation{T: t, home: t.TempDir()}
	in.env = append(homeVars(in.home), "MEMFS_DIR="+in.path("m"), "PATH="+os.Getenv("PATH"))
	in.check(os.Mkdir(in.path("m"), 0o755))
	return in
}

func (in *installation) path(name string) string { return filepath.Join(in.home, name) }

func (in *installation) check(err error) {
	in.Helper()
	if err != nil {
		in.Fatal(err)
	}
}

func (in *installation) command(stdin string, args ...string) *exec.Cmd {
	c := exec.Command("memfs", args...)
	c.Dir, c.Env, c.Stdin, c.Stdout, c.Stderr = in.home, in.env, strings.NewReader(stdin), new(bytes.Buffer), new(bytes.Buffer)
	return c
}

// run returns the stdout of a command that must succeed. Any goroutine may call it.
func (in *installation) run(args ...string) string {
	in.Helper()
	c := in.command("", args...)
	if err := c.Run(); err != nil {
		in.Errorf("memfs %q: %v\n%s", args, err, c.Stderr)
	}
	return fmt.Sprint(c.Stdout)
}

func promptPayload(session, prompt string) string {
	return fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":%q,"prompt_id":"1","prompt":%q}`, session, prompt)
}

// files returns the content of each file below a folder, hidden ones included.
func (in *installation) files(dir string) map[string]string {
	files := map[string]string{}
	in.check(filepath.WalkDir(in.path(dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			files[path] = string(data)
		}
		return err
	}))
	return files
}

func (in *installation) quotes() map[string]bool {
	quotes := map[string]bool{}
	for _, quote := range gjson.Get(in.run("list", "--all", "--json"), "records.#.quote").Array() {
		quotes[quote.Str] = true
	}
	return quotes
}

func inParallel(count int, work func(worker int)) {
	var all sync.WaitGroup
	for worker := range count {
		all.Go(func() { work(worker) })
	}
	all.Wait()
}

func TestParallelWritesAreAllKept(t *testing.T) {
	t.Parallel()
	const writes, processes = 200, 32
	in := newInstallation(t)
	fact := func(i int) string { return fmt.Sprintf("Crate %d holds the spare parts.", i) }
	inParallel(processes+1, func(worker int) {
		for i := worker; worker < processes && i < writes; i += processes {
			in.run("remember", fact(i))
		}
		// Meanwhile the ledger is rewritten again and again.
		for i := 0; worker == processes && i < 5; i++ {
			in.run("purge", "--yes", gjson.Get(in.run("remember", "--json", "The doomed walrus sleeps here."), "id").Str)
		}
	})
	quotes := in.quotes()
	for i := range writes {
		if !quotes[fact(i)] {
			t.Errorf("%q was lost", fact(i))
		}
	}
	for path, content := range in.files("m") {
		for line := range strings.Lines(content) {
			if !gjson.Valid(line) || strings.Contains(line, "walrus") {
				t.Errorf("%s has the row %s", path, line)
			}
		}
	}
}

// runOrKill kills a command after a time, unless it has ended by then.
func runOrKill(c *exec.Cmd, after time.Duration) (killed bool, err error) {
	if err := c.Start(); err != nil {
		return false, err
	}
	timer := time.AfterFunc(after, func() { _ = c.Process.Kill() }) // it may have just ended
	if err = c.Wait(); !timer.Stop() && err != nil && fmt.Sprint(c.Stderr) == "" {
		return true, nil
	}
	if said := fmt.Sprint(c.Stderr); err != nil || c.Args[1] == "hook" && said != "" {
		return false, fmt.Errorf("%q ends with %s: %s", c.Args, c.ProcessState, said)
	}
	return false, nil
}

func TestKillsLoseNoAcknowledgedWrite(t *testing.T) {
	t.Parallel()
	wanted := int64(1000)
	if testing.Short() {
		wanted = 100
	}
	in := newInstallation(t)
	var kills, serial atomic.Int64
	var kept, purged sync.Map
	verbs := []string{"remember", "hook", "diary", "consolidate", "remember", "hook", "purge"}
	inParallel(3, func(worker int) {
		random := rand.New(rand.NewPCG(1, uint64(worker)))
		// Each verb's span follows how long it takes here, so that kills fall all over its run and one in four finishes.
		spans := map[string]float64{}
		for kills.Load() < wanted && !t.Failed() {
			verb, fact := verbs[random.IntN(len(verbs))], fmt.Sprintf("Remember that crate %d holds the spare parts.", serial.Add(1))
			c, acknowledged := in.command("", verb, fact), &kept
			switch verb {
			case "hook":
				c = in.command(promptPayload(fact, fact), verb)
			case "consolidate":
				c, acknowledged = in.command("", verb), new(sync.Map)
			case "purge":
				fact = fmt.Sprintf("Walrus %d is doomed.", serial.Add(1))
				c, acknowledged = in.command("", verb, "--yes", gjson.Get(in.run("remember", "--json", fact), "id").Str), &purged
			}
			span := max(spans[verb], float64(5*time.Millisecond))
			killed, err := runOrKill(c, time.Duration(random.Float64()*span))
			switch {
			case err != nil:
				t.Error(err)
			case killed:
				kills.Add(1)
				spans[verb] = span * 1.08
			default:
				acknowledged.Store(fact, true)
				spans[verb] = span * 0.8
			}
		}
	})
	in.run("consolidate")
	quotes, files, writes, purges := in.quotes(), in.files("."), 0, 0
	for fact := range kept.Range {
		if writes++; !quotes[fact.(string)] {
			t.Errorf("%q was acknowledged, and lost", fact)
		}
	}
	for fact := range purged.Range {
		purges++
		for path, content := range files {
			if strings.Contains(content, fact.(string)) {
				t.Errorf("%q was purged, and is in %s", fact, path)
			}
		}
	}
	if found := in.run("search", "crate spare parts"); writes == 0 || !strings.Contains(found, "spare parts") {
		t.Errorf("after %d acknowledged writes, a search gives %q", writes, found)
	}
	t.Logf("%d kills, %d acknowledged writes, %d acknowledged purges", kills.Load(), writes, purges)
}

func TestPurgeIsCompleteWhileAnotherSessionWrites(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	var done atomic.Bool
	inParallel(2, func(worker int) {
		for i := 0; worker == 0 && !done.Load(); i++ {
			in.check(in.command(promptPayload("busy", fmt.Sprintf("Look at crate %d.", i)), "hook").Run())
		}
		for i := 0; worker == 1 && i < 12; i++ {
			session := fmt.Sprint("doomed", i)
			in.check(in.command(promptPayload(session, "I keep a walrus in the shed."), "hook").Run())
			in.run("purge", "--yes", "--session", session)
			for path, content := range in.files("m") {
				if strings.Contains(content, "walrus") {
					t.Errorf("%s still holds the text", path)
				}
			}
		}
		done.Store(true)
	})
}

func TestPurgeReachesTheDraftOfAKilledRewrite(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	id := gjson.Get(in.run("remember", "--json", "The walrus is doomed."), "id").Str
	for path, content := range in.files("m") {
		for _, draft := range []string{"." + filepath.Base(path) + "4417", ".4417.tmp"} {
			in.check(os.WriteFile(filepath.Join(filepath.Dir(path), draft), []byte(content), 0o600))
		}
	}
	in.run("purge", "--yes", id)
	for path, content := range in.files(".") {
		if strings.Contains(content, "walrus") {
			t.Errorf("%s still holds the text", path)
		}
	}
}

func TestTheJudgesLimitsAreExactAcrossProcesses(t *testing.T) {
	t.Parallel()
	const processes = 16
	// askAtOnce returns how many calls arrived, and the account afterwards.
	askAtOnce := func(in *installation, j *fakeJudge) (int, gjson.Result) {
		inParallel(processes, func(int) { in.run("recall", "When is the boiler serviced?") })
		j.Lock()
		defer j.Unlock()
		return len(j.requests), gjson.Parse(in.run("judge", "status", "--json"))
	}
	setUp := func(t *testing.T, fault string, settings ...string) (*installation, *fakeJudge) {
		in, j := newInstallation(t), startFakeJudge()
		t.Cleanup(j.Close)
		in.env, j.fault = append(in.env, "OPENROUTER_API_KEY=dummy", "MEMFS_NOW=2027-05-01T10:00:00Z"), fault
		in.check(os.WriteFile(in.path("m/home.md"), []byte("The boiler is serviced in May.\n"), 0o644))
		in.check(writeMachineConfig(in.home, j.config(append(settings, "enabled = true")...)))
		in.run("index")
		return in, j
	}
	t.Run("calls", func(t *testing.T) {
		if calls, account := askAtOnce(setUp(t, "", "daily_calls = 5")); calls != 5 || account.Get("calls").Int() != 5 {
			t.Errorf("%d calls arrived, and the account is %s", calls, account)
		}
	})
	t.Run("money", func(t *testing.T) {
		// With no usage in the answer, each call costs what was reserved: a dollar for each byte.
		in, j := setUp(t, "no-usage", "usd_per_million_tokens = 1e6", "daily_usd = 1500")
		calls, account := askAtOnce(in, j)
		if spent := account.Get("spent_usd").Float(); calls < 2 || spent > 1500 || spent+spent/float64(calls) <= 1500 {
			t.Errorf("%d calls arrived, and the account is %s", calls, account)
		}
	})
	t.Run("breaker", func(t *testing.T) {
		// It opens only if no failure goes uncounted.
		in, j := setUp(t, "500", fmt.Sprint("breaker_failures = ", processes))
		if calls, account := askAtOnce(in, j); calls != processes || !account.Get("open_until").Exists() {
			t.Errorf("%d calls arrived, and the account is %s", calls, account)
		}
		if calls, _ := askAtOnce(in, j); calls != processes {
			t.Errorf("%d calls passed the open breaker", calls-processes)
		}
	})
}
