package memfs

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"memfs/archive"
)

// markPath is where this machine notes the size at which it left a log. If the log is ever smaller, an older copy has overwritten it.
func (m *Memory) markPath(log string) string {
	return m.statePath("marks", strings.ReplaceAll(log, "/", "_"))
}

// noteWritten is called after each write to a log, with a sizeBefore of -1 if it was replaced on purpose.
// A loss that a write comes upon is noted for good, since the new mark would hide it.
func (m *Memory) noteWritten(log string, sizeBefore, sizeNow int64) {
	const width = 20
	open := func() (*os.File, error) {
		return os.OpenFile(m.markPath(log), os.O_RDWR|os.O_CREATE, archive.PrivateFile)
	}
	file, err := open()
	if err != nil && os.MkdirAll(m.statePath("marks"), archive.PrivateFolder) == nil {
		_ = archive.WriteCache(m.statePath(placeName), []byte(m.Dir())) // without it, a purge after a move needs --all-writers
		file, err = open()
	}
	if err != nil {
		return // only doctor misses it
	}
	defer file.Close()
	var marked, lost int64
	data, _ := io.ReadAll(file)
	if _, _ = fmt.Sscan(string(data), &marked, &lost); sizeBefore >= 0 && sizeBefore < marked {
		lost += marked - sizeBefore
	} else if sizeBefore < 0 {
		lost = 0
	}
	_, _ = file.WriteAt(fmt.Appendf(nil, "%*d %*d %s\n", width, sizeNow, width, lost, log), 0) // as above
}

func (m *Memory) overwrittenLogs() (findings []Finding) {
	entries, _ := os.ReadDir(m.statePath("marks")) // nothing written yet
	for _, entry := range entries {
		var marked, lost int64
		var log string
		data, _ := os.ReadFile(m.statePath("marks", entry.Name()))
		_, _ = fmt.Sscan(string(data), &marked, &lost, &log) // a damaged mark names no log
		if info, err := os.Stat(m.folder.Abs(log)); err == nil && log != "" && lost+max(marked-info.Size(), 0) > 0 {
			findings = append(findings, Finding{
				Warning, log, fmt.Sprintf("an older copy has overwritten it: %d bytes that this machine wrote are missing", lost+max(marked-info.Size(), 0)),
				"run `memfs import` on a copy of the folder that still has them; copy with a tool that keeps the newer file, such as rsync -u",
			})
		}
	}
	return findings
}

// A WriterInfo describes one installation that has written to the folder.
type WriterInfo struct {
	Name  string    `json:"name"`
	Own   bool      `json:"own"`
	Files int       `json:"files"`
	Bytes int64     `json:"bytes"`
	Last  time.Time `json:"last"`
}

// Writers lists the installations that have written to the folder, the latest first.
func (m *Memory) Writers(ctx context.Context) (writers []WriterInfo, err error) {
	own, _ := m.writer() // a folder that cannot be written has none of ours
	_, err = m.look(ctx, complete, func(v *view) error {
		writers = []WriterInfo{}
		for _, file := range v.ix.Files() {
			if !archive.IsOwn(file.Path) {
				continue
			}
			name := archive.WriterOf(file.Path)
			at := slices.IndexFunc(writers, func(w WriterInfo) bool { return w.Name == name })
			if at < 0 {
				at, writers = len(writers), append(writers, WriterInfo{Name: name, Own: name == own.Name})
			}
			w := &writers[at]
			w.Files, w.Bytes, w.Last = w.Files+1, w.Bytes+file.Stamp.Size, time.Unix(0, max(w.Last.UnixNano(), file.Stamp.Modified))
		}
		return nil
	})
	slices.SortFunc(writers, func(a, b WriterInfo) int { return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.Name, b.Name)) })
	return writers, err
}
