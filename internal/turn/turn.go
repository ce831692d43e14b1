package turn

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"memfs/affect"
	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/brief"
	"memfs/internal/checks"
	"memfs/internal/intake"
	"memfs/internal/paste"
	"memfs/internal/project"
	"memfs/internal/secret"
	"memfs/internal/shell"
	"memfs/internal/skill"
	"memfs/internal/state"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/recall"
)

// A turn is the work on one event.
type turn struct {
	Event
	ctx     context.Context
	store   *store.Store
	place   project.Place
	started time.Time
	session *state.Session
	// keeps says whether the dialogue is captured.
	keeps bool

	// question is what recall is asked: the prompt, or the symptoms of a failure.
	question string
	gathered
	response Response
}

// gathered is what a read found. It starts afresh if the read is run again.
type gathered struct {
	language string
	// isWhole is set unless the read failed, or came before the ledger was indexed.
	isWhole bool
	// brief is what a new or compacted context is owed.
	brief brief.Brief
	// pinned, lessons and answers are best first.
	pinned, lessons []offer
	answers         store.Answers
	// changing are the records that the prompt may change, though not plainly enough to retire them.
	changing []offer
	// sources are the memories in each hit of the answers, by its id.
	sources map[string][]consolidate.Known
	// tone is the one that the mood sets now.
	tone string
	// judgeFailure is why the judge let nothing through.
	judgeFailure string
}

// Handle acts on a host's event. The response is good even when there is an error: a folder that cannot
// be written, say, still answers.
func Handle(ctx context.Context, st *store.Store, e Event) (Response, error) {
	t := &turn{Event: e, ctx: ctx, store: st, started: time.Now()}
	var err error
	switch e.Kind {
	case SessionStarted, SessionResumed, SessionForked, ContextReset:
		if !e.Subagent {
			err = t.inSession(t.onStart)
		}
	case Compacted:
		err = t.inSession(t.onCompaction)
	case Prompted:
		err = t.onPrompt()
	case ToolCalling:
		err = t.onToolCall()
	case ToolReturned:
		if !intake.CallsMemfs(e.Tool, e.Input) {
			err = t.inSession(t.onToolResult)
		}
	case Replied:
		if !e.Subagent {
			err = errors.Join(t.inSession(t.onReply), t.check())
		}
	}
	if err != nil {
		err = errors.Join(err, st.State.NoteHookError(st.Timestamp()+" "+err.Error()))
	} else if e.Kind == Prompted {
		err = st.State.NoteHookError("")
	}
	return t.response, err
}

func (t *turn) inSession(work func() error) error {
	t.place = project.Of(t.Cwd)
	return t.store.State.InSession(t.ctx, t.Session, func(s *state.Session) error {
		t.session, s.Project, s.Host = s, t.place.Name, t.Host
		return errors.Join(t.decideCapture(), work())
	})
}

// read runs gather on what the model may see.
func (t *turn) read(pace store.Pace, gather func(*store.Filter) error) error {
	who := store.ModelIn(t.place, t.Session)
	who.Host = t.Host
	err := t.store.Read(t.ctx, pace, who, func(f *store.Filter) error {
		t.gathered = gathered{language: f.Language(), tone: t.session.Tone, isWhole: !f.Index.LacksLedger()}
		return gather(f)
	})
	if err != nil || !t.isWhole { // what hides a passage may be what was not read
		t.gathered = gathered{language: t.language, tone: t.session.Tone}
	}
	return err
}

func (t *turn) onStart() (err error) {
	switch s := t.session; {
	case t.Kind == ContextReset:
		s.Compact()
	case t.Kind == SessionForked && s.Prompts == 0:
		if err := t.store.State.Inherit(s, t.Parent); err != nil {
			return err
		}
	case t.Kind == SessionResumed || t.Kind == SessionForked:
		s.Owed = state.Resuming
	case s.Prompts == 0:
		s.Owed = state.Starting
	}
	pace := store.Hurried
	if t.Session != "" {
		var changed bool
		enabled := skill.Enabled{Host: t.Host, Cwd: t.Cwd, Project: t.place, Dirs: t.Skills}
		if changed, err = skill.Update(t.ctx, t.store, pace, enabled); !changed && err == nil {
			pace = store.Refreshed
		}
	}
	if t.Mute || t.session.Owed == "" && t.Kind == SessionForked {
		return err
	}
	return errors.Join(err, t.read(pace, t.gatherBrief), t.deliver())
}

func (t *turn) onCompaction() error {
	if !t.session.JustCompacted && !t.Subagent {
		t.session.Compact()
	}
	row := t.session.Intake.Summary(t.Text)
	row.ID = turnID(t.Session, "compaction", strconv.Itoa(t.session.Prompts), row.Text)
	_, err := t.capture(row)
	return err
}

func (t *turn) onPrompt() error {
	go warmUp(t.Text)
	if !t.Subagent {
		return t.inSession(t.answerPrompt)
	}
	// Its task is not the user's words, and its context is not the session's.
	t.place, t.session = project.Of(t.Cwd), &state.Session{}
	if t.question = t.session.Intake.Words(t.Text); t.question == "" || !t.store.Settings.Subagents {
		return nil
	}
	return errors.Join(t.read(store.Hurried, t.gatherAnswers), t.deliver())
}

