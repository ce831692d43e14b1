// Package importer takes in what other tools, hosts and copies of the folder hold, and writes the export.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/store"
	"memfs/internal/transcript"
)

// Options says what to import.
type Options struct {
	// Paths are files or folders.
	Paths []string
	// Hosts adds the transcripts and memory folders of the hosts on this machine.
	Hosts  bool
	DryRun bool
}

// A Result says what an import took and what it skipped.
type Result struct {
	// Sources counts what was read, by kind.
	Sources map[string]int `json:"sources"`
	Turns   int            `json:"turns"`
	Records int            `json:"records"`
	// Files are the notes that were added or added to.
	Files []string `json:"files"`
	// Skipped counts what was left out, by reason.
	Skipped map[string]int `json:"skipped"`
	// Background is set if something came from another copy, whose instructions are not followed until it is trusted.
	Background bool `json:"background,omitempty"`
	// Unconsolidated is set when so much came in that indexing and consolidating it were left for later.
	Unconsolidated bool `json:"unconsolidated,omitempty"`
}

// Reasons for skipping something.
const (
	alreadyHere = "already here"
	unknownFile = "file of no known kind"
	unreadable  = "unreadable file"
)

// An importer is the work of one Import.
type importer struct {
	ctx     context.Context
	store   *store.Store
	formats []transcript.Format
	dryRun  bool
	result  Result
	failure error
	// stored is the folder as of the last refresh.
	stored *store.Filter

	// copied names the sessions, saved occurrences and notes of another copy that no event names yet.
	copied []string

	done, total, written int64
	turnLog
}

// Import skips what is here already, captured or imported, so it can be run again after a kill or as a transcript grows.
func Import(ctx context.Context, st *store.Store, formats []transcript.Format, options Options) (Result, error) {
	const consolidatedAtOnce = 8 << 20
	in := &importer{ctx: ctx, store: st, formats: formats, dryRun: options.DryRun, turnLog: newTurnLog()}
	in.result = Result{Sources: map[string]int{}, Files: []string{}, Skipped: map[string]int{}}
	unlock, err := st.State.Lock(ctx, "import")
	if err != nil {
		return in.result, err
	}
	defer unlock()
	in.fail(config.CheckFormat(st.Settings.Format))
	if in.refresh(); in.failure != nil {
		return in.result, in.failure
	}
	for _, format := range formats {
		for _, folder := range format.Folders {
			if options.Hosts && filepath.IsAbs(folder) && archive.Exists(folder) {
				in.fail(in.tree(folder))
			}
		}
	}
	for _, path := range options.Paths {
		in.fail(in.path(path))
	}
	in.flush()
	in.fail(in.stored.Err())
	switch {
	case in.failure != nil || options.DryRun || in.written == 0:
	case in.written <= consolidatedAtOnce:
		_, in.failure = st.Consolidate(ctx, false)
	default:
		in.result.Unconsolidated = true
		if st.Background != nil {
			st.Background()
		}
	}
	return in.result, in.failure
}

func (in *importer) fail(err error) { in.failure = cmp.Or(in.failure, err) }

// refresh lets the importer see what it has written so far.
func (in *importer) refresh() {
	in.flush()
	if in.stored != nil {
		in.fail(in.stored.Err())
	}
	in.fail(in.store.Read(in.ctx, store.Complete, store.Person, func(f *store.Filter) error {
		in.stored = f
		return nil
	}))
}

func (in *importer) path(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return advice.Wrap(err, "check the path", "")
	}
	if !info.IsDir() {
		in.total += info.Size()
		if err = in.file(path); err != nil {
			err = fmt.Errorf("cannot import %s: %w", path, err)
		}
		if errors.Is(err, errUnknown) {
			return advice.Wrap(err, "memfs imports "+Kinds+". Notes need no import: put them in the folder", "")
		}
		return err
	}
	other, err := archive.Open(path)
	if err != nil {
		return err
	}
	if here := in.store.Folder.Root; archive.Within(other.Root, here) || archive.Within(here, other.Root) {
		return advice.Errorf("name a folder that lies apart from it", "%s is, holds or lies in the memory folder", path)
	}
	// A memory folder has its own marks. Any other is a host's if something in it is recognised, and otherwise notes.
	if !slices.ContainsFunc([]string{config.FolderFile, "dialogue", "records", store.CoreDialogue}, other.Has) {
		before := maps.Clone(in.result.Sources)
		if err := in.tree(other.Root); err != nil || !maps.Equal(before, in.result.Sources) {
			return err
		}
		delete(in.result.Skipped, unknownFile)
	}
	return in.folder(other)
}

// tree imports all that is recognised below a folder. A file that cannot be read stops nothing.
func (in *importer) tree(root string) error {
	var files []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			in.Skip(unreadable)
		case entry.IsDir():
			if in.hostMemory(path) || path != root && (entry.Name() == ".git" || entry.Name() == "node_modules") {
				return filepath.SkipDir
			}
		case entry.Type().IsRegular() && in.mayBeSource(path):
			files = append(files, path)
			if info, err := entry.Info(); err == nil { // only the progress depends on it
				in.total += info.Size()
			}
		}
		return nil
	})
	for _, path := range files {
		switch err := in.file(path); {
		case in.failure != nil:
			return in.failure
		case errors.Is(err, errUnknown):
			in.Skip(unknownFile)
		case err != nil:
			in.Skip(unreadable)
		}
	}
	return err
}

// hostMemory imports a folder if it is a host's own memory, and reports whether it is.
func (in *importer) hostMemory(dir string) bool {
	for _, format := range in.formats {
		if format.Memories != nil {
			kind, err := format.Memories(dir, in)
			in.fail(err)
			if kind != "" {
				in.result.Sources[kind]++
				return true
			}
		}
	}
	return false
}

func (in *importer) mayBeSource(path string) bool {
	outdated := func(format transcript.Format) bool { return format.Outdated != nil && format.Outdated(path) }
	return slices.Contains([]string{".json", ".jsonl", ".zstd", ".zip"}, filepath.Ext(path)) &&
		!strings.HasSuffix(path, ".pending.jsonl") && !slices.ContainsFunc(in.formats, outdated)
}

func (in *importer) file(path string) error {
	kind, err := in.read(path)
	in.closeSessions()
	if kind != "" {
		in.result.Sources[kind]++
	}
	return err
}

// Skip implements transcript.Sink.
func (in *importer) Skip(reason string) { in.result.Skipped[reason]++ }

// advance is told how many more bytes have been read. An error stops the reading.
func (in *importer) advance(bytes int) error {
	in.done += int64(bytes)
	if in.store.Progress != nil {
		in.store.Progress(min(in.done, in.total), in.total)
	}
	in.fail(cmp.Or(in.stored.Err(), in.ctx.Err()))
	return in.failure
}

// write runs work with the writer, unless this is a dry run or something has failed.
func (in *importer) write(size int, work func(archive.Writer) error) {
	in.written += int64(size)
	if size > 0 && !in.dryRun && in.failure == nil {
		in.noteCopied()
		in.fail(in.store.Write(in.ctx, work))
	}
}
