package main

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
	"memfs/internal/linear"
	"memfs/internal/meaning"
	"memfs/internal/parallel"
	"memfs/internal/text"
)

// A pair is an earlier statement and a later message, as an example for package change.
type pair struct {
	set                   string
	fold                  int
	earlier, later, reply string
	adjacent              bool
	// right are the relations that may be given.
	right  []change.Relation
	weight float32
	// evidence has an entry for each sentence of the later message.
	evidence []change.Evidence
}

var (
	unrelated  = []change.Relation{change.Unrelated}
	replacing  = []change.Relation{change.Replaces}
	following  = []change.Relation{change.Follows}
	repeating  = []change.Relation{change.Repeats}
	updating   = []change.Relation{change.Follows, change.Replaces}
	notHiding  = []change.Relation{change.Unrelated, change.Follows}
	notChanged = []change.Relation{change.Unrelated, change.Follows, change.Repeats}
)

// isKeptBack marks the cases that no fit sees.
const isKeptBack = folds

func writtenPairs() (all []pair) {
	random := rand.New(rand.NewPCG(4, 5))
	labels := map[string][]change.Relation{"plain": replacing, "oblique": following, "again": repeating, "beside": notHiding, "drop": unrelated}
	for i, row := range readTable("corrections/pairs.tsv") {
		p := pair{set: row[0], fold: i % 10 % 5, earlier: row[1], later: row[2], reply: row[3], right: labels[row[0]], weight: 1}
		if p.fold >= folds {
			p.fold = -1
		}
		p.adjacent = random.IntN(5) == 0
		all = append(all, p)
	}
	for _, part := range []string{"seen", "seen-2", "seen-3", "unseen"} {
		for i, c := range loadCorrections(part + ".jsonl") {
			p := pair{set: c.Kind, fold: i%5 - 3, earlier: c.Before[0], later: c.After, adjacent: c.Adjacent, right: notChanged, weight: 1}
			if p.fold = max(p.fold, -1); part == "unseen" {
				p.set, p.fold = "unseen "+c.Kind, isKeptBack
			}
			if c.corrects() {
				p.right = updating
				if change.MayChange(text.Fold(c.After)) {
					p.right = replacing
				}
			}
			all = append(all, p)
			for _, other := range c.Others {
				all = append(all, pair{set: "bystander", fold: p.fold, earlier: other, later: c.After, right: notHiding, weight: 1})
			}
		}
	}
	return append(all, varied(all, random)...)
}

// varied tacks other clauses on to the later messages, and takes their replies away, neither of which should matter.
func varied(pairs []pair, random *rand.Rand) (more []pair) {
	asides := map[bool][]string{}
	for _, row := range readTable("messages/*.passing.tsv") {
		if len(row[0]) < 45 && len(text.Sentences(row[0])) == 1 && !change.MayChange(text.Fold(row[0])) {
			asides[text.HasCJK(row[0])] = append(asides[text.HasCJK(row[0])], row[0])
		}
	}
	for _, p := range pairs {
		if p.set, p.weight = "", 0.5; p.fold == isKeptBack {
			continue
		}
		from := asides[text.HasCJK(p.later)]
		p.reply = ""
		more = append(more, p)
		p.later = strings.TrimRight(p.later, ".。") + ", " + from[random.IntN(len(from))]
		more = append(more, p)
		// Two cases from far apart have nothing to do with each other, however close they are said.
		if other := pairs[random.IntN(len(pairs))]; other.fold == p.fold && other.earlier != p.earlier && text.HasCJK(other.earlier) == text.HasCJK(p.later) {
			more = append(more, pair{fold: p.fold, earlier: p.earlier, later: other.later, adjacent: random.IntN(2) == 0, right: unrelated, weight: 1})
		}
	}
	return more
}

// storyPairs holds each lasting message of a story against the earlier ones that are near it in meaning.
func storyPairs(s story) (all []pair) {
	const leastNear = 0.2
	holds := func(said string, parts []string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(said, part) })
	}
	var earlier []pair // each with only its sentence and its message
	var projects []string
	for n, said := range s.said {
		r := typed(said.Say).Weigh(said.Reply)
		vector := meaning.OfText(text.Cut(said.Say+" "+said.Reply, 600))
		for i, old := range earlier {
			p := pair{set: s.set, fold: s.fold, earlier: old.earlier, later: said.Say, reply: said.Reply, right: unrelated, weight: 0.4}
			p.adjacent = old.later == s.said[n-1].Say && said.Session == s.said[n-1].Session
			if s.set == "sessions" { // what follows what is not labelled there, but nearly all links that were read were wrong
				p.weight = 0.8
			}
			if slices.ContainsFunc(s.asked, func(q step) bool { return holds(old.earlier, q.Stale) && holds(said.Say, q.Needs) }) {
				p.set, p.right, p.weight = s.set+" update", updating, 2
			} else if projects[i] != said.Project || !p.adjacent && vector.Likeness(new(meaning.OfText(old.earlier))) < leastNear+0.2*float32(one(s.set == "sessions")) || len(said.Say) > 600 {
				continue
			}
			all = append(all, p)
		}
		for _, sentence := range r.Sentences {
			if sentence.Lasting != "" {
				earlier, projects = append(earlier, pair{earlier: sentence.Text(), later: said.Say}), append(projects, said.Project)
			}
		}
	}
	return all
}

