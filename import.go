package memfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/sources"
)

// ImportOptions says what to import.
type ImportOptions struct {
	// Paths are files or folders.
	Paths []string
	// Hosts adds the transcripts and memory folders of the hosts on this machine.
	Hosts  bool
	DryRun bool
}

// An Imported says what an import took and what it skipped.
type Imported struct {
	// Sources counts what was read, by kind.
	Sources map[string]int `json:"sources"`
	Turns   int            `json:"turns"`
	Records int            `json:"records"`
	// Files are the notes that were added or added to.
	Files []string `json:"files"`
	// Skipped counts what was left out, by reason.
	Skipped map[string]int `json:"skipped"`
	// Unconsolidated is set when so much came in that indexing and consolidating it were left for later.
	Unconsolidated bool `json:"unconsolidated,omitempty"`
}

const alreadyHere = "already here"

// An importer is the sink of one Import.
type importer struct {
	*view
	ctx     context.Context
	dryRun  bool
	result  *Imported
	failure error

	done, total, written int64
	turnLog
}

// Import takes in what other tools, hosts or copies of the folder hold. What is here already, captured or
// imported, is skipped, so it can be run again after a kill or as a transcript grows.
func (m *Memory) Import(ctx context.Context, options ImportOptions) (Imported, error) {
	const consolidatedAtOnce = 8 << 20
	result := Imported{Sources: map[string]int{}, Files: []string{}, Skipped: map[string]int{}}
	if err := m.checkWritable(); err != nil {
		return result, err
	}
	unlock, err := archive.Lock(ctx, m.statePath("import.lock"))
	if err != nil {
		return result, writeFailure(err)
	}
	defer unlock()
	in := &importer{ctx: ctx, dryRun: options.DryRun, result: &result}
	if err := in.refresh(m); err != nil {
		return result, err
	}
	if options.Hosts {
		for _, folder := range sources.HostFolders() {
			in.fail(in.tree(folder))
		}
	}
	for _, path := range options.Paths {
		in.fail(in.path(path))
	}
	if in.flush(); in.failure != nil || options.DryRun || in.written == 0 {
		return result, in.failure
	}
	if result.Unconsolidated = in.written > consolidatedAtOnce; !result.Unconsolidated {
		_, err = m.Consolidate(ctx, ConsolidateOptions{})
	} else if m.Background != nil {
		m.Background()
	}
	return result, err
}

func (in *importer) fail(err error) {
	if in.failure == nil {
		in.failure = err
	}
}

// refresh lets the importer see what it has written so far.
func (in *importer) refresh(m *Memory) error {
	_, err := m.look(in.ctx, complete, func(v *view) error { in.view = v; return nil })
	return err
}

func (in *importer) path(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return hint("check the path", "%w", err)
	case !info.IsDir():
		in.total += info.Size()
		if err := in.file(path); errors.Is(err, sources.ErrUnknown) {
			return hint("memfs imports "+sources.Kinds+". Notes need no import: put them in the folder", "cannot import %s: %w", path, err)
		} else if err != nil && in.failure == nil {
			return fmt.Errorf("cannot import %s: %w", path, err)
		}
		return nil
	}
	other, err := archive.Open(path)
	if err != nil {
		return err
	}
	if archive.Within(other.Root, in.m.Dir()) || archive.Within(in.m.Dir(), other.Root) {
		return hint("name a folder that lies apart from it", "%s is, holds or lies in the memory folder", path)
	}
	// A memory folder has its own marks. Any other is a host's if something in it is recognised, and otherwise notes.
	isCopy := slices.ContainsFunc([]string{settingsName, "dialogue", "records", foreignDialogue}, func(name string) bool {
		_, err := os.Stat(other.Abs(name))
		return err == nil
	})
	if before := in.sourceCount(); !isCopy {
		if err := in.tree(other.Root); err != nil || in.sourceCount() > before {
			return err
		}
		delete(in.result.Skipped, unknownFile)
	}
	return in.folder(other)
}

func (in *importer) sourceCount() (count int) {
	for _, n := range in.result.Sources {
		count += n
	}
	return count
}

const unknownFile = "file of no known kind"

// tree imports all that is recognised below a folder. A file that cannot be read stops nothing.
func (in *importer) tree(root string) error {
	var files []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			in.Skip("unreadable file")
		case entry.IsDir() && sources.IsClaudeMemory(path):
			in.result.Sources["Claude Code memory"]++
			in.fail(sources.ReadClaudeMemory(path, in))
			return filepath.SkipDir
		case entry.IsDir() && path != root && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return filepath.SkipDir
		case entry.Type().IsRegular() && slices.Contains([]string{".json", ".jsonl", ".zstd", ".zip"}, filepath.Ext(path)) && !strings.HasSuffix(path, ".pending.jsonl") && !sources.Outdated(path):
			if info, err := entry.Info(); err == nil {
				files, in.total = append(files, path), in.total+info.Size()
			}
		}
		return nil
	})
	for _, path := range files {
		switch err := in.file(path); {
		case in.failure != nil:
			return in.failure
		case errors.Is(err, sources.ErrUnknown):
			in.Skip(unknownFile)
		case err != nil:
			in.Skip("unreadable file")
		}
	}
	return err
}

func (in *importer) file(path string) error {
	kind, err := sources.Read(path, in)
	if in.endFile(); kind != "" {
		in.result.Sources[kind]++
	}
	return err
}

// Skip implements sources.Sink.
func (in *importer) Skip(reason string) { in.result.Skipped[reason]++ }

// Advance implements sources.Sink.
func (in *importer) Advance(bytes int) error {
	if in.done += int64(bytes); in.m.Progress != nil {
		in.m.Progress(min(in.done, in.total), in.total)
	}
	in.fail(in.err)
	in.fail(in.ctx.Err())
	return in.failure
}

// write runs work with the writer, unless this is a dry run or something has failed.
func (in *importer) write(size int, work func(archive.Writer) error) {
	if in.written += int64(size); size > 0 && !in.dryRun && in.failure == nil {
		in.fail(in.m.write(in.ctx, work))
	}
}
