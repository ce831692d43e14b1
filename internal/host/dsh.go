package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memfs/internal/transcript"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

const dshName = "dsh"

// dsh loads the plugin through the patch that applies to every profile, which needs no package manager.
func dsh() *Host {
	h := &Host{Name: dshName, Title: "DeepSeek Harness", program: "dsh", home: homeOf("DSH_HOME", ".dsh"), adapt: adaptDSH}
	h.unattended = func(fields) bool { return startedWith("dsh", "headless") }
	h.past = transcript.Format{
		Folders: []string{filepath.Join(h.home, "sessions")}, Rows: rowsWith(dshRow), Outdated: isOutdatedDSHLog,
		Starts: func(row gjson.Result) bool { return row.Get("type").Str == "session" && row.Get("createdAt").Exists() },
	}
	h.sends = func(f fields) bool { return f["host"].Str == dshName }
	plugin, patch := filepath.Join(h.home, "memfs.mjs"), filepath.Join(h.home, "cordis.patch.yml")
	h.obstacle = func(context.Context) (why, fix string) { return dshObstacle(patch) }
	h.files = []settingsFile{
		pluginFile(plugin, dshName),
		{patch, func(content []byte, t *Target, _ []string) ([]byte, error) { return editDSHPatch(content, t, plugin) }},
	}
	return h
}

const (
	dshRowStart = "- insert: [{id: memfs, "
	// dshEmptyList is what a patch that was [] is kept as, since rows cannot follow that.
	dshEmptyList = "#memfs: []"
)

func editDSHPatch(content []byte, t *Target, plugin string) ([]byte, error) {
	if err := checkDSHPatch(content); err != nil {
		return nil, err
	}
	row := ""
	if t != nil {
		row = fmt.Sprintf("%sname: %s, config: {binary: %s, dir: %s}}]\n", dshRowStart, quoted(moduleName(plugin)), quoted(t.Binary), quoted(t.Dir))
	}
	var out strings.Builder
	for line := range strings.Lines(string(content)) {
		switch trimmed := strings.TrimSpace(line); {
		case strings.HasPrefix(line, dshRowStart):
			line, row = row, ""
		case trimmed == "[]" && t != nil:
			line = strings.Replace(line, "[]", dshEmptyList, 1)
		case trimmed == dshEmptyList && t == nil && bytes.Count(content, []byte("\n- ")) <= 1:
			line = strings.Replace(line, dshEmptyList, "[]", 1)
		}
		out.WriteString(line)
	}
	if row != "" && out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") {
		row = "\n" + row
	}
	edited := []byte(out.String() + row)
	if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) { // so that uninstalling gives the same bytes back
		edited = bytes.TrimSuffix(edited, []byte("\n"))
	}
	if checkDSHPatch(edited) != nil {
		return nil, errors.New("its rows must each start with \"- \" at the margin for memfs to add one")
	}
	return edited, nil
}

// moduleName gives a path as Node imports it, where a drive letter would pass for a scheme.
func moduleName(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func checkDSHPatch(content []byte) error {
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	if len(document.Content) > 0 && document.Content[0].Kind != yaml.SequenceNode || !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return errors.New("it is not one list of rows")
	}
	return nil
}

func dshObstacle(patch string) (why, fix string) {
	var rows []struct {
		ID       string
		Disabled yaml.Node
	}
	content, _ := os.ReadFile(patch)   // doctor has just read it
	_ = yaml.Unmarshal(content, &rows) // and found a list
	for _, row := range rows {
		if row.ID == "memfs" && row.Disabled.Value == "true" {
			return "the plugin is disabled in " + patch, "remove that row"
		}
	}
	return "", ""
}

func adaptDSH(c *Call, f fields) {
	adaptPlugin(c, f)
	c.HasRules = c.Session != "" // doctor's call has no system prompt
	for _, skill := range f["skills"].Array() {
		c.Skills = append(c.Skills, skill.Str)
	}
	c.Failed = c.Failed || strings.Contains(c.Text, "[exit code: ") && !strings.Contains(c.Text, "[exit code: 0]")
}

// dshRow reads a session log of DSH 0.1 or 0.2.
func dshRow(s *transcript.Recorder, row gjson.Result) {
	data := row.Get("data")
	s.At(transcript.TimeOf(row.Get("time")))
	switch row.Get("type").Str {
	case "session":
		s.Session, s.Cwd = row.Get("id").Str, row.Get("cwd").Str
		s.MarkSubagent(row.Get("origin").Str == "subagent")
	case "user/message":
		if data.Get("source.kind").Str == "user" {
			s.User(transcript.TextOf(data.Get("content")))
		} else {
			s.OthersPrompt()
		}
	case "assistant/message":
		s.Assistant(transcript.TextOf(data.Get("message.content")))
	case "tool/call":
		s.Call(data.Get("callId").Str, data.Get("name").Str, gjson.Parse(data.Get("arguments").Str))
	case "tool/result":
		result := data.Get("message")
		if nested := result.Get("content.0"); nested.Get("type").Str == "tool-result" { // 0.1
			result = nested
		}
		s.Result(result.Get("toolCallId").Str, transcript.TextOf(result.Get("content")), result.Get("isError").Bool())
	case "compaction/summary":
		s.Compaction(transcript.TextOf(data.Get("summary")))
	}
}

// isOutdatedDSHLog reports whether a file is a DSH log that was left beside its successor in a later format.
func isOutdatedDSHLog(name string) bool {
	version := func(name string) int {
		number := 0
		_, _ = fmt.Sscanf(filepath.Base(name), "session.v%d.", &number) // the first format has none
		return number
	}
	if !strings.HasPrefix(filepath.Base(name), "session.") {
		return false
	}
	siblings, _ := os.ReadDir(filepath.Dir(name)) // the walk that found the file has just read it
	return slices.ContainsFunc(siblings, func(s os.DirEntry) bool { return version(s.Name()) > version(name) })
}
