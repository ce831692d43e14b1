package tools_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memfs"
	"memfs/archive"
	"memfs/cmd/memfs/internal/tools"
	"memfs/consolidate"
	"memfs/internal/state"
)

// appenderVariable makes the test binary another session, which writes to that folder until its stdin closes.
const appenderVariable = "MEMFS_TEST_APPEND"

func TestMain(m *testing.M) {
	if dir := os.Getenv(appenderVariable); dir != "" {
		appendUntilStopped(dir)
	}
	home, err := os.MkdirTemp("", "memfs-test")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData", "AppData"} {
		os.Setenv(name, home)
	}
	m.Run()
}

func appendUntilStopped(dir string) {
	go func() {
		_, _ = io.ReadAll(os.Stdin)
		os.Exit(0)
	}()
	m, err := memfs.Open(dir)
	for i := 0; err == nil; i++ {
		event := memfs.Event{Kind: memfs.ToolReturned, Session: "busy", Cwd: "/c", ID: fmt.Sprint(i), Tool: "Bash", Text: "ok"}
		_, err = m.Handle(context.Background(), event)
		time.Sleep(20 * time.Millisecond)
	}
	log.Panic(err)
}

// A fact is known in any text by its label, and the replies that came from it by theirs.
type fact struct {
	thing, label, project string
	replies               []string
}

type machine struct {
	*memfs.Memory
	// has holds the labels of the facts and replies that reached it, and purged those of the facts that it knows to be purged.
	has, purged map[string]bool
}

type world struct {
	*rapid.T
	machines []*machine
	facts    []*fact
	serial   int
}

var (
	ctx      = context.Background()
	projects = []string{"/a", "/b"}
	things   = strings.Fields("canoe kettle ladder tent violin saddle anvil barrel chisel drum easel funnel goblet hammock")
)

func (w *world) check(_ any, err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) next(format string) string {
	w.serial++
	return fmt.Sprintf(format, w.serial)
}

func (w *world) machine() *machine { return w.machines[rapid.IntRange(0, 1).Draw(w.T, "machine")] }

func (w *world) newFact(m *machine, project string) (*fact, string) {
	f := &fact{thing: things[len(w.facts)%len(things)] + strings.Repeat("x", len(w.facts)/len(things)), label: w.next("q%dz"), project: project}
	w.facts, m.has[f.label] = append(w.facts, f), true
	return f, fmt.Sprintf("Remember that the %s is tagged %s.", f.thing, f.label)
}

func (w *world) hook(m *machine, e memfs.Event) string {
	response, err := m.Handle(ctx, e)
	w.check(nil, err)
	return response.Context
}

// answer ends an exchange with words that have nothing in common with the fact.
func (w *world) answer(m *machine, f *fact, session, project string) {
	reply := w.next("r%dz")
	w.hook(m, memfs.Event{Kind: memfs.Replied, Session: session, Cwd: project, Text: "Think of " + reply + "."})
	f.replies, m.has[reply] = append(f.replies, reply), true
}

// tool returns an error as its text, since a model may well name what it cannot change.
func tool(m *machine, project, name string, arguments map[string]any) string {
	t, _ := tools.Named(name)
	answer, err := t.Run(ctx, m.ForModel(project, ""), archive.Encode(arguments))
	return fmt.Sprint(answer, err)
}

func (w *world) records(m *machine) []memfs.Record {
	records, err := m.List(ctx, memfs.ListOptions{All: true})
	w.check(nil, err)
	return records
}

func (w *world) onRecord(act func(*machine, memfs.Record)) func(*rapid.T) {
	return func(t *rapid.T) {
		m := w.machine()
		if records := w.records(m); len(records) > 0 {
			slices.SortFunc(records, func(a, b memfs.Record) int { return strings.Compare(a.Quote, b.Quote) })
			act(m, records[rapid.IntRange(0, len(records)-1).Draw(t, "record")])
		}
	}
}

