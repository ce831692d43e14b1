package memfs

import (
	"cmp"
	"context"
	"errors"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/recall/index"
)

// A Problem is something in the folder that could not be read as memory, with the cause and the fix.
type Problem = archive.Problem

// Status describes a folder and its index.
type Status struct {
	Dir   string `json:"dir"`
	Cache string `json:"cache"`
	index.Stats
	// The counts are of files: those that Index dealt with, or for Status those that are waiting.
	index.Report
	Problems []Problem `json:"problems"`
	// Unread counts the files that are not memory by their extension, and names the folders of backups and templates.
	Unread map[string]int `json:"unread,omitempty"`
	// HookError is the hook's latest failure, which its host never shows.
	HookError string `json:"hook_error,omitempty"`
	// JudgeError is why the judge is letting nothing through, if it is.
	JudgeError string `json:"judge_error,omitempty"`
}

// Status reports on the index as it stands, without bringing it up to date.
func (m *Memory) Status() (Status, error) {
	report, err := m.store.Index().Pending()
	status, statusErr := m.status(report)
	listing, scanErr := m.store.Folder.Scan()
	status.Unread = listing.Unread
	return status, errors.Join(cmp.Or(err, scanErr), statusErr)
}

func (m *Memory) status(report index.Report) (Status, error) {
	ix := m.store.Index()
	hookError, err := m.store.State.HookError()
	judge, judgeErr := m.JudgeStatus()
	problems := append([]Problem{}, ix.Problems()...)
	return Status{m.Dir(), m.store.CachePath(""), ix.Stats(), report, problems, nil, hookError, judge.trouble()}, errors.Join(err, judgeErr)
}

// Index brings the index up to date, however long that takes. The other verbs do so by themselves.
func (m *Memory) Index(ctx context.Context) (Status, error) {
	report, err := m.store.Index().Update(ctx, index.Options{Thorough: true, Progress: m.Progress})
	unsaved := advice.Wrap(report.Unsaved,
		"make room there, or allow writing; until then every answer reads the whole folder", "cannot write the index: ")
	status, statusErr := m.status(report)
	return status, cmp.Or(err, unsaved, statusErr)
}
