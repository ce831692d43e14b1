package archive

import (
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"memfs/internal/dates"
	"memfs/internal/secret"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// longestPassage keeps all but the longest turns whole. Ranking picks the sentences to show.
const longestPassage = 4000

// Role is a speaker's part in a conversation.
type Role uint8

// The roles. A note, or a turn by someone with an ordinary name, has none.
const (
	NoRole Role = iota
	User
	Assistant
	Tool
)

// Form is how a passage is set in its file.
type Form uint8

// The forms.
const (
	Prose Form = iota
	Code
	Quotation
	// Clipped is prose in a note that was taken from somewhere else.
	Clipped
	// Property is a key and its value in the front matter.
	Property
)

// A Passage is the unit of recall: a paragraph, list item, table row, dialogue line or JSONL row.
type Passage struct {
	Path string
	Line int
	// Text is verbatim, but for decoding, masking and line ends.
	Text string
	// BodyStart is where Text goes on after "Speaker: ".
	BodyStart int
	Time      dates.Stamp
	// Zone is the offset of Time, such as "+08:00", if that is known.
	Zone    string
	Speaker string
	Role    Role
	Form    Form
	Session string
	// Project is empty for what holds everywhere.
	Project string
	// SaidIn is the project of a turn that belongs to its session alone.
	SaidIn string
	// Dir is the working folder of a turn, from the top of its worktree, and Branch the branch there.
	Dir, Branch string
	// Labels are the other words that find the passage: file name, headings, aliases, tags.
	Labels string
	// Tags are those of its note or row.
	Tags []string
	// StartsSection is set on the first passage under a heading, or of a session.
	StartsSection bool
	// AmidPaste is set for what seems typed, but has pasted text on both sides.
	AmidPaste bool
	Place     Place

	// Turn is a JSONL row's own id, and Context how many times its session had been compacted.
	Turn    string
	Context int
	About   About
	// Failed is set on a tool's turn that failed.
	Failed bool
	// Record or Event is set for a row of the ledger. Most of those have no Text, and are found by their Keys alone.
	Record *Record
	Event  *Event
	Keys   []text.Term

	dateProblem string
}

// Sentences splits a passage's body into the units that are quoted, shown and retired.
func Sentences(body string) []text.Span {
	const longest = 600
	return text.ShortSentences(body, longest)
}

// SentenceTexts returns the sentences themselves.
func SentenceTexts(body string) (sentences []string) {
	for _, span := range Sentences(body) {
		sentences = append(sentences, span.Of(body))
	}
	return sentences
}

// A Place finds a passage again within its chunk.
type Place struct {
	Offset, Size int
	// Piece numbers the passages of one long JSONL row.
	Piece int
	// Masked is set when something in the passage is hidden, which only the whole chunk can reproduce.
	Masked bool
}

// Body returns the text without the speaker's name.
func (p *Passage) Body() string { return p.Text[p.BodyStart:] }

// When returns the time in the form that dates.Before compares.
func (p *Passage) When() string { return p.Time.String() + p.Zone }

// Sum identifies what was said and by whom. Passages with the same sum count once.
func (p *Passage) Sum() uint64 {
	switch {
	case p.Event != nil:
		return xxhash.Sum64String(p.Event.ID)
	case p.Record != nil:
		return RecordSum(p.Record.ID)
	}
	return xxhash.Sum64String(p.Body()) + 31*xxhash.Sum64String(p.Speaker)
}

// RecordSum is the Sum of a record's rows.
func RecordSum(id string) uint64 { return xxhash.Sum64String(id) }

// Passages parses the chunk.
func (c Chunk) Passages() ([]Passage, []Problem) {
	p := parsing{chunk: c, line: c.Line}
	if IsLog(c.Path) {
		p.rows()
	} else {
		p.markdown()
	}
	return p.passages, p.problems
}

// parsing is the state of one call to Passages.
type parsing struct {
	chunk    Chunk
	passages []Passage
	problems []Problem
	// line is the number of the line at offset counted.
	line, counted int
}

// lineAt numbers the line at an offset in data. Offsets mostly ascend.
func (p *parsing) lineAt(data string, offset int) int {
	if offset < p.counted {
		return p.line - strings.Count(data[offset:p.counted], "\n")
	}
	p.line, p.counted = p.line+strings.Count(data[p.counted:offset], "\n"), offset
	return p.line
}

// report notes a problem. A few of a kind are enough to act on, and keep the list bounded.
func (p *parsing) report(line int, cause, fix string) {
	const mostOfAKind = 3
	same := 0
	for _, known := range p.problems {
		if known.Fix == fix {
			same++
		}
	}
	if same < mostOfAKind {
		p.problems = append(p.problems, Problem{p.chunk.Path, line, cause, fix})
	}
}

// readable reports whether s is worth keeping. A stray byte spoils nothing; text in another encoding is left out.
func (p *parsing) readable(s string, line int) bool {
	if utf8.ValidString(s) {
		return true
	}
	p.report(line, "not UTF-8 (GBK or another legacy encoding?)", "save the file as UTF-8, for example with iconv -f GBK -t UTF-8")
	return len(strings.ToValidUTF8(s, ""))*5 >= len(s)*4
}

// tidy gives blanked text the form in which it is shown.
func tidy(s string) string {
	if strings.Contains(s, "\r") {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	}
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\ufffd")
	}
	return secret.Collapse(s)
}

var roleName = words.Lookup("roles")

// RoleOf returns the role that a speaker's name implies.
func RoleOf(speaker string) Role {
	switch roleName(text.Fold(speaker)) {
	case "user":
		return User
	case "assistant":
		return Assistant
	case "tool":
		return Tool
	}
	return NoRole
}

// LineAt returns the line of the file that holds the text at an offset. A JSONL row has one line, whatever its text.
func (p *Passage) LineAt(offset int) int {
	if IsLog(p.Path) {
		return p.Line
	}
	return p.Line + strings.Count(p.Text[:offset], "\n")
}
