package memfs_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memfs"
	"memfs/archive"
	"memfs/internal/state"
)

// copyOwn does what a sync that keeps the newer file does: it takes each log from the machine that writes it.
func copyOwn(t fataler, from, to string, keep func(name string) bool) {
	own, err := state.Of(archive.RealPath(from)).Writer()
	check(t, err)
	check(t, fs.WalkDir(os.DirFS(from), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.Contains(name, own) || !keep(name) {
			return err
		}
		data, err := os.ReadFile(filepath.Join(from, name))
		write(t, to, name, string(data))
		return err
	}))
}

func standing(t fataler, dir string) (lines []string) {
	for _, r := range with(t, dir, func(m *memfs.Memory) ([]memfs.Record, error) {
		return m.List(context.Background(), memfs.ListOptions{All: true})
	}) {
		lines = append(lines, fmt.Sprint(r.ID, r.Status, r.Pinned, r.Quote))
	}
	return lines
}

func consolidateIn(t fataler, dir string) {
	with(t, dir, func(m *memfs.Memory) (memfs.Consolidation, error) {
		return m.Consolidate(context.Background(), memfs.ConsolidateOptions{})
	})
}

// Three machines with wrong clocks act and exchange files in any order, some of them only half.
func TestMachinesAgreeWhateverTheOrder(t *testing.T) {
	ctx, things := context.Background(), strings.Fields("canoe kettle ladder tent violin saddle anvil")
	seeded(t, 12, func(rt *rapid.T) {
		dirs := []string{t.TempDir(), t.TempDir(), t.TempDir()}
		said, purged, count := map[string]bool{}, map[string]bool{}, 0
		on := func(verb func(*rapid.T, *memfs.Memory) error) func(*rapid.T) {
			return func(rt *rapid.T) {
				with(rt, rapid.SampledFrom(dirs).Draw(rt, "machine"), func(m *memfs.Memory) (any, error) {
					now := time.Date(2027, 1, rapid.IntRange(1, 9).Draw(rt, "clock"), 12, 0, 0, 0, time.UTC)
					m.Now = func() time.Time { return now }
					return nil, verb(rt, m)
				})
			}
		}
		fact := func() string {
			count++
			quote := fmt.Sprintf("Remember that my %s has the label q%dz.", things[count%len(things)], count)
			said[quote] = true
			return quote
		}
		onRecord := func(verb func(*memfs.Memory, memfs.Record) error) func(*rapid.T) {
			return on(func(rt *rapid.T, m *memfs.Memory) error {
				records, err := m.List(ctx, memfs.ListOptions{All: true})
				if err != nil || len(records) == 0 {
					return err
				}
				return verb(m, records[rapid.IntRange(0, len(records)-1).Draw(rt, "record")])
			})
		}
		only := func(_ any, err error) error { return err }
		rt.Repeat(map[string]func(*rapid.T){
			"say": on(func(_ *rapid.T, m *memfs.Memory) error {
				return only(m.Handle(ctx, memfs.Event{Kind: memfs.Prompted, Session: fmt.Sprint(count), Text: fact()}))
			}),
			"remember": on(func(_ *rapid.T, m *memfs.Memory) error { return only(m.Remember(ctx, fact(), memfs.RememberOptions{})) }),
			"correct": onRecord(func(m *memfs.Memory, r memfs.Record) error {
				return only(m.Remember(ctx, fact(), memfs.RememberOptions{Supersedes: r.ID}))
			}),
			"forget":  onRecord(func(m *memfs.Memory, r memfs.Record) error { return only(m.Forget(ctx, r.ID)) }),
			"restore": onRecord(func(m *memfs.Memory, r memfs.Record) error { return only(m.Restore(ctx, r.ID, false)) }),
			"pin":     onRecord(func(m *memfs.Memory, r memfs.Record) error { return only(m.Pin(ctx, r.ID, true)) }),
			"purge": onRecord(func(m *memfs.Memory, r memfs.Record) error {
				purged[r.Quote] = true
				return only(m.Purge(ctx, memfs.PurgeOptions{ID: r.ID}))
			}),
			"consolidate": on(func(_ *rapid.T, m *memfs.Memory) error { return only(m.Consolidate(ctx, memfs.ConsolidateOptions{})) }),
			"sync": func(rt *rapid.T) {
				pair, part := rapid.Permutation(dirs).Draw(rt, "pair"), rapid.SampledFrom([]string{"", "", "records", "dialogue"}).Draw(rt, "part")
				copyOwn(rt, pair[0], pair[1], func(name string) bool { return strings.HasPrefix(name, part) })
			},
		})
		for range 3 {
			for _, from := range rapid.Permutation(dirs).Draw(rt, "order") {
				consolidateIn(rt, from)
				for _, to := range dirs {
					copyOwn(rt, from, to, func(string) bool { return to != from })
				}
			}
		}
		want := standing(rt, dirs[0])
		for _, dir := range dirs {
			if got := standing(rt, dir); !slices.Equal(got, want) {
				rt.Fatalf("machines differ:\n%q\n%q", got, want)
			}
			for quote := range said {
				if strings.Contains(strings.Join(want, ""), quote) == purged[quote] || purged[quote] && folderHolds(rt, dir, quote) {
					rt.Fatalf("%q: purged %t, but the records are %q", quote, purged[quote], want)
				}
			}
		}
	})
}

