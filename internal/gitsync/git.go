package gitsync

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/secret"
	"memfs/internal/store"
)

// attributes keep a person's own git from changing line ends, and let it merge logs.
const (
	attributesFile = ".gitattributes"
	logsMerge      = "*.jsonl merge=union\n"
	attributes     = "* -text\n" + logsMerge
)

// A repository is a memory folder that is the top of its own git repository.
type repository struct {
	ctx context.Context
	dir string
}

// command never lets git look above the folder, run a hook, sign or wait for a password.
func (r repository) command(args ...string) *exec.Cmd {
	fixed := []string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "protocol.ext.allow=never",
		"-c", "push.gpgSign=false",
	}
	command := exec.CommandContext(r.ctx, "git", append(fixed, args...)...)
	command.Dir = r.dir
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}, name)
	})
	command.Env = append(command.Env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(r.dir), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	return command
}

func (r repository) feed(input io.Reader, args ...string) (string, error) {
	var complaints strings.Builder
	command := r.command(args...)
	command.Stdin, command.Stderr = input, &complaints
	out, err := command.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", advice.Errorf("install git, or sync the folder with another tool", "git is not installed")
	} else if err != nil { // a remote's address may hold a token
		err = fmt.Errorf("git %s: %w: %s", args[0], err, secret.Mask(strings.TrimSpace(complaints.String())))
	}
	return string(out), err
}

func (r repository) run(args ...string) (string, error) {
	out, err := r.feed(nil, args...)
	return strings.TrimSpace(out), err
}

// ask is for a question that git answers by failing. The answer is then "".
func (r repository) ask(args ...string) string {
	if out, err := r.run(args...); err == nil {
		return out
	}
	return ""
}

func (r repository) resolve(name string) string {
	return r.ask("rev-parse", "--quiet", "--verify", name)
}

func (r repository) descends(commit, from string) bool {
	return from != "" && commit != "" && r.ask("merge-base", from, commit) == from
}

// Init makes the folder a git repository unless it is one, and returns what it created.
func Init(ctx context.Context, st *store.Store) (created []string, err error) {
	if !st.Folder.Has(".git") {
		if _, err := (repository{ctx, st.Folder.Root}).run("init", "--quiet", "--initial-branch=main"); err != nil {
			return nil, err
		}
		created = append(created, ".git")
	}
	err = st.Write(ctx, func(w archive.Writer) error {
		existing, err := archive.ReadSmall(w.Abs(attributesFile))
		if err != nil || strings.Contains(existing, strings.TrimSpace(logsMerge)) {
			return err
		}
		created = append(created, attributesFile)
		return w.Append(attributesFile, func(last []byte) []byte {
			return []byte(strings.Repeat("\n", min(len(last), 1)) + attributes)
		})
	})
	return created, err
}

// Branch returns the name of the branch that is checked out in a folder.
func Branch(ctx context.Context, dir string) (string, error) {
	r := repository{ctx, dir}
	if r.resolve("MERGE_HEAD") != "" {
		return "", advice.Errorf("finish it, or run `git merge --abort`", "a merge is unfinished in %s", dir)
	}
	name, err := r.run("symbolic-ref", "--short", "HEAD")
	return name, advice.Wrap(err, "check out a branch there", "")
}

// heads returns the commit of each of a remote's branches.
func (r repository) heads(remote string) (map[string]string, error) {
	listing, err := r.run("ls-remote", "--heads", "--", remote)
	heads := map[string]string{}
	for line := range strings.Lines(listing) {
		if commit, branch, ok := strings.Cut(strings.TrimSpace(line), "\trefs/heads/"); ok {
			heads[branch] = commit
		}
	}
	return heads, err
}

func (r repository) fetch(remote, branch string) (commit string, err error) {
	const fetched = "refs/memfs/fetched"
	_, err = r.run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", remote, "+refs/heads/"+branch+":"+fetched)
	if err != nil {
		return "", err
	}
	return r.run("rev-parse", fetched)
}

func (r repository) push(remote, commit, branch string) error {
	_, err := r.run("push", "--quiet", "--no-follow-tags", "--no-recurse-submodules", "--", remote, commit+":refs/heads/"+branch)
	return err
}

// mergeLines merges two versions of a text, and reports false if both changed the same lines.
func (r repository) mergeLines(base, ours, theirs []byte) (merged []byte, clean bool, err error) {
	gitDir, err := r.run("rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, false, err
	}
	dir, err := os.MkdirTemp(gitDir, "memfs-merge")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	args := []string{"merge-file", "--stdout"}
	for i, version := range [][]byte{ours, base, theirs} {
		path := filepath.Join(dir, strconv.Itoa(i))
		if err := os.WriteFile(path, version, archive.PrivateFile); err != nil {
			return nil, false, err
		}
		args = append(args, path)
	}
	out, conflicts := r.feed(nil, args...)
	return []byte(out), conflicts == nil, r.ctx.Err()
}