func (w *world) actions() map[string]func(*rapid.T) {
	project := func() string { return rapid.SampledFrom(projects).Draw(w.T, "project") }
	return map[string]func(*rapid.T){
		"say": func(*rapid.T) {
			m, session := w.machine(), w.next("s%d")
			f, words := w.newFact(m, project())
			w.hook(m, memfs.Event{Kind: memfs.Prompted, Session: session, Cwd: f.project, Text: words})
			w.answer(m, f, session, f.project)
		},
		"remember": func(*rapid.T) {
			m := w.machine()
			f, words := w.newFact(m, project())
			tool(m, f.project, "remember", map[string]any{"text": words})
		},
		"reply": w.onRecord(func(m *machine, r memfs.Record) {
			f, session := w.factsIn(r.Quote)[0], w.next("s%d")
			given := w.hook(m, memfs.Event{Kind: memfs.Prompted, Session: session, Cwd: f.project, Text: "How is the " + f.thing + " tagged?"})
			if strings.Contains(given, f.label) && r.SourceID != "merge" && r.Status == consolidate.Active {
				w.answer(m, f, session, f.project)
			}
		}),
		"correct": w.onRecord(func(m *machine, r memfs.Record) {
			_, words := w.newFact(m, r.Project)
			tool(m, r.Project, "remember", map[string]any{"text": words, "supersedes": r.ID})
		}),
		"forget": w.onRecord(func(m *machine, r memfs.Record) {
			from := project()
			answer := tool(m, from, "forget", map[string]any{"id": r.ID})
			if strings.Contains(answer, "forgotten") != (from == r.Project) {
				w.Fatalf("%s forgets a record of %s: %s", from, r.Project, answer)
			}
		}),
		"restore": w.onRecord(func(m *machine, r memfs.Record) { w.check(m.Restore(ctx, r.ID, false)) }),
		"merge": w.onRecord(func(m *machine, r memfs.Record) {
			records := w.records(m)
			tool(m, r.Project, "merge", map[string]any{"ids": []string{r.ID, records[len(records)-1].ID}})
		}),
		"purge": w.onRecord(func(m *machine, r memfs.Record) {
			w.check(m.Purge(ctx, memfs.PurgeOptions{ID: r.ID}))
			for _, f := range w.factsIn(r.Quote) {
				m.purged[f.label] = true
			}
		}),
		"import": func(*rapid.T) {
			w.unite(w.machine(), func(to, from *machine) {
				w.check(to.Import(ctx, memfs.ImportOptions{Paths: []string{from.Dir()}}))
			})
		},
		"sync": func(*rapid.T) { w.unite(w.machine(), w.copyLogs) },
		"":     func(*rapid.T) { w.inspect(w.machine()) },
	}
}

func (w *world) factsIn(text string) []*fact {
	return slices.DeleteFunc(slices.Clone(w.facts), func(f *fact) bool { return !strings.Contains(text, f.label) })
}

func (w *world) unite(to *machine, carry func(to, from *machine)) {
	from := w.machines[1-slices.Index(w.machines, to)]
	carry(to, from)
	maps.Copy(to.has, from.has)
	maps.Copy(to.purged, from.purged)
}

// copyLogs takes the other machine's own logs, as a sync that keeps the newer file does.
func (w *world) copyLogs(to, from *machine) {
	writer, err := state.Of(from.Dir()).Writer()
	w.check(nil, err)
	for name, content := range w.files(from) {
		if strings.Contains(name, writer) {
			w.check(nil, archive.WriteFile(filepath.Join(to.Dir(), name), []byte(content)))
		}
	}
}

func (w *world) files(m *machine) map[string]string {
	files := map[string]string{}
	w.check(nil, fs.WalkDir(os.DirFS(m.Dir()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(m.Dir(), name))
			files[name] = string(data)
		}
		return err
	}))
	return files
}

