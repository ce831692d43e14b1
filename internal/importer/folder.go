package importer

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/mood"
	"memfs/internal/store"
	"memfs/internal/transcript"
)

// folder unites another copy of the memory with this one.
func (in *importer) folder(other *archive.Folder) error {
	settings, err := config.ReadFolder(other, config.Defaults())
	if err != nil {
		return err
	}
	other.Ignore = settings.Ignore
	listing, err := other.Scan()
	if err != nil {
		return err
	}
	for range listing.Problems {
		in.Skip(unreadable)
	}
	if len(listing.Files) == 0 {
		return advice.Errorf("memfs imports "+Kinds, "there is nothing to import in %s", other.Root)
	}
	names := []string{mood.CoreFile}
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
		return data, cmp.Or(err, in.advance(len(data)))
	})
	return nil
}

// unite takes the ledger first, so that its tombstones keep purged text out of the logs that follow.
func (in *importer) unite(names []string, format int, read func(name string) ([]byte, error)) {
	if err := config.CheckFormat(format); err != nil {
		in.fail(err)
		return
	}
	known := in.knownRows()
	for _, ledgers := range []bool{true, false} {
		for _, name := range names {
			if ledgers != (archive.IsOwn(name) && archive.IsLedger(name)) {
				continue
			}
			switch data, err := read(name); {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				in.Skip(unreadable)
			case !in.store.Folder.IsMemory(name) && name != config.FolderFile && name != mood.CoreFile:
				in.Skip("not a memory file")
			case archive.IsOwn(name):
				in.uniteLog(name, in.stored.Scrubbed(name, data), known)
			default:
				in.uniteNote(name, data)
			}
		}
		in.refresh()
	}
	if !in.dryRun && in.result.Turns+in.result.Records > 0 { // what an older copy had overwritten may be back
		in.fail(in.store.State.ClearMarks())
	}
}

func (in *importer) copy(name string) {
	in.copied, in.result.Background = append(in.copied, cmp.Or(name, store.NoSession)), true
}

// noteCopied comes before the rows that it names, so that none is ever taken for this folder's own.
func (in *importer) noteCopied() {
	draft := in.stored.Draft(store.Live)
	draft.NoteCopied(consolidate.Union(nil, in.copied))
	in.copied = nil
	in.fail(in.store.Commit(in.ctx, draft))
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
	for _, file := range in.stored.Index.Files() {
		if archive.IsOwn(file.Path) {
			data, err := os.ReadFile(in.store.Folder.Abs(file.Path))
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
			in.Skip(transcript.BadRow)
		case known[identity]:
			in.Skip(alreadyHere)
		case archive.IsLedger(name):
			known[identity] = true
			ledger = append(append(ledger, row...), '\n')
			if gjson.Get(row, "quote").Exists() {
				in.result.Records++
				in.copy(cmp.Or(gjson.Get(row, "occurrence").Str, gjson.Get(row, "id").Str))
			}
		default:
			known[identity] = true
			if err != nil {
				at = in.store.Now()
			}
			in.copy(gjson.Get(row, "session").String())
			in.addTurn(at, []byte(row+"\n"))
		}
	}
	in.write(len(ledger), func(w archive.Writer) error { return w.AppendLedger(ledger) })
}

// uniteNote never changes a byte that is here. It adds a missing file, appends to one that the other copy has
// only added to, appends a diary's missing entries, and otherwise keeps the other version beside ours.
func (in *importer) uniteNote(name string, theirs []byte) {
	target, err := in.store.Folder.Resolve(name)
	if err != nil {
		in.Skip(unreadable)
		return
	}
	ours, err := os.ReadFile(target)
	addition := theirs
	switch missing := archive.MissingEntries(string(ours), string(theirs)); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		in.Skip(unreadable)
		return
	case err != nil:
	case name == config.FolderFile || name == mood.CoreFile || missing == "":
		addition = nil
	case bytes.HasPrefix(theirs, ours):
		addition = theirs[len(ours):]
	case archive.IsTheDiary(name) && utf8.Valid(ours) && utf8.Valid(theirs):
		addition = []byte(missing)
	default:
		name = archive.ConflictCopyName(name, consolidate.Digest(6, string(theirs)))
		if in.store.Folder.Has(name) {
			addition = nil
		}
	}
	if len(addition) == 0 {
		in.Skip(alreadyHere)
		return
	}
	in.result.Files = append(in.result.Files, name)
	in.copy(name)
	in.write(len(addition), func(w archive.Writer) error {
		if !in.store.Folder.Has(name) { // whole or not at all, should the import be killed
			_, err := w.Create(name, string(addition))
			return err
		}
		return w.Append(name, func([]byte) []byte { return addition })
	})
}
