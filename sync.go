package memfs

import (
	"context"
	"path/filepath"
	"time"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/gitsync"
)

// A Synced says what a sync did.
type Synced = gitsync.Result

// InitGit makes the folder a git repository, and returns what it created.
func (m *Memory) InitGit(ctx context.Context) (created []string, err error) {
	return gitsync.Init(ctx, m.store)
}

// SetRemote records in the machine config that this folder is to be synced with a remote. A later record wins.
func (m *Memory) SetRemote(ctx context.Context, remote string) error {
	if _, err := m.InitGit(ctx); err != nil {
		return err
	}
	if archive.Exists(remote) {
		remote, _ = filepath.Abs(remote) // git runs in the folder, not here
	}
	if current, ok := m.store.Machine.SyncTargetOf(m.Dir()); ok && current.Remote == remote {
		return nil
	}
	branch, err := gitsync.Branch(ctx, m.Dir())
	if err != nil {
		return err
	}
	return m.store.Machine.AddSyncTarget(config.SyncTarget{Dir: m.Dir(), Remote: remote, Branch: branch})
}

// Sync merges what the remote has, consolidates, and sends the rest. It runs only for a folder that the machine
// config names, because a .git that came with a folder can make git run commands.
func (m *Memory) Sync(ctx context.Context) (Synced, error) {
	const longest = 10 * time.Minute
	target, recorded := m.store.Machine.SyncTargetOf(m.Dir())
	if !recorded {
		return Synced{}, advice.Errorf("if you trust this folder's .git, run `memfs sync --remote URL` once",
			"%s has no remote recorded for %s", ConfigPath(), m.Dir())
	}
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	unlock, err := m.store.State.Lock(ctx, "sync")
	if err != nil {
		return Synced{}, err
	}
	defer unlock()
	if _, err := m.InitGit(ctx); err != nil {
		return Synced{}, err
	}
	consolidate := func() error {
		_, err := m.Consolidate(ctx, ConsolidateOptions{})
		return err
	}
	if err := consolidate(); err != nil { // also when the remote cannot be reached
		return Synced{}, err
	}
	result, err := gitsync.Run(ctx, m.store, target, consolidate)
	return result, advice.Wrap(err, "the folder is intact and works as before; mend that and sync again", "")
}
