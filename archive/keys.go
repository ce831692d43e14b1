package archive

import (
	"strings"

	"memfs/internal/text"
)

// Keys find rows by an exact value, through the same index as words. That makes the index the ledger's cache too:
// the state of one record is a few lookups away, however many records there are.

// TurnKey finds a captured turn, and the purges that name it.
func TurnKey(id string) text.Term { return text.Key("turn", id) }

// SessionKey finds a session's turns.
func SessionKey(session string) text.Term { return text.Key("session", session) }

// SaidInSessionKey finds what the user said in a session.
func SaidInSessionKey(session string) text.Term { return text.Key("said in session", session) }

// SaidInProjectKey finds what the user said in a project.
func SaidInProjectKey(project string) text.Term {
	return text.Key("said in project", strings.ToLower(project))
}

// ProjectKey finds what belongs to a project.
func ProjectKey(project string) text.Term { return text.Key("project", strings.ToLower(project)) }

// LinkedKey finds the events that link a project's name to another.
func LinkedKey(project string) text.Term { return text.Key("linked", strings.ToLower(project)) }

// RecordKey finds a record's rows.
func RecordKey(id string) text.Term { return text.Key("record", id) }

// HistoryKey finds the events that name a record.
func HistoryKey(id string) text.Term { return text.Key("history", id) }

// OccurrenceKey finds the row of one occurrence, and the events that name it.
func OccurrenceKey(occurrence string) text.Term { return text.Key("occurrence", occurrence) }

// ExchangeKey finds the records of a prompt, and those that the model saved in answering it.
func ExchangeKey(turn string) text.Term { return text.Key("exchange", turn) }

// MaskedKey finds the derived rows of a time that have a mask in their quote.
func MaskedKey(time string) text.Term { return text.Key("masked", time) }

// UndoKey finds the events that undo an event.
func UndoKey(event string) text.Term { return text.Key("undo", event) }

// EventKey finds the events of a kind.
func EventKey(kind string) text.Term { return text.Key("event", kind) }

// InstructionKey finds a project's constraints and preferences.
func InstructionKey(project string) text.Term {
	return text.Key("instruction", strings.ToLower(project))
}

// LastingKey finds a project's lasting records.
func LastingKey(project string) text.Term { return text.Key("lasting", strings.ToLower(project)) }

// LastsKey finds the lasting records of a turn or, where there is none, of an occurrence.
func LastsKey(id string) text.Term { return text.Key("lasts", id) }

// FrameKey finds the records that differ only in a value.
func FrameKey(frame string) text.Term { return text.Key("frame", frame) }

// RetiredWordKey finds the events that retired a statement with this word.
func RetiredWordKey(fingerprint string) text.Term { return text.Key("retired word", fingerprint) }

// SkillKey finds the rules of a skill.
func SkillKey(name, project string) text.Term { return text.Key("skill", name+" "+project) }

// CoreKey finds the records of dsh-memory-core.
func CoreKey() text.Term { return text.Key("core", "") }

// CoreSuccessorKey finds the records of dsh-memory-core that supersede a record.
func CoreSuccessorKey(id string) text.Term { return text.Key("link", id) }

// CopiedKey finds the events that say of a session, an occurrence or a file that it came from another copy.
func CopiedKey(what string) text.Term { return text.Key("copied", what) }

// Unweighed stands in a TypeKey for the derived rows that the first release made.
const Unweighed = "unweighed"

// TypeKey finds the rows of a type of record, or with "" of any.
func TypeKey(name string) text.Term { return text.Key("type", name) }
