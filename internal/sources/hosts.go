package sources

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// HostFolders returns the folders on this machine in which hosts keep transcripts.
func HostFolders() (folders []string) {
	home, _ := os.UserHomeDir() // without one, only the variables name any
	for _, folder := range []string{
		filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "projects"),
		filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "sessions"),
		filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "archived_sessions"),
		filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", "tmp"),
		filepath.Join(cmp.Or(os.Getenv("DSH_HOME"), filepath.Join(home, ".dsh")), "sessions"),
	} {
		if _, err := os.Stat(folder); err == nil && filepath.IsAbs(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// Outdated reports whether a file is a DSH log that was left beside its successor in a later format.
func Outdated(name string) bool {
	version := func(name string) int {
		number := 0
		_, _ = fmt.Sscanf(filepath.Base(name), "session.v%d.", &number) // the first format has none
		return number
	}
	if !strings.HasPrefix(filepath.Base(name), "session.") {
		return false
	}
	siblings, _ := os.ReadDir(filepath.Dir(name))
	return slices.ContainsFunc(siblings, func(s os.DirEntry) bool { return version(s.Name()) > version(name) })
}
