package memfs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/protocol"
)

// An offer is an item for the block, and the ids under which it counts as shown.
type offer struct {
	protocol.Item
	ids []string
	// cut is why it was left out, if it was.
	cut string
}

// ItemOf returns a hit as a model is shown it.
func ItemOf(hit Hit) protocol.Item { return offerOf(hit, "").Item }

// seenIn reports whether the offer's passage, or the one record that it consists of, is among the ids.
func (o offer) seenIn(shown []string) bool {
	return slices.Contains(shown, o.ids[0]) || len(o.ids) == 2 && slices.Contains(shown, o.ids[1]) && len(archive.Sentences(o.Text)) == 1
}

func offerOf(hit Hit, label string) offer {
	o := offer{Item: protocol.Item{ID: hit.ID, Text: hit.Text, Conflicts: hit.Conflicts}, ids: []string{hit.ID}}
	for _, r := range hit.Records {
		o.ids, o.Conditions = append(o.ids, r.ID), append(o.Conditions, r.Conditions...)
		if o.Verify = r.Type == consolidate.CurrentState; r.Type != archive.Fact && label == "" {
			label = r.Type
		}
	}
	if len(hit.Records) == 1 {
		o.ID = hit.Records[0].ID
	}
	if hit.Probability != nil {
		label = strings.TrimSpace(fmt.Sprintf("%s p=%.2f", label, *hit.Probability))
	}
	speaker := hit.Speaker
	if hit.Passage.BodyStart > 0 && strings.HasPrefix(hit.Passage.Text, hit.Text) { // the text names it
		speaker = ""
	}
	o.About = []string{label, text.Cut(hit.Time, len(time.DateOnly)), speaker, fmt.Sprintf("%s:%d", hit.Path, hit.Line)}
	return o
}

// deliver renders what was gathered, and notes what the session now has.
func (t *turn) deliver(ctx context.Context) (Response, error) {
	s, budget := t.session, t.m.Settings.BudgetTokens
	owed := s.Owed != "" && t.event.Kind != ToolReturned
	t.markRepeats()
	message := protocol.Message{Language: t.language()}
	needsRules := !s.HasRules && !t.event.HasRules
	if needsRules {
		message.Standing = append(message.Standing, protocol.Rules(message.Language))
	}
	// The opening has a budget of its own, and what it leaves of the whole goes to the prompt.
	t.fit(&message, t.opening, min(budget, t.m.Settings.StandingTokens))
	t.offers = append(t.identity(owed), t.offers...)
	if t.tone != "" {
		message.Standing = append(message.Standing, protocol.Phrase(t.tone, message.Language))
	}
	rendered := t.fit(&message, t.offers, budget)
	if len(message.Items) == 0 && t.tone == "" && !owed { // rules alone are not worth breaking the silence
		rendered = ""
	}
	if t.prompt != "" {
		t.explain(rendered)
	}
	if rendered == "" && !owed && !t.calm {
		return Response{}, nil
	}
	_, err := t.m.updateSession(ctx, s.id, func(s *session) error {
		if s.HasRules = s.HasRules || rendered != ""; owed {
			s.Owed = ""
		}
		if t.tone != "" || t.calm {
			s.Tone = t.tone
		}
		for _, o := range slices.Concat(t.opening, t.offers) {
			if o.cut == "" {
				s.Shown = append(s.Shown, o.ids...)
			}
		}
		return nil
	})
	return Response{Context: rendered}, err
}

// markRepeats cuts what the session has been shown, and what this message would show twice.
func (t *turn) markRepeats() {
	shown := slices.Clone(t.session.Shown)
	for _, offers := range [][]offer{t.opening, t.offers} {
		for i := range offers {
			o := &offers[i]
			if o.seenIn(shown) {
				o.cut = "already shown"
			} else if o.cut == "" {
				shown = append(shown, o.ids...)
			}
		}
	}
}

// fit adds to the message the offers that the budget has room for, and returns it rendered.
func (t *turn) fit(message *protocol.Message, offers []offer, budget int) string {
	trial, before := *message, len(message.Items)
	var tried []*offer
	for i := range offers {
		if offers[i].cut == "" {
			trial.Items, tried = append(trial.Items, offers[i].Item), append(tried, &offers[i])
		}
	}
	rendered, fitted := trial.Render(budget)
	message.Items = slices.Clone(message.Items)
	for i, o := range tried {
		if fitted[before+i] {
			message.Items = append(message.Items, o.Item)
		} else {
			o.cut = "over the budget"
		}
	}
	return rendered
}

func (t *turn) language() string {
	if t.censor == nil {
		return cmp.Or(t.m.Settings.Language, "en")
	}
	return t.view.language()
}

// language is the archive's: the setting, or else whichever most of its passages are written in.
func (v *view) language() string {
	if v.m.Settings.Language != "" {
		return v.m.Settings.Language
	}
	if 2*v.ix.Stats().ChinesePassages > v.ix.Stats().Passages {
		return "zh"
	}
	return "en"
}

// Rules returns the five standing rules in the archive's language, for a host that keeps them in its system prompt.
func (m *Memory) Rules(ctx context.Context) (rules string, err error) {
	_, err = m.look(ctx, hurried, func(v *view) error {
		rules = protocol.Rules(v.language())
		return nil
	})
	return rules, err
}
