package memfs

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/intake"
	"memfs/internal/store"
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
func (m *Memory) Diary(ctx context.Context, entry string) (result Entry, err error) {
	if len(entry) > intake.LongestSpeech {
		return result, advice.Errorf("save it as a Markdown file in the folder",
			"a diary entry can hold at most %d KB", intake.LongestSpeech>>10)
	}
	in, err := m.intake(ctx)
	if err != nil {
		return result, err
	}
	session, err := m.callingSession()
	if err != nil {
		return result, err
	}
	if entry = in.Words(entry); entry == "" {
		return result, advice.Errorf("say it in words", "the entry is empty")
	}
	if in.Scripted || in.Playing { // the diary is in the user's voice
		entry = "> " + strings.ReplaceAll(entry, "\n", "\n> ")
	}
	// A run of consolidate in between would take a model's entry for the person's own.
	unlock, err := m.store.State.Lock(ctx, "consolidate")
	if err != nil {
		return result, err
	}
	defer unlock()
	if result.Path, err = m.appendDiary(ctx, entry); err != nil {
		return result, err
	}
	wasPurged := false
	err = m.store.Change(ctx, store.Unblocked, m.audience, func(d *store.Draft) error {
		last := d.Around(result.Path, math.MaxInt32, strings.Count(entry, "\n"), 0)
		for _, p := range last {
			if strings.Contains(entry, p.Text) {
				result.ID, result.Line = recall.PassageID(p.Sum()), p.Line
				d.TakeEntry(d.Read(&p), session)
				wasPurged = wasPurged || d.HasPurged(&p)
			}
		}
		return nil
	})
	if err == nil && wasPurged { // a sentence is known by its words and its day
		err = advice.Errorf("use `memfs remember` to say it again", "the entry is in %s, but a sentence of it was purged today and stays hidden", result.Path)
	}
	return result, err
}

// OpenDiary makes sure that the diary ends under today's heading, and returns its place on disk, for an editor.
func (m *Memory) OpenDiary(ctx context.Context) (string, error) {
	name, err := m.appendDiary(ctx, "")
	return m.store.Folder.Abs(name), err
}

func (m *Memory) appendDiary(ctx context.Context, entry string) (name string, err error) {
	if name, err = m.store.Folder.Find(archive.DiaryNames[:]...); err != nil {
		return "", err
	}
	if name == "" && cmp.Or(m.Settings.Language, config.Locale()) == "zh" {
		name = archive.DiaryNames[1]
	}
	name = cmp.Or(name, archive.DiaryNames[0])
	return name, m.store.Write(ctx, func(w archive.Writer) error {
		err := w.AppendDiary(name, entry, m.Now())
		if errors.Is(err, archive.ErrNotUTF8) {
			return advice.Wrap(err, "save it as UTF-8, for example with iconv -f GBK -t UTF-8", "cannot add to "+name+": ")
		}
		return err
	})
}
