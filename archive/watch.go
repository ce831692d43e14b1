package archive

import (
	"context"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settleTime lets an editor finish the several steps of one save.
	settleTime = 100 * time.Millisecond
	// longestDelay keeps a steady stream of writes from putting the work off for ever.
	longestDelay = 2 * time.Second
	// rescanEvery covers file systems that send no events.
	rescanEvery = 5 * time.Minute
)

// Watch calls changed at once, and again whenever edits have settled, until ctx ends or changed fails.
// Events are only hints: changed is expected to scan.
func (f *Folder) Watch(ctx context.Context, changed func() error) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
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
			if err := f.watchFolders(watcher); err != nil {
				return err
			}
			if err := changed(); err != nil {
				return err
			}
			firstEvent = time.Time{}
			due.Reset(rescanEvery)
			continue
		}
		if firstEvent.IsZero() {
			firstEvent = time.Now()
		}
		due.Reset(min(settleTime, longestDelay-time.Since(firstEvent)))
	}
}

// watchFolders scans until it finds no new folder, since one can appear inside another before that is watched.
func (f *Folder) watchFolders(watcher *fsnotify.Watcher) error {
	for watched := -1; watched != len(watcher.WatchList()); {
		watched = len(watcher.WatchList())
		listing, err := f.Scan()
		if err != nil {
			return err
		}
		for _, folder := range listing.Folders {
			_ = watcher.Add(f.Abs(folder)) // one that has gone, or is past the system's limit, is left to the rescan
		}
	}
	return nil
}
