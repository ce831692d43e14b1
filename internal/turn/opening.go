package turn

import (
	"fmt"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/state"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/protocol"
	"memfs/recall"
)

// gatherOpening finds the opening that is owed: where work stopped for a new session, and task state and
// standing constraints for one that has lost its context.
func (t *turn) gatherOpening(f *store.Filter) error {
	switch t.session.Owed {
	case state.Starting:
		// A session in which the user only said hello is not where work stopped.
		const mostTried = 3
		sessions := slices.DeleteFunc(f.LatestSessions(), func(id string) bool { return id == t.Session })
		for i := 0; i < min(len(sessions), mostTried) && len(t.opening) == 0; i++ {
			t.offerTasks("stopped", f.Tasks(sessions[i]), lastExchange(f, sessions[i]))
		}
	case state.Resuming:
		t.offerTasks("tasks", f.Tasks(t.Session), exchange{})
		t.offerConstraints(f)
		t.offerSkillRules(f)
	default:
		return nil
	}
	return t.offerIdentity(f)
}

// offerIdentity offers the identity file, if the machine config asks for that. It stays inside the block,
// as background, so that it cannot outrank the host's own persona.
func (t *turn) offerIdentity(f *store.Filter) error {
	const mostPassages = 100
	if !t.store.Machine.StandingIdentity {
		return nil
	}
	name, err := t.store.Folder.Find(archive.IdentityNames)
	var parts []string
	for _, p := range f.Around(name, 1, 0, mostPassages) {
		if f.Admit(&p) {
			parts = append(parts, f.Visible(&p))
		}
	}
	if len(parts) > 0 {
		item := protocol.Item{About: []string{name}, Text: strings.Join(parts, "\n")}
		t.identity = []offer{{Item: item, ids: []string{name}}}
	}
	return err
}

// An exchange is the end of a session.
type exchange struct {
	asked, answered string
	at              archive.Passage
	// sources are the memories in it.
	sources []consolidate.Known
}

func lastExchange(f *store.Filter, session string) (last exchange) {
	const lookedAt = 40
	turns := f.Keyed(archive.SessionKey(session), lookedAt)
	for i, p := range slices.Backward(turns) {
		isReply := p.Role == archive.Assistant && last.answered == "" && p.Place.Piece == 0
		isFirstTyped := p.Role == archive.User && !slices.ContainsFunc(turns[:i], func(earlier archive.Passage) bool {
			return earlier.Turn == p.Turn && earlier.Role == archive.User
		})
		if p.Speaker == archive.Script || p.Speaker == archive.Played { // nor is the reply to it where work stopped
			last = exchange{}
		}
		if !isReply && !isFirstTyped || !f.Admit(&p) || recall.IsAcknowledgement(p.Text) {
			continue
		}
		start := startOf(f.Visible(&p))
		last.sources = append(last.sources, f.Known(recall.Hit{Text: start, Passage: p}, consolidate.Earlier)...)
		if !isReply {
			last.asked, last.at = start, p
			return last
		}
		last.answered = start
	}
	if len(turns) < lookedAt { // the user asked nothing, so the answer is to nothing
		return exchange{}
	}
	return last
}

func startOf(turn string) string {
	const mostSentences, longest = 3, 200
	sentences := slices.DeleteFunc(archive.SentenceTexts(turn), func(sentence string) bool {
		return strings.HasPrefix(sentence, consolidate.PurgedMark)
	})
	start := strings.Join(sentences[:min(len(sentences), mostSentences)], " ")
	if len(start) > longest {
		return text.Cut(start, longest) + "…"
	}
	return start
}

// offerTasks makes an item of each part, so that a tight budget drops old progress before the goal.
func (t *turn) offerTasks(heading string, tasks consolidate.Tasks, last exchange) {
	const mostEntries, longest = 6, 400
	about := []string{protocol.Phrase(heading, t.language), last.at.Time.Day.String()}
	add := func(label string, entries ...string) {
		joined := text.Cut(strings.Join(entries[max(0, len(entries)-mostEntries):], "; "), longest)
		if joined == "" {
			return
		}
		item := protocol.Item{About: about, Text: protocol.Phrase(label, t.language) + ": " + joined}
		if label == "asked" {
			item.About = append(slices.Clone(about), fmt.Sprintf("%s:%d", last.at.Path, last.at.Line))
		}
		t.opening = append(t.opening, offer{Item: item, ids: []string{consolidate.Digest(12, item.Text)}, sources: last.sources})
	}
	add("goal", tasks.Goal)
	add("blockers", tasks.Blockers...)
	add("todos", tasks.Todos...)
	add("progress", tasks.Progress[max(0, len(tasks.Progress)-2):]...)
	add("asked", last.asked)
	add("answered", last.answered)
}

// offerConstraints goes from the narrowest scope to the widest, and in each from the latest back.
// They are given without their source, which would take half of a small budget; their id leads to it.
func (t *turn) offerConstraints(f *store.Filter) {
	const lookedAt, most = 60, 12
	offered := map[string]bool{} // a constraint has a row for each time that it was said
	for _, scope := range slices.Concat([]string{archive.SessionScope(t.Session)}, f.Projects, []string{""}) {
		for _, row := range slices.Backward(f.Keyed(archive.ConstraintKey(scope), lookedAt)) {
			if len(offered) == most || offered[row.Record.ID] {
				continue
			}
			if o, ok := recordOffer(f, row.Record.ID, ""); ok {
				o.About = o.About[:1]
				t.opening = append(t.opening, o)
				offered[row.Record.ID] = true
			}
		}
	}
}

// offerSkillRules gives the first stable rules of each skill, taking turns, so that a small budget reaches every skill.
func (t *turn) offerSkillRules(f *store.Filter) {
	const perSkill, most = 3, 9
	var rounds [perSkill][]offer
	for _, s := range f.SkillsOf(t.Host) {
		if len(rounds[0]) == most || !f.Sees(s.Project) {
			continue
		}
		for i, count := 0, 0; count < perSkill && i < len(s.Rules()); i++ {
			if o, ok := recordOffer(f, s.RuleID(s.Rules()[i].Text), ""); ok && o.About[0] == consolidate.StableRule {
				o.About = []string{"skill " + s.Name}
				rounds[count] = append(rounds[count], o)
				count++
			}
		}
	}
	all := slices.Concat(rounds[:]...)
	t.opening = append(t.opening, all[:min(most, len(all))]...)
}
