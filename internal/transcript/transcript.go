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
	// Pattern, if set, matches the transcripts below such a folder, which holds other things too.
	Pattern string
	// Dump, if set, is the command that prints the rows, since the folder holds a database.
	Dump []string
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
	// Kin are other sessions that have the same turn, where it is not known which is a fork of which.
	Kin []string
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

// TimeOf reads ISO 8601 as people and programs spell it, or Unix seconds or milliseconds. It is zero for anything else.
func TimeOf(value gjson.Result) time.Time {
	if value.Type == gjson.Number && value.Num > 1e11 {
		return time.UnixMilli(value.Int())
	} else if value.Type == gjson.Number {
		return time.Unix(value.Int(), 0)
	}
	return ParseTime(value.Str)
}

// ParseTime takes a time without a zone as local.
func ParseTime(value string) time.Time {
	spelled := strings.Replace(strings.Replace(strings.TrimSpace(value), " ", "T", 1), " ", "", 1)
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, zone := range []string{"Z07:00", "Z0700", "Z07", "UTC", ""} {
			place := time.Local
			if zone == "UTC" {
				place = time.UTC
			}
			if t, err := time.ParseInLocation(time.DateOnly+clock+zone, spelled, place); err == nil && t.Location() == time.UTC {
				return t.Local()
			} else if err == nil {
				return t
			}
		}
	}
	return time.Time{}
}

// TypedCommand turns Claude Code's record of a slash command with arguments into the line that was typed.
func TypedCommand(words string) string {
	element := func(name string) string {
		_, rest, _ := strings.Cut(words, "<"+name+">")
		content, _, _ := strings.Cut(rest, "</"+name+">")
		return strings.TrimSpace(content)
	}
	if !strings.HasPrefix(words, "<command-") || element("command-args") == "" {
		return words
	}
	return element("command-name") + " " + element("command-args")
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
