// Package turn is what memfs does at one event of a host. turn.go has each kind of event from top to bottom.
package turn

// An EventKind is a moment in a session at which a host calls memfs.
type EventKind int

// The kinds of event.
const (
	SessionStarted EventKind = iota + 1
	SessionResumed
	// ContextReset is a compaction after which the host takes text for the model, and Compacted any other.
	ContextReset
	Compacted
	Prompted
	ToolCalling
	ToolReturned
	Replied
	// SessionForked starts a session with a copy of another's context.
	SessionForked
)

// Begins reports whether a context begins at the event.
func (k EventKind) Begins() bool {
	return k == SessionStarted || k == SessionResumed || k == SessionForked || k == ContextReset
}

// An Event is what a host tells memfs, in the same form for all hosts.
type Event struct {
	Kind               EventKind
	Host, Session, Cwd string
	// Parent is the session that a fork copies, if the host tells.
	Parent string
	// ID tells a new prompt or tool call from a repeated delivery. It may be empty.
	ID string
	// Text is the prompt, the reply, the tool's result or the summary of a compaction.
	Text string
	// Tool is the tool's name, Input its command or arguments, and Paths the files that it names.
	Tool, Input string
	Paths       []string
	Failed      bool
	Subagent    bool
	// Scripted is set on a prompt that no person is there to send.
	Scripted bool
	// Continued is set on a reply that a hook's request for a repair led to.
	Continued bool
	// Mute says that the host cannot take text now. A brief is then given with the next prompt.
	Mute bool
	// HasRules says that the host keeps the rules in its system prompt.
	HasRules bool
	// Skills are the folders of the skills that the host has enabled, if it tells.
	Skills []string
	// Deliver, if set, hands a response to the host. What it fails to deliver does not count as shown.
	Deliver func(Response) error
}

// A Response is what memfs has for the host. It is usually empty.
type Response struct {
	// Context is for the model.
	Context string
	// Deny is why a tool call must not run, and Repair what a reply has to mend.
	Deny, Repair string
	// Notice is for the user.
	Notice string
}
