//go:build linux || darwin

package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

// The command is this test binary. These variables fill its disk, and take root's rights from it.
func init() {
	var err error
	if size, _ := strconv.ParseUint(os.Getenv("TEST_LARGEST_FILE"), 10, 64); size > 0 {
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size})
	}
	if os.Getenv("TEST_UNPRIVILEGED") != "" && os.Geteuid() == 0 {
		err = syscall.Setuid(65534)
	}
	if err != nil {
		panic(err)
	}
}

// expectRefusals obstructs a folder in use, and checks that each write fails clearly and leaves it as it was.
func expectRefusals(in *installation, cause string, obstruct func() (undo func())) {
	in.env = append(in.env, "MEMFS_NOW=2027-05-01T10:00:00Z")
	padding := strings.Repeat(" It is old.", 100)
	id := gjson.Get(in.run("remember", "--json", "The boiler is serviced in May."), "id").Str
	in.run("remember", "The shed is red."+padding)
	in.run("diary", "Fed the geese."+padding)
	in.check(in.command(promptPayload("first", "Look at the barn."+padding), "hook").Run())
	in.run("consolidate")
	in.check(os.WriteFile(in.path("m/new.md"), []byte("I am allergic to penicillin.\n"), 0o644))
	before, undo := in.files("m"), obstruct()

	for _, args := range [][]string{{"remember", "The gate is green."}, {"diary", "Mended the fence."}, {"consolidate"}, {"forget", id}, {"purge", "--yes", id}} {
		c := in.command("", args...)
		_ = c.Run() // the status is checked
		if said := fmt.Sprint(c.Stderr); c.ProcessState.ExitCode() != 1 || !strings.Contains(said, cause) || !strings.Contains(said, "hint:") {
			in.Errorf("%q exits with %d and says %q", args, c.ProcessState.ExitCode(), said)
		}
	}
	hook := in.command(promptPayload("second", "When is the boiler serviced?"), "hook")
	if err := hook.Run(); err != nil || !strings.Contains(fmt.Sprint(hook.Stdout), "in May") || !strings.Contains(fmt.Sprint(hook.Stderr), cause) {
		in.Errorf("the hook gives %v, %q and %q", err, hook.Stdout, hook.Stderr)
	}
	if after := in.files("m"); !maps.Equal(before, after) {
		in.Errorf("the folder changed from\n%v\nto\n%v", before, after)
	}

	undo()
	in.run("remember", "The gate is green.")
	in.run("consolidate")
	if quotes := in.quotes(); !quotes["The gate is green."] || !quotes["The boiler is serviced in May."] || !quotes["I am allergic to penicillin."] {
		in.Errorf("afterwards the records are %v", quotes)
	}
}

func TestAFullDiskDamagesNothing(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	expectRefusals(in, "file too large", func() func() {
		// The diary has room for part of an entry, which must not stay.
		in.env = append(in.env, fmt.Sprint("TEST_LARGEST_FILE=", len(in.files("m")[in.path("m/diary.md")])+5))
		return func() { in.env = in.env[:len(in.env)-1] }
	})
}

func TestAReadOnlyFolderIsLeftAlone(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	in.env = append(in.env, "TEST_UNPRIVILEGED=1")
	for _, dir := range []string{"..", ".", "m"} {
		in.check(os.Chmod(in.path(dir), 0o777))
	}
	if err := in.command("", "status").Run(); err != nil && os.Geteuid() == 0 {
		t.Skip("root can write anywhere, and no other user can work here")
	}
	setModes := func(mode os.FileMode) {
		in.check(filepath.Walk(in.path("m"), func(path string, _ os.FileInfo, _ error) error { return os.Chmod(path, mode) }))
	}
	defer setModes(0o777)
	expectRefusals(in, "permission denied", func() func() {
		setModes(0o555)
		return func() { setModes(0o777) }
	})
}