// answerPrompt is a prompt's way through memfs: capture, consolidate, recall, assemble.
func (t *turn) answerPrompt() error {
	row := t.session.Intake.Prompt(t.Text, t.Scripted)
	if t.question = row.Text; t.question == "" {
		return nil
	}
	// The index comes first, so that the prompt does not find itself.
	_, indexErr := t.store.Refresh(t.ctx, store.Hurried)
	previous := t.session.LastPrompt
	said, captureErr := t.capturePrompt(row)
	var draft *store.Draft
	var told []consolidate.Sentence
	readErr := t.read(store.Refreshed, func(f *store.Filter) error {
		draft = f.Draft(store.Live)
		draft.LinkFormer(t.place)
		told = draft.TakeTurn(said, previous) // at once, so that a correction holds from this very turn
		t.gatherTone(f, said)
		if recall.IsAcknowledgement(t.question) {
			return t.gatherBrief(f)
		}
		t.gatherPinned(f)
		t.gatherChanging(draft)
		return errors.Join(t.gatherBrief(f), t.gatherAnswers(f))
	})
	if said != nil {
		t.session.Known.Begin(told)
	}
	if rows := draft.Encode(); len(rows) > 0 && t.isWhole {
		captureErr = errors.Join(captureErr, t.store.WriteSoon(t.ctx, func(w archive.Writer) error { return w.AppendLedger(rows) }))
	}
	return errors.Join(indexErr, captureErr, readErr, t.deliver())
}

// warmUp has the word lists that a prompt needs loaded on another core, while this one brings the index up to date.
func warmUp(prompt string) {
	defer func() { _ = recover() }() // the turn itself will meet the same fault, where it can be caught
	prompt = text.Cut(prompt, 200)
	paste.Divide(prompt)
	consolidate.Voices{}.Read(&archive.Passage{Text: prompt, Role: archive.User})
	consolidate.GistOf(prompt)
	affect.Rate(prompt)
	recall.WarmUp(prompt)
}

func (t *turn) onToolCall() error {
	t.response.Deny = checks.ToolCall(t.store.Machine.Preconditions, t.Tool, t.Paths, t.Cwd)
	if intake.CallsMemfs(t.Tool, t.Input) { // being heard from tells the tool which session calls it
		return errors.Join(t.inSession(func() error { return nil }), t.send())
	}
	return t.send()
}

func (t *turn) onToolResult() error {
	row := t.session.Intake.Tool(t.Tool, t.Input, t.Text, t.Failed)
	row.ID = turnID(t.Session, "tool", cmp.Or(t.ID, t.session.LastPrompt), row.Text)
	_, err := t.capture(row)
	if t.Mute || !t.Failed && len(t.Paths) == 0 || t.Subagent && !t.store.Settings.Subagents {
		return err
	}
	symptoms := ""
	if t.Failed {
		symptoms = t.session.Intake.Hidden.Mask(shell.Symptoms(secret.Mask(t.Text)), true)
	}
	if t.Subagent { // its context is not the session's
		t.session = &state.Session{}
	}
	if !t.Failed {
		return errors.Join(err, t.onFilesTouched())
	}
	t.question = symptoms
	return errors.Join(err, t.read(store.Hurried, func(f *store.Filter) error { return t.gatherFix(f, row) }), t.deliver())
}

// onFilesTouched looks once a session for each file, since tools are called far more often than prompts are sent.
func (t *turn) onFilesTouched() error {
	const tooManyToScan = 200
	t.Paths = slices.DeleteFunc(t.Paths, func(file string) bool { return slices.Contains(t.session.Shown, turnID(file)) })
	for _, file := range t.Paths {
		t.session.Shown = append(t.session.Shown, turnID(file))
	}
	if len(t.Paths) == 0 {
		return nil
	}
	// In a large folder the index as it stands says whether to look at all. It lacks only the very latest rows.
	if t.store.Index().Stats().Files >= tooManyToScan {
		if err := t.read(store.Refreshed, t.gatherNaming); err != nil || len(t.lessons) == 0 {
			return err
		}
	}
	return errors.Join(t.read(store.Hurried, t.gatherNaming), t.deliver())
}

func (t *turn) onReply() error {
	s, whole := t.session, t.Text
	// After a repair Gemini hands over the earlier reply again, with the new one after it.
	if t.Continued && s.ReplySize < len(whole) && turnID(whole[:s.ReplySize]) == s.ReplyDigest {
		t.Text = whole[s.ReplySize:]
	}
	s.Unanswered, s.ReplySize, s.ReplyDigest = "", len(whole), turnID(whole)
	row := s.Intake.Reply(t.Text)
	t.Text, row.ID = row.Text, turnID(t.Session, "assistant", cmp.Or(t.ID, s.LastPrompt), row.Text)
	if t.keeps && row.Speaker == "assistant" {
		row.About = s.Known.End(&archive.Passage{Text: row.Text, Session: t.Session, Turn: row.ID})
	}
	_, err := t.capture(row)
	return err
}

// send hands the response to the host, if there is one.
func (t *turn) send() error {
	if t.Deliver == nil || t.response == (Response{}) {
		return nil
	}
	return t.Deliver(t.response)
}
