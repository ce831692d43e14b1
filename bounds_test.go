package memfs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"memfs"
)

func TestStateStaysBoundedUnderAFailingHook(t *testing.T) {
	config, dir := t.TempDir(), t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, config)
	}
	write(t, dir, "home.md", "The boiler is serviced in May.\n")
	write(t, dir, "dialogue", "A file where a folder must be made.\n")
	m, err := memfs.Open(dir)
	check(t, err)
	defer m.Close()
	for i := range 6000 {
		response, err := m.Handle(t.Context(), memfs.Event{Kind: memfs.Prompted, Session: fmt.Sprint(i), Text: "When is the boiler serviced?"})
		if err == nil || response.Context == "" {
			t.Fatalf("prompt %d gives %+v and %v", i, response, err)
		}
	}
	var files, size int64
	check(t, filepath.Walk(filepath.Join(filepath.Dir(memfs.ConfigPath()), "state"), func(_ string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			files, size = files+1, size+info.Size()
		}
		return err
	}))
	if files > 330 || size > 4400<<10 {
		t.Errorf("the state has %d files of %d bytes", files, size)
	}
}
