package memfs

import (
	"cmp"
	"context"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
)

// A Catalog pages through a memory for a program that stays open, such as the viewer. It keeps a summary of each
// chunk, without its text, so that a page costs what it shows and an edit what it changed. It shares its Memory's
// index, so the two together are not safe for concurrent use.
type Catalog struct {
	m *Memory
	// tallies and ledgers are by the chunk's identity.
	tallies map[uint64][]tally
	ledgers map[uint64]*ledgerSummary
	// listed is the records of all those ledgers, the latest first.
	listed []*listing
}

// Catalog returns an empty catalog, which fills as it is asked.
func (m *Memory) Catalog() *Catalog { return &Catalog{m: m} }

// A Window picks one page of a list. From is 0, or the Next of the page before.
type Window struct{ From, Limit int }

// A Page is a part of a list. Next is 0 on the last.
type Page[T any] struct {
	Items []T `json:"items"`
	Next  int `json:"next"`
}

// A Passage is a whole passage as a person reads it, with the records that are quoted from it.
type Passage struct {
	Hit
	// Kind is one of the kinds of the timeline.
	Kind    string `json:"kind"`
	Session string `json:"session,omitempty"`
	// Role is "user", "assistant", "tool" or "".
	Role string `json:"role,omitempty"`
	Code bool   `json:"code,omitempty"`
	// Markup is the Markdown between the previous passage and this one. Only a Document has it.
	Markup string `json:"markup,omitempty"`
}

// present shows all of a passage that has not been purged.
func (c *censor) present(p archive.Passage) (Passage, bool) {
	if p.Text == "" || !c.Admit(&p) {
		return Passage{}, false
	}
	hit := c.whole(&p)
	hit.Records = c.sayingsIn(&p)
	role := map[archive.Role]string{archive.User: "user", archive.Assistant: "assistant", archive.Tool: "tool"}[p.Role]
	return Passage{Hit: hit, Kind: kindOf(fileKind(p.Path), p.Role), Session: p.Session, Role: role, Code: p.Form == archive.Code}, true
}

// sayingsIn returns the records quoted from a passage, each with the status of that one saying. Folding them
// would read every other saying too, which for a page of common sentences takes seconds.
func (v *view) sayingsIn(p *archive.Passage) (records []*archive.Record) {
	statuses := map[string]string{archive.Supersede: consolidate.Superseded, archive.Forget: consolidate.Forgotten}
	for _, span := range archive.Sentences(p.Body()) {
		occurrence := consolidate.Occurrence(p, span.Of(p.Body()))
		for _, stored := range v.ledger.Records(archive.OccurrenceKey(occurrence)) {
			r := *stored
			if r.Status = consolidate.Active; r.Type == archive.Proposal { // it may have been accepted
				r.Type = cmp.Or(v.state(r.ID).Type, r.Type)
			}
			if e := v.ledger.Retirement(occurrence); e != nil {
				r.Status = statuses[e.Kind]
			}
			if r.Status != "" { // not purged
				records = append(records, &r)
			}
		}
	}
	return records
}

// RecallIn is Recall for a prompt in a project that is known by name. It never calls the judge.
func (m *Memory) RecallIn(ctx context.Context, prompt, project string) (Result, error) {
	var result Result
	behind, err := m.look(ctx, unblocked, func(v *view) (err error) {
		result, err = v.recall(prompt, &censor{view: v, projects: []string{project}})
		return err
	})
	return m.finish(result, behind), err
}

// A SessionInfo names a captured session, and the last thing that the user said in it.
type SessionInfo struct {
	Session string `json:"session"`
	Last    Hit    `json:"last"`
}

// RecentSessions lists the captured sessions, by the day on which they were last active and the latest first.
func (m *Memory) RecentSessions(ctx context.Context, window Window) (page Page[SessionInfo], err error) {
	_, err = m.look(ctx, complete, func(v *view) error {
		page = Page[SessionInfo]{Items: []SessionInfo{}}
		c, seen := v.forPeople(), map[string]bool{}
		for _, file := range slices.Backward(v.ix.FilesUnder("dialogue/", "")) {
			layout, err := v.ix.LayoutOf(file.Path)
			if err != nil {
				return err
			}
			for _, number := range slices.Backward(layout) {
				doc, err := v.ix.Doc(number)
				if err != nil {
					return err
				}
				if doc.Role != archive.User {
					continue
				}
				p, moved := v.ix.Read(number, doc)
				if moved != nil || p.Session == "" || seen[p.Session] || !c.Admit(&p) {
					continue
				}
				if len(page.Items) == window.Limit {
					page.Next = len(seen)
					return nil
				}
				if seen[p.Session] = true; len(seen) > window.From {
					page.Items = append(page.Items, SessionInfo{p.Session, c.whole(&p)})
				}
			}
		}
		return nil
	})
	return page, err
}
