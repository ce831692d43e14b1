package machine

import (
	"cmp"
	"os"
	"path/filepath"
)

// HostHomes are the folders in which the hosts keep their settings and transcripts.
type HostHomes struct{ User, Claude, Codex, Gemini, DSH string }

// Homes follows each host's own variable. Without a home folder, those that no variable names are relative.
func Homes() HostHomes {
	home, _ := os.UserHomeDir()
	return HostHomes{
		User:   home,
		Claude: cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")),
		Codex:  cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")),
		Gemini: filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini"),
		DSH:    cmp.Or(os.Getenv("DSH_HOME"), filepath.Join(home, ".dsh")),
	}
}
