package memfs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"memfs/affect"
	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/judge"
	"memfs/internal/text"
	"memfs/recall"
)

// A turn gathers what the model is to be told for one event.
type turn struct {
	m       *Memory
	event   Event
	session *session
	prompt  string
	started time.Time

	*censor
	// opening is what a new or compacted context is owed, and offers what the prompt brought up. Both are best first.
	opening, offers []offer
	verdicts        []recall.Verdict
	// tone is set when it differs from the one that the session was last told, and calm when there is none to keep.
	tone string
	calm bool
	// judgeFailure is why the judge let nothing through, and written the log that the prompt went to.
	judgeFailure, written string
}

// onPrompt is a prompt's way through memfs: capture, consolidate, recall, assemble.
func (m *Memory) onPrompt(ctx context.Context, e Event) (Response, error) {
	t := &turn{m: m, event: e, prompt: ownWords(e.Text), started: time.Now()}
	if t.prompt == "" || e.Subagent && !m.Settings.Subagents {
		return Response{}, nil
	}
	go warmUp(t.prompt)
	var learnErr error
	_, err := m.look(ctx, hurried, func(v *view) error {
		if t.session == nil { // not on a second attempt
			learnErr = t.learn(ctx, v)
		}
		t.begin(v)
		if t.setTone(); recall.IsAcknowledgement(t.prompt) {
			return nil
		}
		err := t.recall(ctx)
		t.offerPinned()
		return err
	})
	if t.session == nil {
		return Response{}, err
	}
	response, deliverErr := t.deliver(ctx)
	return response, errors.Join(learnErr, err, deliverErr)
}

// warmUp has the word lists that a prompt needs loaded on another core, while this one brings the index up to date.
func warmUp(prompt string) {
	defer func() { _ = recover() }() // the turn itself will meet the same fault, where it can be caught
	prompt = text.Cut(prompt, 200)
	consolidate.Voices{}.Read(&archive.Passage{Text: prompt, Role: archive.User})
	affect.Rate(prompt)
	recall.WarmUp(prompt)
}

// learn captures the prompt and consolidates it at once, so that a correction holds from this very turn.
func (t *turn) learn(ctx context.Context, v *view) (err error) {
	if t.event.Subagent { // its task is not the user's words, and its context is not the session's
		t.session = &session{}
		return nil
	}
	t.session, err = t.m.updateSession(ctx, t.event.Session, func(s *session) error {
		words, previous := turnID(t.prompt), s.LastPrompt
		id := turnID(s.id, "user", cmp.Or(t.event.ID, previous), t.prompt)
		if words == s.Unanswered || slices.Contains(s.Recent, id) || t.event.ID != "" && v.any(archive.TurnKey(id)) {
			return nil // a retry, or delivered twice
		}
		s.Prompts++
		s.LastPrompt, s.Unanswered, s.JustCompacted, s.Repairs = id, words, false, 0
		said, err := t.m.capture(s, t.event, archive.Turn{ID: id, Speaker: "user", Text: t.prompt})
		if said == nil {
			return err
		}
		t.written = said.Path
		return v.consolidateTurn(said, previous)
	})
	return err
}

// consolidateTurn leaves a huge turn, which is mostly pasted material, to the next run of consolidate.
func (v *view) consolidateTurn(said *archive.Passage, previousTurn string) error {
	const longest = 16 << 10
	if len(said.Text) > longest {
		os.Remove(v.m.cachePath(othersDone))
		return nil
	}
	pass := v.newPass()
	reading := pass.Voices.Read(said)
	pass.Take(reading, func() *consolidate.Reading {
		for _, p := range v.keyed(archive.TurnKey(previousTurn), 1) {
			return pass.Voices.Read(&p)
		}
		return nil
	})
	for _, r := range pass.Records {
		if found := sourceIn(*said, r.Occurrence); found != nil { // not indexed yet
			v.sources[r.Occurrence] = found
		}
	}
	w, err := v.m.writer()
	if err != nil || v.err != nil || len(pass.Records)+len(pass.Events) == 0 {
		return err
	}
	return writeFailure(w.AppendLedger(rowsOf(pass)))
}

// reset starts the gathering, or starts it again on a mended index.
func (t *turn) reset(v *view) {
	t.censor = &censor{view: v, projects: []string{t.event.project, archive.SessionScope(t.event.Session)}, host: t.event.Host, session: t.session}
	t.opening, t.offers, t.verdicts = nil, nil, nil
}

func (t *turn) setTone() {
	if t.m.Settings.Affect && !t.event.Subagent {
		tone := t.mood(t.written).Tone(t.session.Tone)
		if t.calm = tone == "" && t.session.Tone != ""; tone != t.session.Tone {
			t.tone = tone
		}
	}
}

func (t *turn) recall(ctx context.Context) error {
	result, err := t.view.recall(t.prompt, t.censor)
	if t.verdicts = result.Verdicts; err == nil && t.m.JudgeEnabled() {
		shown := func(hit Hit) bool { return offerOf(hit, "").seenIn(t.session.Shown) }
		hits, failure := t.m.judged(ctx, judge.InjectGate, t.prompt, t.candidatesFor(result.Verdicts, shown))
		if result.Hits = t.withRivals(hits); failure != nil {
			t.judgeFailure = failure.Error()
		}
	}
	for _, hit := range result.Hits {
		if !t.session.hasInContext(&hit.Passage) { // the other side of a conflict may be this very prompt
			t.offers = append(t.offers, offerOf(hit, ""))
		}
	}
	return err
}

// offerPinned spares the opening turn, where a pinned memory would be taken for the subject.
func (t *turn) offerPinned() {
	if t.session.Prompts < 2 || t.judgeFailure != "" {
		return
	}
	for _, e := range t.ledger.Events(archive.EventKey(archive.Pin)) {
		if !slices.Contains(t.session.Shown, e.Record) && t.ledger.InForce(e) {
			if hit, ok := t.hitOf(e.Record); ok && !t.session.hasInContext(&hit.Passage) {
				t.offers = append(t.offers, offerOf(hit, "pinned"))
			}
		}
	}
}
