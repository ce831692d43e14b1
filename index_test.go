package memfs_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memfs"
	"memfs/archive"
	"memfs/internal/machine"
)

// seeded makes a property test repeatable and quick, unless rapid's own flags say otherwise.
func seeded(t *testing.T, checks int, property func(*rapid.T)) {
	t.Helper()
	if !slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-rapid.") }) {
		for name, value := range map[string]string{"seed": "1", "checks": fmt.Sprint(checks), "steps": "12", "nofailfile": "true"} {
			check(t, flag.Set("rapid."+name, value))
		}
	}
	rapid.Check(t, property)
}

var vocabulary = strings.Fields("kiln glaze ferry permit heron walnut boiler drawer lantern v1.3.0 猫咪 打雷 烤箱 面团 周会 发票")

func randomLines(random *rand.Rand, name string, count int) (lines []string) {
	for range count {
		words := make([]string, 1+random.IntN(30))
		for i := range words {
			words[i] = vocabulary[random.IntN(1+random.IntN(len(vocabulary)))]
		}
		text, day := strings.Join(words, " "), 1+random.IntN(28)
		forms := []string{text + "\n", "- " + text, "Ana: " + text + "?", fmt.Sprintf("\n## 2026-03-%02d", day), "# " + words[0], "```", text + " password=hunter22", ""}
		line := forms[random.IntN(1+random.IntN(len(forms)))]
		if strings.HasSuffix(name, ".jsonl") {
			line = fmt.Sprintf(`{"session":"%d","time":"2026-03-%02d","text":%q}`, day/14, day, text)
		}
		lines = append(lines, line+"\n")
	}
	return lines
}

func answers(t fataler, dir string) string {
	var all []any
	for _, query := range []string{"kiln drawer", "发票 lantern on March 5, 2026", "what did Ana say about the 烤箱 v1.3.0"} {
		result := with(t, dir, func(m *memfs.Memory) (memfs.Result, error) {
			return m.Search(context.Background(), query, memfs.SearchOptions{})
		})
		all = append(all, result, result.Problems)
	}
	data, err := json.Marshal(all)
	check(t, err)
	return string(data)
}

func status(t fataler, dir string) memfs.Status { return with(t, dir, (*memfs.Memory).Status) }

func TestAnyEditsGiveTheAnswersOfAFreshIndex(t *testing.T) {
	names := []string{"a.md", "b.md", "sub/c.md", "d.txt", "e.jsonl", "f.jsonl", "2026-03-05.md"}
	seeded(t, 25, func(rt *rapid.T) {
		dir, files := t.TempDir(), map[string][]string{}
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		pick := func(rt *rapid.T) string { return rapid.SampledFrom(names).Draw(rt, "name") }
		splice := func(name string, from, to, count int) {
			files[name] = slices.Replace(files[name], from, to, randomLines(random, name, count)...)
			write(rt, dir, name, strings.Join(files[name], ""))
		}
		rt.Repeat(map[string]func(*rapid.T){
			"append": func(rt *rapid.T) {
				name := pick(rt)
				splice(name, len(files[name]), len(files[name]), rapid.SampledFrom([]int{1, 20, 700}).Draw(rt, "lines"))
			},
			"edit": func(rt *rapid.T) {
				name := pick(rt)
				from := random.IntN(len(files[name]) + 1)
				splice(name, from, min(from+random.IntN(40), len(files[name])), random.IntN(5))
			},
			"rename or delete": func(rt *rapid.T) {
				from, to := pick(rt), pick(rt)
				lines := files[from]
				delete(files, from)
				check(rt, os.RemoveAll(filepath.Join(dir, from)))
				if from != to {
					files[to] = slices.Clone(lines)
					splice(to, 0, 0, 0)
				}
			},
			"": func(rt *rapid.T) { answers(rt, dir) },
		})
		incremental := answers(rt, dir)
		check(rt, os.RemoveAll(status(rt, dir).Cache))
		if fresh := answers(rt, dir); incremental != fresh {
			rt.Fatalf("after edits:\n%s\nfresh:\n%s", incremental, fresh)
		}
	})
}

