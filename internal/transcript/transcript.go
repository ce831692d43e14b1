// Package transcript is the common form of what other programs have stored. Their readers only translate to it;
// package importer decides what is kept.
package transcript

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Reasons for skipping something that many readers give.
const (
	BadRow      = "bad row"
	NotTheUsers = "not the user's words"
)

// LargestRow bounds one row of a transcript.
const LargestRow = 32 << 20

// A Format is how one host stores its past.
type Format struct {
	// Host is its name, and Folders are where it keeps transcripts on this machine.
	Host    string
	Folders []string
	// Starts reports whether a row near the top of a file is one of this host's.
	Starts func(row gjson.Result) bool
	// Rows returns the reader of a file's rows.
	Rows func(file string, r *Recorder) func(row gjson.Result)
	// Document, if set, returns the rows of a transcript that is one JSON document, or none for any other document.
	Document func(gjson.Result) []gjson.Result
	// Outdated, if set, reports whether a file was left beside its successor.
	Outdated func(file string) bool
	// Memories, if set, reads a folder in which the host keeps its own memory. It returns "" for any other folder.
	Memories func(dir string, sink Sink) (kind string, err error)
}

// A Turn is something said or done in a session.
type Turn struct {
	Host, Session, Cwd string
	// CwdHash is the SHA-256 of the working folder, from a host that may not tell the folder itself.
	CwdHash string
	Time    time.Time
	// Speaker is "user", "assistant", "tool" or "system", and Kind one of archive's kinds of turn.
	Speaker, Kind, Text string
	Tool, Input         string
	// Scripted is set if no person attended the run.
	Scripted bool
}

// A Memory is a statement that another tool had saved.
type Memory struct {
	// ID is the other tool's, and SupersededBy and ConflictsWith are such ids.
	ID, SupersededBy, ConflictsWith string
	Text, Type, Review              string
	Tags, Aliases, Conditions       []string
	Time                            time.Time
	Session, Cwd                    string
	Superseded, Forgotten, Pinned   bool
}

// A Sink receives what a source holds.
type Sink interface {
	Turn(Turn)
	// Memories gets all those of one file at once, after its turns, since they name each other.
	Memories([]Memory)
	Skip(reason string)
}

// TimeOf reads RFC 3339, a day, or Unix seconds or milliseconds. It is zero for anything else.
func TimeOf(value gjson.Result) time.Time {
	if value.Type == gjson.Number && value.Num > 1e11 {
		return time.UnixMilli(value.Int())
	} else if value.Type == gjson.Number {
		return time.Unix(value.Int(), 0)
	}
	t, err := time.Parse(time.RFC3339, value.Str)
	if err != nil {
		t, _ = time.ParseInLocation(time.DateOnly, value.Str, time.Local)
	} else if strings.HasSuffix(value.Str, "Z") {
		t = t.Local()
	}
	return t
}

// TextOf joins the text of a string or a list of parts. A model's thinking is left out.
func TextOf(content gjson.Result) string {
	var parts []string
	for _, part := range content.Array() {
		if part.IsObject() && !part.Get("thought").Bool() && part.Get("type").Str != "reasoning" {
			part = part.Get("text")
		}
		if part.Str != "" {
			parts = append(parts, part.Str)
		}
	}
	return strings.Join(parts, "\n")
}

// ToolInput is a shell tool's command, or any other's arguments as "name=value".
func ToolInput(input gjson.Result) string {
	if command := cmp.Or(input.Get("command").Str, input.Get("cmd").Str, input.Str); command != "" {
		return command
	}
	var parts []string
	input.ForEach(func(name, value gjson.Result) bool {
		parts = append(parts, name.Str+"="+value.String())
		return true
	})
	return strings.Join(parts, " ")
}
