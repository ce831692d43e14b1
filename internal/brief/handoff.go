package brief

import (
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/reply"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/protocol"
	"memfs/recall"
)

// handoff says where work stopped in the last few sessions on this branch, the latest first.
func (c *composer) handoff() (items []Item) {
	const lookedAt, most = 10, 3
	count := 0
	for _, last := range c.LatestSessions(lookedAt) {
		elsewhere := last.Branch != "" && c.Place.Branch != "" && last.Branch != c.Place.Branch
		if count == most || last.Session == c.options.Session || elsewhere {
			continue
		}
		if own := c.sessionItems(last, count == 0); len(own) > 0 {
			items, count = append(items, own...), count+1
		}
	}
	return items
}

// sessionItems gives of the latest session all that it has, and of an earlier one its goal, and what was done and left open.
func (c *composer) sessionItems(last archive.Passage, isLatest bool) (items []Item) {
	day, tasks := last.Time.Day.String(), c.Tasks(last.Session)
	end := c.endOf(last.Session)
	if tasks.Empty() && end.done.Text == "" && end.open.Text == "" {
		return nil
	}
	add := func(label string, hit recall.Hit) {
		if hit.Text != "" {
			item := lineItem(protocol.Handoff, day, c.labelled(label, shortened(hit.Text, 300)))
			item.Known, item.Sources = c.Known(hit, consolidate.Earlier), []string{hit.ID}
			items = append(items, item)
		}
	}
	if tasks.Goal == "" {
		first := c.firstRequest(last.Session)
		add("goal", first)
		if end.asked.Passage.Turn == first.Passage.Turn {
			end.asked.Text = ""
		}
	}
	items = append(items, c.taskItems(protocol.Handoff, day, tasks)...)
	if isLatest {
		add("asked", end.asked)
	}
	add("open", end.open)
	add("done", end.done)
	if files := c.filesOf(last.Session, end.files); isLatest && len(files) > 0 {
		items = append(items, lineItem(protocol.Handoff, day, c.labelled("files", strings.Join(files, ", "))))
	}
	return items
}

// taskItems makes an item of each part, so that a tight budget drops old progress before the goal.
func (c *composer) taskItems(section, day string, tasks consolidate.Tasks) (items []Item) {
	const mostEntries, longest = 6, 400
	add := func(label string, entries ...string) {
		if joined := strings.Join(entries[max(0, len(entries)-mostEntries):], "; "); joined != "" {
			items = append(items, lineItem(section, day, c.labelled(label, shortened(joined, longest))))
		}
	}
	add("goal", tasks.Goal)
	add("blockers", tasks.Blockers...)
	add("todos", tasks.Todos...)
	add("progress", tasks.Progress[max(0, len(tasks.Progress)-2):]...)
	return items
}

// An end is how a session ended: the last request that led to work, that work, and what was left open after it.
type end struct {
	asked, done, open recall.Hit
	files             []string
}

func (c *composer) endOf(session string) (e end) {
	const lookedAt, mostReplies = 400, 4
	var replies []archive.Passage
	read := 0
	for p := range c.Numbered(slices.Backward(c.Numbers(lookedAt, archive.SessionKey(session))), archive.User, archive.Assistant, archive.NoRole) {
		switch {
		case p.Speaker == archive.Script || p.Speaker == archive.Played: // the reply to it is not where work stopped
			replies = nil
		case !c.Admit(&p):
		case p.Role == archive.Assistant:
			replies = append(replies, p)
		case p.Role == archive.User:
			for i := 0; i < len(replies) && read < mostReplies && e.done.Text == ""; i, read = i+1, read+1 {
				e.take(c.Filter, replies[i])
			}
			if replies = nil; e.done.Text+e.open.Text != "" && !recall.IsAcknowledgement(p.Text) {
				e.asked = c.startOf(p)
			}
			if e.asked.Text != "" || read >= mostReplies && e.done.Text+e.open.Text == "" {
				return e
			}
		}
	}
	return e
}

func (e *end) take(f *store.Filter, p archive.Passage) {
	if e.open.Text == "" {
		e.open = f.WorkIn(p, func(part reply.Part) bool { return part.Chances[reply.Open] >= 0.6 })
	}
	if e.done = f.WorkIn(p, reply.Part.IsWork); e.done.Text != "" {
		for i, code := range strings.Split(f.Visible(&p), "`") {
			if names := text.FileNames(code); i%2 == 1 && len(names) == 1 && names[0] == code {
				e.files = append(e.files, code)
			}
		}
	}
}

func (c *composer) firstRequest(session string) recall.Hit {
	const mostTried = 4
	numbers := c.Numbers(0, archive.SaidInSessionKey(session))
	for p := range c.Numbered(slices.All(numbers[:min(len(numbers), mostTried)]), archive.User) {
		if c.Admit(&p) && !recall.IsAcknowledgement(p.Text) {
			return c.startOf(p)
		}
	}
	return recall.Hit{}
}

// startOf leaves out a sentence that has a record. That has its own place, beside whatever has changed it.
func (c *composer) startOf(p archive.Passage) recall.Hit {
	const mostSentences, longest = 2, 160
	hit, _ := c.Show(p)
	sentences := slices.DeleteFunc(archive.SentenceTexts(c.Visible(&p)), func(sentence string) bool {
		return strings.HasPrefix(sentence, consolidate.PurgedMark) || slices.ContainsFunc(hit.Records, func(r *archive.Record) bool {
			return r.Lasts() && strings.Contains(sentence, r.Quote)
		})
	})
	hit.Text = shortened(strings.Join(sentences[:min(len(sentences), mostSentences)], " "), longest)
	return hit
}

// filesOf returns the last files that a session's tools changed, or else those that its reply names.
func (c *composer) filesOf(session string, named []string) (files []string) {
	const lookedAt, most = 12, 6
	for p := range c.Numbered(slices.Backward(c.Numbers(lookedAt, archive.EditKey(session)))) {
		if c.Admit(&p) {
			p.Text = c.Visible(&p)
			files = append(files, store.EditedFiles(&p)...)
		}
	}
	if len(files) == 0 {
		files = named
	}
	files = consolidate.Union(nil, files[:min(len(files), 2*most)])
	return files[:min(len(files), most)]
}
