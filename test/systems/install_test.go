//go:build real

package systems

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheArchiveInstalls(t *testing.T) {
	m := newMachine(t)
	m.write("home.md", "The boiler is serviced in May.\n")
	if got := m.memfs("version") + m.memfs("recall", "When is the boiler serviced?"); !strings.Contains(got, "9.9.9") || !strings.Contains(got, "home.md:1") {
		t.Errorf("got %q", got)
	}
}

func TestACloneInstalls(t *testing.T) {
	m := newMachine(t)
	repository, _ := filepath.Abs("../..")
	m.must(m.command("git", "clone", "--quiet", "file://"+repository, "clone"))
	install := exec.Command("go", "install", "./cmd/memfs") // with the real environment, for the module cache
	install.Dir, install.Env = filepath.Join(m.home, "clone"), append(os.Environ(), "GOBIN="+filepath.Join(m.home, "bin"), "CGO_ENABLED=0")
	m.must(install)
	got := m.must(m.command(filepath.Join(m.home, "bin", "memfs"), "recall", "--dir", "clone/testdata/memory", "我的猫叫什么？"))
	if !strings.Contains(got, "团子") {
		t.Errorf("got %q", got)
	}
}

func TestTheWindowsBinaryUnderWine(t *testing.T) {
	m := machine{t: t, home: t.TempDir()}
	packed, err := zip.OpenReader(filepath.Join(dist, "memfs_9.9.9_windows_amd64.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close()
	place := filepath.Join(m.home, "我的 资料 (R&D)")
	if err := os.CopyFS(place, packed); err != nil {
		t.Fatal(err)
	}
	m.dir = filepath.Join(place, "memory")
	wine := func(stdin, program string, args ...string) string {
		t.Helper()
		c := m.command("wine", append([]string{program}, args...)...)
		c.Env = append(c.Env, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=", "MEMFS_DIR=Z:"+m.dir)
		c.Stdin = strings.NewReader(stdin)
		return m.must(c)
	}
	t.Cleanup(func() { _ = m.command("wineserver", "--kill").Run() }) // this home's own server
	startWine(m)
	memfs := func(args ...string) string { t.Helper(); return wine("", filepath.Join(place, "memfs.exe"), args...) }
	hook := func(session, cwd, prompt string) string {
		return wine(`{"hook_event_name":"UserPromptSubmit","session_id":"`+session+`","cwd":"`+cwd+`","prompt":"`+prompt+`"}`, filepath.Join(place, "memfs.exe"), "hook")
	}
	expect := func(got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
	memfs("init")
	m.write("笔记/🌙 plan.md", "The kiln key is in drawer 4.\r\n")
	expect(memfs("recall", "--json", "kiln key"), `"path":"笔记/🌙 plan.md"`)
	m.write("笔记/🌙 plan.md", "The kiln key is in drawer 7.\r\n")
	expect(memfs("search", "kiln key"), "drawer 7")
	memfs("diary", "The geese are fed at seven.")
	hook("a", `D:\\Code\\Shop`, "Remember: we use port 7100")
	expect(hook("b", "d:/code/shop/", "Which port do we use?"), "7100")
	id := gjson.Get(memfs("remember", "--json", "My desk is by the window."), "id").Str
	expect(memfs("consolidate"), "added")
	expect(memfs("forget", id), "forgotten")
	expect(memfs("purge", "--yes", id), "scrubbed records/")
	expect(memfs("list"), "geese")
	expect(memfs("export"), "memfs-export")
	expect(memfs("install", "gemini", "--dry-run"), `"& 'Z:\\`)
	expect(memfs("status"), "passages")
}

// startWine sets the home up with no streams attached, which Wine's background processes would hold open.
func startWine(m machine) {
	for _, c := range []*exec.Cmd{m.command("mkdir", ".wine"), m.command("wineserver", "--persistent=120"), m.command("wine", "wineboot", "--init")} {
		if c.Env = append(c.Env, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="); c.Run() != nil {
			m.t.Fatalf("%v failed", c.Args)
		}
	}
	// Go needs ProcessPrng, which Wine has only from 8.15 on. Debian 12's gets a library that forwards it to its older twin.
	m.must(m.command("sh", "-ec", `dll=.wine/drive_c/windows/system32/bcryptprimitives.dll; [ -e $dll ] && exit
		printf 'EXPORTS\nProcessPrng=advapi32.SystemFunction036\n' > prng.def
		x86_64-w64-mingw32-as -o empty.o /dev/null
		x86_64-w64-mingw32-ld --shared --entry=0 -o $dll empty.o prng.def`))
}
