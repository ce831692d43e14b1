package archive

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"memfs/internal/shell"
	"memfs/internal/text"
)

// DialogueFolder holds the captured turns.
const DialogueFolder = "dialogue/"

// A Turn is a row of the dialogue log.
type Turn struct {
	ID string `json:"id"`
	// Time carries the writer's offset, so that the turn keeps its local date on any machine.
	Time    string `json:"time"`
	Session string `json:"session"`
	// Speaker is "user", "assistant", "tool", "system" or Script.
	Speaker string `json:"speaker"`
	// Kind is "", or one of the kinds below.
	Kind    string `json:"kind,omitempty"`
	Text    string `json:"text"`
	Project string `json:"project,omitempty"`
	// Dir is the working folder, from the top of its worktree. Branch is what is checked out there.
	Dir    string `json:"dir,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Scope is "session" for a turn that no other session may recall.
	Scope string `json:"scope,omitempty"`
	Host  string `json:"host,omitempty"`
	// Context is how many times the session had been compacted.
	Context int   `json:"context,omitempty"`
	About   About `json:"about,omitempty"`
}

// About names the records that a reply came from. Each has the occurrences of the sentences concerned,
// or none if that is all of them.
type About map[string][]string

// Names reports whether a sentence of the reply, by its occurrence, came from a record.
func (a About) Names(record, occurrence string) bool {
	sentences, named := a[record]
	return named && (len(sentences) == 0 || slices.Contains(sentences, occurrence))
}

func readAbout(value gjson.Result) About {
	about := About{}
	for record, sentences := range value.Map() {
		about[record] = StringsOf(sentences)
	}
	return about
}

// StringsOf returns the items of a JSON list.
func StringsOf(list gjson.Result) (values []string) {
	for _, item := range list.Array() {
		values = append(values, item.String())
	}
	return values
}

// Kinds of turn that are not plain speech.
const (
	CompactionKind = "compaction"
	FailureKind    = "failure" // of a tool
	TaskKind       = "task"    // task state that was imported
	PlayKind       = "play"    // said in a role
)

// Speakers of what stands in a prompt and is not the user's own. Only Script is ever stored.
const (
	Script = "script"
	Pasted = "pasted"
	Played = "role-play"
)

// IsQuoted reports whether a passage is such.
func (p *Passage) IsQuoted() bool { return p.Form == Quotation && IsLog(p.Path) }

func (p *Passage) quote(speaker string) {
	p.Speaker, p.Role, p.Form = speaker, NoRole, Quotation
	p.Keys = p.Keys[:min(len(p.Keys), 2)]
}

// Call returns the tool of a tool's turn, and the first line of its input. The rest is mostly its output.
func (p *Passage) Call() (tool, input, rest string) {
	line, rest, _ := strings.Cut(p.Text, "\n")
	tool, input, _ = strings.Cut(line, ": ")
	return tool, input, rest
}

// Commands returns those that a reply shows, or that a tool ran.
func (p *Passage) Commands() (commands []string) {
	if p.Role == Assistant {
		commands = shell.CommandsIn(p.Text)
	} else if _, input, _ := p.Call(); p.Role == Tool && p.Speaker == "tool" {
		commands = []string{input}
	}
	for i, command := range commands {
		commands[i] = shell.Bare(command)
	}
	return commands
}

// TimeLayout is RFC 3339 with +00:00 for Z, since a Z time is read as having no place.
const TimeLayout = "2006-01-02T15:04:05-07:00"

// SessionScope returns the name under which what belongs to one session alone is kept, as if it were a project.
func SessionScope(session string) string { return "session:" + session }

func dialogueName(t time.Time, writer string) string {
	return DialoguePrefix(t) + writer + ".jsonl"
}

// DialoguePrefix is how the paths of a day's logs start. They sort by day.
func DialoguePrefix(t time.Time) string { return DialogueFolder + t.Format("2006/01-02.") }

func (p *Passage) readTurn(scope, kind string) {
	if scope == "session" {
		p.Project, p.SaidIn = SessionScope(p.Session), p.Project
	}
	p.Failed = kind == FailureKind
	p.Keys = []text.Term{TurnKey(p.Turn), SessionKey(p.Session)}
	if p.Role == User || kind == TaskKind {
		p.Keys = append(p.Keys, SaidInSessionKey(p.Session), SaidInProjectKey(p.Project))
	}
	if p.Speaker == Script {
		p.quote(Script)
	} else if kind == PlayKind {
		p.quote(Played)
	}
}
