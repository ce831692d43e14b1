package gitsync

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/config"
)

// versions are those of one file. nil stands for no file.
type versions struct{ base, ours, theirs []byte }

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func hasStarter(name string) bool { return name == config.FolderFile || archive.HasStarter(name) }

func isStarter(name string, content []byte) bool {
	return name == config.FolderFile && config.IsStarter(string(content)) || archive.IsStarter(name, string(content))
}

// merge returns what the file should hold. Nothing that either side wrote is lost: where both changed the same lines
// of a note, ours stays and theirs is kept beside it.
func (r *run) merge(name string, v versions) ([]byte, error) {
	switch {
	case v.ours != nil && isStarter(name, v.theirs) && !isStarter(name, v.ours):
		return v.ours, nil
	case same(v.ours, v.base), v.theirs != nil && isStarter(name, v.ours):
		return v.theirs, nil
	case same(v.theirs, v.base), same(v.theirs, v.ours), v.theirs == nil:
		return v.ours, nil
	case v.ours == nil:
		return v.theirs, nil
	}
	base, ours, theirs := string(v.base), string(v.ours), string(v.theirs)
	switch {
	case !utf8.ValidString(ours) || !utf8.ValidString(theirs):
	case archive.IsLog(name), name == attributesFile:
		return []byte(archive.MergeRows(base, ours, theirs)), nil
	case archive.HasEntries(name):
		return []byte(archive.MergeEntries(base, ours, theirs)), nil
	case v.base == nil && strings.HasPrefix(ours, theirs):
		return v.ours, nil
	case v.base == nil && strings.HasPrefix(theirs, ours):
		return v.theirs, nil
	default:
		if merged, clean, err := r.mergeLines(v.base, v.ours, v.theirs); clean || err != nil {
			return merged, err
		}
	}
	beside := archive.ConflictCopyName(name, consolidate.Digest(6, theirs))
	created, err := r.store.Folder.Create(beside, theirs)
	if created {
		r.result.Copies, r.result.Merged = append(r.result.Copies, beside), true
	}
	return v.ours, err
}
