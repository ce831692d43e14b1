package memfs

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/git"
)

// A Synced says what a sync did.
type Synced struct {
	Committed bool `json:"committed"`
	Merged    bool `json:"merged"`
	// Copies are the other side's versions of notes that both sides had changed.
	Copies []string `json:"copies"`
}

// InitGit makes the folder a git repository in which diaries and logs merge, and returns what it created.
func (m *Memory) InitGit(ctx context.Context) (created []string, err error) {
	made, err := git.Repository{Dir: m.Dir()}.Init(ctx)
	if err != nil {
		return nil, gitFailure(err)
	}
	if made {
		created = append(created, ".git")
	}
	const attributes = ".gitattributes"
	return created, m.store.Write(ctx, func(w archive.Writer) error {
		if existing, _ := os.ReadFile(w.Abs(attributes)); strings.Contains(string(existing), "*.jsonl merge=union") {
			return nil
		}
		created = append(created, attributes)
		return w.Append(attributes, func(last []byte) []byte { return []byte(strings.Repeat("\n", min(len(last), 1)) + git.Attributes) })
	})
}

// SetRemote records in the machine config that this folder is to be synced with a remote. A later record wins.
func (m *Memory) SetRemote(ctx context.Context, remote string) error {
	if _, err := m.InitGit(ctx); err != nil {
		return err
	}
	if _, err := os.Stat(remote); err == nil {
		remote, _ = filepath.Abs(remote) // git runs in the folder, not here
	}
	branch, err := git.Repository{Dir: m.Dir()}.Branch(ctx)
	if err != nil {
		return gitFailure(err)
	}
	target := config.SyncTarget{Dir: m.Dir(), Remote: remote, Branch: branch}
	if current, ok := m.store.Machine.SyncTargetOf(m.Dir()); ok && current == target {
		return nil
	}
	return m.store.Machine.AddSyncTarget(target)
}

// Sync consolidates, commits, merges what the remote has, and pushes. It runs only for a folder that the machine
// config names, because a .git that came with a folder can make git run commands.
func (m *Memory) Sync(ctx context.Context) (Synced, error) {
	const attempts = 3 // another machine may push in between
	result := Synced{Copies: []string{}}
	target, recorded := m.store.Machine.SyncTargetOf(m.Dir())
	if !recorded {
		return result, advice.Errorf("if you trust this folder's .git, run `memfs sync --remote URL` once", "%s has no remote recorded for %s", ConfigPath(), m.Dir())
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	unlock, err := m.store.State.Lock(ctx, "sync")
	if err != nil {
		return result, err
	}
	defer unlock()
	if _, err := m.InitGit(ctx); err != nil {
		return result, err
	}
	repository := git.Repository{Dir: m.Dir()}
	for range attempts {
		if err := m.pull(ctx, repository, target, &result); err != nil {
			return result, gitFailure(err)
		}
		if err = repository.Push(ctx, target.Remote, target.Branch); err == nil {
			break
		}
	}
	return result, gitFailure(err)
}

func (m *Memory) pull(ctx context.Context, repository git.Repository, target config.SyncTarget, result *Synced) error {
	// The lock is held while git reads or changes the folder, and never while it waits for the network.
	commitThen := func(next func() error) error {
		if _, err := m.Consolidate(ctx, ConsolidateOptions{}); err != nil {
			return err
		}
		return m.store.Write(ctx, func(w archive.Writer) error {
			committed, err := repository.Commit(ctx, "Memory from "+w.Name)
			result.Committed = result.Committed || committed
			if err == nil && next != nil {
				err = next()
			}
			return gitFailure(err)
		})
	}
	theirs, err := repository.Fetch(ctx, target.Remote, target.Branch)
	if err != nil || theirs == "" {
		return errors.Join(err, commitThen(nil))
	}
	var merged bool
	err = commitThen(func() (err error) {
		var copies []string
		merged, copies, err = repository.Merge(ctx, theirs)
		result.Merged, result.Copies = result.Merged || merged, append(result.Copies, copies...)
		return err
	})
	if err != nil || !merged {
		return err
	}
	// What came in may be a purge to carry out, or a folder of a later format, which must not be written.
	if err := m.store.ReadSettings(); err != nil {
		return err
	}
	return commitThen(nil)
}

func gitFailure(err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return advice.Errorf("install git, or sync the folder with another tool", "git is not installed")
	}
	return advice.Wrap(err, "the folder is intact and works as before; mend that and sync again", "")
}
