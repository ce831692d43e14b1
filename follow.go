package memfs

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Follow calls changed at once, and then whenever a file of the folder has changed or a prompt has been answered,
// until ctx ends. Unlike Watch it writes nothing. The Memory must not be used meanwhile.
func (m *Memory) Follow(ctx context.Context, changed func()) {
	const pollEvery = time.Second
	m.folder.Ignore = m.Settings.Ignore
	edited, stopped := make(chan struct{}, 1), make(chan struct{})
	go func() {
		defer close(stopped)
		// It takes no calm lock: that would tell prompts that the index is kept up to date.
		_ = m.folder.Watch(ctx, "", func() error { // if it fails, polling takes over
			select {
			case edited <- struct{}{}:
			default:
			}
			return nil
		})
	}()
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for seen, files, polling := "", uint64(0), false; ; {
		select {
		case <-ctx.Done():
			return
		case <-stopped:
			stopped, polling = nil, true
		case <-edited:
			files = m.stampOfFiles()
		case <-ticker.C:
			if polling {
				files = m.stampOfFiles()
			}
		}
		// A prompt that is not captured leaves no trace in the folder.
		if now := fmt.Sprint(files, stampOf(m.statePath(explanationsFolder, "log")), stampOf(m.folder.Abs(settingsName))); now != seen {
			seen = now
			changed()
		}
	}
}

func (m *Memory) stampOfFiles() uint64 {
	listing, err := m.folder.Scan()
	digest := xxhash.New()
	fmt.Fprint(digest, listing.Files, err)
	return digest.Sum64()
}

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
