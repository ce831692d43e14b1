package host

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/internal/transcript"
	"memfs/internal/turn"
)

func opencode() *Host {
	h := &Host{
		Name: "opencode", Title: "OpenCode", program: "opencode", home: filepath.Join(homeOf("XDG_CONFIG_HOME", ".config"), "opencode"),
		adapt: adaptOpenCode, unattended: isHeadless, obstacle: openCodeObstacle,
		skillFolders: []string{".opencode/skills", ".claude/skills", ".agents/skills"},
	}
	h.skillIsOff = h.openCodeSkillIsOff
	h.past = transcript.Format{
		Folders: []string{filepath.Join(homeOf("XDG_DATA_HOME", filepath.Join(".local", "share")), "opencode")},
		Dump:    []string{"opencode", "db", "--pure", openCodeQuery}, Rows: rowsWith(openCodeRow),
		Starts: func(row gjson.Result) bool { return row.Get("opencode").Exists() },
	}
	h.files = []settingsFile{pluginFile(filepath.Join(h.home, "plugins", "memfs.js"), h.Name)}
	return h
}

// openCodeSkillIsOff goes by the last permission whose pattern matches the skill's name.
func (h *Host) openCodeSkillIsOff(s skill, cwd string) (off bool) {
	for _, folder := range []string{h.home, cwd} {
		for _, name := range []string{"opencode.json", "opencode.jsonc"} {
			for pattern, action := range setting(filepath.Join(folder, name), "permission.skill").ForEach {
				if matches, _ := filepath.Match(cmp.Or(pattern.Str, "*"), s.Name); matches { // a broken pattern matches nothing
					off = action.Str == "deny"
				}
			}
		}
	}
	return off
}

func openCodeObstacle(context.Context) (why, fix string) {
	if pure, _ := strconv.ParseBool(os.Getenv("OPENCODE_PURE")); pure { // anything else is no
		return "OPENCODE_PURE is set, so no plugin is loaded", "unset it"
	}
	return "", ""
}

func adaptOpenCode(c *Call, f fields) {
	adaptPlugin(c, f)
	if c.Kind == turn.Prompted && isHeadless(f) {
		c.Text = withoutRunQuotes(c.Text)
	}
}

// withoutRunQuotes undoes what `opencode run` does to an argument with a space, which would pass for a quotation.
func withoutRunQuotes(prompt string) string {
	if len(prompt) < 2 || prompt[0] != '"' || prompt[len(prompt)-1] != '"' {
		return prompt
	}
	return strings.ReplaceAll(prompt[1:len(prompt)-1], `\"`, `"`)
}

// openCodeQuery has OpenCode print its database as one row of JSON for each part of a message. The heading is an empty row.
// A session of `opencode run` is one that may not ask questions.
const openCodeQuery = `select json_object('opencode', s.id, 'cwd', s.directory, 'subagent', s.parent_id is not null,` +
	` 'headless', s.permission like '%question%', 'inherited', m.data ->> '$.time.created' < s.time_created,` +
	` 'time', coalesce(p.data ->> '$.time.end', p.data ->> '$.state.time.end', m.data ->> '$.time.created'),` +
	` 'role', m.data ->> 'role', 'summary', m.data -> 'summary' = 'true', 'exit', p.data ->> '$.state.metadata.exit',` +
	` 'part', json_remove(p.data, '$.state.metadata', '$.state.attachments')) as '{}'` +
	` from part p join message m on m.id = p.message_id join session s on s.id = p.session_id` +
	` where p.data ->> 'type' in ('text', 'tool') order by s.time_created, s.id, m.time_created, m.id, p.id`

func openCodeRow(s *transcript.Recorder, row gjson.Result) {
	f := row.Map()
	if f["opencode"].Str != s.Session {
		s.End()
		s.Session, s.Cwd = f["opencode"].Str, f["cwd"].Str
		s.Scripted = isScripted(f["headless"].Bool)
		s.MarkSubagent(f["subagent"].Bool())
	}
	s.At(transcript.TimeOf(f["time"]))
	part, state := f["part"], f["part"].Get("state")
	switch words := part.Get("text").Str; {
	case !part.Exists() || part.Get("synthetic").Bool() || f["inherited"].Bool():
	case state.Exists():
		s.Call("", part.Get("tool").Str, state.Get("input"))
		s.Result("", cmp.Or(state.Get("output").Str, state.Get("error").Str), state.Get("status").Str == "error" || f["exit"].Int() != 0)
	case f["summary"].Bool():
		s.Compaction(words)
	case f["role"].Str == "assistant":
		s.Assistant(words)
	case f["headless"].Bool():
		s.User(withoutRunQuotes(words))
	default:
		s.User(words)
	}
}
