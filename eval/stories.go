package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/internal/parallel"
	"memfs/internal/store"
	"memfs/internal/text"
)

// A step is something said or asked in a story.
type step struct {
	Time    string `json:"time"`
	Session string `json:"session"`
	Project string `json:"project"`
	Say     string `json:"say"`
	Reply   string `json:"reply"`
	// Keep says whether what is said is worth remembering, where that was labelled.
	Keep  *bool    `json:"keep"`
	Ask   string   `json:"ask"`
	Kind  string   `json:"kind"`
	Needs []string `json:"needs"`
	Stale []string `json:"stale"`
}

// A story is weeks of one person's sessions, and what they ask afterwards.
type story struct {
	set, name   string
	fold        int
	said, asked []step
}

// ownStories is the set of those in testdata.
const ownStories = "stories"

// loadStories reads the project's own stories, and those of the data folder if there is one.
func loadStories(data string) (stories []story) {
	for _, pattern := range []string{"eval/testdata/stories/*.jsonl", filepath.Join(data, "stories/*/*.jsonl")} {
		for i, path := range must(filepath.Glob(pattern)) {
			s := story{set: filepath.Base(filepath.Dir(path)), name: strings.TrimSuffix(filepath.Base(path), ".jsonl"), fold: i % folds}
			for _, next := range readRows[step](path) {
				if next.Ask != "" {
					s.asked = append(s.asked, next)
				} else {
					s.said = append(s.said, next)
				}
			}
			stories = append(stories, s)
		}
	}
	return stories
}

// corpus writes the story as captured turns, among unrelated prompts unless it is a real one, and consolidates them.
func (s story) corpus(prompts []prompt) *corpus {
	const fillers = 200
	c := &corpus{set: s.set, name: s.name, language: "en", fold: s.fold, dir: must(os.MkdirTemp(scratch, "story"))}
	if text.HasCJK(s.said[0].Say + s.said[1].Say) {
		c.language = "zh"
	}
	said, random := slices.Clone(s.said), rand.New(rand.NewPCG(uint64(len(s.said)), uint64(len(s.said[0].Say))))
	prompts = slices.DeleteFunc(slices.Clone(prompts), func(p prompt) bool { return p.language != c.language || p.fold == s.fold })
	for _, i := range random.Perm(len(prompts))[:min(fillers, len(prompts))*one(s.set != "sessions")] {
		near := s.said[random.IntN(len(s.said))]
		said = append(said, step{Time: near.Time[:11] + "00:00:00", Session: "filler-" + near.Session, Project: near.Project, Say: text.Cut(prompts[i].Text, 600)})
	}
	slices.SortStableFunc(said, func(a, b step) int { return strings.Compare(a.Time, b.Time) })
	var log []byte
	for i, next := range said {
		row := archive.Turn{ID: fmt.Sprint("u", i), Time: next.Time + "+00:00", Session: next.Session, Project: next.Project, Speaker: "user", Text: next.Say}
		if log = append(log, archive.Encode(row)...); next.Reply != "" {
			row.ID, row.Speaker, row.Text = fmt.Sprint("a", i), "assistant", next.Reply
			log = append(log, archive.Encode(row)...)
		}
		if next.Keep != nil && !*next.Keep && len(next.Say) < 1000 {
			c.ordinary = append(c.ordinary, question{Question: next.Say, Kind: "ordinary", Time: next.Time, project: next.Project, before: dates.ParseStamp(next.Time).Day, fold: s.fold})
		}
	}
	check(os.Mkdir(filepath.Join(c.dir, archive.DialogueFolder), 0o700))
	check(os.WriteFile(filepath.Join(c.dir, archive.DialogueFolder, "story.jsonl"), log, 0o600))
	for _, asked := range s.asked {
		c.add(question{Question: asked.Ask, Kind: asked.Kind, Time: asked.Time, Needs: asked.Needs, project: asked.Project})
	}
	return c
}

func (c *corpus) add(q question) {
	if q.fold = c.fold; q.Kind == "quiet" {
		c.ordinary = append(c.ordinary, q)
	} else if len(q.Needs) > 0 && q.Kind != "rule" && q.Kind != "period" { // those are not for recall to find
		c.questions = append(c.questions, q)
	}
}

func (c *corpus) consolidated() *corpus {
	st := must(store.Open(c.dir))
	defer st.Close()
	must(st.Consolidate(context.Background(), false))
	return c
}

// loadLives returns the stories, and the vaults of notes in the data folder.
func loadLives(data string, prompts []prompt) []*corpus {
	stories := slices.DeleteFunc(loadStories(data), func(s story) bool { return s.set == "memorycode" })
	all := parallel.Map(stories, func(s story) *corpus { return s.corpus(prompts) })
	for i, path := range must(filepath.Glob(filepath.Join(data, "notes/*/questions.jsonl"))) {
		c := &corpus{set: "vaults", name: filepath.Base(filepath.Dir(path)), language: "en", fold: i / 2 % folds, dir: must(os.MkdirTemp(scratch, "vault"))}
		check(os.CopyFS(c.dir, os.DirFS(filepath.Join(filepath.Dir(path), "folder"))))
		for _, q := range readRows[question](path) {
			c.add(q)
		}
		if text.HasCJK(c.questions[0].Question) {
			c.language = "zh"
		}
		all = append(all, c)
	}
	return eachCorpus(all, (*corpus).consolidated)
}
