//go:build real

package systems

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestThreeMachinesAgreeThroughGit(t *testing.T) {
	a, b, c := newMachine(t), newMachine(t), newMachine(t)
	remote := filepath.Join(t.TempDir(), "memory.git")
	a.must(a.command("git", "init", "--bare", remote))
	a.share()
	for _, m := range []machine{a, b, c, a, b} {
		m.memfs("sync", "--remote", remote)
	}
	part(a, b, c)
	for _, m := range []machine{c, a, b, c, a, b, c} {
		m.memfs("sync")
	}
	if problem := disagreement(a, b, c); problem != "" {
		t.Error(problem)
	}
	if diary, _ := os.ReadFile(filepath.Join(a.dir, "diary.md")); strings.Count(string(diary), "\n## ") != 3 {
		t.Errorf("the diary did not merge:\n%s", diary)
	}
	if out := a.memfs("purge", "--yes", a.id("ferry")); !strings.Contains(out, "git's history") {
		t.Errorf("purge does not mention the history: %s", out)
	}
}

func TestSyncRunsNothingInAFolderThatWasOnlyReceived(t *testing.T) {
	m := newMachine(t)
	m.memfs("init", "--git")
	ran := filepath.Join(m.home, "ran")
	m.must(m.command("git", "-C", m.dir, "config", "filter.x.clean", "touch "+ran))
	m.write(".gitattributes", "* filter=x\n")
	m.write("memfs.toml", "")
	out, err := m.command(binary, "sync").CombinedOutput()
	m.memfs("doctor")
	if _, statErr := os.Stat(ran); err == nil || statErr == nil || !strings.Contains(string(out), "no remote recorded") {
		t.Errorf("sync: %v, %s; the command ran: %t", err, out, statErr == nil)
	}
}

func TestAFailedSyncSaysWhyAndLeavesTheFolderUsable(t *testing.T) {
	m := newMachine(t)
	m.share()
	out, err := m.command(binary, "sync", "--remote", filepath.Join(m.home, "missing.git")).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "does not appear to be a git repository") {
		t.Errorf("sync: %v, %s", err, out)
	}
	if got := m.memfs("recall", "Where is my desk?"); !strings.Contains(got, "window") {
		t.Errorf("recall gave %q", got)
	}
}

// rsync -u keeps the newer of two notes, so the copies' notes are united first.
func TestThreeMachinesAgreeThroughRsyncAndImport(t *testing.T) {
	a, b, c := newMachine(t), newMachine(t), newMachine(t)
	rsync := func(from, to machine) {
		from.must(from.command("rsync", "-au", "--modify-window=-1", from.dir+"/", to.dir))
	}
	a.share()
	rsync(a, b)
	rsync(a, c)
	part(a, b, c)
	a.memfs("import", b.dir, c.dir)
	for range 3 {
		for _, pair := range [][2]machine{{a, b}, {a, c}, {b, a}, {c, a}} {
			pair[0].memfs("consolidate")
			rsync(pair[0], pair[1])
		}
	}
	if problem := disagreement(a, b, c); problem != "" {
		t.Error(problem)
	}
}
