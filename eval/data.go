package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memfs"
	"memfs/internal/dates"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/recall"
)

// folds is how many parts the data is cut into. Each part is measured with weights fitted on the others.
const folds = 2

type turn struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	Time    string `json:"time"`
	Speaker string `json:"speaker"`
	Text    string `json:"text"`
}

type question struct {
	Question string   `json:"question"`
	Evidence []string `json:"evidence"`
	Category string   `json:"category"`
	Time     string   `json:"time"`
	// Needs stand for Evidence in a story or a vault: texts that the answer must hold.
	Needs   []string `json:"needs"`
	Kind    string   `json:"kind"`
	project string
	// before, if set, leaves out what was said from that day on.
	before dates.Day
	fold   int
}

// A corpus is one archive of a data set, with its questions.
type corpus struct {
	set, name    string
	language     string
	turns        []turn
	questions    []question
	unanswerable []question
	// dir is the folder of a story or a vault, which has no turns. ordinary are the requests there that need nothing.
	dir      string
	ordinary []question
	// fold is that of all its questions, or -1 where the set has only this archive and they are split by subject.
	fold int
}

// A prompt is one that no archive should answer.
type prompt struct {
	Text             string `json:"text"`
	source, language string
	fold             int
}

func readRows[T any](path string) []T {
	var rows []T
	for decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile(path)))); decoder.More(); {
		var row T
		check(decoder.Decode(&row))
		rows = append(rows, row)
	}
	return rows
}

func loadCorpora(roots ...string) []*corpus {
	var all, reworded []*corpus
	for _, root := range roots {
		seen := map[string]int{}
		for _, dir := range must(filepath.Glob(filepath.Join(root, "recall", "*", "*"))) {
			c := &corpus{set: filepath.Base(filepath.Dir(dir)), name: filepath.Base(dir), language: "en"}
			c.turns, c.questions = readRows[turn](filepath.Join(dir, "turns.jsonl")), readRows[question](filepath.Join(dir, "questions.jsonl"))
			if _, err := os.Stat(filepath.Join(dir, "unanswerable.jsonl")); err == nil {
				c.unanswerable = readRows[question](filepath.Join(dir, "unanswerable.jsonl"))
			}
			if text.HasCJK(c.turns[0].Text) {
				c.language = "zh"
			}
			c.fold = seen[c.set+c.language] % folds
			seen[c.set+c.language]++
			if len(must(os.ReadDir(filepath.Dir(dir)))) == 1 {
				c.fold = -1
			}
			c.assignFolds()
			all = append(all, c)
			reworded = append(reworded, c.reworded(filepath.Join(dir, "reworded.jsonl"))...)
		}
	}
	slices.SortStableFunc(reworded, func(a, b *corpus) int { return strings.Compare(a.set, b.set) })
	return append(all, reworded...)
}

// reworded returns the same turns as further sets, one for each category of question in a file that may not exist.
func (c *corpus) reworded(path string) (sets []*corpus) {
	if _, err := os.Stat(path); err != nil {
		return nil
	}
	for _, category := range []string{"cross-language", "paraphrase"} {
		set := *c
		set.set, set.questions = category, slices.DeleteFunc(readRows[question](path), func(q question) bool { return q.Category != category })
		set.assignFolds()
		sets = append(sets, &set)
	}
	return sets
}

func (c *corpus) assignFolds() {
	sessions := map[string]string{}
	for _, t := range c.turns {
		sessions[t.ID] = t.Session
	}
	for i := range c.questions {
		if c.questions[i].fold = c.fold; c.fold < 0 {
			c.questions[i].fold = int(crc32.ChecksumIEEE([]byte(sessions[c.questions[i].Evidence[0]])) % folds)
		}
	}
}

func loadPrompts(root, source string) []prompt {
	var all []prompt
	for _, language := range []string{"en", "zh"} {
		for i, p := range readRows[prompt](filepath.Join(root, "offtopic", language+".jsonl")) {
			p.source, p.language, p.fold = source, language, i%folds
			all = append(all, p)
		}
	}
	return all
}

func setNames(corpora []*corpus) []string {
	var names []string
	for _, c := range corpora {
		names = append(names, c.set)
	}
	return slices.Compact(names)
}

// A layout is a way of writing turns into a memory folder.
type layout string

const (
	rows       layout = "turns.jsonl"
	paragraphs layout = "turns.md"
)

// A folder is a corpus opened as a memory.
type folder struct {
	*store.Store
	corpus *corpus
	turnAt map[int]string // by first line
}

func (c *corpus) open(l layout) *folder {
	if c.dir != "" {
		return &folder{Store: must(store.Open(c.dir)), corpus: c}
	}
	dir := must(os.MkdirTemp(scratch, "folder"))
	f := &folder{corpus: c, turnAt: map[int]string{}}
	var out bytes.Buffer
	line, session := 1, ""
	for _, t := range c.turns {
		if l == paragraphs && t.Session != session {
			fmt.Fprintf(&out, "## %s\n\n", t.Time[:len(time.DateOnly)])
			line, session = line+2, t.Session
		}
		f.turnAt[line] = t.ID
		if l == rows {
			check(json.NewEncoder(&out).Encode(t))
			line++
		} else {
			fmt.Fprintf(&out, "%s\n\n", t.paragraph())
			line += 2
		}
	}
	check(os.WriteFile(filepath.Join(dir, string(l)), out.Bytes(), 0o600))
	f.Store = must(store.Open(dir))
	return f
}

func (t turn) paragraph() string {
	return strings.TrimPrefix(t.Speaker+": "+strings.Join(strings.Fields(t.Text), " "), ": ")
}

// askedAt sets the clock to when the question is asked: its own time, or else long after the archive ends.
func (f *folder) askedAt(q question) {
	now := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	if q.Time != "" {
		now = must(time.Parse("2006-01-02T15:04:05", q.Time))
	}
	f.Now = func() time.Time { return now }
}

func (f *folder) isEvidence(q question, hit memfs.Hit) bool {
	return slices.Contains(q.Evidence, f.turnAt[hit.Line]) || holdsAny(cmp.Or(hit.Text, hit.Passage.Text), q.Needs)
}

// holdsAny compares without case or spaces.
func holdsAny(s string, parts []string) bool {
	squeezed := func(s string) string { return strings.Join(strings.Fields(strings.ToLower(s)), "") }
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(squeezed(s), squeezed(part)) })
}

func (q question) audience() store.Audience {
	return store.Audience{Projects: []string{q.project}, AsOf: max(q.before-1, 0)}
}

func (f *folder) search(q question, options recall.Options) []memfs.Hit {
	f.askedAt(q)
	return must(store.Get(context.Background(), f.Store, q.audience(), func(all *store.Filter) ([]memfs.Hit, error) {
		return all.Search(q.Question, options)
	}))
}

func (f *folder) recall(q question) store.Answers {
	f.askedAt(q)
	return must(store.Get(context.Background(), f.Store, q.audience(), func(global *store.Filter) (store.Answers, error) {
		return global.Recall(q.Question, nil)
	}))
}
