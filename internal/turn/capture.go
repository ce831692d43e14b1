package turn

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/secret"
	"memfs/internal/state"
)

func turnID(parts ...string) string { return consolidate.Digest(16, parts...) }

func (t *turn) decideCapture() error {
	off, err := state.CaptureIsOff(append([]string{archive.SessionScope(t.Session)}, t.place.Lineage()...)...)
	offForRun := slices.Contains([]string{"off", "0", "false", "no"}, strings.ToLower(os.Getenv("MEMFS_CAPTURE")))
	t.keeps = t.store.Settings.Capture && !off && !offForRun
	// Only to open an old session, in a project that is off, does not bar it from import.
	if isBarred := offForRun || off && !t.Kind.Begins(); !isBarred || err != nil || t.Session == "" {
		return err
	}
	run := state.RunScope(t.Session)
	if noted, err := state.CaptureIsOff(run); noted {
		return err
	}
	return state.SetCapture(false, []string{run})
}

// capturePrompt gives a retry of the prompt that is still unanswered that one's id, which makes it a redelivery.
func (t *turn) capturePrompt(row archive.Turn) ([]archive.Passage, error) {
	s, words := t.session, turnID(t.question)
	id := turnID(t.Session, "user", cmp.Or(t.ID, s.LastPrompt), t.question)
	if words == s.Unanswered {
		id = s.LastPrompt
	}
	if !slices.Contains(s.Recent, id) {
		s.Prompts++
		s.LastPrompt, s.Unanswered = id, words
		s.JustCompacted, s.Repairs = false, 0
	}
	row.ID = id
	return t.capture(row)
}

// capture appends a turn unless it was delivered before, and returns its passages if it did.
func (t *turn) capture(row archive.Turn) ([]archive.Passage, error) {
	s := t.session
	if slices.Contains(s.Recent, row.ID) {
		return nil, nil
	}
	if !t.keeps || strings.TrimSpace(strings.ReplaceAll(row.Text, secret.Placeholder, "")) == "" {
		s.Recent = append(s.Recent, row.ID)
		return nil, nil
	}
	now := t.store.Now()
	row.Time, row.Session, row.Host, row.Context = now.Format(archive.TimeLayout), t.Session, t.Host, s.Compactions
	if row.Branch = t.place.Branch; row.Speaker == "user" {
		row.Dir = t.place.Dir
	}
	encoded := archive.Encode(t.store.Scoped(row, t.place.Name))
	var log string
	err := t.store.WriteSoon(t.ctx, func(w archive.Writer) (err error) {
		log, err = w.AppendDialogue(now, encoded)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.Recent = append(s.Recent, row.ID)
	p := archive.ReadRow(log, string(encoded))
	p.Path = log
	return p.Pieces(), nil
}
