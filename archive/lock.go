package archive

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy reports that another process holds a lock.
var ErrBusy = errors.New("another memfs process is at work")

// Lock takes the lock at path, waiting until ctx ends. The system frees it when its holder dies,
// so there is never a stale lock to clean up.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), PrivateFolder); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	locked, err := lock.TryLock() // one try even if ctx has ended
	if !locked && err == nil {
		locked, err = lock.TryLockContext(ctx, time.Millisecond)
	}
	if locked {
		return func() { _ = lock.Unlock() }, nil // closing the file frees it in any case
	}
	if ctx.Err() != nil && (err == nil || errors.Is(err, ctx.Err())) {
		return nil, ErrBusy
	}
	return nil, err
}
