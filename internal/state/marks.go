package state

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"memfs/archive"
)

// A mark is how this machine left a log. If the log no longer holds that end, another copy has overwritten it.
type mark struct {
	archive.End
	// lost is more than zero once a write has come upon a loss, which the new end would hide.
	lost int64
	log  string
}

func parseMark(data []byte) (m mark) {
	_, _ = fmt.Sscan(string(data), &m.Size, &m.lost, &m.log, &m.Sum) // a new or damaged mark names no log
	return m
}

func (m mark) isIn(folder string) bool {
	return m.Sum == 0 || (&archive.Folder{Root: folder}).HoldsEnd(m.log, m.End)
}

// MarksDir holds a mark for each log.
func (d Dir) MarksDir() string { return d.Path("marks") }

// NoteWritten is the Wrote of an archive.Writer.
func (d Dir) NoteWritten(log string, before *archive.End, now archive.End) error {
	path := filepath.Join(d.MarksDir(), strings.ReplaceAll(log, "/", "_"))
	if !archive.Exists(path) {
		err := os.MkdirAll(d.MarksDir(), archive.PrivateFolder)
		if err = errors.Join(err, archive.WriteCache(d.Path(placeFile), []byte(d.folder))); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, archive.PrivateFile)
	if err != nil {
		return err
	}
	data, readErr := io.ReadAll(file)
	old := parseMark(data)
	if before != nil && *before != old.End && !old.isIn(d.folder) {
		old.lost++
	}
	_, err = file.WriteAt(fmt.Appendf(nil, "%20d %20d %s %20d\n", now.Size, old.lost, log, now.Sum), 0)
	return errors.Join(readErr, err, file.Close())
}

// LogsWithLosses returns those that lack rows which this machine wrote.
func (d Dir) LogsWithLosses() (logs []string, err error) {
	entries, err := archive.ReadDirIfAny(d.MarksDir())
	for _, entry := range entries {
		data, readErr := archive.ReadIfAny(filepath.Join(d.MarksDir(), entry.Name()))
		err = errors.Join(err, readErr)
		if m := parseMark(data); m.lost > 0 || m.Size > 0 && !m.isIn(d.folder) {
			logs = append(logs, m.log)
		}
	}
	return logs, err
}

// ClearMarks is for when the lost rows may be back.
func (d Dir) ClearMarks() error { return os.RemoveAll(d.MarksDir()) }
