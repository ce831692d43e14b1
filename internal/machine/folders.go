package machine

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Home returns the user's home folder, or "" if there is none.
func Home() string {
	home, _ := os.UserHomeDir()
	return home
}

// ExpandHome replaces a leading ~, if there is a home folder.
func ExpandHome(dir string) string {
	if Home() != "" && (dir == "~" || strings.HasPrefix(dir, "~/") || strings.HasPrefix(dir, `~\`)) {
		return filepath.Join(Home(), dir[1:])
	}
	return dir
}

// ConfigDir returns where memfs keeps its config and state. With no home, nothing can exist there.
func ConfigDir() string {
	configs, _ := os.UserConfigDir()
	return filepath.Join(cmp.Or(configs, os.DevNull), "memfs")
}

// CacheDir is the same for caches.
func CacheDir() string {
	caches, _ := os.UserCacheDir()
	return filepath.Join(cmp.Or(caches, os.DevNull), "memfs")
}
