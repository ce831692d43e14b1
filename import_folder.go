package memfs

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/sources"
	"memfs/internal/text"
)

// folder unites another copy of the memory with this one.
func (in *importer) folder(other *archive.Folder) error {
	settings, err := readSettings(other, defaultSettings())
	if err != nil {
		return err
	}
	listing, err := other.Scan()
	if err != nil {
		return err
	}
	for range listing.Problems {
		in.Skip("unreadable file")
	}
	if len(listing.Files) == 0 {
		return hint("memfs imports "+sources.Kinds, "there is nothing to import in %s", other.Root)
	}
	names := []string{foreignMood}
	for _, file := range listing.Files {
		if file.Stamp.Size <= archive.MaxFileSize {
			names, in.total = append(names, file.Path), in.total+file.Stamp.Size
		} else {
			in.Skip("file over the size limit")
		}
	}
	in.result.Sources["folder"]++
	in.unite(names, settings.Format, func(name string) ([]byte, error) {
		target, err := other.Resolve(name)
		if err != nil {
			return nil, err
		}
		data, err := os.ReadFile(target)
		return data, cmp.Or(err, in.Advance(len(data)))
	})
	return nil
}

// Files implements sources.Sink.
func (in *importer) Files(files map[string][]byte, version int) {
	in.unite(slices.Sorted(maps.Keys(files)), version, func(name string) ([]byte, error) { return files[name], nil })
}

// unite takes the ledger first, so that its tombstones keep purged text out of the logs that follow.
func (in *importer) unite(names []string, format int, read func(name string) ([]byte, error)) {
	if format > FormatVersion {
		in.fail(hint("upgrade memfs", "it has format %d, and this memfs knows format %d", format, FormatVersion))
		return
	}
	known := in.knownRows()
	for _, ledgers := range []bool{true, false} {
		scrubber := in.newScrubber(nil)
		for _, name := range names {
			if archive.IsOwn(name) && archive.IsLedger(name) != ledgers || !archive.IsOwn(name) && ledgers {
				continue
			}
			switch data, err := read(name); {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				in.Skip("unreadable file")
			case !in.m.folder.IsMemory(name) && name != settingsName && name != foreignMood:
				in.Skip("not a memory file")
			case archive.IsOwn(name):
				in.uniteLog(name, archive.EditRows(data, func(row string) string { return scrubber.edit(name, row) }), known)
			default:
				in.uniteNote(name, data)
			}
		}
		in.flush()
		in.fail(in.refresh(in.m))
	}
	if !in.dryRun && in.result.Turns+in.result.Records > 0 { // what an older copy had overwritten may be back
		in.fail(removeFiles(in.m.statePath("marks", "*")))
	}
}

// rowIdentity is a turn's id, which survives the purge of a sentence, or else the whole row.
func rowIdentity(name, row string) uint64 {
	if id := gjson.Get(row, "id").Str; id != "" && !archive.IsLedger(name) {
		row = id
	}
	return xxhash.Sum64String(strings.TrimSpace(row))
}

func (in *importer) knownRows() map[uint64]bool {
	known := map[uint64]bool{}
	for _, file := range in.ix.Files() {
		if archive.IsOwn(file.Path) {
			data, err := os.ReadFile(in.m.folder.Abs(file.Path))
			in.fail(err)
			for row := range strings.Lines(string(data)) {
				known[rowIdentity(file.Path, row)] = true
			}
		}
	}
	return known
}

// uniteLog puts the rows that are missing into this writer's own logs, since no machine writes another's.
func (in *importer) uniteLog(name string, data []byte, known map[uint64]bool) {
	var ledger []byte
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		row := strings.TrimSpace(line)
		at, err := time.Parse(time.RFC3339, gjson.Get(row, "time").Str)
		switch identity := rowIdentity(name, row); {
		case row == "":
		case !gjson.Valid(row):
			in.Skip("bad row")
		case known[identity]:
			in.Skip(alreadyHere)
		case archive.IsLedger(name):
			if known[identity], ledger = true, append(append(ledger, row...), '\n'); gjson.Get(row, "quote").Exists() {
				in.result.Records++
			}
		default:
			if known[identity] = true; err != nil {
				at = in.m.Now()
			}
			in.addTurn(at, []byte(row+"\n"))
		}
	}
	in.write(len(ledger), func(w archive.Writer) error { return w.AppendLedger(ledger) })
}

// uniteNote never changes a byte that is here. It adds a missing file, appends to one that the other copy has
// only added to, appends a diary's missing entries, and otherwise keeps the other version beside ours.
func (in *importer) uniteNote(name string, theirs []byte) {
	target, err := in.m.folder.Resolve(name)
	if err != nil {
		in.Skip("unreadable file")
		return
	}
	ours, err := os.ReadFile(target)
	addition := theirs
	switch missing := archive.MissingEntries(string(ours), string(theirs)); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		in.Skip("unreadable file")
		return
	case err != nil:
	case name == settingsName || name == foreignMood || missing == "":
		addition = nil
	case bytes.HasPrefix(theirs, ours):
		addition = theirs[len(ours):]
	case slices.Contains(diaryNames[:], text.Fold(path.Base(name))) && utf8.Valid(ours) && utf8.Valid(theirs):
		addition = []byte(missing)
	default:
		if name = archive.ConflictCopyName(name, consolidate.Digest(6, string(theirs))); in.m.has(name) {
			addition = nil
		}
	}
	if len(addition) == 0 {
		in.Skip(alreadyHere)
		return
	}
	in.result.Files = append(in.result.Files, name)
	in.write(len(addition), func(w archive.Writer) error {
		if !in.m.has(name) { // whole or not at all, should the import be killed
			_, err := w.Create(name, string(addition))
			return err
		}
		return w.Append(name, func([]byte) []byte { return addition })
	})
}
