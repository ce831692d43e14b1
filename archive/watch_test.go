package archive_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"memfs/archive"
)

func TestWatchIsCalmOnlyBetweenChanges(t *testing.T) {
	folder, err := archive.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	calmPath := filepath.Join(t.TempDir(), "calm")
	expect := func(calm bool, when string) {
		t.Helper()
		for deadline := time.Now().Add(20 * time.Second); archive.IsCalm(calmPath) != calm; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("IsCalm is %v %s", !calm, when)
			}
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	proceed := make(chan struct{}, 1)
	go func() { _ = folder.Watch(ctx, calmPath, func() error { <-proceed; return nil }) }()
	expect(false, "before the first index")
	proceed <- struct{}{}
	expect(true, "after the first index")
	if err := os.WriteFile(folder.Abs("a.md"), []byte("New.\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(false, "while an edit waits")
	close(proceed)
	expect(true, "after the edit was indexed")
	longAgo := time.Now().Add(-time.Hour)
	if err := os.Chtimes(calmPath, longAgo, longAgo); err != nil {
		t.Fatal(err)
	}
	expect(false, "for a watch that has been suspended")
}
