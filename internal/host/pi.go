package host

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/internal/transcript"
)

func pi() *Host {
	h := &Host{
		Name: "pi", Title: "Pi", program: "pi", home: homeOf("PI_CODING_AGENT_DIR", filepath.Join(".pi", "agent")),
		adapt: adaptPi, unattended: isHeadless, skillFolders: []string{".pi/skills", ".agents/skills"}, skillIsOff: isManual,
	}
	h.obstacle = h.piObstacle
	h.past = transcript.Format{
		Folders: []string{filepath.Join(h.home, "sessions")}, Rows: rowsWith(piRow),
		Starts: func(row gjson.Result) bool { return row.Get("type").Str == "session" && row.Get("timestamp").Exists() },
	}
	h.files = []settingsFile{pluginFile(filepath.Join(h.home, "extensions", "memfs.js"), h.Name)}
	return h
}

// piObstacle finds what `pi config` writes to disable an extension.
func (h *Host) piObstacle(context.Context) (why, fix string) {
	settings := filepath.Join(h.home, "settings.json")
	for _, entry := range setting(settings, "extensions").Array() {
		if strings.IndexAny(entry.Str, "-!") == 0 && strings.HasSuffix(entry.Str, "memfs.js") {
			return "the extension is disabled in " + settings, "enable it with `pi config`"
		}
	}
	return "", ""
}

func adaptPi(c *Call, f fields) {
	adaptPlugin(c, f)
	c.Parent = piSessionOf(f["parent_session_file"].Str)
}

// piSessionOf takes the id from a transcript's name, where it follows the time.
func piSessionOf(file string) string {
	_, id, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".jsonl"), "_")
	return id
}

func piRow(s *transcript.Recorder, row gjson.Result) {
	at, message := transcript.TimeOf(row.Get("timestamp")), row.Get("message")
	s.At(at)
	content := message.Get("content")
	switch row.Get("type").Str + " " + message.Get("role").Str {
	case "session ":
		s.Session, s.Cwd = row.Get("id").Str, row.Get("cwd").Str
		s.ForkOf(piSessionOf(row.Get("parentSession").Str), at)
	case "compaction ":
		s.Compaction(row.Get("summary").Str)
	case "message user":
		s.User(transcript.TextOf(content))
	case "message assistant":
		s.Assistant(transcript.TextOf(content))
		for _, call := range content.Get(`#(type=="toolCall")#`).Array() {
			s.Call(call.Get("id").Str, call.Get("name").Str, call.Get("arguments"))
		}
	case "message toolResult":
		s.Result(message.Get("toolCallId").Str, transcript.TextOf(content), message.Get("isError").Bool())
	}
}
