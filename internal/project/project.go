// Package project names the project that a working folder belongs to.
package project

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memfs/archive"
	"memfs/internal/machine"
)

// Of returns a folder's git remote as host/owner/name, or else the path, below the home folder, of its main worktree
// or of the folder itself. The home folder is global: "".
// It reads .git and never runs git, whose configuration can run commands.
func Of(cwd string) string {
	if cwd == "" {
		return ""
	}
	// Windows gives paths in any case and with either slash.
	cwd = strings.TrimPrefix(cwd, `\\?\`)
	onWindows := len(cwd) > 2 && cwd[1] == ':'
	if onWindows {
		cwd = strings.ToLower(strings.ReplaceAll(cwd, `\`, "/"))
	}
	root, home := archive.RealPath(cwd), archive.RealPath(machine.Home())
	if gitDir := repositoryAbove(root, home); gitDir != "" {
		if remote := remoteOf(readSmall(filepath.Join(gitDir, "config"))); remote != "" {
			return remote
		}
		root = strings.TrimSuffix(gitDir, string(filepath.Separator)+".git")
	}
	name := filepath.ToSlash(root)
	if rel, _ := filepath.Rel(home, root); rel == "." {
		return ""
	} else if archive.Within(home, root) {
		name = "~/" + norm.NFC.String(filepath.ToSlash(rel)) // macOS may give it decomposed
	}
	if onWindows {
		return strings.ToLower(name)
	}
	return name
}

// repositoryAbove stops at the home folder, where a repository of dotfiles would make one project of everything.
func repositoryAbove(dir, home string) string {
	for ; filepath.IsAbs(dir) && !strings.EqualFold(dir, home); dir = filepath.Dir(dir) {
		if gitDir := commonGitDir(dir); gitDir != "" || dir == filepath.Dir(dir) {
			return gitDir
		}
	}
	return ""
}

// readSmall takes a file of git's that cannot be read for an empty one, which leaves the project named by its path.
func readSmall(path string) string {
	content, _ := archive.ReadSmall(path)
	return content
}

// commonGitDir returns the repository of a worktree's top folder, which linked worktrees share, or "".
func commonGitDir(dir string) string {
	gitDir := filepath.Join(dir, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return ""
	}
	follow := func(base, target string) string {
		if target = strings.TrimSpace(target); filepath.IsAbs(target) {
			return archive.RealPath(target)
		}
		return archive.RealPath(filepath.Join(base, target))
	}
	if !info.IsDir() {
		gitDir = follow(dir, strings.TrimPrefix(readSmall(gitDir), "gitdir:"))
		gitDir = follow(gitDir, readSmall(filepath.Join(gitDir, "commondir")))
	}
	return gitDir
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
