package archive_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"memfs/archive"
)

func TestWatchIsIdleOnlyBetweenChanges(t *testing.T) {
	folder, err := archive.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	idleLock := filepath.Join(t.TempDir(), "idle")
	expect := func(idle bool, when string) {
		t.Helper()
		for deadline := time.Now().Add(20 * time.Second); archive.IsIdle(idleLock) != idle; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("IsIdle is %v %s", !idle, when)
			}
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	proceed := make(chan struct{}, 1)
	go func() {
		_ = folder.Watch(ctx, archive.WatchOptions{IdleLock: idleLock}, func() error { <-proceed; return nil })
	}()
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
	if err := os.Chtimes(idleLock, longAgo, longAgo); err != nil {
		t.Fatal(err)
	}
	expect(false, "for a watch that has been suspended")
}
