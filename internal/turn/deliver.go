package turn

import (
	"cmp"
	"slices"

	"memfs/consolidate"
	"memfs/internal/judge"
	"memfs/protocol"
)

// deliver fits what was gathered into the budget, sends it, and notes what the session now has.
func (t *turn) deliver() error {
	s, settings := t.session, t.store.Settings
	owed, newTone := s.Owed != "" && t.Kind != ToolReturned, t.tone != s.Tone && t.tone != ""
	shown := slices.Clip(s.Shown)
	for _, item := range t.brief.Items {
		shown = append(shown, item.Shown...)
	}
	offers := slices.Concat(because(AsLesson, t.lessons), because(AsChanging, t.changing), t.answerOffers())
	markRepeats(offers, shown)

	message := protocol.Message{Language: cmp.Or(t.language, settings.Language, "en")}
	if !s.HasRules && !t.HasRules {
		message.Standing = append(message.Standing, protocol.Rules(message.Language))
	}
	if t.brief.Text != "" {
		message.Standing = append(message.Standing, t.brief.Text)
	}
	if newTone {
		message.Standing = append(message.Standing, protocol.Phrase(t.tone, message.Language))
	}
	rendered := fit(&message, offers, settings.BudgetTokens+protocol.Tokens(t.brief.Text))
	if len(message.Items) > 0 || newTone || owed { // rules alone are not worth breaking the silence
		t.response.Context = rendered
	}

	if err := t.send(); err != nil {
		return err
	}
	s.Shown = shown
	t.noteShown(offers)
	if owed && t.isWhole {
		s.Owed = ""
	}
	if t.question == "" && (t.brief.Text == "" || t.Session == "") {
		return nil
	}
	return t.explain(offers)
}

// answerOffers asks the judge, if it is on. When that fails, no memory is given.
func (t *turn) answerOffers() (offers []offer) {
	if t.store.Machine.Judge.Enabled {
		if err := t.store.AskJudge(t.ctx, judge.InjectGate, t.question, &t.answers); err != nil {
			t.judgeFailure = err.Error()
			return nil
		}
	}
	for i, hit := range t.answers.Hits {
		if t.session.HasInContext(&hit.Passage) { // the other side of a conflict may be this very prompt
			continue
		}
		sources := t.sources[hit.ID]
		if t.Kind == Prompted {
			sources = consolidate.WithBearing(sources, consolidate.BearingAt(i))
		}
		for _, o := range offersOf(hit, "") {
			o.sources = sources
			offers = append(offers, o)
		}
	}
	return append(offers, because(AsPinned, t.pinned)...)
}

const alreadyShown = "already shown"

// markRepeats cuts what the session has been shown, and what this message would show twice.
func markRepeats(offers []offer, shown []string) {
	shown = slices.Clip(shown)
	for i, o := range offers {
		if o.isAmong(shown) {
			offers[i].cut = alreadyShown
		} else {
			shown = append(shown, o.ids...)
		}
	}
}

// fit adds to the message the offers that the budget has room for, and returns it rendered.
func fit(message *protocol.Message, offers []offer, budget int) string {
	trial := *message
	var tried []*offer
	for i, o := range offers {
		if o.cut == "" {
			trial.Items = append(trial.Items, o.Item)
			tried = append(tried, &offers[i])
		}
	}
	rendered, fitted := trial.Render(budget)
	for i, o := range tried {
		if fitted[i] {
			message.Items = append(message.Items, o.Item)
		} else {
			o.cut = "over the budget"
		}
	}
	return rendered
}

func (t *turn) noteShown(offers []offer) {
	s := t.session
	s.Tone = t.tone
	if t.response.Context != "" {
		s.HasRules = true
	}
	for _, item := range t.brief.Items {
		for i := 0; t.keeps && i < len(item.Known); i++ {
			s.Known.Add(item.Known[i])
		}
	}
	for _, o := range offers {
		if o.cut == "" {
			s.Shown = append(s.Shown, o.ids...)
		}
		for i := 0; t.keeps && (o.cut == "" || o.cut == alreadyShown) && i < len(o.sources); i++ {
			s.Known.Add(o.sources[i])
		}
	}
}
