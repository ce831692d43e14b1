package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memfs"
	"memfs/consolidate"
	"memfs/internal/parallel"
)

// A correctionCase is a statement and a later message, which corrects it or only looks as if it did.
type correctionCase struct {
	ID       string   `json:"id"`
	Language string   `json:"lang"`
	Kind     string   `json:"kind"`
	Via      string   `json:"via"`
	Before   []string `json:"before"`
	Others   []string `json:"others"`
	Adjacent bool     `json:"adjacent"`
	After    string   `json:"after"`
	Question string   `json:"question"`
}

func (c correctionCase) corrects() bool { return c.Kind == "correction" }

func loadCorrections(pattern string) (cases []correctionCase) {
	for _, path := range must(filepath.Glob(filepath.Join("eval/testdata/corrections", pattern))) {
		cases = append(cases, readRows[correctionCase](path)...)
	}
	return cases
}

// An outcome is what became of a case, played through the hook or the diary in a memory of its own.
type outcome struct{ retired, conflict, newShown, oldAlone, otherRetired bool }

func (c correctionCase) play() (o outcome) {
	ctx, dir := context.Background(), must(os.MkdirTemp(scratch, "case"))
	m := must(memfs.Open(dir))
	defer m.Close()
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	m.Now = func() time.Time { return now }
	say := func(session, words string) {
		if now = now.Add(time.Minute); c.Via == "diary" {
			must(m.Diary(ctx, words))
		} else {
			must(m.Handle(ctx, memfs.Event{Kind: memfs.Prompted, Session: session, Text: words}))
		}
	}
	for _, other := range c.Others {
		say("others", other)
	}
	say("first", c.Before[0])
	if c.Adjacent {
		say("first", c.After)
	} else {
		now = now.AddDate(0, 0, 5)
		say("later", c.After)
	}
	must(m.Consolidate(ctx, memfs.ConsolidateOptions{}))
	for _, r := range must(m.List(ctx, memfs.ListOptions{All: true})) {
		if r.Quote == c.Before[0] {
			o.retired, o.conflict = r.Status != consolidate.Active, len(r.Conflicts) > 0
		}
		o.otherRetired = o.otherRetired || slices.Contains(c.Others, r.Quote) && r.Status != consolidate.Active
	}
	hits := must(m.Recall(ctx, c.Question, memfs.RecallOptions{})).Hits
	o.newShown = slices.ContainsFunc(hits, func(h memfs.Hit) bool { return strings.Contains(c.After, h.Text) })
	o.oldAlone = !o.newShown && slices.ContainsFunc(hits, func(h memfs.Hit) bool { return h.Text == c.Before[0] })
	return o
}

// reportCorrections measures on the cases that the rules were made with, and on those that were kept unseen.
func reportCorrections(prompts []prompt, brief, misses bool) {
	printHeader("Corrections", "Cases", "Corrections", "Retired", "New statement recalled", "Old one alone", "Look-alikes", "Wrongly retired", "Wrongly shown as a conflict", "Bystanders retired")
	for _, part := range []string{"seen", "seen-2", "seen-3", "unseen"}[:4-one(brief)] {
		cases := loadCorrections(part + ".jsonl")
		var retired, shown, alone, wrong, wrongConflicts, bystanders fraction
		for i, o := range parallel.Map(cases, func(c correctionCase) outcome { return c.play() }) {
			c := cases[i]
			if bystanders.add(o.otherRetired); c.corrects() {
				retired.add(o.retired)
				shown.add(o.newShown)
				alone.add(o.oldAlone)
			} else {
				wrong.add(o.retired)
				wrongConflicts.add(o.conflict)
			}
			if misses && part != "unseen" && (o.retired && !c.corrects() || o.otherRetired || c.corrects() && !o.newShown) {
				fmt.Printf("miss\t%s\t%+v\t%s => %s\n", c.Kind, o, c.Before[0], c.After)
			}
		}
		printRow(part, shown.whole, retired, shown, alone, wrong.whole, wrong.part, wrongConflicts.part, bystanders.part)
	}
	reportNoise(prompts, misses)
}

// reportNoise counts the off-topic prompts that leave a record.
func reportNoise(prompts []prompt, misses bool) {
	ctx, m := context.Background(), must(memfs.Open(must(os.MkdirTemp(scratch, "noise"))))
	defer m.Close()
	for i, p := range prompts {
		must(m.Handle(ctx, memfs.Event{Kind: memfs.Prompted, Session: fmt.Sprint(i), Text: p.Text}))
	}
	must(m.Consolidate(ctx, memfs.ConsolidateOptions{}))
	recorded, shares := map[string]string{}, map[string]*fraction{}
	for _, r := range must(m.List(ctx, memfs.ListOptions{All: true})) {
		for _, row := range r.Rows {
			recorded[row.Session] = r.Quote
		}
	}
	for i, p := range prompts {
		name, quote := p.source+", "+p.language, recorded[fmt.Sprint(i)]
		if shares[name] == nil {
			shares[name] = new(fraction)
		}
		if shares[name].add(quote != ""); misses && quote != "" {
			fmt.Printf("noise\t%.120q\t%.100q\n", quote, p.Text)
		}
	}
	printHeader("Off-topic prompts that leave a record", "Prompts", "Share")
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		printRow(name, shares[name])
	}
}
