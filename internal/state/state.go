// Package state is what belongs to this machine and cannot be rebuilt: who it is as a writer, its locks,
// its sessions under way, and where capture is off.
package state

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/machine"
)

// MachineDir holds the state of all folders.
func MachineDir() string { return filepath.Join(machine.ConfigDir(), "state") }

// FolderKey names a folder's caches and state.
func FolderKey(folder string) string { return fmt.Sprintf("%016x", xxhash.Sum64String(folder)) }

// A Dir is the state of one memory folder.
type Dir struct{ path, folder string }

// Of returns the state of the folder at an absolute path.
func Of(folder string) Dir { return Dir{filepath.Join(MachineDir(), FolderKey(folder)), folder} }

// Path names a file of the state.
func (d Dir) Path(name ...string) string { return filepath.Join(d.path, filepath.Join(name...)) }

// Lock waits until no other process of this installation is at the named job.
func (d Dir) Lock(ctx context.Context, job string) (unlock func(), err error) {
	unlock, err = archive.Lock(ctx, d.Path(job+".lock"))
	return unlock, advice.Wrap(err, "memfs needs to write beside its config, at "+MachineDir(), "cannot take the "+job+" lock: ")
}

// ReportsDir holds the logs of what prompts were given and of failed checks. They quote memories.
func (d Dir) ReportsDir() string { return d.Path("explanations") }

// NoteHookError keeps the hook's latest failure for status and doctor, or with "" clears it.
func (d Dir) NoteHookError(failure string) error {
	if failure == "" {
		return archive.RemoveIfAny(d.Path("hook-error"))
	}
	return archive.WriteCache(d.Path("hook-error"), []byte(failure))
}

// HookError returns that failure, or "".
func (d Dir) HookError() (string, error) { return archive.ReadSmall(d.Path("hook-error")) }

// IsTrusted reports whether the user made or installed the folder on this machine, or has said to trust it.
func (d Dir) IsTrusted() bool { return archive.Exists(d.Path("trusted")) }

// SetTrusted says so, or takes it back.
func (d Dir) SetTrusted(trusted bool) error {
	if !trusted {
		return archive.RemoveIfAny(d.Path("trusted"))
	}
	return archive.WriteFile(d.Path("trusted"), nil)
}
