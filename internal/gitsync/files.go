package gitsync

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/config"
	"memfs/internal/mood"
)

// extras travel with the memory files.
var extras = []string{config.FolderFile, attributesFile, mood.CoreFile}

func (r *run) carries(name string) bool {
	return slices.Contains(extras, name) || r.store.Folder.IsMemory(name)
}

var errLinked = errors.New("it is reached through a link")

// read returns a file of the folder, and nil only if that is really gone.
func (r *run) read(name string) ([]byte, error) {
	folder := r.store.Folder
	target, err := folder.Resolve(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(target)
	switch {
	case !strings.EqualFold(target, folder.Abs(name)):
		return nil, errLinked
	case err != nil && folder.Has(archive.PlaceholderOf(name)):
		return nil, archive.ErrNotDownloaded
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case err == nil && info.Size() > archive.MaxFileSize:
		return nil, errTooLarge
	}
	return os.ReadFile(target)
}

func (r *run) leaveBehind(name string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if !slices.ContainsFunc(r.result.Behind, func(p archive.Problem) bool { return p.Path == name }) {
		const fix = "make it a plain file in the folder, or list it under ignore in memfs.toml"
		r.result.Behind = append(r.result.Behind, archive.Problem{Path: name, Cause: err.Error(), Fix: fix})
	}
}

// receive takes in what the branch has changed. The settings come first, since they say what is memory.
func (r *run) receive(b *branch) error {
	before := maps.Clone(b.agreed)
	// Removals come before additions, which may be the same names in another letter case.
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(b.agreed)), func(name string) bool { return b.theirs[name] != "" })
	for i, name := range slices.Concat([]string{config.FolderFile}, gone, slices.Sorted(maps.Keys(b.theirs))) {
		if !r.carries(name) { // should it become memory again, its absence is no deletion
			delete(b.agreed, name)
			continue
		}
		if b.theirs[name] == b.agreed[name] && !hasStarter(name) {
			continue
		}
		if err := r.receiveFile(b, name); err != nil {
			r.leaveBehind(name, err)
		} else if b.agreed[name] = b.theirs[name]; b.theirs[name] == "" {
			delete(b.agreed, name)
		}
		if i == 0 {
			if err := r.store.ReadSettings(); err != nil {
				return err
			}
		}
	}
	if err := r.ctx.Err(); err != nil || maps.Equal(before, b.agreed) {
		return err
	}
	return r.saveAgreed(b)
}

// receiveFile merges without the lock, so that no prompt waits for it, and again if the file changed meanwhile.
func (r *run) receiveFile(b *branch, name string) error {
	const attempts = 10
	base, baseErr := r.blobs.read(b.agreed[name])
	theirs, theirErr := r.blobs.read(b.theirs[name])
	if err := cmp.Or(baseErr, theirErr); err != nil {
		return err
	}
	for range attempts {
		ours, err := r.read(name)
		if err != nil {
			return err
		}
		merged, err := r.merge(name, versions{base, ours, theirs})
		if err != nil || same(merged, ours) {
			return err
		}
		replaced := false
		err = r.store.Edit(r.ctx, name, func(w archive.Writer) error {
			now, err := r.read(name)
			if replaced = err == nil && same(now, ours); replaced {
				return w.Replace(name, merged)
			}
			return err
		})
		if err != nil || replaced {
			r.result.Merged = r.result.Merged || err == nil
			return err
		}
	}
	return errors.New("it keeps changing")
}

// send pushes the files that differ from what was agreed.
func (r *run) send(b *branch) error {
	listing, err := r.store.Folder.Scan()
	if err != nil {
		return err
	}
	for _, problem := range listing.Problems {
		r.leaveBehind(problem.Path, errors.New(problem.Cause))
	}
	// Removals come first, since a file may have become a folder.
	names := slices.Concat(slices.Sorted(maps.Keys(b.agreed)), extras)
	for _, file := range listing.Files {
		names = append(names, file.Path)
	}
	sent := tree{}
	commit, err := r.commit("refs/memfs/sent", b.tip, "Memory", func(e edit) {
		seen := map[string]bool{}
		for _, name := range names {
			// A file that could not be received would overwrite the other side's changes.
			if !seen[name] && b.agreed[name] == b.theirs[name] {
				r.addChange(e, name, b.agreed[name], sent)
			}
			seen[name] = true
		}
	})
	if err != nil || len(sent) == 0 {
		return err
	}
	if err := r.push(r.remote, commit, b.name); err != nil {
		return fmt.Errorf("%w: %w", errRefused, err)
	}
	r.result.Committed, b.tip = true, commit
	maps.Copy(b.agreed, sent)
	maps.DeleteFunc(b.agreed, func(_, id string) bool { return id == "" })
	return r.saveAgreed(b)
}

func (r *run) addChange(e edit, name, agreed string, sent tree) {
	content, err := r.read(name)
	switch id := r.blobs.id(content); {
	case err != nil:
		r.leaveBehind(name, err)
	case id == agreed:
	case content == nil:
		e.remove(name)
		sent[name] = ""
	default:
		e.put(name, content)
		sent[name] = id
	}
}
