package archive

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"memfs/internal/dates"
	"memfs/internal/shell"
	"memfs/internal/text"
)

// Topics are keys that take work to find, so a passage is asked for them only when it is indexed.

// TagKey finds what has a tag.
func TagKey(tag string) text.Term { return text.Key("tag", text.Fold(strings.TrimPrefix(tag, "#"))) }

// MeantKey finds the lasting records that look ahead to a day.
func MeantKey(day dates.Day) text.Term { return text.Key("meant", day.String()) }

// FileKey finds the lasting records that name a file, in any folder.
func FileKey(name string) text.Term { return text.Key("file", strings.ToLower(path.Base(name))) }

// OpensTaskKey finds the turns of a session that may add to its task state.
func OpensTaskKey(session string) text.Term { return text.Key("opens task", session) }

// ClosesTaskKey finds those that may end an entry.
func ClosesTaskKey(session string) text.Term { return text.Key("closes task", session) }

// CommandKey finds the replies and tool turns of a project that have a command for one of shell.Purposes.
func CommandKey(project, purpose string) text.Term {
	return text.Key("command", purpose+" "+strings.ToLower(project))
}

// EditKey finds the tool turns of a session that changed a file.
func EditKey(session string) text.Term { return text.Key("edit", session) }

// FailureKey finds the tool turns that failed with a shell.Signature.
func FailureKey(signature string) text.Term { return text.Key("failure", signature) }

// TaskWords are the phrases that set or change task state.
var TaskWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("tasks") })

// Topics hands each to note.
func (p *Passage) Topics(note func(text.Term)) {
	for _, tag := range slices.Concat(p.Tags, inlineTags(p)) {
		for ; tag != "."; tag = path.Dir(strings.Trim(tag, "/")) { // #work/q3 is also #work
			note(TagKey(tag))
		}
	}
	switch {
	case p.Record != nil && p.Record.Lasts():
		p.Record.topics(note)
	case p.Turn != "" && IsDialogue(p.Path):
		p.turnTopics(note)
	}
}

func inlineTags(p *Passage) (tags []string) {
	if p.Form == Code || IsLog(p.Path) || !strings.Contains(p.Text, "#") {
		return nil
	}
	for word := range strings.FieldsSeq(p.Text) {
		if tag, ok := strings.CutPrefix(word, "#"); ok {
			tags = append(tags, strings.TrimRightFunc(strings.TrimLeft(tag, "["), unicode.IsPunct))
		}
	}
	return slices.DeleteFunc(tags, func(tag string) bool { return tag == "" })
}

func (r *Record) topics(note func(text.Term)) {
	const longestSpan = 7
	for _, name := range text.FileNames(r.Quote) {
		note(FileKey(name))
	}
	said := dates.ParseStamp(r.EventTime).Day
	for _, m := range dates.Meant(text.Fold(r.Quote), said) {
		if m.From > said && m.Days() <= longestSpan && !m.Weekday {
			note(MeantKey(m.From))
		}
	}
}

func (p *Passage) turnTopics(note func(text.Term)) {
	if slices.Contains(p.Keys, SaidInSessionKey(p.Session)) {
		cues := TaskWords().Find(text.Fold(p.Text))
		if cues.Has("goal", "progress", "blocker", "blocked", "todo", "remains") {
			note(OpensTaskKey(p.Session))
		} else if cues.Has("completed", "unblocked", "cancelled") {
			note(ClosesTaskKey(p.Session))
		}
	}
	for _, command := range p.Commands() {
		if purpose := shell.PurposeOf(command); purpose != "" {
			note(CommandKey(p.Project, purpose))
		}
	}
	if tool, _, output := p.Call(); p.Failed && shell.Signature(output) != "" {
		note(FailureKey(shell.Signature(output)))
	} else if p.Role == Tool && !p.Failed && shell.Edits(tool) {
		note(EditKey(p.Session))
	}
}