// told returns all that a model in a project can get: unasked for history, and with it.
func (w *world) told(m *machine, project string, records []memfs.Record) (current, history string) {
	m.Settings.Capture = false
	defer func() { m.Settings.Capture = true }()
	session := w.next("probe%d")
	current = w.hook(m, memfs.Event{Kind: memfs.SessionStarted, Session: session, Cwd: project}) + tool(m, project, "list", nil)
	for _, f := range w.facts {
		for _, question := range append([]string{f.thing + " tagged " + f.label}, f.replies...) {
			current += w.hook(m, memfs.Event{Kind: memfs.Prompted, Session: session, Cwd: project, Text: question})
			current += tool(m, project, "recall", map[string]any{"query": question})
			result, err := m.Recall(ctx, question, memfs.RecallOptions{Cwd: project})
			w.check(nil, err)
			current += string(archive.Encode(result))
		}
	}
	w.hook(m, memfs.Event{Kind: memfs.Replied, Session: session, Cwd: project})
	history = tool(m, project, "list", map[string]any{"all": true})
	for _, r := range records {
		history += tool(m, project, "view", map[string]any{"id": r.ID})
	}
	return current, history
}

func (w *world) inspect(m *machine) {
	records := w.records(m)
	var export strings.Builder
	w.check(nil, m.Export(ctx, &export))
	owners := export.String()
	current, history := map[string]string{}, map[string]string{}
	for _, project := range projects {
		current[project], history[project] = w.told(m, project, records)
	}
	for _, f := range w.facts {
		statuses := map[string]bool{}
		for _, r := range records {
			statuses[r.Status] = statuses[r.Status] || strings.Contains(r.Quote, f.label)
		}
		for _, label := range append([]string{f.label}, f.replies...) {
			found, err := m.Search(ctx, label, memfs.SearchOptions{Retired: true})
			w.check(nil, err)
			kept := m.has[label] && !m.purged[f.label]
			if strings.Contains(string(archive.Encode(found)), label) != kept || strings.Contains(owners, label) != kept {
				w.Fatalf("%s of %s should be kept: %t", label, f.label, kept)
			}
			for _, project := range projects {
				holds := project == f.project && statuses[consolidate.Active]
				isHistory := project == f.project && statuses[consolidate.Superseded] && label == f.label
				if !holds && (strings.Contains(current[project], label) || !isHistory && strings.Contains(history[project], label)) {
					w.Fatalf("%s is told %s of %s in %s, which is %v", project, label, f.label, f.project, statuses)
				}
				if holds && label == f.label && !strings.Contains(current[project], label) {
					w.Fatalf("%s is not told %s", project, label)
				}
			}
		}
	}
}

func TestHiddenTextNeverAppearsAndNothingElseIsLost(t *testing.T) {
	if !slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-rapid.") }) {
		for name, value := range map[string]string{"seed": "1", "checks": "6", "steps": "16", "nofailfile": "true"} {
			if err := flag.Set("rapid."+name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, func(rt *rapid.T) {
		w := &world{T: rt}
		for range 2 {
			m, err := memfs.Open(t.TempDir())
			w.check(nil, err)
			defer m.Close()
			m.Settings.TimeLimitMS = 4000
			w.machines = append(w.machines, &machine{m, map[string]bool{}, map[string]bool{}})
			w.hook(w.machines[len(w.machines)-1], memfs.Event{Kind: memfs.Prompted, Cwd: "/c", Text: "Hello."})
		}
		appender := exec.Command(os.Args[0])
		appender.Env = append(os.Environ(), appenderVariable+"="+w.machines[0].Dir())
		stop, err := appender.StdinPipe()
		w.check(nil, errors.Join(err, appender.Start()))
		defer func() { w.check(nil, errors.Join(stop.Close(), appender.Wait())) }()
		rt.Repeat(w.actions())
		for _, m := range slices.Concat(w.machines, w.machines, w.machines[:1]) {
			w.unite(m, w.copyLogs)
			w.check(m.Consolidate(ctx, memfs.ConsolidateOptions{}))
		}
		for _, m := range w.machines {
			w.inspect(m)
			all := fmt.Sprint(w.files(m))
			for _, f := range w.facts {
				if m.purged[f.label] && slices.ContainsFunc(append(f.replies, f.label), func(l string) bool { return strings.Contains(all, l) }) {
					w.Fatalf("%s or a reply to it is still in a file", f.label)
				}
			}
		}
	})
}
