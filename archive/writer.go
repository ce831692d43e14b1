package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// largestLog is where a log goes on in a new file, well below what can be read.
const largestLog = 64 << 20

// A Writer appends to the logs that carry one installation's name. Its caller holds that installation's lock.
type Writer struct {
	*Folder
	Name string
	// Durable makes each append survive a power cut, and not only a crash. It costs a flush of the disk.
	Durable bool
	// Wrote is told how a log ended before each change and how it ends now. before is nil if it was replaced.
	Wrote func(name string, before *End, now End) error
}

// An End stands for the end of a log, by which it is known again after it has grown.
type End struct {
	Size int64
	Sum  uint64
}

// endSize takes in the id and time of most rows, or else the end of their text.
const endSize = 512

func endOf(size int64, last []byte) End {
	return End{size, xxhash.Sum64(last[max(0, len(last)-endSize):])}
}

// HoldsEnd reports whether a log still has what it once ended with, in the same place.
func (f *Folder) HoldsEnd(name string, end End) bool {
	return f.Holds(name, []Bounds{{Offset: max(0, end.Size-endSize), Size: int(min(end.Size, endSize)), Sum: end.Sum}})
}

// lateSuffix marks the logs that take a turn while the usual ones are locked.
const lateSuffix = ".late"

// Late returns the writer of those.
func (w Writer) Late() Writer {
	w.Name += lateSuffix
	return w
}

// IsLate reports whether a log is one of them.
func IsLate(name string) bool {
	return IsOwn(name) && strings.Contains(path.Base(name), lateSuffix+".")
}

// Owns reports whether a log is this writer's, or a sync tool's copy of one.
func (w Writer) Owns(name string) bool {
	return w.Name != "" && IsOwn(name) && strings.Contains(path.Base(name), "."+w.Name)
}

// WriterOf returns the name of the installation that writes a log.
func WriterOf(name string) string {
	parts := strings.FieldsFunc(path.Base(name), func(r rune) bool { return r == '.' || r == ' ' })
	return parts[min(1, len(parts)-1)]
}

// Encode returns rows as JSONL.
func Encode[T any](rows ...T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, row := range rows {
		if err := encoder.Encode(row); err != nil {
			panic(err) // rows hold only strings, numbers and lists of them
		}
	}
	return out.Bytes()
}

// AppendDialogue adds encoded turns to the log of the day on which they were said.
func (w Writer) AppendDialogue(day time.Time, rows []byte) (name string, err error) {
	return w.appendRows(dialogueName(day, w.Name), rows)
}

// AppendLedger adds encoded records and events to the ledger.
func (w Writer) AppendLedger(rows []byte) error {
	for len(rows) > 0 {
		end := min(len(rows), largestLog) - 1
		end += bytes.IndexByte(rows[end:], '\n') + 1
		if _, err := w.appendRows(ledgerName(w.Name), rows[:end]); err != nil {
			return err
		}
		rows = rows[end:]
	}
	return nil
}

// current returns the part of a log that is being written: x.jsonl, then x.part2.jsonl, and so on.
func (w Writer) current(name string) string {
	for part, next := 2, name; ; part++ {
		if info, err := os.Stat(w.Abs(next)); err != nil || info.Size() < largestLog {
			return next
		}
		next = fmt.Sprintf("%s.part%d.jsonl", strings.TrimSuffix(name, ".jsonl"), part)
	}
}

func (w Writer) appendRows(name string, rows []byte) (string, error) {
	name = w.current(name)
	return name, w.Append(name, func(last []byte) []byte {
		if len(last) > 0 && last[len(last)-1] != '\n' { // a crash tore the last row
			return append([]byte{'\n'}, rows...)
		}
		return rows
	})
}

// Append adds to the end of a file what compose returns when shown the file's last bytes. It is one write
// to a file opened for appending, so it changes no earlier byte, whoever else is writing.
func (w Writer) Append(name string, compose func(last []byte) []byte) error {
	target, err := w.Resolve(name)
	if err != nil {
		return err
	}
	open := func() (*os.File, error) { return os.OpenFile(target, os.O_RDWR|os.O_APPEND|os.O_CREATE, PrivateFile) }
	file, err := open()
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(target), PrivateFolder) == nil {
		file, err = open()
	}
	if err != nil {
		return err
	}
	size, last, err := tail(file, endSize)
	var addition []byte
	if err == nil {
		addition = compose(last)
		var written int
		// On a full disk, take back the part that fitted, unless someone else has written since.
		if written, err = file.Write(addition); err != nil {
			if now, _, _ := tail(file, 0); now == size+int64(written) {
				_ = os.Truncate(target, size) // a torn row that stays is skipped when read
			}
		}
	}
	if err == nil && IsOwn(name) {
		ending := append(slices.Clip(last), addition[max(0, len(addition)-endSize):]...)
		err = w.Wrote(name, new(endOf(size, last)), endOf(size+int64(len(addition)), ending))
	}
	if err == nil && w.Durable {
		if err = file.Sync(); err == nil && size == 0 {
			err = syncFolder(filepath.Dir(target))
		}
	}
	return errors.Join(err, file.Close())
}

func tail(file *os.File, count int64) (size int64, last []byte, err error) {
	if size, err = file.Seek(0, io.SeekEnd); err != nil {
		return 0, nil, err
	}
	last = make([]byte, min(size, count))
	_, err = file.ReadAt(last, size-int64(len(last)))
	return size, last, err
}

// Rewrite replaces a log by the result of EditRows, if that differs.
func (w Writer) Rewrite(name string, edit func(row string) string) error {
	target, err := w.Resolve(name)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(target)
	if err = errors.Join(err, removeDrafts(target)); err != nil {
		return err
	}
	// An emptied log stays, so that a sync that keeps the newer file replaces the old copy.
	kept := EditRows(data, edit)
	if bytes.Equal(kept, data) {
		return nil
	}
	return w.Replace(name, kept)
}

// Replace gives a file new content or, with nil, removes it.
func (w Writer) Replace(name string, content []byte) error {
	target, err := w.Resolve(name)
	if err == nil && content == nil {
		err = os.Remove(target)
	} else if err == nil {
		err = WriteFile(target, content)
	}
	if err != nil || !w.Owns(name) {
		return err
	}
	return w.Wrote(name, nil, endOf(int64(len(content)), content))
}

// removeDrafts removes the hidden copies of a log that a killed rewrite left beside it, which hold what it held then.
// WriteFile names them as the log with a number after it or, on Windows, as a number and .tmp.
func removeDrafts(log string) error {
	const digits = "0123456789"
	entries, err := os.ReadDir(filepath.Dir(log))
	for _, entry := range entries {
		name, hidden := strings.CutPrefix(entry.Name(), ".")
		numbered := strings.TrimRight(name, digits) == filepath.Base(log) || strings.TrimLeft(name, digits) == ".tmp"
		if hidden && numbered && name != filepath.Base(log) {
			err = errors.Join(err, RemoveIfAny(filepath.Join(filepath.Dir(log), entry.Name())))
		}
	}
	return err
}

// EditRows passes each line of a log through edit, which returns "" to drop it.
func EditRows(data []byte, edit func(row string) string) []byte {
	kept := make([]byte, 0, len(data))
	for line := range strings.Lines(string(data)) {
		row := trimRow(line)
		if edited := edit(row); edited == row {
			kept = append(kept, line...)
		} else if edited != "" {
			kept = append(append(kept, edited...), '\n')
		}
	}
	return kept
}
