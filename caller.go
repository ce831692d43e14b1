package memfs

import (
	"context"
	"errors"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/intake"
	"memfs/internal/state"
	"memfs/internal/store"
)

// wholeSession completes the start of an id that a person gave.
func (m *Memory) wholeSession(ctx context.Context, id string) (string, error) {
	if id == "" || id == m.session {
		return id, nil
	}
	return store.Get(ctx, m.store, m.audience, func(f *store.Filter) (string, error) { return f.Session(id) })
}

func (m *Memory) isModel() bool { return !m.audience.AllProjects }

// callingSession is that of the model that is using a tool, or "".
func (m *Memory) callingSession() (string, error) {
	if !m.isModel() || m.session != "" {
		return m.session, nil
	}
	return m.store.State.Answering(m.audience.Place.Name)
}

func (m *Memory) inCallingSession(ctx context.Context, work func(*state.Session)) error {
	session, err := m.callingSession()
	return errors.Join(err, m.store.State.InSession(ctx, session, func(s *state.Session) error {
		work(s)
		return nil
	}))
}

// intake returns what the calling session's turns mean for what its model saves.
func (m *Memory) intake(ctx context.Context) (in intake.Session, err error) {
	err = m.inCallingSession(ctx, func(s *state.Session) { in = s.Intake })
	return in, err
}

// promptUnderWay returns the id of the prompt that the model is answering, or "".
func (m *Memory) promptUnderWay(ctx context.Context) (turn string, err error) {
	err = m.inCallingSession(ctx, func(s *state.Session) {
		if s.Unanswered != "" {
			turn = s.LastPrompt
		}
	})
	return turn, err
}

// noteKnown tells the calling session of memories that its reply may come from.
func (m *Memory) noteKnown(ctx context.Context, memories ...consolidate.Known) error {
	return m.inCallingSession(ctx, func(s *state.Session) {
		for i := 0; s.Known.Prompt != nil && i < len(memories); i++ { // with none, the dialogue is not kept
			s.Known.Add(memories[i])
		}
	})
}

func (m *Memory) noteHandled(ctx context.Context, records ...*archive.Record) error {
	var memories []consolidate.Known
	for _, r := range records {
		memories = append(memories, consolidate.Known{Record: r.ID, Gist: consolidate.GistOf(r.Quote), Bearing: consolidate.Handled})
	}
	return m.noteKnown(ctx, memories...)
}
