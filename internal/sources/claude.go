package sources

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

func (s *session) claudeRow(row gjson.Result) {
	kind := row.Get("type").Str
	if kind != "user" && kind != "assistant" {
		return
	}
	f := row.Map()
	if f["isSidechain"].Bool() || f["isApiErrorMessage"].Bool() {
		s.sink.Skip("not the user's words")
		return
	}
	s.Session, s.Cwd = cmp.Or(f["sessionId"].Str, s.Session), cmp.Or(f["cwd"].Str, s.Cwd)
	s.at(timeOf(f["timestamp"]))
	content := f["message"].Get("content")
	if kind == "assistant" {
		s.assistant(textOf(content))
	}
	results := false
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "tool_use":
			s.call(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
		case "tool_result":
			s.result(block.Get("tool_use_id").Str, textOf(block.Get("content")), block.Get("is_error").Bool())
			results = true
		}
	}
	switch origin := f["origin"].Get("kind").Str; {
	case kind != "user" || results:
	case f["isCompactSummary"].Bool():
		s.compaction(textOf(content))
	case f["isMeta"].Bool() || f["promptSource"].Str == "system" || origin != "" && origin != "human":
		s.end()
		s.sink.Skip("not the user's words")
	default:
		s.user(textOf(content))
	}
}

// IsClaudeMemory reports whether a folder is one in which Claude Code keeps its own memory.
func IsClaudeMemory(dir string) bool {
	_, noIndex := os.Stat(filepath.Join(dir, "MEMORY.md"))
	_, notOurs := os.Stat(filepath.Join(dir, "memfs.toml"))
	return filepath.Base(dir) == "memory" && notOurs != nil && (noIndex == nil || filepath.Base(filepath.Dir(filepath.Dir(dir))) == "projects")
}

// ReadClaudeMemory reads such a folder: a file for each memory, and MEMORY.md, which lists them and may hold some itself.
func ReadClaudeMemory(dir string, sink Sink) error {
	entries, err := os.ReadDir(dir)
	cwd := claudeProjectFolder(filepath.Dir(dir))
	var memories []Memory
	for _, entry := range entries {
		info, infoErr := entry.Info()
		if infoErr != nil || !info.Mode().IsRegular() || filepath.Ext(entry.Name()) != ".md" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		m := Memory{ID: entry.Name(), Cwd: cwd, Time: info.ModTime(), Tags: []string{"claude-code"}}
		m.Text = strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		if front, body, ok := strings.Cut(strings.TrimPrefix(m.Text, "---\n"), "\n---"); ok && strings.HasPrefix(m.Text, "---\n") {
			var about struct{ Name, Description, Type string }
			_ = yaml.Unmarshal([]byte(front), &about) // the body matters, with or without it
			if m.Text, m.Aliases = body, []string{about.Name, about.Description}; about.Type == "user" {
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
	return err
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
	name, found := strings.CutPrefix(filepath.Base(project), "-")
	if !found {
		return ""
	}
	dir, pending := "/", ""
	for part := range strings.SplitSeq(name, "-") {
		if _, err := os.Stat(filepath.Join(dir, pending+part)); err == nil {
			dir, pending = filepath.Join(dir, pending+part), ""
		} else {
			pending += part + "-"
		}
	}
	return filepath.Join(dir, strings.ReplaceAll(pending, "-", "/"))
}

func firstCwd(transcript string) string {
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	rows := bufio.NewScanner(file)
	for rows.Buffer(nil, largestRow); filepath.Ext(transcript) == ".jsonl" && rows.Scan(); {
		if cwd := gjson.GetBytes(rows.Bytes(), "cwd").Str; cwd != "" {
			return cwd
		}
	}
	return ""
}
