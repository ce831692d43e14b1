package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"memfs"
	"memfs/protocol"
	"memfs/recall"
)

// These floors lie a little below what the shipped weights reach on the project's own sets, which they were fitted on.
// They catch a change that breaks recall, and are no measure of it.

func inScratch(t *testing.T) {
	t.Chdir("..")
	scratch = t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData", "AppData"} {
		t.Setenv(name, scratch)
	}
}

func TestSearchKeepsItsFloor(t *testing.T) {
	inScratch(t)
	shipped := func(*corpus, question) *recall.Model { return recall.DefaultModel() }
	scores := measure(loadCorpora("eval/testdata"), memfsSearcher(rows, shipped))
	for set, floor := range map[string][2]float64{
		"notes": {0.92, 0.98}, "techtalk": {0.6, 0.9}, "cross-language": {0.65, 0.9}, "paraphrase": {0.42, 0.76},
	} {
		if s := scores[set]; s.questions == 0 || s.first/s.questions < floor[0] || s.found/s.questions < floor[1] {
			t.Errorf("%s scores %v, below %v", set, s, floor)
		}
	}
}

func TestRecallKeepsItsFloor(t *testing.T) {
	inScratch(t)
	right := map[string]*fraction{"direct": {}, "partial": {}, "reworded": {}, "task": {}, "quiet": {}}
	for _, s := range loadStories("") {
		c := s.corpus(nil).consolidated()
		f := c.open(rows)
		for _, q := range slices.Concat(c.questions, c.ordinary) {
			if share := right[q.Kind]; share != nil {
				hits := f.recall(q).Hits
				share.add(slices.ContainsFunc(hits, func(h memfs.Hit) bool { return holdsAny(h.Text, q.Needs) }) || q.Kind == "quiet" && len(hits) == 0)
			}
		}
		f.Close()
	}
	for kind, floor := range map[string]int{"direct": 92, "partial": 76, "reworded": 55, "task": 30, "quiet": 85} {
		if share := right[kind]; share.whole == 0 || 100*share.part < floor*share.whole {
			t.Errorf("%s: %v, below %d%%", kind, share, floor)
		}
	}
}

func TestRequestsToForgetKeepTheirFloor(t *testing.T) {
	inScratch(t)
	right, wrong := measureForgetting()
	if right[0].part < 35 || right[1].part < 43 || wrong[0].part+wrong[1].part+wrong[2].part > 3 {
		t.Errorf("right: %v, wrong: %v", right, wrong)
	}
}

// All the stories are told to one memory, which then has many times what a brief holds.
func TestTheBriefChoosesWellFromTooMuch(t *testing.T) {
	inScratch(t)
	joined, worthKeeping := story{set: ownStories}, ""
	for _, s := range loadStories("") {
		for _, said := range s.said {
			said.Session, said.Project = s.name+said.Session, ""
			if joined.said = append(joined.said, said); said.Keep != nil && *said.Keep {
				worthKeeping += said.Say
			}
		}
	}
	m := must(memfs.Open(joined.corpus(nil).consolidated().dir))
	defer m.Close()
	check(m.Trust(t.Context(), true))
	m.Now = func() time.Time { return time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC) }
	brief := must(m.Brief(t.Context(), ""))
	var worth, instructions fraction
	for _, item := range brief.Items {
		if strings.HasPrefix(item.ID, "mem-") {
			worth.add(strings.Contains(worthKeeping, item.Text))
			instructions.add(item.Section == protocol.Instructions)
		}
	}
	if brief.Tokens > m.Settings.StandingTokens || brief.Omitted < 6*worth.whole {
		t.Errorf("%d statements in %d tokens, and %d left out", worth.whole, brief.Tokens, brief.Omitted)
	}
	if 100*worth.part < 90*worth.whole || 2*instructions.part < instructions.whole {
		t.Errorf("%v were worth keeping, and %v are instructions", worth, instructions)
	}
}
