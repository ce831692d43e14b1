package memfs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/protocol"
	"memfs/recall"
)

// The openings that a session can be owed.
const (
	starting = "start"
	resuming = "resume"
)

// begin starts a turn with the opening that is owed: where work stopped for a new session, and task state and
// standing constraints for one that has lost its context.
func (t *turn) begin(v *view) {
	t.reset(v)
	// The opening is about the session's own past, which the turn's censor would hold back.
	c := &censor{view: v, projects: t.projects, host: t.event.Host}
	switch t.session.Owed {
	case starting:
		// A session in which the user only said hello is not where work stopped.
		const mostTried = 3
		sessions := v.latestSessions(t.event.project, t.session.id)
		for i := 0; i < min(len(sessions), mostTried) && len(t.opening) == 0; i++ {
			t.offerTasks("stopped", c.tasks(sessions[i]), c.lastExchange(sessions[i]))
		}
	case resuming:
		t.offerTasks("tasks", c.tasks(t.session.id), exchange{})
		t.offerConstraints(c)
		t.offerSkillCore(c)
	}
}

// identity offers the identity file with an opening, if the machine config asks for that. It stays inside
// the block, as background, so that it cannot outrank the host's own persona.
func (t *turn) identity(opening bool) []offer {
	if !opening || t.censor == nil || !t.m.machine.StandingIdentity {
		return nil
	}
	name := t.m.personaFile(identityNames)
	var parts []string
	passages, _ := t.ix.Around(name, 1, 0, 100) // there may be no such file
	for _, p := range passages {
		parts = append(parts, t.whole(&p).Text)
	}
	if len(parts) == 0 {
		return nil
	}
	return []offer{{Item: protocol.Item{About: []string{name}, Text: strings.Join(parts, "\n")}, ids: []string{name}}}
}

// An exchange is the end of a session.
type exchange struct {
	asked, answered string
	at              archive.Passage
}

func (c *censor) lastExchange(session string) (last exchange) {
	const lookedAt, longest = 40, 200
	turns := c.keyed(archive.SessionKey(session), lookedAt)
	for _, p := range slices.Backward(turns) {
		if p.Place.Piece > 0 || !c.Admit(&p) || recall.IsAcknowledgement(p.Text) {
			continue
		}
		var kept []string
		for _, sentence := range sentencesOf(p.Text) {
			if len(kept) < 3 && c.shows(&p, sentence) && !strings.HasPrefix(sentence, purgedMark) {
				kept = append(kept, sentence)
			}
		}
		start := strings.Join(kept, " ")
		if len(start) > longest {
			start = text.Cut(start, longest) + "…"
		}
		if p.Role == archive.Assistant && last.answered == "" {
			last.answered = start
		} else if p.Role == archive.User {
			last.asked, last.at = start, p
			return last
		}
	}
	if len(turns) < lookedAt { // the user asked nothing, so the answer is to nothing
		return exchange{}
	}
	return last
}

// offerTasks makes an item of each part, so that a tight budget drops old progress before the goal.
func (t *turn) offerTasks(heading string, tasks consolidate.Tasks, last exchange) {
	const mostEntries, longest = 6, 400
	language := t.language()
	about := []string{protocol.Phrase(heading, language)}
	if last.at.Path != "" {
		about = append(about, text.Cut(last.at.Time.String(), len(time.DateOnly)))
	}
	add := func(label string, entries ...string) {
		if joined := text.Cut(strings.Join(entries[max(0, len(entries)-mostEntries):], "; "), longest); joined != "" {
			item := protocol.Item{About: about, Text: protocol.Phrase(label, language) + ": " + joined}
			if label == "asked" {
				item.About = append(slices.Clone(about), fmt.Sprintf("%s:%d", last.at.Path, last.at.Line))
			}
			t.opening = append(t.opening, offer{Item: item, ids: []string{consolidate.Digest(12, item.Text)}})
		}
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
func (t *turn) offerConstraints(c *censor) {
	const lookedAt, most = 60, 12
	offered := map[string]bool{} // a constraint has a row for each time that it was said
	for _, scope := range slices.Compact([]string{archive.SessionScope(t.session.id), t.event.project, ""}) {
		for _, row := range slices.Backward(c.keyed(archive.ConstraintKey(scope), lookedAt)) {
			if len(offered) == most {
				return
			}
			if offered[row.Record.ID] {
				continue
			}
			if hit, ok := c.hitOf(row.Record.ID); ok {
				o := offerOf(hit, "")
				o.About = o.About[:1]
				t.opening, offered[row.Record.ID] = append(t.opening, o), true
			}
		}
	}
}
