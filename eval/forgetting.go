package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"memfs"
	"memfs/internal/parallel"
)

// A forgettingCase is some messages and a request, which asks to forget one of them or, at -1, only looks as if it did.
type forgettingCase struct {
	Said    []string `json:"said"`
	Request string   `json:"request"`
	Forgets int      `json:"forgets"`
}

// A player says things to a new memory, a minute apart.
type player struct {
	*memfs.Memory
	dir string
	now time.Time
}

func newPlayer() *player {
	p := &player{dir: must(os.MkdirTemp(scratch, "case")), now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	p.Memory = must(memfs.Open(p.dir))
	p.Now = func() time.Time { return p.now }
	return p
}

func (p *player) say(session string, prompts ...string) {
	for _, prompt := range prompts {
		p.now = p.now.Add(time.Minute)
		must(p.Handle(context.Background(), memfs.Event{Kind: memfs.Prompted, Session: session, Text: prompt}))
	}
}

// play returns which of the messages had a sentence forgotten.
func (c forgettingCase) play() (gone []int) {
	ctx, m := context.Background(), newPlayer()
	defer m.Close()
	m.say("case", c.Said...)
	m.say("case", c.Request)
	must(m.Consolidate(ctx, memfs.ConsolidateOptions{}))
	records := must(m.List(ctx, memfs.ListOptions{All: true}))
	for i, said := range c.Said {
		if slices.ContainsFunc(records, func(r memfs.Record) bool { return r.Status == "forgotten" && strings.Contains(said, r.Quote) }) {
			gone = append(gone, i)
		}
	}
	return gone
}

// measureForgetting plays the cases that nothing was fitted on: those that name an earlier message,
// those about the last, and the rest.
func measureForgetting() (right, wrong [3]fraction) {
	cases := readRows[forgettingCase]("eval/testdata/corrections/forgetting.jsonl")
	for i, gone := range parallel.Map(cases, forgettingCase.play) {
		c := cases[i]
		kind := one(c.Forgets == len(c.Said)-1) + 2*one(c.Forgets < 0)
		right[kind].add(slices.Contains(gone, c.Forgets) || c.Forgets < 0 && gone == nil)
		wrong[kind].add(slices.ContainsFunc(gone, func(at int) bool { return at != c.Forgets }))
	}
	return right, wrong
}

func reportForgetting() {
	right, wrong := measureForgetting()
	kinds := [...]string{"names an earlier message", "is about the last one", "names nothing stored, or is a look-alike"}
	printHeader("Requests to forget", "The request", "Cases", "Right", "Another message forgotten")
	for kind, name := range kinds {
		printRow(name, right[kind].whole, right[kind], wrong[kind].part)
	}
}
