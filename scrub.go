package memfs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"memfs/archive"
	"memfs/consolidate"
)

// purgedMark stands where a sentence was purged from a longer turn.
const purgedMark = "[purged]"

// scrub rewrites this writer's logs without what was purged, and without the derived rows in gone.
// It returns the files from which purged text was removed.
func (v *view) scrub(ctx context.Context, gone map[string]bool, allWriters bool) (scrubbed []string, err error) {
	s := v.newScrubber(gone)
	anyPurged := len(s.occurrences)+len(s.turns) > 0
	scrubbed = []string{}
	former := formerNames()
	v.ix.Release()
	for _, file := range v.ix.Files() {
		if !archive.IsOwn(file.Path) || !anyPurged && !archive.IsLedger(file.Path) {
			continue
		}
		// The lock is taken for each file, so that prompts are captured in between.
		err = cmp.Or(v.err, v.m.write(ctx, func(w archive.Writer) error {
			if !allWriters && !w.Owns(file.Path) && !slices.Contains(former, archive.WriterOf(file.Path)) {
				return nil
			}
			s.purged = false
			removeDrafts(w.Abs(file.Path))
			err := w.Rewrite(file.Path, func(row string) string { return s.edit(file.Path, row) })
			if s.purged && err == nil {
				scrubbed = append(scrubbed, file.Path)
			}
			return err
		}))
		if err != nil {
			return scrubbed, err
		}
	}
	if anyPurged { // the log of what prompts were given quotes memories, and the mood has counted the turns
		err = errors.Join(removeFiles(v.m.statePath(explanationsFolder, "*")), removeFiles(v.m.cachePath("affect")))
	}
	return scrubbed, err
}

// removeDrafts removes the hidden copies of a log that a killed rewrite left beside it, which hold what it held then.
func removeDrafts(log string) {
	entries, _ := os.ReadDir(filepath.Dir(log)) // the rewrite says what is wrong
	for _, entry := range entries {
		if name := entry.Name(); name[0] == '.' && isDraft(name[1:], filepath.Base(log)) {
			os.Remove(filepath.Join(filepath.Dir(log), entry.Name()))
		}
	}
}

// isDraft knows the names that archive.WriteFile gives: the log's with a number after it or, on Windows, a number and .tmp.
func isDraft(name, log string) bool {
	const digits = "0123456789"
	return name != log && strings.TrimRight(name, digits) == log || name != ".tmp" && strings.TrimLeft(name, digits) == ".tmp"
}

type scrubber struct {
	gone, occurrences, turns map[string]bool
	// purged is set when an edit was due to a purge.
	purged bool
}

func (v *view) newScrubber(gone map[string]bool) scrubber {
	s := scrubber{gone: gone, occurrences: map[string]bool{}, turns: map[string]bool{}}
	for _, e := range v.ledger.Events(archive.EventKey(archive.Purge)) {
		for _, occurrence := range e.Occurrences {
			s.occurrences[occurrence] = true
		}
		for _, turn := range e.Turns {
			s.turns[turn] = true
		}
	}
	return s
}

// edit changes only what it must, so that rows and fields from a later memfs are kept.
func (s *scrubber) edit(path, row string) string {
	if !gjson.Valid(row) { // a torn row is never read, and may hold part of anything
		if len(s.occurrences)+len(s.turns) > 0 && strings.HasPrefix(row, "{") {
			return ""
		}
		return row
	}
	p, edited := archive.ReadRow(path, row), row
	switch {
	case p.Record != nil && s.gone[p.Record.Occurrence] && p.Record.Origin == archive.Derived:
		return ""
	case p.Record != nil:
		if s.occurrences[p.Record.Occurrence] || s.turns[p.Record.Turn] {
			edited = ""
		}
	case p.Event != nil:
		if len(p.Event.Words) > 0 && slices.ContainsFunc(p.Event.Occurrences, func(o string) bool { return s.occurrences[o] }) {
			edited, _ = sjson.Delete(row, "words") // fails only for an empty path
		}
	case s.turns[p.Turn]:
		edited = ""
	case len(s.occurrences) > 0:
		kept := withoutSentences(&p, func(sentence string) bool { return s.occurrences[consolidate.Occurrence(&p, sentence)] })
		if kept == p.Text {
			break
		}
		// The row stays, so that the same turn is not imported again.
		edited, _ = sjson.SetRaw(row, "text", strings.TrimSpace(string(archive.Encode(kept))))
	}
	s.purged = s.purged || edited != row
	return edited
}
