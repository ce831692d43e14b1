// Package git drives the system's git for sync.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/secret"
)

// Attributes lets two machines' additions to a diary or a log merge, and keeps git from changing line ends.
const Attributes = `* -text
*.jsonl merge=union
[Dd]iary.md merge=union
日记.md merge=union
growth/log.md merge=union
生长记录.md merge=union
`

// A Repository is a memory folder that is the top of its own git repository.
type Repository struct{ Dir string }

// run never lets git look above the folder, run a hook or wait for a password.
func (r Repository) run(ctx context.Context, args ...string) (string, error) {
	fixed := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "protocol.ext.allow=never", "-c", "commit.gpgSign=false"}
	command := exec.CommandContext(ctx, "git", append(fixed, args...)...)
	command.Dir = r.Dir
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}, name)
	})
	command.Env = append(command.Env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(r.Dir), "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1", "LC_ALL=C")
	var complaints bytes.Buffer
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		// A remote's address may hold a token.
		return string(out), fmt.Errorf("git %s: %w: %s", args[slices.IndexFunc(args, isVerb)], err, secret.Mask(strings.TrimSpace(complaints.String())))
	}
	return string(out), nil
}

func isVerb(arg string) bool { return arg != "-c" && !strings.Contains(arg, "=") }

// Init makes the repository unless there is one, and reports whether it did.
func (r Repository) Init(ctx context.Context) (made bool, err error) {
	if _, err := os.Stat(filepath.Join(r.Dir, ".git")); err == nil {
		return false, nil
	}
	_, err = r.run(ctx, "init", "--quiet", "--initial-branch=main")
	return err == nil, err
}

// Branch returns the name of the branch that is checked out.
func (r Repository) Branch(ctx context.Context) (string, error) {
	name, err := r.run(ctx, "symbolic-ref", "--short", "HEAD")
	return strings.TrimSpace(name), err
}

// withAuthor gives git a name to commit under, if the user has set none.
func (r Repository) withAuthor(ctx context.Context, args ...string) (string, error) {
	if _, err := r.run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		args = append([]string{"-c", "user.name=memfs", "-c", "user.email=memfs@localhost"}, args...)
	}
	return r.run(ctx, args...)
}

// Commit commits all changes, and reports whether there were any.
func (r Repository) Commit(ctx context.Context, message string) (bool, error) {
	if unmerged, err := r.run(ctx, "ls-files", "--unmerged"); err != nil || unmerged != "" {
		return false, errors.Join(err, errors.New("a merge is unfinished there; finish it, or run `git merge --abort`"))
	}
	if _, err := r.run(ctx, "add", "--all"); err != nil {
		return false, err
	}
	if changes, err := r.run(ctx, "diff", "--cached", "--name-only"); err != nil || changes == "" {
		return false, err
	}
	_, err := r.withAuthor(ctx, "commit", "--quiet", "--message", message)
	return err == nil, err
}

// Fetch returns the remote branch's latest commit, or "" if the remote has no such branch yet.
func (r Repository) Fetch(ctx context.Context, remote, branch string) (commit string, err error) {
	if heads, err := r.run(ctx, "ls-remote", "--", remote, "refs/heads/"+branch); err != nil || heads == "" {
		return "", err
	}
	if _, err := r.run(ctx, "fetch", "--quiet", "--no-recurse-submodules", "--", remote, "refs/heads/"+branch); err != nil {
		return "", err
	}
	commit, err = r.run(ctx, "rev-parse", "FETCH_HEAD")
	return strings.TrimSpace(commit), err
}

// Merge merges a commit. Where both sides changed the same lines of a note, ours stays and theirs is kept
// beside it, so that no sync ends in a half-finished merge. It returns those copies.
func (r Repository) Merge(ctx context.Context, commit string) (merged bool, copies []string, err error) {
	if _, err := r.run(ctx, "merge-base", "--is-ancestor", commit, "HEAD"); err == nil {
		return false, nil, nil
	}
	_, mergeErr := r.withAuthor(ctx, "merge", "--quiet", "--no-edit", "--ff", "--allow-unrelated-histories", "--strategy-option=no-renames", commit)
	if mergeErr == nil {
		return true, nil, nil
	}
	unmerged, _ := r.run(ctx, "diff", "--name-only", "--diff-filter=U", "-z")
	if unmerged == "" {
		return false, nil, mergeErr
	}
	if copies, err = r.keepBoth(ctx, strings.Split(strings.TrimSuffix(unmerged, "\x00"), "\x00"), commit[:6]); err == nil {
		_, err = r.withAuthor(ctx, "commit", "--quiet", "--no-edit")
	}
	if err != nil {
		_, abortErr := r.run(context.WithoutCancel(ctx), "merge", "--abort")
		return false, nil, errors.Join(err, abortErr)
	}
	return true, copies, nil
}

func (r Repository) keepBoth(ctx context.Context, names []string, version string) (copies []string, err error) {
	folder := archive.Folder{Root: r.Dir}
	for _, name := range names {
		// Where one side deleted the file, git has left the other side's in place.
		theirs, deleted := r.run(ctx, "cat-file", "blob", ":3:"+name)
		if _, err := r.run(ctx, "checkout", "--ours", "--", name); err == nil && deleted == nil {
			copies = append(copies, archive.ConflictCopyName(name, version))
			if _, err := folder.Create(copies[len(copies)-1], theirs); err != nil {
				return nil, err
			}
		}
	}
	_, err = r.run(ctx, "add", "--all")
	return copies, err
}

// Push sends the branch that is checked out to the remote's branch.
func (r Repository) Push(ctx context.Context, remote, branch string) error {
	_, err := r.run(ctx, "push", "--quiet", "--", remote, "HEAD:refs/heads/"+branch)
	return err
}
