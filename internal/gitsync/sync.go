// Package gitsync keeps the memory in step with a git remote.
//
// git only carries and stores. Each file is merged here, from this folder's version, the remote's, and the one on
// which the two last agreed. What is sent is one commit on top of the remote's, and never the folder's own history.
package gitsync

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/config"
	"memfs/internal/store"
)

// A Result says what a sync did.
type Result struct {
	// Committed is set if anything was sent, and Merged if anything was received.
	Committed bool `json:"committed"`
	Merged    bool `json:"merged"`
	// Copies are the other side's versions of notes that both sides had changed.
	Copies []string `json:"copies"`
	// Behind is the memory that was not carried, and why. The two sides are in sync only if there is none.
	Behind []archive.Problem `json:"behind"`
}

// A run is the work of one sync.
type run struct {
	repository
	store  *store.Store
	remote string
	blobs  *blobs
	// consolidate is called before anything is sent.
	consolidate func() error
	result      Result
}

// usualBranches are two names for one thing, since which of them a machine has depends on its git.
var usualBranches = []string{"main", "master"}

func sameBranch(a, b string) bool {
	return a == b || slices.Contains(usualBranches, a) && slices.Contains(usualBranches, b)
}

// Run receives, consolidates and sends.
func Run(ctx context.Context, st *store.Store, target config.SyncTarget, consolidate func() error) (_ Result, err error) {
	const attempts = 5 // another machine may push in between
	r := &run{repository: repository{ctx, st.Folder.Root}, store: st, remote: target.Remote, consolidate: consolidate}
	r.result.Copies = []string{}
	local, err := Branch(ctx, r.dir)
	if err != nil {
		return r.result, err
	}
	if !sameBranch(local, target.Branch) {
		return r.result, advice.Errorf("check that one out again, or change branch under [[sync]] in "+config.Path(),
			"the folder is on the branch %s, and its memory is on %s", local, target.Branch)
	}
	if r.blobs, err = r.openBlobs(); err != nil {
		return r.result, err
	}
	defer func() { err = cmp.Or(err, r.blobs.close()) }()
	for range attempts {
		if err = r.attempt(target.Branch); !errors.Is(err, errRefused) {
			break
		}
	}
	return r.result, err
}

var errRefused = errors.New("the remote did not take the changes")

// attempt receives from every branch before it sends to any.
func (r *run) attempt(wanted string) error {
	r.result.Behind = []archive.Problem{}
	branches, err := r.branches(wanted)
	if err != nil {
		return err
	}
	for _, b := range branches {
		if err := r.receive(b); err != nil {
			return err
		}
	}
	// What came in may be a purge to carry out, or a folder of a later format, which must not be written.
	if err := r.consolidate(); err != nil {
		return err
	}
	for _, b := range branches {
		if err := r.send(b); err != nil {
			return err
		}
	}
	return r.follow(branches[0].tip)
}

// A branch is one of the remote's.
type branch struct {
	name string
	// tip is its latest commit, or "" if it does not exist yet.
	tip string
	// theirs is what that holds, and agreed each file as this folder last sent or received it.
	theirs, agreed tree
}

func (b *branch) agreedRef() string { return "refs/memfs/agreed/" + b.name }

func (r *run) branches(wanted string) (branches []*branch, err error) {
	heads, err := r.heads(r.remote)
	for _, name := range slices.Sorted(maps.Keys(heads)) {
		if err == nil && sameBranch(name, wanted) {
			b := &branch{name: name}
			branches, err = append(branches, b), r.load(b)
		}
	}
	if len(branches) == 0 {
		branches = []*branch{{name: wanted, theirs: tree{}, agreed: tree{}}}
	}
	return branches, err
}

func (r *run) load(b *branch) (err error) {
	if b.tip, err = r.fetch(r.remote, b.name); err != nil {
		return err
	}
	agreed := r.resolve(b.agreedRef())
	if agreed == "" { // the folder was cloned, or is new
		agreed = r.ask("merge-base", "HEAD", b.tip)
	} else if !r.descends(b.tip, r.resolve(agreed+"^")) { // a remote that was replaced has deleted nothing
		agreed = ""
	}
	if b.theirs, err = r.tree(b.tip); err != nil {
		return err
	}
	b.agreed, err = r.tree(agreed)
	return err
}

func (r *run) saveAgreed(b *branch) error {
	_, err := r.commit(b.agreedRef(), b.tip, "What this folder has in common with the remote", func(e edit) {
		e.replaceAll(b.agreed)
	})
	return err
}

// follow moves the folder's own branch up to the remote's, so that git's status and log are true.
// Where the user has commits or other files of their own at stake, the branch is theirs to move.
func (r *run) follow(tip string) error {
	head := r.resolve("HEAD")
	if tip == "" || head == tip || head != "" && !r.descends(tip, head) {
		return nil
	}
	args := []string{"ls-tree", "-r", "--name-only", "-z", tip}
	if head != "" {
		args = []string{"diff-tree", "-r", "--name-only", "-z", head, tip}
	}
	listing, err := r.feed(nil, args...)
	changed := strings.FieldsFunc(listing, func(c rune) bool { return c == 0 })
	staged := r.ask("diff", "--cached", "--name-only") != ""
	if err != nil || staged || slices.ContainsFunc(changed, func(name string) bool { return !r.carries(name) }) {
		return err
	}
	_, err = r.run("reset", "--quiet", "--mixed", tip)
	return err
}
