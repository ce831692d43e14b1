//go:build real

package systems

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// releasedBinary builds the first release from this repository's history.
func releasedBinary(t *testing.T) string {
	const commit = "93ea9ac"
	if exec.Command("git", "cat-file", "-e", commit).Run() != nil {
		t.Skip("this clone lacks the released commit")
	}
	dir := t.TempDir()
	build := exec.Command("sh", "-c", `set -e; git archive "$0" | tar x -C "$1"; cd "$1"; go build ./cmd/memfs`, commit, dir)
	build.Dir = "../.."
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	return filepath.Join(dir, "memfs")
}

// The first release guesses, this one looks again, and the two go on sharing the folder.
func TestTheFirstReleaseSharesAnUpgradedFolder(t *testing.T) {
	program, upgraded := releasedBinary(t), newMachine(t)
	old := machine{t: t, home: t.TempDir(), dir: upgraded.dir}
	released := func(args ...string) string { t.Helper(); return old.must(old.command(program, args...)) }
	say := func(prompt string) {
		hook := old.command(program, "hook")
		hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":%q}`, prompt))
		old.must(hook)
	}
	statusOf := func(list, words string) string {
		return gjson.Get(list, fmt.Sprintf(`records.#(quote%%"*%s*").status`, words)).Str
	}
	for _, prompt := range []string{
		"Both buckets are encrypted.", "The queue name is incorrect", "I like that.", "My locker code is 48213.", "My van is blue.",
		"The standup is on Monday.", "We moved the standup to Friday.",
	} {
		say(prompt)
	}
	released("forget", upgraded.id("locker"))
	released("pin", upgraded.id("van is"))
	if list := released("list", "--all", "--json"); statusOf(list, "buckets") != "superseded" || statusOf(list, "like that") != "active" {
		t.Fatalf("the first release made no wrong guess: %s", list)
	}

	upgraded.expect(upgraded.memfs("consolidate", "--dry-run"), "undone:", "I like that.")
	upgraded.memfs("consolidate")
	upgraded.say("new", "No emoji pls")
	released("consolidate")
	upgraded.memfs("consolidate")
	settled := upgraded.standing()
	upgraded.expect(released("consolidate"), "0 records added, 0 dropped, 0 links")
	upgraded.expect(upgraded.memfs("consolidate"), "0 records added, 0 dropped, 0 links")
	upgraded.expect(upgraded.standing(), settled)

	for _, list := range []string{released("list", "--all", "--json"), upgraded.memfs("list", "--all", "--json")} {
		for words, want := range map[string]string{"locker": "forgotten", "on Monday": "superseded", "emoji": "active"} {
			if got := statusOf(list, words); got != want {
				t.Errorf("%q is %q in %s", words, got, list)
			}
		}
		upgraded.expect(gjson.Get(list, "records.#(pinned==true).quote").Str, "van is blue")
	}
	if list := upgraded.memfs("list"); strings.Contains(list, "like that") {
		t.Errorf("the junk is still listed: %s", list)
	}
	upgraded.expect(upgraded.memfs("search", "buckets"), "encrypted")
	upgraded.expect(released("search", "buckets"), "encrypted")
}
