//go:build real

package systems

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (m machine) git(args ...string) string {
	m.t.Helper()
	return m.must(m.command("git", append([]string{"-C", m.dir, "-c", "user.name=u", "-c", "user.email=u@localhost"}, args...)...))
}

func (m machine) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(m.dir, name)) // a missing file is empty
	return string(content)
}

func (m machine) expect(got string, wanted ...string) {
	m.t.Helper()
	for _, want := range wanted {
		if unwanted, not := strings.CutPrefix(want, "!"); strings.Contains(got, unwanted) == not {
			m.t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func newRemote(m machine) string {
	remote := filepath.Join(m.t.TempDir(), "memory.git")
	m.must(m.command("git", "init", "--bare", remote))
	return remote
}

func syncAll(remote string, machines ...machine) {
	for _, m := range machines {
		m.expect(m.memfs("sync", "--remote", remote), "In sync")
	}
}

func TestAStarterNeverBeatsAWrittenFile(t *testing.T) {
	a, b, c := newMachine(t), newMachine(t), newMachine(t)
	remote := newRemote(a)
	a.write("identity.md", "# Identity\n\nYour name is Momo.\n")
	a.write("memfs.toml", "top_k = 5\n")
	syncAll(remote, c, a, b, a, c)
	if err := os.Remove(filepath.Join(b.dir, "identity.md")); err != nil {
		t.Fatal(err)
	}
	b.memfs("init")
	syncAll(remote, b, a, c)
	for _, m := range []machine{a, b, c} {
		m.expect(m.read("identity.md")+m.read("memfs.toml")+m.memfs("doctor"), "Momo", "top_k = 5", "!conflict")
		if status := m.git("status", "--porcelain"); status != "" {
			t.Errorf("git sees changes: %s", status)
		}
	}
}

func TestSyncCarriesAllOfTheMemoryAndNothingElse(t *testing.T) {
	a, b := newMachine(t), newMachine(t)
	remote := newRemote(a)
	a.write("../.config/git/ignore", "*.jsonl\n")
	a.write("../.gitconfig", "[push]\ngpgSign = true\n[commit]\ngpgSign = true\n[merge]\nverifySignatures = true\n")
	a.write("memfs.toml", "ignore = ['drafts/']\n")
	for _, name := range []string{".env", ".ssh/notes.md", ".stversions/old.md", "drafts/x.md", "id_rsa", `vault/"我的" note.md`} {
		a.write(name, "The kiln key is in drawer 4.\n")
	}
	a.git("init", "vault")
	a.git("init", "--initial-branch=master")
	a.git("add", ".env")
	a.git("commit", "--no-gpg-sign", "--message", "mine")
	a.say("one", "We deploy on Tuesdays.")
	b.memfs("remember", "The ferry leaves at nine.")
	syncAll(remote, a, b, a)
	a.expect(a.git("--git-dir", remote, "log", "--all", "--name-only"), "!.env", "!.ssh", "!.stversions", "!drafts", "!id_rsa")
	for _, m := range []machine{a, b} {
		m.expect(m.memfs("list")+m.memfs("search", "kiln"), "Tuesdays", "ferry", "kiln")
	}

	a.git("checkout", "-b", "experiment")
	a.write("plan.md", "Only a thought.\n")
	out, err := a.command(binary, "sync", "--remote", remote).CombinedOutput()
	a.expect(fmt.Sprint(err, string(out), a.git("--git-dir", remote, "log", "--all", "--name-only")), "exit status 1", "experiment", "!plan.md")
}

func TestMainAndMasterAreBroughtTogether(t *testing.T) {
	a, b := newMachine(t), newMachine(t)
	remote := newRemote(a)
	for branch, m := range map[string]machine{"main": a, "master": b} {
		m.write(branch+".md", "Written on "+branch+".\n")
		m.git("init", "--initial-branch="+branch)
		m.git("add", "--all")
		m.git("commit", "--message", "first")
		m.git("push", remote, branch)
	}
	syncAll(remote, a, b)
	a.expect(a.read("master.md")+b.read("main.md"), "on master", "on main")
}

func TestWhatStaysBehindIsNamedAndNotDeleted(t *testing.T) {
	a, b := newMachine(t), newMachine(t)
	remote := newRemote(a)
	a.write("boiler.md", "The boiler is serviced in May.\n")
	a.write("old/pump.md", "The pump is in the cellar.\n")
	syncAll(remote, a, b)
	if err := os.Rename(filepath.Join(a.dir, "boiler.md"), filepath.Join(a.dir, ".boiler.md.icloud")); err != nil {
		t.Fatal(err)
	}
	a.write("memfs.toml", "ignore = ['old/']\n")
	a.expect(a.memfs("sync"), "!In sync", "boiler.md")
	syncAll(remote, b)
	syncAll(newRemote(b), b) // an empty remote has deleted nothing
	b.expect(b.read("boiler.md")+b.read("old/pump.md"), "May", "cellar")
}

func TestAPromptIsKeptWhileGitIsSlow(t *testing.T) {
	m := newMachine(t)
	syncAll(newRemote(m), m)
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	// Each git command first waits for a prompt to be captured.
	const payload = `{\"hook_event_name\":\"UserPromptSubmit\",\"session_id\":\"$$\",\"prompt\":\"Look at crate $$.\"}`
	m.write("../bin/git", fmt.Sprintf("#!/bin/sh\necho $$ >>~/calls\necho \"%s\" | %s hook >/dev/null\nexec %s \"$@\"\n", payload, binary, git))
	m.must(m.command("chmod", "+x", "bin/git"))
	sync := m.command(binary, "sync")
	sync.Env = append(sync.Env, "PATH="+filepath.Join(m.home, "bin"))
	m.must(sync)
	logs := m.must(m.command("grep", "-r", "crate", filepath.Join(m.dir, "dialogue")))
	for call := range strings.FieldsSeq(m.read("../calls")) {
		m.expect(logs, "crate "+call+".")
	}
}

func TestEveryLineEndsOnEveryMachineUnderItsDate(t *testing.T) {
	const rounds, steps = 3, 45
	for seed := range uint64(rounds) {
		random := rand.New(rand.NewPCG(seed, 1))
		machines := []machine{newMachine(t), newMachine(t), newMachine(t)}
		remote := newRemote(machines[0])
		var entries [][2]string // a date and a line
		var elsewhere []string
		for step := range steps {
			m, day, words := machines[random.IntN(3)], 1+random.IntN(4), fmt.Sprintf("Crate %d arrived.", step)
			date := fmt.Sprintf("2026-03-%02d", day)
			switch random.IntN(7) {
			case 0:
				words = "Took my pills."
				fallthrough
			case 1:
				m.diary(day, words)
				entries = append(entries, [2]string{date, words})
			case 2: // typed under a heading that is there
				if diary := m.read("diary.md"); strings.Contains(diary, date) {
					m.write("diary.md", strings.Replace(diary, date+"\n", date+"\n\n"+words+"\n", 1))
					entries = append(entries, [2]string{date, words})
				}
			case 3:
				m.say(words, words)
				elsewhere = append(elsewhere, words)
			case 4:
				name := []string{"plan.md", "daily/" + date + ".md"}[random.IntN(2)]
				m.write(name, m.read(name)+words+"\n")
				elsewhere = append(elsewhere, words)
			default:
				syncAll(remote, m)
			}
		}
		syncAll(remote, slices.Concat(machines, machines)...)
		for _, m := range machines {
			m.expect(m.must(m.command("grep", "-rh", "--exclude-dir=.git", "Crate", m.dir)), elsewhere...)
			var found [][2]string
			date := ""
			for line := range strings.Lines(m.read("diary.md")) {
				if heading, ok := strings.CutPrefix(strings.TrimSpace(line), "## "); ok {
					date = heading
				} else if entry := [2]string{date, heading}; date != "" && heading != "" {
					found = append(found, entry)
				}
			}
			for _, entry := range slices.Concat(entries, found) {
				if slices.Contains(entries, entry) != slices.Contains(found, entry) {
					t.Errorf("seed %d: %v is lost or misplaced in:\n%s", seed, entry, m.read("diary.md"))
				}
			}
			m.must(m.command("diff", "-r", "--exclude=.git", m.dir, machines[0].dir))
		}
	}
}
