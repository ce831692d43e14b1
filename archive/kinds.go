package archive

import (
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// IsLog reports whether a file is JSONL. Any other is a note.
func IsLog(name string) bool { return formatOf(name) == jsonLines }

// IsOwn reports whether a file is one of the logs that memfs writes, on this machine or another.
func IsOwn(name string) bool {
	return IsLog(name) && (strings.HasPrefix(name, DialogueFolder) || strings.HasPrefix(name, recordsFolder))
}

// IsLedger reports whether a log holds records: memfs's own, a sync tool's copy of one, or dsh-memory-core's.
func IsLedger(name string) bool {
	return IsLog(name) && (strings.HasPrefix(name, recordsFolder) || path.Base(name) == "structured.jsonl")
}

// IsDialogue reports whether a log holds captured turns.
func IsDialogue(name string) bool { return IsOwn(name) && !IsLedger(name) }

var folderKind = words.Lookup("diaries")

// isToolsOwn reports whether a folder holds a tool's backups, trash or templates.
func isToolsOwn(name string) bool {
	if strings.Contains(path.Base(name), ".") { // most entries are files, and this is asked of each
		return false
	}
	name = text.Fold(name)
	base := strings.TrimLeft(path.Base(name), "0123456789-_. ")
	return folderKind(base) == "tools" || folderKind(path.Base(path.Dir(name))+"/"+base) == "tools"
}

// isUnder reports whether a file, or a folder above it, has a name of one of the kinds.
func isUnder(name string, kinds ...string) bool {
	for part := range strings.SplitSeq(text.Fold(strings.TrimSuffix(name, path.Ext(name))), "/") {
		part, _, _ = strings.Cut(part, ".sync-conflict")
		if slices.Contains(kinds, folderKind(part)) {
			return true
		}
	}
	return false
}

func isConversation(name string) bool {
	words := strings.FieldsFunc(text.Fold(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return folderKind(word) == "conversation" })
}

// IsDiary recognises the diary and daily notes: by name, by a folder's name, or by a name that is only a date.
func IsDiary(name string) bool {
	if IsLog(name) || isUnder(name, "clipped", "others") {
		return false
	}
	if isUnder(name, "diary") {
		return true
	}
	name = strings.TrimSuffix(name, path.Ext(name))
	base := path.Base(name)
	return startsWithDigit(base) && (dates.ReadTitle(base, 0).OnlyDate() || dates.ReadTitle(name, 0).OnlyDate())
}

// HasEntries reports whether a note is a series of entries, to which any machine may add.
func HasEntries(name string) bool {
	return IsDiary(name) || name == growthLogNames[0] || path.Base(name) == path.Base(growthLogNames[1])
}

// Find returns the diary, the identity or the profile by any of its names, in any letter case, at the top or where
// dsh-memory-core keeps it. Of several it takes the one last written to, a starter last of all, and of none "".
func (f *Folder) Find(names ...string) (found string, err error) {
	var latest time.Time
	for _, dir := range []string{".", "memory"} {
		entries, err := ReadDirIfAny(f.Abs(dir))
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if !slices.Contains(names, text.Fold(entry.Name())) {
				continue
			}
			info, err := os.Stat(f.Abs(name))
			if err != nil {
				continue
			}
			written := info.ModTime()
			if HasStarter(name) && info.Size() <= int64(len(starterOf(name))) {
				written = time.Unix(0, 0)
			}
			if written.After(latest) {
				found, latest = name, written
			}
		}
	}
	return found, nil
}

// IsIdentity reports whether a file says who the agent is.
func IsIdentity(name string) bool {
	return slices.Contains(IdentityNames[:], strings.TrimPrefix(text.Fold(name), "memory/"))
}

// IsTheDiary reports whether a file is the one that `memfs diary` writes to.
func IsTheDiary(name string) bool { return slices.Contains(DiaryNames[:], path.Base(text.Fold(name))) }
