package host

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"memfs/archive"
	"memfs/internal/transcript"
)

// isClaudeMemory reports whether a folder is one in which Claude Code keeps its own memory.
func isClaudeMemory(dir string) bool {
	if filepath.Base(dir) != "memory" || archive.Exists(filepath.Join(dir, "memfs.toml")) {
		return false
	}
	return archive.Exists(filepath.Join(dir, "MEMORY.md")) || filepath.Base(filepath.Dir(filepath.Dir(dir))) == "projects"
}

// readClaudeMemory reads such a folder: a file for each memory, and MEMORY.md, which lists them and may hold some itself.
func readClaudeMemory(dir string, sink transcript.Sink) (kind string, err error) {
	if !isClaudeMemory(dir) {
		return "", nil
	}
	entries, err := os.ReadDir(dir)
	cwd := claudeProjectFolder(filepath.Dir(dir))
	var memories []transcript.Memory
	for _, entry := range entries {
		info, infoErr := entry.Info()
		if infoErr != nil || !info.Mode().IsRegular() || filepath.Ext(entry.Name()) != ".md" {
			continue
		}
		data, readErr := os.ReadFile(filepath.Join(dir, entry.Name()))
		err = errors.Join(err, readErr)
		m := transcript.Memory{ID: entry.Name(), Cwd: cwd, Time: info.ModTime(), Tags: []string{"claude-code"}}
		m.Text = strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		if front, end := archive.FrontMatter(m.Text); end > 0 {
			var about struct {
				Name, Description, Type string
				Metadata                struct{ Type string }
			}
			_ = yaml.Unmarshal([]byte(front), &about) // the body matters, with or without it
			if m.Text, m.Aliases = m.Text[end:], []string{about.Name, about.Description}; cmp.Or(about.Type, about.Metadata.Type) == "user" {
				m.Cwd = ""
			}
			memories = append(memories, m)
			continue
		}
		for line := range strings.Lines(m.Text) {
			if m.Text = strings.TrimLeft(strings.TrimSpace(line), "-* "); m.Text != "" && m.Text[0] != '#' && (m.Text[0] != '[' || !strings.Contains(m.Text, ".md)")) {
				memories = append(memories, m)
			}
		}
	}
	sink.Memories(memories)
	return "Claude Code memory", err
}

// claudeProjectFolder finds the working folder of one of Claude Code's projects. The project's own name has lost
// the difference between / and -, so a transcript is asked first.
func claudeProjectFolder(project string) string {
	entries, _ := os.ReadDir(project)
	for _, entry := range entries {
		if cwd := firstCwd(filepath.Join(project, entry.Name())); cwd != "" {
			return cwd
		}
	}
	dir, pending := "/", ""
	name, found := strings.CutPrefix(filepath.Base(project), "-")
	if drive, rest, _ := strings.Cut(name, "--"); !found && len(drive) == 1 {
		dir, name = drive+":/", rest
	} else if !found {
		return ""
	}
	for part := range strings.SplitSeq(name, "-") {
		if _, err := os.Stat(filepath.Join(dir, pending+part)); err == nil {
			dir, pending = filepath.Join(dir, pending+part), ""
		} else {
			pending += part + "-"
		}
	}
	return filepath.Join(dir, strings.ReplaceAll(pending, "-", "/"))
}

func firstCwd(name string) string {
	for row := range rowsOf(name) {
		if cwd := gjson.GetBytes(row, "cwd").Str; cwd != "" {
			return cwd
		}
	}
	return ""
}
