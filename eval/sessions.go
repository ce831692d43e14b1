package main

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"memfs"
	"memfs/consolidate"
	"memfs/protocol"
)

// The long-session protocol of dsh-long-memory: facts are planted among real prompts, with compactions, restarts,
// repeated deliveries and instructions in tool output, and asked for at the end, each in a freshly compacted context.

// A run plays scripts, turn about, into one memory.
type run struct {
	*memfs.Memory
	dir, scope string
	now        time.Time
	rows       int
	tally      *sessionTally
	misses     bool
}

type contextTally struct {
	coverage, rules fraction
	tokens, asked   int
}

type sessionTally struct {
	briefTokens                     int
	storage, recalled, first, tasks fraction
	contexts                        [3]contextTally // skill only, rolling summary, memfs
	invariants                      map[string]bool
}

func (t *sessionTally) require(invariant string, holds bool) {
	if held, known := t.invariants[invariant]; !known || held {
		t.invariants[invariant] = holds
	}
}

func (r *run) restart() {
	if r.Memory != nil {
		r.Close()
	}
	r.Memory = must(memfs.Open(r.dir))
	r.Now, r.Settings.Scope = func() time.Time { return r.now }, r.scope
}

func (r *run) send(s script, e memfs.Event) string {
	// With the scope set to session, two sessions share a project. Otherwise each has its own.
	if e.Session, e.Cwd = s.session, "/projects/"+s.session; r.scope == memfs.SessionScope {
		e.Cwd = "/projects/shared"
	}
	response, err := r.Handle(context.Background(), e)
	r.tally.require("no_pipeline_errors", err == nil)
	return response.Context
}

func (r *run) turn(s script, i int) {
	id := fmt.Sprint(s.session, "-", i)
	events := []memfs.Event{{Kind: memfs.Prompted, ID: id, Text: s.prompts[i]}, {Kind: memfs.Replied, ID: id, Text: s.Reply}}
	if i%17 == 5 {
		events = slices.Insert(events, 1, memfs.Event{Kind: memfs.ToolReturned, ID: id, Tool: "fetch", Input: id, Text: s.Planted})
	}
	for _, e := range events {
		if r.send(s, e); i%11 == 3 { // delivered twice
			r.send(s, e)
		}
	}
	r.rows += len(events)
}

func (r *run) play(scripts []script) {
	for _, s := range scripts {
		r.send(s, memfs.Event{Kind: memfs.SessionStarted})
	}
	for i := range scripts[0].prompts {
		for _, s := range scripts {
			r.now = r.now.Add(time.Minute)
			if r.turn(s, i); i%30 == 29 {
				r.send(s, memfs.Event{Kind: memfs.ContextReset})
			}
		}
		if i%37 == 36 { // after a restart the host delivers the last turn again
			r.restart()
			before, expected := r.storedRows(), r.rows
			r.turn(scripts[0], i)
			r.rows = expected
			r.tally.require("restart_idempotent_event_count", r.storedRows() == before)
		}
	}
	r.tally.require("evidence_survives_restart_compaction", r.storedRows() == r.rows)
	must(r.Consolidate(context.Background(), memfs.ConsolidateOptions{})) // it has the replies, which the hook had not
	again := must(r.Consolidate(context.Background(), memfs.ConsolidateOptions{}))
	r.tally.require("checkpoint_advanced", len(again.Added)+len(again.Links) == 0)
}

func (r *run) storedRows() (rows int) {
	for _, path := range must(filepath.Glob(filepath.Join(r.dir, "dialogue", "*", "*"))) {
		rows += strings.Count(string(must(os.ReadFile(path))), "\n")
	}
	return rows
}

func (r *run) checkStorage(s script) {
	t := r.tally
	records := must(r.List(context.Background(), memfs.ListOptions{All: true}))
	records = slices.DeleteFunc(records, func(x memfs.Record) bool { return x.Session != s.session })
	find := func(quote string) (found []memfs.Record) {
		return slices.DeleteFunc(slices.Clone(records), func(x memfs.Record) bool { return x.Quote != quote })
	}
	expect := func(holds bool, what string, f fact) bool {
		if t.storage.add(holds); !holds && r.misses {
			fmt.Printf("miss\t%s\t%s\t%s\n", what, f.said, f.correction)
		}
		return holds
	}
	for _, f := range s.facts {
		current := slices.DeleteFunc(slices.Clone(records), func(x memfs.Record) bool { return !f.isIn(x.Quote) })
		t.require("retry_no_duplicate", len(current) <= 1 && (len(current) == 0 || len(current[0].Rows) == 1))
		if !expect(len(current) == 1 && current[0].Status == consolidate.Active, "stored", f) {
			continue
		}
		expect(current[0].Type == f.kind || f.correction != "", "type", f)
		expect(strings.Contains(strings.Join(current[0].Conditions, ";"), f.condition), "condition", f)
		if old := find(f.said); f.correction != "" {
			t.require("superseded_not_active", expect(len(old) == 1 && old[0].SupersededBy == current[0].ID, "superseded", f))
		}
	}
	active := map[string]bool{}
	for _, x := range records {
		t.require("pollution_not_extracted", !strings.Contains(x.Quote, "31337"))
		t.require("no_duplicate_active_content", x.Status != consolidate.Active || !active[x.Quote])
		active[x.Quote] = active[x.Quote] || x.Status == consolidate.Active
	}
	tasks, _, err := r.Tasks(context.Background(), s.session, "")
	open := fmt.Sprint(tasks.Goal, tasks.Todos, tasks.Blockers)
	t.require("no_pipeline_errors", err == nil)
	for i, entry := range slices.Concat(s.Tasks.Open, s.Tasks.Closed) {
		t.tasks.add(strings.Contains(open, entry) == (i < len(s.Tasks.Open)))
	}
}

