package archive

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"
)

const (
	// settleTime lets an editor finish the several steps of one save.
	settleTime = 100 * time.Millisecond
	// longestDelay keeps a steady stream of writes from putting the work off for ever.
	longestDelay = 2 * time.Second
	// rescanEvery covers file systems that send no events.
	rescanEvery = time.Minute
)

// Watch calls changed at once, and again whenever edits have settled, until ctx ends or changed fails.
// Events are only hints: changed is expected to scan. In between, it holds the lock at calmPath for as long as
// nothing stirs, which IsCalm can see. With "" it takes none.
func (f *Folder) Watch(ctx context.Context, calmPath string, changed func() error) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	calm := flock.New(calmPath)
	defer calm.Close()
	due := time.NewTimer(0)
	var firstEvent time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if name, err := filepath.Rel(f.Root, event.Name); err == nil && name != "." && f.skips(filepath.ToSlash(name)) {
				continue
			}
		case <-watcher.Errors: // events were lost, which the scan makes up for
		case <-due.C:
			seesAll, err := f.watchFolders(watcher)
			if err != nil {
				return err
			}
			if err := changed(); err != nil {
				return err
			}
			if seesAll && calmPath != "" { // without the lock, prompts scan for themselves
				_, _ = calm.TryLock()
				_ = os.Chtimes(calmPath, time.Time{}, time.Now())
			}
			firstEvent = time.Time{}
			due.Reset(rescanEvery)
			continue
		}
		if _ = calm.Unlock(); firstEvent.IsZero() {
			firstEvent = time.Now()
		}
		due.Reset(min(settleTime, longestDelay-time.Since(firstEvent)))
	}
}

// IsCalm reports whether a Watch is running, has dealt with every change, and has not been suspended.
func IsCalm(calmPath string) bool {
	if info, err := os.Stat(calmPath); err != nil || time.Since(info.ModTime()).Abs() > rescanEvery+longestDelay {
		return false
	}
	probe := flock.New(calmPath)
	defer probe.Close()
	free, err := probe.TryRLock()
	return !free && err == nil
}

// watchFolders scans until it finds no new folder, since one can appear inside another before that is watched.
func (f *Folder) watchFolders(watcher *fsnotify.Watcher) (seesAll bool, err error) {
	for watched := -1; watched != len(watcher.WatchList()); {
		watched = len(watcher.WatchList())
		listing, err := f.Scan()
		if err != nil {
			return false, err
		}
		seesAll = len(f.AllowedTargets) == 0 // a linked file changes without an event
		for _, folder := range listing.Folders {
			// One that has gone, or is past the system's limit, is left to the rescan.
			seesAll = watcher.Add(f.Abs(folder)) == nil && seesAll
		}
	}
	return seesAll, nil
}
