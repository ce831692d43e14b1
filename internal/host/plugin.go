package host

import (
	"embed"
	"regexp"
	"strings"

	"memfs/archive"
	"memfs/internal/turn"
)

//go:embed plugins/*.mjs
var plugins embed.FS

// pluginFile is a host's plugin with the shared core in place of its import, so that it is one file and exports nothing else.
func pluginFile(path, name string) settingsFile {
	return ownFile(path, func(t Target) []byte {
		core, _ := plugins.ReadFile("plugins/core.mjs") // both are embedded
		plugin, _ := plugins.ReadFile("plugins/" + name + ".mjs")
		target := strings.TrimSpace(string(archive.Encode(t)))
		inlined := strings.NewReplacer("\nexport ", "\n", "{ binary: '', dir: '' }", target).Replace(string(core))
		return regexp.MustCompile(`import .* from './core.mjs'\n`).ReplaceAllLiteral(plugin, []byte(inlined))
	})
}

// adaptPlugin is for a plugin that can give text only with a prompt, after a tool or after a compaction.
func adaptPlugin(c *Call, _ fields) { c.Mute = c.Kind.Begins() && c.Kind != turn.ContextReset }

// isHeadless takes a plugin's word.
func isHeadless(f fields) bool { return f["headless"].Bool() }