func cacheFiles(t *testing.T, dir string) (paths []string, size int64) {
	t.Helper()
	check(t, filepath.WalkDir(status(t, dir).Cache, func(path string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			paths, size = append(paths, path), size+info.Size()
		}
		return err
	}))
	return paths, size
}

func TestADamagedCacheRebuildsItself(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	write(t, dir, "a.md", strings.Join(randomLines(random, "a.md", 300), ""))
	want := answers(t, dir)
	for round := range 120 {
		paths, _ := cacheFiles(t, dir)
		path := paths[random.IntN(len(paths))]
		data, err := os.ReadFile(path)
		check(t, err)
		if at := random.IntN(len(data)); round%4 == 0 {
			data = data[:at]
		} else {
			data[at] ^= 1 << random.IntN(8)
		}
		check(t, os.WriteFile(path, data, 0o600))
		if round%15 == 0 {
			check(t, os.Remove(path))
		}
		if got := answers(t, dir); got != want {
			t.Fatalf("round %d, %s:\n%s\nwant\n%s", round, filepath.Base(path), got, want)
		}
	}
}

func TestTheCacheDoesNotGrowWithEdits(t *testing.T) {
	dir := t.TempDir()
	lines := randomLines(rand.New(rand.NewPCG(2, 2)), "a.md", 120)
	var fresh int64
	for i := range 2000 {
		write(t, dir, "a.md", fmt.Sprintf("edit %d\n\n%s", i, strings.Join(lines, "")))
		with(t, dir, func(m *memfs.Memory) (memfs.Status, error) { return m.Index(context.Background()) })
		if i == 0 {
			_, fresh = cacheFiles(t, dir)
		}
	}
	if _, size := cacheFiles(t, dir); size > 3*fresh {
		t.Errorf("the cache grew from %d to %d bytes", fresh, size)
	}
}

func firstHit(t *testing.T, dir, prompt string) string {
	t.Helper()
	result := with(t, dir, func(m *memfs.Memory) (memfs.Result, error) {
		return m.Recall(context.Background(), prompt, memfs.RecallOptions{})
	})
	if len(result.Hits) == 0 {
		return ""
	}
	return result.Hits[0].Text
}

func TestAnswersComeWhileAnotherProcessHoldsTheIndex(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.md", "The kiln key is in drawer 4.\n")
	unlock, err := archive.Lock(context.Background(), filepath.Join(status(t, dir).Cache, "index", "lock"))
	check(t, err)
	defer unlock()
	const question = "Where is the kiln key?"
	hooked := with(t, dir, func(m *memfs.Memory) (memfs.Response, error) {
		return m.Handle(t.Context(), memfs.Event{Kind: memfs.Prompted, Text: question})
	})
	for _, got := range []string{hooked.Context, firstHit(t, dir, question)} {
		if !strings.Contains(got, "drawer 4") {
			t.Errorf("got %q", got)
		}
	}
}

func TestAHurriedAnswerLeavesTheRestToTheBackground(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "old.md", strings.Repeat("The ferry leaves at nine.\n\n", 200_000)+"The heron nests by the weir.\n")
	check(t, os.Chtimes(filepath.Join(dir, "old.md"), time.Now().Add(-time.Hour), time.Now().Add(-time.Hour)))
	write(t, dir, "new.md", "The kiln key is in drawer 4.\n")
	asked := false
	result := with(t, dir, func(m *memfs.Memory) (memfs.Response, error) {
		m.Settings.TimeLimitMS, m.Settings.Capture = 1, false
		m.Background = func() { asked = true }
		return m.Handle(t.Context(), memfs.Event{Kind: memfs.Prompted, Text: "Where is the kiln key?"})
	})
	if !strings.Contains(result.Context, "drawer 4") || !asked || !status(t, dir).Behind {
		t.Fatalf("given %q, background asked %t", result.Context, asked)
	}
	if got := firstHit(t, dir, "Where does the heron nest?"); got == "" || status(t, dir).Behind {
		t.Errorf("the next full answer did not catch up: %q", got)
	}
}