// typed reads a message as the user's turn.
func typed(message string) *consolidate.Reading {
	return consolidate.Voices{}.Read(&archive.Passage{Path: archive.DialogueFolder + "log.jsonl", Text: message, Role: archive.User})
}

func loadPairs(stories []story) []pair {
	stories = slices.DeleteFunc(slices.Clone(stories), func(s story) bool { return s.set == "prefeval" || s.set == "memorycode" })
	all := parallel.Map(slices.Concat(append(parallel.Map(stories, storyPairs), writtenPairs())...), func(p pair) pair {
		earlier := change.Of(p.earlier, "")
		for _, s := range typed(p.later).Sentences {
			e := change.Compare(earlier, change.Of(s.Update(), p.reply), p.adjacent)
			if !s.CanCorrect() {
				e.Plainly = change.NotPlainly
			}
			p.evidence = append(p.evidence, e)
		}
		return p
	})
	return all
}

// fitChanges fits each relation on the pairs that say for sure whether it holds. A label goes to the sentence of the
// later message that fits it best.
func fitChanges(pairs []pair, use func(pair) bool) (model change.Model) {
	for _, r := range change.Fitted {
		type example struct {
			inputs []linear.Input
			holds  bool
			weight float32
		}
		var examples []example
		for _, p := range pairs {
			holds, known := p.label(r)
			next := example{holds: holds, weight: p.weight}
			for i := 0; known && p.fold != isKeptBack && use(p) && i < len(p.evidence); i++ {
				if p.evidence[i].Allows(r) {
					next.inputs = append(next.inputs, p.evidence[i].Input())
				}
			}
			if next.inputs != nil {
				examples = append(examples, next)
			}
		}
		model += change.Model(averaged(func(random *rand.Rand) []*sparseModel {
			head := newSparseModel(linear.SizeWithValues)
			head.valueRate = 1.5
			const epochs = 6
			for range epochs {
				for _, i := range random.Perm(len(examples)) {
					e := examples[i]
					in := slices.MaxFunc(e.inputs, func(a, b linear.Input) int { return cmp.Compare(head.score(&a), head.score(&b)) })
					in.Features = thinned(in.Features, 0.2, random)
					head.stepInput(&in, e.weight*(sigmoid(head.score(&in))-float32(one(e.holds))), 0.08)
				}
			}
			return []*sparseModel{head}
		}))
	}
	return model
}

// label reports whether a relation holds for the pair, and whether that is known.
func (p pair) label(r change.Relation) (holds, known bool) {
	may := func(r change.Relation) bool { return slices.Contains(p.right, r) }
	if r == change.Follows {
		return !may(change.Unrelated), !may(change.Repeats) && (!may(change.Unrelated) || len(p.right) == 1)
	}
	return may(r), len(p.right) == 1 || !may(r)
}

// reportChanges measures pairs with a model that was fitted without them.
func reportChanges(pairs []pair, misses bool) {
	models := parallel.Map([]int{0, 1, isKeptBack}, func(left int) change.Model {
		return fitChanges(pairs, func(p pair) bool { return p.fold != left })
	})
	counts := map[string]*[change.Relations]int{}
	for _, p := range pairs {
		if p.set == "" {
			continue
		}
		found, best := change.Unrelated, change.NotPlainly
		for i := range p.evidence {
			if r, _ := models[max(p.fold, 0)].Decide(&p.evidence[i]); r >= found {
				found, best = r, p.evidence[i].Plainly
			}
		}
		if p.fold < 0 && found != change.Replaces {
			continue
		}
		if counts[p.set] == nil {
			counts[p.set] = new([change.Relations]int)
		}
		counts[p.set][found] += one(p.fold >= 0)
		if misses && p.fold != isKeptBack && !slices.Contains(p.right, found) {
			fmt.Printf("miss\t%s\t%d\t%d\t%.150q\t%.150q\n", p.set, found, best, p.earlier, p.later)
		}
	}
	printHeader("Pairs of statements", "Kind", "Unrelated", "Follows", "Replaces", "Repeats")
	for _, set := range slices.Sorted(maps.Keys(counts)) {
		printRow(set, counts[set][0], counts[set][1], counts[set][2], counts[set][3])
	}
}
