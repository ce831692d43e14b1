package project

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
)

// A repository is what memfs reads of a .git. It never runs git, whose configuration can run commands.
type repository struct {
	// top is the worktree's own top folder, and gitDir the repository that all its worktrees share.
	top, gitDir string
	// ownDir is the part of the repository that is this worktree's alone.
	ownDir string
}

// repositoryAbove stops at the home folder, where a repository of dotfiles would make one project of everything.
func repositoryAbove(dir string) (repository, bool) {
	for dir := range upwards(dir) {
		gitDir := filepath.Join(dir, ".git")
		info, err := os.Stat(gitDir)
		if err != nil {
			continue
		}
		if info.IsDir() {
			return repository{dir, gitDir, gitDir}, true
		}
		own := follow(dir, strings.TrimPrefix(readSmall(gitDir), "gitdir:"))
		return repository{dir, follow(own, readSmall(filepath.Join(own, "commondir"))), own}, true
	}
	return repository{}, false
}

func follow(base, target string) string {
	if target = strings.TrimSpace(target); filepath.IsAbs(target) {
		return archive.RealPath(target)
	}
	return archive.RealPath(filepath.Join(base, target))
}

// root is the main worktree.
func (r repository) root() string {
	return strings.TrimSuffix(r.gitDir, string(filepath.Separator)+".git")
}

func (r repository) remote() string { return remoteOf(readSmall(filepath.Join(r.gitDir, "config"))) }

// branch names what is checked out. With no branch, it is the worktree's name in brackets.
func (r repository) branch() string {
	if name, ok := strings.CutPrefix(readSmall(filepath.Join(r.ownDir, "HEAD")), "ref: refs/heads/"); ok {
		return strings.TrimSpace(name)
	}
	return "(" + filepath.Base(r.top) + ")"
}

// superproject returns the repository of which this one is a submodule.
func (r repository) superproject() (repository, bool) {
	outer, found := repositoryAbove(filepath.Dir(r.top))
	if !found {
		return outer, false
	}
	path, _ := filepath.Rel(outer.top, r.top)
	listed := strings.Contains(strings.Join(strings.Fields(readSmall(filepath.Join(outer.top, ".gitmodules"))), " ")+" ",
		"path = "+filepath.ToSlash(path)+" ")
	return outer, listed || r.gitDir != outer.gitDir && archive.Within(outer.gitDir, r.gitDir)
}

// history returns the first thing that ever happened in the repository, which its copies share.
func (r repository) history() string {
	first, _, _ := strings.Cut(readSmall(filepath.Join(r.gitDir, "logs", "HEAD")), "\n")
	if r.gitDir == "" || first == "" {
		return ""
	}
	return consolidate.Digest(16, first)
}

// readSmall takes a file of git's that cannot be read for an empty one, which leaves the project named by its path.
func readSmall(path string) string {
	content, _ := archive.ReadSmall(path)
	return content
}

// remoteOf returns origin's address in a git config, or else the first remote's.
func remoteOf(config string) string {
	var section, chosen string
	for line := range strings.Lines(config) {
		line = strings.TrimSpace(line)
		key, value, _ := strings.Cut(line, "=")
		switch {
		case strings.HasPrefix(line, "["):
			section = line
		case strings.HasPrefix(section, "[remote ") && strings.EqualFold(strings.TrimSpace(key), "url"):
			if chosen == "" || section == `[remote "origin"]` {
				chosen = strings.Trim(value, "\" \t")
			}
		}
	}
	return normalRemote(chosen)
}

// normalRemote gives the SSH and HTTPS addresses of a repository one name, without credentials or port.
func normalRemote(address string) string {
	_, rest, hasScheme := strings.Cut(address, "://")
	separator := "/"
	if !hasScheme {
		rest, separator = address, ":"
	}
	host, repository, found := strings.Cut(rest, separator)
	if !found || host == "" || !hasScheme && (len(host) == 1 || strings.Contains(host, "/")) { // a path on this machine
		host, repository = "", rest
	}
	host, _, _ = strings.Cut(host[strings.LastIndexByte(host, '@')+1:], ":")
	if host == "" && !path.IsAbs(rest) {
		return "" // relative, so it names nothing by itself
	}
	return strings.ToLower(strings.TrimSuffix(path.Join(host+"/", repository), ".git"))
}
