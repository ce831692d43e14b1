package memfs

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/recall"
)

// An Entry is where a diary entry was put.
type Entry struct {
	// ID is that of the entry's last passage, as a hit has it.
	ID   string `json:"id"`
	Path string `json:"path"`
	Line int    `json:"line"`
}

// Diary appends a dated entry to the diary, and lets any correction in it take effect.
func (m *Memory) Diary(ctx context.Context, entry string) (Entry, error) {
	if len(entry) > longestSpeech {
		return Entry{}, hint("save it as a Markdown file in the folder", "a diary entry can hold at most %d KB", longestSpeech>>10)
	}
	if entry = ownWords(entry); entry == "" {
		return Entry{}, hint("say it in words", "the entry is empty")
	}
	name, err := m.appendDiary(ctx, entry)
	if err != nil {
		return Entry{}, err
	}
	result := Entry{Path: name}
	var pass *consolidate.Pass
	if _, err = m.look(ctx, unblocked, func(v *view) error {
		pass = v.newPass()
		passages, _ := v.ix.Around(name, math.MaxInt32, strings.Count(entry, "\n"), 0) // an ignored diary has none
		for _, p := range passages {
			if strings.Contains(entry, p.Text) {
				result.ID, result.Line = recall.PassageID(p.Sum()), p.Line
				pass.Take(pass.Voices.Read(&p), nil)
			}
		}
		return nil
	}); err != nil {
		return result, err
	}
	return result, m.commit(ctx, pass)
}

// OpenDiary makes sure that the diary ends under today's heading, and returns its place on disk, for an editor.
func (m *Memory) OpenDiary(ctx context.Context) (string, error) {
	name, err := m.appendDiary(ctx, "")
	return m.folder.Abs(name), err
}

func (m *Memory) appendDiary(ctx context.Context, entry string) (name string, err error) {
	if name = m.personaFile(diaryNames); name == "" {
		if name = diaryNames[0]; cmp.Or(m.Settings.Language, localeLanguage()) == "zh" {
			name = diaryNames[1]
		}
	}
	return name, m.write(ctx, func(w archive.Writer) error {
		err := w.AppendDiary(name, entry, m.Now())
		if errors.Is(err, archive.ErrNotUTF8) {
			return hint("save it as UTF-8, for example with iconv -f GBK -t UTF-8", "cannot add to %s: %w", name, err)
		}
		return err
	})
}

// personaFile finds the diary or the identity by either of its names, in any letter case, at the top or
// where dsh-memory-core keeps it. Of several it takes the one last written to.
func (m *Memory) personaFile(names [2]string) (found string) {
	var latest time.Time
	for _, dir := range []string{".", "memory"} {
		entries, _ := os.ReadDir(m.folder.Abs(dir)) // there may be no such folder
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if !slices.Contains(names[:], text.Fold(entry.Name())) {
				continue
			}
			if info, err := os.Stat(m.folder.Abs(name)); err == nil && info.ModTime().After(latest) {
				found, latest = name, info.ModTime()
			}
		}
	}
	return found
}
