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

// play returns which of the messages had a sentence forgotten.
func (c forgettingCase) play() (gone []int) {
	ctx, m := context.Background(), must(memfs.Open(must(os.MkdirTemp(scratch, "case"))))
	defer m.Close()
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	m.Now = func() time.Time { return now }
	for _, said := range append(slices.Clone(c.Said), c.Request) {
		now = now.Add(time.Minute)
		must(m.Handle(ctx, memfs.Event{Kind: memfs.Prompted, Session: "case", Text: said}))
	}
	must(m.Consolidate(ctx, memfs.ConsolidateOptions{}))
	records := must(m.List(ctx, memfs.ListOptions{All: true}))
	for i, said := range c.Said {
		if slices.ContainsFunc(records, func(r memfs.Record) bool { return r.Status == "forgotten" && strings.Contains(said, r.Quote) }) {
			gone = append(gone, i)
		}
	}
	return gone
}

// reportForgetting measures requests to forget on cases that nothing was fitted on.
func reportForgetting() {
	cases := readRows[forgettingCase]("eval/testdata/corrections/forgetting.jsonl")
	var right, wrong [3]fraction
	kinds := [...]string{"names an earlier message", "is about the last one", "is a look-alike"}
	for i, gone := range parallel.Map(cases, forgettingCase.play) {
		c := cases[i]
		kind := one(c.Forgets == len(c.Said)-1) + 2*one(c.Forgets < 0)
		right[kind].add(slices.Contains(gone, c.Forgets) || c.Forgets < 0 && gone == nil)
		wrong[kind].add(slices.ContainsFunc(gone, func(at int) bool { return at != c.Forgets }))
	}
	printHeader("Requests to forget", "The request", "Cases", "Right", "Another message forgotten")
	for kind, name := range kinds {
		printRow(name, right[kind].whole, right[kind], wrong[kind].part)
	}
}
