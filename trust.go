package memfs

import (
	"context"

	"memfs/internal/state"
	"memfs/internal/store"
)

// Trust lets the brief give the folder's instructions and commands as things to follow on this machine, with those
// that were imported from other copies. With trusted false, they are background again.
func (m *Memory) Trust(ctx context.Context, trusted bool) error {
	if err := m.store.State.SetTrusted(trusted); err != nil || !trusted {
		return err
	}
	return m.store.Change(ctx, store.Complete, store.Person, func(d *store.Draft) error {
		d.TrustCopies()
		return nil
	})
}

// TrustFolder is Trust for a folder that is being installed. What was imported into it stays as it is.
func TrustFolder(dir string) error { return state.Of(dir).SetTrusted(true) }
