package main

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/lasting"
	"memfs/internal/parallel"
	"memfs/internal/text"
)

// A message is an example for package lasting.
type message struct {
	set         string
	fold        int
	text, reply string
	lasts       bool
	// statement is the part that lasts, and kind and scope are its. Each is "" if it was not labelled.
	statement, kind, scope string
	// forgets is the label of a request to forget.
	forgets   string
	weight    float32
	sentences []labelled
}

// A labelled is a sentence of a message.
type labelled struct {
	text     string
	evidence lasting.Evidence
	lasts    bool
	// belongs tells for each clause whether it is in the statement.
	belongs []bool
}

func loadMessages(stories []story, prompts []prompt) (all []message) {
	const always = -1
	for i, row := range readTable("messages/*.lasting.tsv") {
		all = append(all, message{set: "messages", fold: i % 10, text: row[0], statement: row[1], kind: row[2], scope: row[3], reply: row[4], lasts: true, weight: 1})
		all = append(all, message{fold: always, text: row[5], weight: 0.3}, message{fold: always, text: row[6], weight: 0.3})
	}
	for i, row := range readTable("messages/*.passing.tsv") {
		all = append(all, message{set: "messages", fold: i % 10, text: row[0], reply: row[1], weight: 1})
	}
	for _, row := range readTable("corrections/pairs.tsv") {
		if row[0] != "beside" {
			m := message{fold: always, text: row[2], reply: row[3], lasts: row[0] != "drop", weight: 0.7}
			if !m.lasts {
				m.forgets = "somehow"
			}
			all = append(all, m)
		}
	}
	short := readTable("work/short.tsv") // twice, since a message of few words teaches few weights
	for _, row := range slices.Concat(short, readTable("work/en-*.tsv"), readTable("work/zh*.tsv"), readTable("work/notes.tsv"), short) {
		m := message{set: "work", fold: foldOf(row[0], 10), text: strings.NewReplacer("⟦", "", "⟧", "").Replace(row[0]), weight: 1.5}
		if _, marked, lasts := strings.Cut(row[0], "⟦"); lasts {
			m.statement, _, _ = strings.Cut(marked, "⟧")
			m.lasts, m.kind, m.scope = true, row[1], row[2]
		}
		all = append(all, m)
	}
	all = append(all, fragmentsOf(all)...)
	for i, row := range readTable("work/forget*.tsv") {
		all = append(all, message{set: "forget", fold: i % 5, text: row[1], forgets: strings.TrimPrefix(row[0], "none"), weight: 0.5})
	}
	for i, c := range loadTargetCases() {
		target := lasting.Named
		if c.Forgets == len(c.Said)-1 {
			target = lasting.LastMessage
		}
		all = append(all, message{set: "forget", fold: i % folds, text: c.Request, forgets: pointerLabels[target], weight: 0.05})
	}
	all = append(all, statementsInPairs(all)...)
	// A statement lasts by itself too.
	for _, m := range all {
		if rest := strings.Replace(m.text, m.statement, "", 1); m.statement != "" && len(rest) > 3 {
			all = append(all, message{fold: m.fold, text: m.statement, statement: m.statement, kind: m.kind, scope: m.scope, lasts: true, weight: 0.8})
		}
	}
	for _, row := range readTable("corrections/pairs.tsv") {
		all = append(all, message{fold: always, text: row[1], lasts: true, weight: 1})
	}
	for _, c := range loadCorrections("seen*.jsonl") {
		for _, statement := range slices.Concat(c.Before, c.Others) {
			all = append(all, message{fold: always, text: statement, lasts: true, weight: 1})
		}
	}
	for _, c := range loadPasteCases() {
		if c.other.End > 0 { // it may not be known for a paste
			all = append(all, message{fold: always, text: c.other.Of(c.prompt), weight: 0.1})
		}
	}
	for _, s := range stories {
		for _, said := range s.said {
			if s.set == "sessions" {
				all = append(all, message{fold: s.fold, text: text.Cut(said.Reply, 600), weight: 0.05})
			}
			if s.set == "memorycode" {
				all = append(all, s.rulesIn(said)...)
			}
			if said.Keep != nil || s.set == "prefeval" {
				all = append(all, message{set: s.set, fold: s.fold, text: said.Say, reply: said.Reply, lasts: said.Keep == nil || *said.Keep, weight: 2.5})
			}
		}
	}
	for _, p := range prompts {
		all = append(all, message{set: "off-topic", fold: p.fold, text: text.Cut(p.Text, 600), weight: 2})
	}
	return slices.DeleteFunc(parallel.Map(all, message.read), func(m message) bool { return len(m.sentences) == 0 && m.set == "" })
}

// fragmentsOf cuts a few words, or a Chinese clause, out of each message that does not last. Without them a terse
// remark about unknown things would get the odds of the stories' statements, which are the only ones that name many things.
func fragmentsOf(messages []message) (fragments []message) {
	const mostWords = 4
	random := rand.New(rand.NewPCG(2, 7))
	for _, m := range messages {
		if m.lasts || m.set == "" {
			continue
		}
		if clauses := text.Clauses(m.text); text.HasCJK(m.text) && len(clauses) > 1 {
			fragments = append(fragments, message{fold: m.fold, text: clauses[random.IntN(len(clauses))].Of(m.text), weight: 0.3})
		} else if words := strings.Fields(m.text); len(words) > mostWords {
			count := 1 + random.IntN(mostWords)
			from := random.IntN(len(words) - count)
			fragments = append(fragments, message{fold: m.fold, text: strings.Join(words[from:from+count], " "), weight: 0.3})
		}
	}
	// Without the rest, "don't fix the" or "I moved" might well last.
	cues := text.LoadPhrases("statements")
	return slices.DeleteFunc(fragments, func(m message) bool { return cues.Find(text.Fold(m.text)).Has("own", "prohibition", "constraint") })
}

