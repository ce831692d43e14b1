package memfs

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memfs/archive"
)

// ProjectOf names the project that a working folder belongs to: its git remote as host/owner/name, or else
// the path, below the home folder, of its main worktree or of the folder itself. The home folder is global: "".
// It reads .git and never runs git, whose configuration can run commands.
func ProjectOf(cwd string) string {
	if cwd == "" {
		return ""
	}
	if cwd = strings.TrimPrefix(cwd, `\\?\`); len(cwd) > 2 && cwd[1] == ':' { // Windows, whose paths come in any case and with either slash
		cwd = strings.ToLower(strings.ReplaceAll(cwd, `\`, "/"))
	}
	root := realPath(cwd)
	home, _ := os.UserHomeDir()
	home = realPath(home)
	// A repository of dotfiles in the home folder does not make one project of everything.
	for dir := root; filepath.IsAbs(dir) && !strings.EqualFold(dir, home); dir = filepath.Dir(dir) {
		if gitDir := commonGitDir(dir); gitDir != "" {
			if remote := remoteOf(readSmall(filepath.Join(gitDir, "config"))); remote != "" {
				return remote
			}
			if root = gitDir; filepath.Base(gitDir) == ".git" {
				root = filepath.Dir(gitDir)
			}
			break
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	name := filepath.ToSlash(root)
	if rel, _ := filepath.Rel(home, root); rel == "." {
		return ""
	} else if archive.Within(home, root) {
		name = "~/" + norm.NFC.String(filepath.ToSlash(rel)) // macOS may give it decomposed
	}
	if len(cwd) > 2 && cwd[1] == ':' {
		return strings.ToLower(name)
	}
	return name
}

func realPath(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return filepath.Clean(dir)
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
			return realPath(target)
		}
		return realPath(filepath.Join(base, target))
	}
	if !info.IsDir() {
		gitDir = follow(dir, strings.TrimPrefix(readSmall(gitDir), "gitdir:"))
		gitDir = follow(gitDir, readSmall(filepath.Join(gitDir, "commondir")))
	}
	return gitDir
}

func readSmall(name string) string {
	const largest = 256 << 10
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, largest))
	return string(data)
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
