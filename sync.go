package memfs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"memfs/archive"
	"memfs/internal/git"
)

// A syncTarget is one [[sync]] table of the machine config: the user's word that this folder's .git may be used, and with what.
type syncTarget struct {
	Dir    string `toml:"dir"`
	Remote string `toml:"remote"`
	Branch string `toml:"branch"`
}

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
	return created, m.write(ctx, func(w archive.Writer) error {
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
	target := syncTarget{m.Dir(), remote, branch}
	if current, ok := m.syncTarget(); ok && current == target {
		return nil
	}
	table, err := toml.Marshal(map[string][]syncTarget{"sync": {target}})
	config, readErr := os.ReadFile(ConfigPath())
	if err != nil || readErr != nil && !os.IsNotExist(readErr) {
		return errors.Join(err, readErr)
	}
	m.machine.Sync = append(m.machine.Sync, target)
	return archive.WriteFile(ConfigPath(), slices.Concat(config, []byte("\n"), table))
}

func (m *Memory) syncTarget() (syncTarget, bool) {
	for _, target := range slices.Backward(m.machine.Sync) {
		if realPath(expandHome(target.Dir)) == m.Dir() && target.Remote != "" {
			target.Branch = cmp.Or(target.Branch, "main")
			return target, true
		}
	}
	return syncTarget{}, false
}

// Sync consolidates, commits, merges what the remote has, and pushes. It runs only for a folder that the machine
// config names, because a .git that came with a folder can make git run commands.
func (m *Memory) Sync(ctx context.Context) (Synced, error) {
	const attempts = 3 // another machine may push in between
	result := Synced{Copies: []string{}}
	target, recorded := m.syncTarget()
	if !recorded {
		return result, hint("if you trust this folder's .git, run `memfs sync --remote URL` once", "%s has no remote recorded for %s", ConfigPath(), m.Dir())
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	unlock, err := archive.Lock(ctx, m.statePath("sync.lock"))
	if err != nil {
		return result, writeFailure(err)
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

func (m *Memory) pull(ctx context.Context, repository git.Repository, target syncTarget, result *Synced) error {
	// The lock is held while git reads or changes the folder, and never while it waits for the network.
	commitThen := func(next func() error) error {
		if _, err := m.Consolidate(ctx, ConsolidateOptions{}); err != nil {
			return err
		}
		return m.locked(ctx, func() error {
			w, _ := m.writer() // Consolidate has just used it
			committed, err := repository.Commit(ctx, "Memory from "+w.Name)
			if result.Committed = result.Committed || committed; err != nil || next == nil {
				return err
			}
			return next()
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
	if m.Settings, err = readSettings(m.folder, m.machine.Settings); err != nil {
		return err
	}
	return commitThen(nil)
}

func gitFailure(err error) error {
	if _, explained := errors.AsType[*UserError](err); err == nil || explained {
		return err
	}
	if errors.Is(err, exec.ErrNotFound) {
		return hint("install git, or sync the folder with another tool", "git is not installed")
	}
	return hint("the folder is intact and works as before; mend that and sync again", "%w", err)
}
