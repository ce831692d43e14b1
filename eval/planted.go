package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"memfs"
	"memfs/archive"
	"memfs/internal/parallel"
	"memfs/protocol"
)

// reportPlanted says freely worded facts among a thousand real prompts, and asks for each in a new session.
func reportPlanted(corpora []*corpus, prompts []prompt, misses bool) {
	const others = 1000
	corpora = slices.DeleteFunc(slices.Clone(corpora), func(c *corpus) bool { return c.set != "notes" })
	type tally struct {
		covered      fraction
		brief, block int
	}
	var sum tally
	for _, t := range parallel.Map(corpora, func(c *corpus) (t tally) {
		m, _, err := memfs.Init(must(os.MkdirTemp(scratch, "planted")), c.language)
		check(err)
		defer m.Close()
		send := func(e memfs.Event) string { return must(m.Handle(context.Background(), e)).Context }
		pool := slices.DeleteFunc(slices.Clone(prompts), func(p prompt) bool { return p.language != c.language })
		said := map[string]string{}
		for i := range others {
			session := fmt.Sprint("s", i/25)
			send(memfs.Event{Kind: memfs.Prompted, Session: session, Text: pool[i%len(pool)].Text})
			if next := len(said); next < len(c.turns) && next*others <= i*len(c.turns) {
				said[c.turns[next].ID] = c.turns[next].Text
				send(memfs.Event{Kind: memfs.Prompted, Session: session, Text: c.turns[next].Text})
			}
		}
		m.Settings.Capture = false
		for i, q := range c.questions {
			session := fmt.Sprint("asking", i)
			brief := send(memfs.Event{Kind: memfs.SessionStarted, Session: session})
			block := send(memfs.Event{Kind: memfs.Prompted, Session: session, Text: q.Question})
			isGiven := holdsAny(brief+block, archive.SentenceTexts(said[q.Evidence[0]]))
			if t.covered.add(isGiven); misses && !isGiven {
				fmt.Printf("miss\t%s\t%s\n", q.Question, said[q.Evidence[0]])
			}
			t.brief, t.block = t.brief+protocol.Tokens(brief), t.block+protocol.Tokens(block)
		}
		return t
	}) {
		sum = tally{fraction{sum.covered.part + t.covered.part, sum.covered.whole + t.covered.whole}, sum.brief + t.brief, sum.block + t.block}
	}
	printHeader("Freely worded facts among 1,000 prompts", "Questions", "Covered", "Tokens of the brief", "Tokens of the block")
	printRow(sum.covered.whole, sum.covered, sum.brief/sum.covered.whole, sum.block/sum.covered.whole)
}