func folderHolds(t fataler, dir, text string) (found bool) {
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		found = found || strings.Contains(string(data), text)
		return err
	}))
	return found
}

func TestDoctorNoticesALogOverwrittenByAnOlderCopy(t *testing.T) {
	ctx, dir, older, newer := context.Background(), t.TempDir(), t.TempDir(), t.TempDir()
	all := func(string) bool { return true }
	remember := func(text string) {
		with(t, dir, func(m *memfs.Memory) (memfs.Saved, error) { return m.Remember(ctx, text, memfs.RememberOptions{}) })
	}
	warned := func() bool {
		return slices.ContainsFunc(with(t, dir, func(m *memfs.Memory) ([]memfs.Finding, error) { return m.Doctor(ctx), nil }),
			func(f memfs.Finding) bool {
				return strings.Contains(f.Message, "rows that this machine wrote are missing")
			})
	}
	remember("The ferry leaves at nine.")
	copyOwn(t, dir, older, all)
	remember("The heron nests by the weir.")
	copyOwn(t, dir, newer, all)
	if warned() {
		t.Fatal("a warning with nothing lost")
	}
	check(t, os.RemoveAll(filepath.Join(dir, "records")))
	check(t, os.CopyFS(dir, os.DirFS(older)))
	remember("A later write, which makes the log longer than it ever was, must not hide the loss.")
	if !warned() {
		t.Fatal("no warning")
	}
	with(t, dir, func(m *memfs.Memory) (memfs.Imported, error) {
		return m.Import(ctx, memfs.ImportOptions{Paths: []string{newer}})
	})
	if len(standing(t, dir)) != 3 || warned() {
		t.Errorf("after the import: %q", standing(t, dir))
	}
}

func TestAPromptIsKeptWhileTheLogsAreLocked(t *testing.T) {
	ctx, dir := context.Background(), t.TempDir()
	unlock, err := state.Of(archive.RealPath(dir)).Lock(ctx, "write")
	check(t, err)
	with(t, dir, func(m *memfs.Memory) (memfs.Response, error) {
		return m.Handle(ctx, memfs.Event{Kind: memfs.Prompted, Session: "locked", Text: "Remember that the heron nests by the weir."})
	})
	unlock()
	if got := standing(t, dir); len(got) != 1 {
		t.Fatalf("the records are %q", got)
	}
	with(t, dir, func(m *memfs.Memory) (memfs.Purged, error) {
		return m.Purge(ctx, memfs.PurgeOptions{Session: "locked"})
	})
	if folderHolds(t, dir, "heron") {
		t.Error("the purge missed the late log")
	}
}
