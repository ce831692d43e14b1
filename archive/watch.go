package archive

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// WatchOptions adds to a Watch.
type WatchOptions struct {
	// IdleLock, if set, is a lock that is held for as long as every change has been dealt with. IsIdle can see that.
	IdleLock string
	// Also is a folder outside the memory whose changes count too.
	Also string
}

// Watch calls changed at once, and again whenever edits have settled, until ctx ends or changed fails.
// Events are only hints: changed is expected to scan.
func (f *Folder) Watch(ctx context.Context, options WatchOptions, changed func() error) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil { // the system has none left to give
		return f.poll(ctx, changed)
	}
	defer watcher.Close()
	if options.Also != "" {
		if err := errors.Join(os.MkdirAll(options.Also, PrivateFolder), watcher.Add(options.Also)); err != nil {
			return err
		}
	}
	idle := flock.New(options.IdleLock)
	defer idle.Close()
	due, firstEvent := time.NewTimer(0), time.Now()
	var known []File
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			name, inside := strings.CutPrefix(event.Name, f.Root+string(filepath.Separator))
			if inside && f.skips(filepath.ToSlash(name)) {
				continue
			}
		case <-watcher.Errors: // events were lost, which the scan makes up for
		case <-due.C:
			files, seesAll, err := f.watchFolders(watcher)
			if err == nil && (!firstEvent.IsZero() || !slices.Equal(files, known)) {
				err = changed()
			}
			if err != nil {
				return err
			}
			if seesAll && options.IdleLock != "" { // without the lock, prompts scan for themselves
				_, _ = idle.TryLock()
				_ = os.Chtimes(options.IdleLock, time.Time{}, time.Now())
			}
			known, firstEvent = files, time.Time{}
			due.Reset(rescanEvery)
			continue
		}
		if err := idle.Unlock(); err != nil {
			return err
		}
		if firstEvent.IsZero() {
			firstEvent = time.Now()
		}
		due.Reset(min(settleTime, longestDelay-time.Since(firstEvent)))
	}
}

func (f *Folder) poll(ctx context.Context, changed func() error) error {
	for known := []File{{}}; ctx.Err() == nil; time.Sleep(longestDelay) {
		listing, err := f.Scan()
		if err == nil && !slices.Equal(listing.Files, known) {
			known, err = listing.Files, changed()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// IsIdle reports whether a Watch is running, has dealt with every change, and has not been suspended.
func IsIdle(idleLock string) bool {
	if info, err := os.Stat(idleLock); err != nil || time.Since(info.ModTime()).Abs() > rescanEvery+longestDelay {
		return false
	}
	probe := flock.New(idleLock)
	defer probe.Close()
	free, err := probe.TryRLock()
	return !free && err == nil
}

// watchFolders scans until it finds no new folder, since one can appear inside another before that is watched.
func (f *Folder) watchFolders(watcher *fsnotify.Watcher) (files []File, seesAll bool, err error) {
	for watched := -1; watched != len(watcher.WatchList()); {
		watched = len(watcher.WatchList())
		listing, err := f.Scan()
		if err != nil {
			return nil, false, err
		}
		files = listing.Files
		seesAll = len(f.AllowedTargets) == 0 // a linked file changes without an event
		for _, folder := range listing.Folders {
			// One that has gone, or is past the system's limit, is left to the rescan.
			seesAll = watcher.Add(f.Abs(folder)) == nil && seesAll
		}
	}
	return files, seesAll, nil
}