func TestAHurriedAnswerShowsNothingForgottenAfterTheCacheIsLost(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "new.md", "The kiln key is in drawer 4.\n")
	with(t, dir, func(m *memfs.Memory) (memfs.Change, error) {
		found, err := m.Search(t.Context(), "kiln", memfs.SearchOptions{})
		check(t, err)
		return m.Forget(t.Context(), found.Hits[0].ID)
	})
	write(t, dir, "old.md", strings.Repeat("The ferry leaves at nine.\n\n", 200_000))
	write(t, dir, "new.md", "The kiln key is in drawer 4.\n")
	result := with(t, dir, func(m *memfs.Memory) (memfs.Response, error) {
		check(t, os.RemoveAll(machine.CacheDir()))
		m.Settings.TimeLimitMS, m.Settings.Capture = 1, false
		return m.Handle(t.Context(), memfs.Event{Kind: memfs.Prompted, Text: "Where is the kiln key?"})
	})
	if strings.Contains(result.Context, "drawer 4") || !status(t, dir).Behind {
		t.Errorf("given %q", result.Context)
	}
}

func TestABriefThatCouldNotBeReadInTimeStaysOwed(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "old.md", strings.Repeat("The ferry leaves at nine.\n\n", 200_000))
	with(t, dir, func(m *memfs.Memory) (memfs.Saved, error) {
		return m.Remember(t.Context(), "Never use emoji in commit messages.", memfs.RememberOptions{Scope: "global"})
	})
	hurried := with(t, dir, func(m *memfs.Memory) (memfs.Response, error) {
		check(t, os.RemoveAll(machine.CacheDir()))
		m.Settings.TimeLimitMS = 1
		return m.Handle(t.Context(), memfs.Event{Kind: memfs.SessionStarted, Session: "s"})
	})
	next := with(t, dir, func(m *memfs.Memory) (memfs.Response, error) {
		_, err := m.Index(t.Context())
		check(t, err)
		return m.Handle(t.Context(), memfs.Event{Kind: memfs.Prompted, Session: "s", Text: "Tidy the changelog."})
	})
	if given := hurried.Context + next.Context; strings.Count(given, "emoji") != 1 {
		t.Errorf("given %q", given)
	}
}

func TestAnUndoneMemoryCanBeRestored(t *testing.T) {
	with(t, t.TempDir(), func(m *memfs.Memory) (memfs.Change, error) {
		saved, err := m.Remember(t.Context(), "The kiln key is in drawer 4.", memfs.RememberOptions{})
		check(t, err)
		check(t, m.Undo(t.Context(), saved.Receipt))
		restored, err := m.Restore(t.Context(), saved.ID, false)
		if err == nil && restored.Records[0].Status != "active" {
			t.Errorf("it is %s", restored.Records[0].Status)
		}
		return restored, err
	})
}

func TestAnEditHiddenBehindAnAppendToAHugeFileIsFound(t *testing.T) {
	dir, filler := t.TempDir(), strings.Repeat("The ferry leaves at nine. "+strings.Repeat("-", 900)+"\n\n", 5000)
	write(t, dir, "diary.md", "The kiln key is in drawer 4.\n\n"+filler)
	firstHit(t, dir, "kiln")
	write(t, dir, "diary.md", "The kiln key is in drawer 7.\n\n"+filler+"A new line.\n")
	if got := firstHit(t, dir, "Where is the kiln key?"); !strings.Contains(got, "drawer 7") {
		t.Errorf("got %q", got)
	}
}

func TestAFileOverTheLimitIsNamedAndTheRestAnswers(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.md", "The kiln key is in drawer 4.\n")
	write(t, dir, "huge.md", "")
	check(t, os.Truncate(filepath.Join(dir, "huge.md"), archive.MaxFileSize+1))
	if got := firstHit(t, dir, "kiln key"); got == "" {
		t.Error("no answer")
	}
	if problems := status(t, dir).Problems; len(problems) != 1 || !strings.Contains(problems[0].Error(), "huge.md: skipped: larger than the limit of 256 MB; split it") {
		t.Errorf("problems: %v", problems)
	}
}
