package sources

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memfs/internal/machine"
)

// HostFolders returns the folders on this machine in which hosts keep transcripts.
func HostFolders() (folders []string) {
	homes := machine.Homes()
	for _, folder := range []string{
		filepath.Join(homes.Claude, "projects"), filepath.Join(homes.Codex, "sessions"), filepath.Join(homes.Codex, "archived_sessions"),
		filepath.Join(homes.Gemini, "tmp"), filepath.Join(homes.DSH, "sessions"),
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
