package host

import (
	"os"
	"path/filepath"
	"runtime"

	"memfs/archive"
	"memfs/internal/machine"
)

func claudeDesktop() *Host {
	h := &Host{Name: "claude-desktop", Title: "Claude Desktop", toolsOnly: true, Afterwards: "quit Claude Desktop and start it again"}
	h.home = filepath.Join(filepath.Dir(machine.ConfigDir()), "Claude")
	// The packaged app for Windows sees a folder of its own under that name.
	packaged := filepath.Join(os.Getenv("LocalAppData"), "Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming", "Claude")
	if runtime.GOOS == "windows" && archive.Exists(packaged) {
		h.home = packaged
	}
	// A chat belongs to no project, whichever folder the app starts the server in.
	server := object{"env": object{"MEMFS_CWD": machine.Home()}}
	h.files = []settingsFile{serverSettings(filepath.Join(h.home, "claude_desktop_config.json"), server)}
	return h
}
