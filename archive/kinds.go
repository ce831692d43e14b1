package archive

import (
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// DiaryNames are the English and the Chinese name of the diary that memfs appends to.
var DiaryNames = [2]string{"diary.md", "日记.md"}

// IdentityNames are those of the page about the agent.
var IdentityNames = [2]string{"identity.md", "身份.md"}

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

var diaryWord = words.Lookup("diaries")

// IsDiary recognises the diary and daily notes: by name, by a folder's name, or by a name that is only a date.
func IsDiary(name string) bool {
	if IsLog(name) {
		return false
	}
	name = strings.TrimSuffix(name, path.Ext(name))
	for part := range strings.SplitSeq(text.Fold(name), "/") {
		part, _, _ = strings.Cut(part, ".sync-conflict")
		if diaryWord(part) != "" {
			return true
		}
	}
	base := path.Base(name)
	startsWithDigit := base[0] >= '0' && base[0] <= '9'
	return startsWithDigit && (dates.ReadTitle(base, 0).OnlyDate() || dates.ReadTitle(name, 0).OnlyDate())
}

// Find returns the diary or the identity by either of its names, in any letter case, at the top or where
// dsh-memory-core keeps it. Of several it takes the one last written to, and of none "".
func (f *Folder) Find(names [2]string) (found string, err error) {
	var latest time.Time
	for _, dir := range []string{".", "memory"} {
		entries, err := ReadDirIfAny(f.Abs(dir))
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if !slices.Contains(names[:], text.Fold(entry.Name())) {
				continue
			}
			if info, err := os.Stat(f.Abs(name)); err == nil && info.ModTime().After(latest) {
				found, latest = name, info.ModTime()
			}
		}
	}
	return found, nil
}
