// Package ringlog keeps private JSONL logs that never grow past twice a limit.
package ringlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"memfs/archive"
)

// Append adds a row. A log that is over the limit first replaces its predecessor.
func Append(path string, row []byte, limit int64) error {
	if info, err := os.Stat(path); err != nil {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
	} else if info.Size() > limit {
		_ = os.Rename(path, path+".old") // another process may just have done so
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(row)
	return errors.Join(err, file.Close())
}

// Latest returns up to limit rows, the latest first, of those that keep accepts if it is set.
// A row that a crash tore is passed over.
func Latest[T any](path string, limit int, keep func(row []byte) bool) ([]T, error) {
	rows := []T{}
	for _, name := range []string{path, path + ".old"} {
		if len(rows) == limit {
			break
		}
		data, err := archive.ReadIfAny(name)
		if err != nil {
			return nil, err
		}
		for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
			var row T
			if len(rows) < limit && (keep == nil || keep(line)) && json.Unmarshal(line, &row) == nil {
				rows = append(rows, row)
			}
		}
	}
	return rows, nil
}
