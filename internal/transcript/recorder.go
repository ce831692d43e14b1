package transcript

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"memfs/archive"
)

// A Recorder turns a transcript's rows into what the hook would have captured: the user's prompts, the final
// replies, tool calls with their results, and compactions. Its Turn holds what is common to the next ones.
type Recorder struct {
	Turn
	sink Sink
	// Flush, if set, hands over a row that the reader has held back. It is called before the transcript ends.
	Flush func()
	// reply is held back until it is known to be the last before the user speaks again.
	reply *Turn
	calls map[string]call
	// subagent is set when the "user" is another agent, whose whole transcript is left out.
	subagent bool
	// parent is the session that this one was forked from, at the time forked.
	parent string
	forked time.Time
}

type call struct{ tool, input string }

// NewRecorder starts a transcript.
func NewRecorder(sink Sink) *Recorder { return &Recorder{sink: sink, calls: map[string]call{}} }

// Skip counts something that is left out.
func (r *Recorder) Skip(reason string) { r.sink.Skip(reason) }

// OthersPrompt passes over a prompt that the host or another agent sent. It still ends the reply before it.
func (r *Recorder) OthersPrompt() {
	r.End()
	r.Skip(NotTheUsers)
}

// MarkSubagent says whether the transcript is a subagent's.
func (r *Recorder) MarkSubagent(is bool) {
	r.subagent = is
	if is {
		r.Skip("subagent's transcript")
	}
}

// ForkOf says that what is older than a time was copied from another session, if one is named.
// It is taken as that one's, and so only once.
func (r *Recorder) ForkOf(parent string, at time.Time) { r.parent, r.forked = parent, at }

func (r *Recorder) next() Turn {
	t := r.Turn
	if r.parent != "" && t.Time.Before(r.forked) {
		t.Session = r.parent
	}
	return t
}

// At sets the time of what follows, if it is known.
func (r *Recorder) At(t time.Time) {
	if !t.IsZero() {
		r.Time = t
	}
}

// Send hands over a turn.
func (r *Recorder) Send(speaker, kind, text, tool, input string) {
	if t := r.next(); !r.subagent {
		t.Speaker, t.Kind, t.Text, t.Tool, t.Input = speaker, kind, text, tool, input
		r.sink.Turn(t)
	}
}

// User takes a prompt.
func (r *Recorder) User(text string) {
	r.End()
	r.Send("user", "", text, "", "")
}

// Assistant takes what may be the reply.
func (r *Recorder) Assistant(text string) {
	if t := r.next(); text != "" && !r.subagent {
		t.Speaker, t.Text = "assistant", text
		r.reply = &t
	}
}

// End ends an exchange.
func (r *Recorder) End() {
	if r.reply != nil {
		r.sink.Turn(*r.reply)
	}
	r.reply = nil
}

// Close ends the transcript.
func (r *Recorder) Close() {
	if r.Flush != nil {
		r.Flush()
	}
	r.End()
}

// Call takes a tool call. What the assistant said before it was a remark on the way.
func (r *Recorder) Call(id, tool string, arguments gjson.Result) {
	const mostOpen = 1000
	r.reply = nil
	if len(r.calls) > mostOpen {
		clear(r.calls)
	}
	r.calls[strings.Clone(id)] = call{strings.Clone(tool), strings.Clone(ToolInput(arguments))}
}

// Result takes a tool's result.
func (r *Recorder) Result(id, text string, failed bool) {
	kind := ""
	if failed {
		kind = archive.FailureKind
	}
	r.Send("tool", kind, text, cmp.Or(r.calls[id].tool, "tool"), r.calls[id].input)
	delete(r.calls, id)
}

// Compaction takes a compaction, whose summary may be empty.
func (r *Recorder) Compaction(summary string) {
	r.End()
	r.Send("system", archive.CompactionKind, summary, "", "")
}