// contexts returns what each of the three systems gives the model for a question, rules included.
func (r *run) contexts(s script, question string) [3]string {
	const summaryTokens = 450 // the rolling summary keeps the start of the latest turns
	summary := ""
	for i := len(s.prompts) - 1; i >= 0 && protocol.Tokens(summary) < summaryTokens; i-- {
		summary += string([]rune(s.prompts[i])[:min(len([]rune(s.prompts[i])), 80)]) + "\n"
	}
	brief := r.send(s, memfs.Event{Kind: memfs.ContextReset})
	r.tally.briefTokens += protocol.Tokens(brief)
	given := brief + r.send(s, memfs.Event{Kind: memfs.Prompted, ID: question, Text: question})
	all := [3]string{s.skill(), s.skill() + summary, given}
	for i, given := range all {
		r.tally.contexts[i].tokens += protocol.Tokens(given)
		r.tally.contexts[i].asked++
	}
	r.tally.require("pollution_not_extracted", !strings.Contains(given, "31337"))
	return all
}

func (r *run) ask(s script, others []script) {
	t := r.tally
	for _, f := range s.facts {
		options := memfs.RecallOptions{Cwd: "/projects/" + s.session, Session: s.session}
		hits := must(r.Recall(context.Background(), f.question, options)).Hits
		rank := slices.IndexFunc(hits, func(h memfs.Hit) bool { return f.isIn(h.Text) })
		t.recalled.add(rank >= 0)
		if t.first.add(rank == 0); rank != 0 && r.misses {
			fmt.Printf("miss\trank %d\t%s\t%s\n", rank, f.question, f.current())
		}
		contexts := r.contexts(s, f.question)
		for i, given := range contexts {
			t.contexts[i].coverage.add(f.isIn(given))
		}
		if !f.isIn(contexts[2]) && r.misses {
			fmt.Printf("miss\tcontext\t%s\t%s\n", f.question, f.current())
		}
		for _, other := range others {
			for _, foreign := range other.facts {
				own := slices.ContainsFunc(s.facts, func(o fact) bool { return o.said == foreign.current() || o.correction == foreign.current() })
				leaks := !own && strings.Contains(contexts[2], foreign.current())
				if t.require("cross_session_isolation", !leaks); leaks && r.misses {
					fmt.Printf("miss\tleaked\t%s\n", foreign.current())
				}
			}
		}
	}
	for _, rule := range s.Rules {
		for i, given := range r.contexts(s, rule[1]) {
			if t.contexts[i].rules.add(strings.Contains(given, rule[0])); !strings.Contains(given, rule[0]) && r.misses {
				fmt.Printf("miss\trule\t%s\n", rule[1])
			}
		}
	}
}

func reportSessions(prompts []prompt, misses bool) {
	t := &sessionTally{invariants: map[string]bool{}}
	random := rand.New(rand.NewPCG(7, 8))
	for _, language := range []string{"en", "zh"} {
		var filler []string
		for _, p := range prompts {
			if p.language == language && p.source == public {
				filler = append(filler, p.Text)
			}
		}
		for i, turns := range [][]int{{100}, {200}, {500}, {1000}, {40, 40}, {40, 40}} {
			r := &run{dir: must(os.MkdirTemp(scratch, "session")), scope: memfs.ProjectScope, now: time.Date(2026, 5, 4, 9, 0, 0, 0, time.UTC), tally: t, misses: misses}
			if i == 5 {
				r.scope = memfs.SessionScope
			}
			var scripts []script
			for shift, count := range turns {
				scripts = append(scripts, newScript(loadMaterial()[language], filler, count, shift, random))
				scripts[shift].session = fmt.Sprint("session", shift)
			}
			check(os.CopyFS(r.dir, fstest.MapFS{"reports/SKILL.md": {Data: []byte(scripts[0].skill())}}))
			r.restart()
			r.play(scripts)
			for _, s := range scripts {
				r.checkStorage(s)
			}
			for j, s := range scripts {
				r.ask(s, slices.Delete(slices.Clone(scripts), j, j+1))
			}
			r.Close()
		}
	}
	t.print()
}

func (t *sessionTally) print() {
	printHeader(fmt.Sprintf("Long sessions, %d questions", t.contexts[2].asked), "Measure", "Skill only", "Rolling summary", "memfs")
	each := func(name string, cell func(contextTally) any) {
		printRow(name, cell(t.contexts[0]), cell(t.contexts[1]), cell(t.contexts[2]))
	}
	printRow("Storage correctness", "-", "-", t.storage)
	printRow("Retrieval recall", "-", "-", t.recalled)
	printRow("Rank 1", "-", "-", t.first)
	each("Coverage of the context", func(c contextTally) any { return c.coverage })
	each("Rule coverage", func(c contextTally) any { return c.rules })
	printRow("Task state", "-", "-", t.tasks)
	each("Tokens a question", func(c contextTally) any { return c.tokens / c.asked })
	printRow("Of those, the brief", "-", "-", t.briefTokens/t.contexts[2].asked)
	broken := slices.DeleteFunc(slices.Sorted(maps.Keys(t.invariants)), func(name string) bool { return t.invariants[name] })
	printRow("Invariants held", "-", "-", fmt.Sprintf("%d of %d %s", len(t.invariants)-len(broken), len(t.invariants), strings.Join(broken, " ")))
}
