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
	// Problems name the first files that could not be read, each with the cause.
	Problems []string `json:"problems,omitempty"`
	Learned  Learned  `json:"learned"`
}

// Learned counts the new records that last, and the projects that the new turns are from.
type Learned struct {
	Rules    int `json:"rules"`
	Facts    int `json:"facts"`
	Projects int `json:"projects"`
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
	// learned holds the ids and the projects' names that are counted.
	learned map[string]bool

	done, total, written int64
	turnLog
}

// Import skips what is here already, captured or imported, so it can be run again after a kill or as a transcript grows.
func Import(ctx context.Context, st *store.Store, formats []transcript.Format, options Options) (Result, error) {
	in := &importer{ctx: ctx, store: st, formats: formats, dryRun: options.DryRun, turnLog: newTurnLog(), learned: map[string]bool{}}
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
				in.fail(in.hostFolder(format, folder))
			}
		}
	}
	for _, path := range options.Paths {
		in.fail(in.path(path))
	}
	in.flush()
	in.fail(in.stored.Err())
	if in.failure == nil && !options.DryRun && in.written > 0 {
		var made store.Consolidation
		made, in.failure = st.Consolidate(ctx, false)
		in.learn(made.Added...)
	}
	return in.result, in.failure
}

func (in *importer) learn(records ...*archive.Record) {
	for _, r := range records {
		switch {
		case !r.Lasts() || in.learned[r.ID]:
		case r.IsInstruction():
			in.result.Learned.Rules++
		default:
			in.result.Learned.Facts++
		}
		in.learned[r.ID] = true
		in.noteProject(r.Project)
	}
}

func (in *importer) noteProject(name string) {
	if name != "" && !in.learned[name] {
		in.learned[strings.Clone(name)] = true
		in.result.Learned.Projects++
	}
}

// expect adds a file to what the progress is measured against.
func (in *importer) expect(path string) (size int64) {
	if info, err := os.Stat(path); err == nil { // reading it will tell what is wrong
		size = info.Size()
	}
	in.total += size
	return size
}

// noteFailure counts a file that could not be read, which stops nothing.
func (in *importer) noteFailure(path string, err error) {
	const mostNamed = 20
	switch {
	case err == nil:
	case errors.Is(err, errUnknown):
		in.Skip(unknownFile)
	default:
		if in.Skip(unreadable); len(in.result.Problems) < mostNamed {
			in.result.Problems = append(in.result.Problems, fmt.Sprintf("%s: %v", path, err))
		}
	}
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
			in.noteFailure(path, err)
		case entry.IsDir():
			if in.hostMemory(path) || path != root && (entry.Name() == ".git" || entry.Name() == "node_modules") {
				return filepath.SkipDir
			}
		case entry.Type().IsRegular() && in.mayBeSource(path):
			files = append(files, path)
		}
		return nil
	})
	return cmp.Or(err, in.files(files))
}

func (in *importer) files(paths []string) error {
	for _, path := range paths {
		in.expect(path)
	}
	for i := 0; i < len(paths) && in.failure == nil; i++ {
		in.noteFailure(paths[i], in.file(paths[i]))
	}
	return in.failure
}

func (in *importer) mayBeSource(path string) bool {
	outdated := func(format transcript.Format) bool { return format.Outdated != nil && format.Outdated(path) }
	if filepath.Ext(path) == ".md" {
		start, _ := archive.ReadSmall(path) // if it is a note, it is read again
		return markdownReader(start) != nil
	}
	return slices.Contains([]string{".json", ".jsonl", ".zstd", ".zst", ".zip"}, filepath.Ext(path)) &&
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
