package store

import (
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/reply"
	"memfs/internal/shell"
	"memfs/internal/state"
	"memfs/recall"
)

// longestRepeated bounds the prompts that are compared with earlier ones.
const longestRepeated = 1000

// An answerFilter also holds back what matches a prompt but cannot answer it.
type answerFilter struct {
	*Filter
	prompt  string // in normal form
	session *state.Session
	// aboutUser is set if the prompt speaks of "me" and not of "you", so that the agent's identity is no answer.
	aboutUser bool
	// routine is set once the prompt has turned out to be a request that was made before.
	routine bool
	// quoted lets through what was pasted, played or scripted, and passedQuoted is set if any was held back.
	quoted, passedQuoted bool
	// hidden is kept by passage, since the parts of a prompt often find the same ones.
	hidden map[passageKey]map[int]*archive.Passage
}

type passageKey struct {
	path, text string
	line       int
}

func (f *answerFilter) Hidden(p *archive.Passage) map[int]*archive.Passage {
	key := passageKey{p.Path, p.Text, p.Line}
	if f.hidden[key] == nil {
		f.hidden[key] = f.Filter.Hidden(p)
	}
	return f.hidden[key]
}

func (f *answerFilter) Admit(p *archive.Passage) bool {
	if !f.Filter.Admit(p) || f.isRuleOrExcluded(p) || f.aboutUser && archive.IsIdentity(p.Path) {
		return false
	}
	if p.IsQuoted() && !f.quoted {
		f.passedQuoted = true
		return false
	}
	if f.session != nil && f.isSamePrompt(p) {
		return false
	}
	// The last report on a routine request says nothing about this run of it, but the command in it does.
	if f.routine && p.Role == archive.Assistant && len(shell.CommandsIn(p.Text)) == 0 {
		return false
	}
	return f.session == nil || !f.session.HasInContext(p)
}

func (f *answerFilter) isSamePrompt(p *archive.Passage) bool {
	return p.Role == archive.User && p.Record == nil && len(p.Text) <= longestRepeated && consolidate.Normal(p.Body()) == f.prompt
}

func (f *answerFilter) Weigh(p *archive.Passage) recall.Weighing {
	w := f.Filter.Weigh(p)
	f.routine = f.routine || w.IsRequest() && f.isSamePrompt(p) && !strings.ContainsAny(p.Text, "?？")
	return w
}

// Weigh implements recall.Filter. A sentence with a row always tells, since a hidden one may lead to its correction.
func (f *Filter) Weigh(p *archive.Passage) (w recall.Weighing) {
	if p.Role != archive.User && !p.IsQuoted() || p.Record != nil {
		return w
	}
	if p.IsQuoted() {
		return recall.Weighing{Tells: []bool{}}
	}
	w.States, w.Tells = !consolidate.OnlyAsks(p), []bool{}
	for _, s := range f.Read(p).Weigh("").Sentences {
		odds, tells := s.Odds(), s.MayTell() || w.States && !archive.IsDialogue(p.Path)
		if row := f.rowOf(s); row != nil {
			odds, tells = consolidate.OddsOf(row), true
		}
		w.Odds, w.Tells = append(w.Odds, odds), append(w.Tells, tells)
	}
	return w
}

// distinct gives each fact one slot, and puts the user's words before the assistant's.
func distinct(hits []recall.Hit, slots int) []recall.Hit {
	if len(hits) < 2 {
		return hits
	}
	type item struct {
		recall.Hit
		consolidate.Gist
	}
	isReply := func(h recall.Hit) bool { return h.Passage.Role == archive.Assistant && h.Passage.Record == nil }
	hasStatement := slices.ContainsFunc(hits, func(h recall.Hit) bool {
		return h.Passage.Role == archive.User || !isReply(h) && len(h.Records) > 0
	})
	var own, replies, again []item
	for _, hit := range hits {
		next := item{hit, consolidate.GistOf(hit.Text)}
		kept := slices.Concat(own, replies)
		switch {
		case isReply(hit) && hasStatement && (next.Addresses && !reply.TellsOfWork(hit.Text) || repeatsOne(hit, hits)):
		case slices.ContainsFunc(kept, func(o item) bool { return next.Restates(o.Gist) && !dates.Before(o.Passage.When(), hit.Passage.When()) }):
			again = append(again, next)
		case isReply(hit):
			replies = append(replies, next)
		default:
			own = append(own, next)
		}
	}
	replies = replies[:min(len(replies), max(slots-1, 1))] // one in the last slot misleads more often than it helps
	// The user's words come first, but do not take the place of an outcome that is surer than they are.
	for len(own) > 0 && len(replies) > 0 && len(own) >= slots && own[len(own)-1].Gate < replies[0].Gate {
		own = own[:len(own)-1]
	}
	hits = nil
	for _, next := range slices.Concat(own, replies, again) {
		hits = append(hits, next.Hit)
	}
	return hits[:min(len(hits), slots)]
}

// repeatsOne reports whether all of a reply came from a record of one of some hits.
func repeatsOne(answer recall.Hit, hits []recall.Hit) bool {
	for record, sentences := range answer.Passage.About {
		if len(sentences) == 0 && slices.ContainsFunc(hits, quoting(record)) && len(shell.CommandsIn(answer.Text)) == 0 {
			return true
		}
	}
	return false
}

// aboutSelf answers "who are you?" and "what do you know about me?", which have no word to search for.
func (f *Filter) aboutSelf(prompt string) (hits []recall.Hit) {
	const most = 8
	user, agent := recall.AsksWho(prompt)
	if !user && !agent {
		return nil
	}
	names := archive.IdentityNames[:]
	if user {
		names = archive.ProfileNames
	}
	name, err := f.store.Folder.Find(names...)
	f.Fail(err)
	for _, p := range f.Around(name, 1, 0, most-1) {
		if hit, ok := f.Show(p); ok {
			hits = append(hits, hit)
		}
	}
	if !user {
		return hits
	}
	global := f.For(Audience{AsOf: f.AsOf})
	rows, _ := global.LastingRows(4*most, func(weight int, _ dates.Day, _ bool) float32 { return float32(weight) })
	for _, row := range rows {
		if hit, ok := f.ShowRecord(row.ID); ok && len(hits) < most && hit.Ended == "" && !slices.ContainsFunc(hits, hit.Repeats) {
			hits = append(append(hits, f.Later(hit)...), hit)
		}
	}
	return hits
}
