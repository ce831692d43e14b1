package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"memfs/consolidate/lasting"
	"memfs/internal/linear"
)

// A lastingFit is the heads of a lasting.Model while they are fitted.
type lastingFit struct {
	heads  [lasting.Heads]*sparseModel
	random *rand.Rand
}

func fitLasting(messages []message, use func(message) bool) lasting.Model {
	const epochs = 6
	return lasting.Model(averaged(func(random *rand.Rand) []*sparseModel {
		f := lastingFit{random: random}
		for i := range f.heads {
			f.heads[i] = newSparseModel(linear.SizeWithValues)
		}
		for range epochs {
			for _, i := range random.Perm(len(messages)) {
				if use(messages[i]) && messages[i].weight > 0 {
					f.learn(messages[i])
				}
			}
		}
		return f.heads[:]
	}))
}

func (f *lastingFit) learn(m message) {
	f.learnForgetting(m)
	if m.set == "forget" && m.forgets == "" { // a look-alike may well last
		return
	}
	// Where only the whole message is labelled, the label goes to the sentence that is likeliest to last.
	likeliest, best := 0, float32(math.Inf(-1))
	for i, s := range m.sentences {
		if odds, _ := f.odds(s.evidence); odds > best {
			likeliest, best = i, odds
		}
	}
	for i, s := range m.sentences {
		e := f.thinned(s.evidence)
		if m.statement == "" && m.lasts && i != likeliest {
			continue
		}
		lasts := s.lasts || m.statement == "" && m.lasts
		odds, clause := f.odds(e)
		if m.reply != "" {
			e.Reply.Features = thinned(e.Reply.Features, 0.25, f.random)
			f.heads[lasting.ReplyTells].stepInput(&e.Reply, m.weight*(sigmoid(odds+f.heads[lasting.ReplyTells].score(&e.Reply))-float32(one(lasts))), 0.05)
		}
		slope := m.weight * (sigmoid(odds) - float32(one(lasts)))
		f.step(lasting.WholeLasts, &e.Whole, slope)
		f.step(lasting.ClauseLasts, &e.Clauses[clause], slope)
		if s.lasts {
			f.learnLabels(m, s, e)
		}
	}
}

func (f *lastingFit) learnLabels(m message, s labelled, e lasting.Evidence) {
	binary := func(head lasting.Head, input *linear.Input, label bool) {
		f.step(head, input, sigmoid(f.heads[head].score(input))-float32(one(label)))
	}
	binary(lasting.IsPersonal, &e.Whole, m.scope == "user")
	for i := 0; len(e.Clauses) > 1 && i < len(e.Clauses); i++ {
		binary(lasting.ClauseBelongs, &e.Clauses[i], s.belongs[i])
	}
	f.learnChoice(lasting.FirstType, lasting.Types[:], m.kind, &e.Whole)
}

func (f *lastingFit) learnChoice(first lasting.Head, choices []string, right string, input *linear.Input) {
	scores := make([]float32, len(choices))
	for i := range scores {
		scores[i] = f.heads[first+lasting.Head(i)].score(input)
	}
	for i, share := range softmax(scores) {
		f.step(first+lasting.Head(i), input, share-float32(one(choices[i] == right)))
	}
}

var pointerLabels = []string{lasting.LastMessage: "last", lasting.ThisMessage: "this", lasting.Named: "named"}

// learnForgetting gives the label to the clause that is likeliest to ask for it. The stories do not say which of their
// passing messages do.
func (f *lastingFit) learnForgetting(m message) {
	if (m.set == ownStories || m.set == "everyday") && !m.lasts {
		return
	}
	var clause, whole *linear.Input
	best := float32(math.Inf(-1))
	for _, s := range m.sentences {
		e := f.thinned(s.evidence)
		ofWhole := f.heads[lasting.WholeForgets].score(&e.Whole)
		for i := range e.Clauses {
			if odds := ofWhole + f.heads[lasting.ClauseForgets].score(&e.Clauses[i]); odds > best {
				clause, whole, best = &e.Clauses[i], &e.Whole, odds
			}
		}
	}
	if clause != nil {
		weight := float32(1 + 2*one(m.forgets != "" || m.set == "forget"))
		slope := weight * (sigmoid(best) - float32(one(m.forgets != "")))
		f.step(lasting.ClauseForgets, clause, slope)
		f.step(lasting.WholeForgets, whole, slope/2) // or the clause would not learn which it is
	}
	if clause != nil && slices.Contains(pointerLabels, m.forgets) {
		f.learnChoice(lasting.FirstPointer, pointerLabels, m.forgets, whole)
	}
}

func (f *lastingFit) step(head lasting.Head, input *linear.Input, slope float32) {
	f.heads[head].stepInput(input, slope, 0.1)
}

func (f *lastingFit) odds(e lasting.Evidence) (odds float32, clause int) {
	odds = float32(math.Inf(-1))
	for i := range e.Clauses {
		if score := f.heads[lasting.ClauseLasts].score(&e.Clauses[i]); score > odds {
			odds, clause = score, i
		}
	}
	return odds + f.heads[lasting.WholeLasts].score(&e.Whole), clause
}

func (f *lastingFit) thinned(e lasting.Evidence) lasting.Evidence {
	const dropped = 0.25
	e.Whole.Features, e.Clauses = thinned(e.Whole.Features, dropped, f.random), slices.Clone(e.Clauses)
	for i := range e.Clauses {
		e.Clauses[i].Features = thinned(e.Clauses[i].Features, dropped, f.random)
	}
	return e
}