// statementsInPairs joins some statements of one fold and language, since each message that was written has only one.
func statementsInPairs(messages []message) (pairs []message) {
	const oneIn = 3
	waiting := map[string]string{}
	for _, m := range messages {
		if m.statement == "" || foldOf(m.statement, oneIn) != 0 {
			continue
		}
		stop := map[bool]string{false: ". ", true: "。"}[text.HasCJK(m.statement)]
		key, own := fmt.Sprint(m.fold, stop, m.kind, m.scope), strings.TrimRight(m.statement, ".。 ")
		if first := waiting[key]; first != "" {
			both := first + stop + own
			pairs, own = append(pairs, message{fold: m.fold, text: both, statement: both, kind: m.kind, scope: m.scope, lasts: true, weight: 0.5}), ""
		}
		waiting[key] = own
	}
	return pairs
}

// rulesIn labels a message of MemoryCode by the rules that are asked about later. It has other rules too, so the
// rest of it teaches little.
func (s story) rulesIn(said step) []message {
	m := message{fold: s.fold, text: said.Say, weight: 0.15}
	for _, q := range s.asked {
		for _, value := range slices.Concat(q.Needs, q.Stale) {
			if strings.Contains(said.Say, value) {
				m.statement, m.lasts, m.kind, m.scope, m.weight = value, true, archive.Constraint, "project", 1
			}
		}
	}
	return []message{m}
}

// read divides a message as a captured prompt is, and labels the sentences that the user typed.
func (m message) read() message {
	row := archive.ReadRow(archive.DialogueFolder+"log.jsonl", string(archive.Encode(archive.Turn{ID: "1", Speaker: "user", Text: m.text})))
	row.Path = archive.DialogueFolder + "log.jsonl"
	reader := lasting.NewReader(0)
	for _, p := range row.Pieces() {
		r := consolidate.Voices{}.Read(&p)
		at, said := strings.Index(p.Text, m.statement), r.Message()
		overlaps := func(start, end int) bool {
			return at >= 0 && m.statement != "" && start < at+len(m.statement) && at < end
		}
		for i, s := range r.Sentences {
			if !r.IsUsers() || !s.IsProse() {
				continue
			}
			next := labelled{text: s.Text(), lasts: overlaps(s.Start, s.End), evidence: reader.EvidenceOf(said, i, m.reply)}
			for _, clause := range next.evidence.Spans {
				next.belongs = append(next.belongs, overlaps(s.Start+clause.Start, s.Start+clause.End))
			}
			m.sentences = append(m.sentences, next)
		}
	}
	return m
}

// reportLasting measures each message with a model that was fitted without it, and without the rest of its story.
func reportLasting(messages []message, models []lasting.Model, misses bool) {
	printHeader("What lasts", "Set", "Kept", "Worth keeping", "Others kept", "Right type", "Right scope")
	for _, set := range []string{"messages", "work", ownStories, "everyday", "prefeval", "sessions", "off-topic"} {
		var kept, worth, others, kind, scope fraction
		for _, m := range messages {
			if m.set != set || m.fold >= folds {
				continue
			}
			model, found := models[m.fold], false
			for _, s := range m.sentences {
				odds := model.Odds(s.evidence) + max(model.ByReply(s.evidence), 0)*float32(one(m.reply != ""))
				if odds >= consolidate.UsersOdds {
					found = true
					worth.add(m.lasts)
				}
				if s.lasts {
					kind.add(model.Type(s.evidence) == m.kind)
					scope.add(model.Personal(s.evidence) > 0 == (m.scope == "user"))
				}
			}
			if m.lasts {
				kept.add(found)
			} else {
				others.add(found)
			}
			if misses && found != m.lasts {
				fmt.Printf("miss\t%s\t%t\t%.200q\n", set, m.lasts, m.text)
			}
		}
		printRow(set, kept, worth, others, kind, scope)
	}
}

func foldOf(text string, of uint32) int { return int(crc32.ChecksumIEEE([]byte(text)) % of) }

// heldOutLasting returns for each fold a model that has not seen it.
func heldOutLasting(messages []message) []lasting.Model {
	return parallel.Map([]int{0, 1}, func(left int) lasting.Model {
		return fitLasting(messages, func(m message) bool { return m.fold != left })
	})
}

// lastingModels are those that eachCorpus uses.
var lastingModels []lasting.Model

// eachCorpus works on corpora in parallel. It gives memfs a model of what lasts that has not seen the one at hand,
// since a ranker or a gate that is fitted on what that model knows by heart would trust it too far.
func eachCorpus[T any](corpora []*corpus, work func(*corpus) T) []T {
	defer func(shipped lasting.Model) { lasting.Shipped = shipped }(lasting.Shipped)
	results := make([]T, len(corpora))
	for fold := range folds {
		var places []int
		for i, c := range corpora {
			if max(c.fold, 0) == fold {
				places = append(places, i)
			}
		}
		lasting.Shipped = lastingModels[fold]
		parallel.Map(places, func(i int) bool { results[i] = work(corpora[i]); return true })
	}
	return results
}
