package memfs

import (
	"path"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/text"
	"memfs/recall"
)

// A censor applies the ledger, and what a session already has, to the passages that recall finds.
type censor struct {
	*view
	projects    []string
	allProjects bool
	// host, if set, limits rules to the skills that it has enabled.
	host string
	// showRetired lets through all but what was purged.
	showRetired bool
	// prompt is set, in normal form, when passages are to answer it and not only match it.
	prompt string
	// session, if set, has in context what it said since its latest compaction.
	session *session

	// repeated is set once the prompt has turned out to be a request that was made before.
	repeated bool
	// anyRetired is nil until it is needed. Most folders have retired nothing, and are spared the lookups.
	anyRetired *bool
}

// forPeople returns the censor for a person's eyes, who may see all but what was purged.
func (v *view) forPeople() *censor {
	return &censor{view: v, allProjects: true, showRetired: true}
}

func (c *censor) sees(project string) bool {
	return c.allProjects || project == "" || slices.ContainsFunc(c.projects, func(p string) bool { return strings.EqualFold(p, project) })
}

func (c *censor) hasRetirements() bool {
	if c.anyRetired == nil {
		c.anyRetired = new(slices.ContainsFunc([]string{archive.Supersede, archive.Forget, archive.Purge}, func(kind string) bool {
			return c.any(archive.EventKey(kind)) || c.ledger.Added(archive.EventKey(kind))
		}))
	}
	return *c.anyRetired
}

// Admit implements recall.Censor.
func (c *censor) Admit(p *archive.Passage) bool {
	if r := p.Record; r != nil && r.Origin == archive.Derived && archive.IsLedger(p.Path) {
		cited := c.passageOf(r, true)
		if cited == nil {
			return false
		}
		*p = *cited
	}
	if r := p.Record; r != nil && r.Origin == archive.FromSkill && archive.IsLedger(p.Path) {
		found := c.ruleSource(r, c.host)
		if found == nil {
			return false
		}
		*p = found.Passage
	}
	if !c.sees(p.Project) || c.hasRetirements() && c.ledger.TurnPurged(p.Turn) || !c.showRetired && c.inRetiredForeignSection(p) {
		return false
	}
	if c.prompt == "" {
		return true
	}
	if p.Record == nil && path.Base(p.Path) == skillFile && c.isRuleOrExcluded(p) {
		return false
	}
	if p.Role == archive.User && p.Record == nil {
		same := len(p.Text) <= 1000 && consolidate.Normal(p.Body()) == c.prompt
		if onlyAsks := consolidate.OnlyAsks(p) && !c.hasRecord(p); same && c.session != nil || onlyAsks {
			c.repeated = c.repeated || same && onlyAsks && !strings.ContainsAny(p.Text, "?？")
			return false
		}
	}
	// The last report on a routine request says nothing about this run of it.
	return (!c.repeated || p.Role != archive.Assistant) && (c.session == nil || !c.session.hasInContext(p))
}

// Retired implements recall.Censor.
func (c *censor) Retired(p *archive.Passage, sentence string) (bool, *archive.Passage) {
	if !c.hasRetirements() {
		return false, nil
	}
	e := c.ledger.Retirement(consolidate.Occurrence(p, sentence))
	if e == nil && p.Role == archive.Assistant {
		e = c.ledger.Echo(sentence, c.sees)
	}
	// Machines may have different versions of a skill, so whether a rule has changed is for its file to say.
	changedElsewhere := e != nil && e.Kind == archive.Supersede && e.By == "" && p.Record != nil && p.Record.Origin == archive.FromSkill
	if e == nil || changedElsewhere || c.showRetired && e.Kind != archive.Purge {
		return false, nil
	}
	if successor := c.ledger.Successor(e); successor != nil {
		return true, c.passageOf(successor, false)
	}
	return true, nil
}

// shows reports whether a sentence may be shown.
func (c *censor) shows(p *archive.Passage, sentence string) bool {
	retired, _ := c.Retired(p, sentence)
	return !retired
}

// hitOf returns the hit that shows a record by itself, if it holds and may be seen.
func (c *censor) hitOf(id string) (Hit, bool) {
	state := c.state(id)
	if state.Status != consolidate.Active || !c.sees(state.Project) {
		return Hit{}, false
	}
	p := c.passageOf(&state.Record, true)
	if p == nil {
		return Hit{}, false
	}
	hit := recall.Quote(p, text.Span{End: len(p.Text)})
	hit.Records, hit.Conflicts = []*archive.Record{&state.Record}, state.Conflicts
	return hit, true
}

// withRivals annotates hits, and follows each with the records that contradict it, so that no side is shown alone.
func (c *censor) withRivals(hits []Hit) (all []Hit) {
	for i := range hits {
		c.annotate(&hits[i])
	}
	for _, hit := range hits {
		all = append(all, hit)
		for _, id := range hit.Conflicts {
			if rival, ok := c.hitOf(id); ok && !slices.ContainsFunc(slices.Concat(hits, all), func(h Hit) bool { return quotesRecord(h, id) }) {
				rival.Score = hit.Score
				all = append(all, rival)
			}
		}
	}
	return all
}

func quotesRecord(hit Hit, id string) bool {
	return slices.ContainsFunc(hit.Records, func(r *archive.Record) bool { return r.ID == id })
}
