package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/judge"
	"memfs/internal/state"
	"memfs/internal/text"
	"memfs/protocol"
	"memfs/recall"
)

// Search ranks passages for a query, with no gate. Of the options it takes Limit, Only, ToolOutput and Observe.
func (f *Filter) Search(query string, options recall.Options) ([]recall.Hit, error) {
	hits, err := recall.Search(f.Index, query, f.complete(options, f))
	for i := range hits {
		f.annotate(&hits[i])
	}
	if err != nil {
		return nil, err
	}
	if options.Only == (recall.Only{}) {
		hits = f.withFormer(query, hits)
	}
	return recall.Surround(f.Index, query, hits[:min(len(hits), options.Limit)], f.complete(options, f))
}

func (f *Filter) complete(o recall.Options, filter recall.Filter) recall.Options {
	o.Now, o.Model, o.Filter = f.store.Now(), f.store.Model, filter
	o.WordsAlone = !f.store.Settings.Meaning
	o.Projects, o.AllProjects, o.AsOf = f.Projects, f.AllProjects, f.AsOf
	if f.AsOf != 0 {
		year, month, day := f.AsOf.Split()
		o.Now = time.Date(year, time.Month(month), day, 12, 0, 0, 0, time.UTC)
	}
	return o
}

// Answers are what recall has for a prompt.
type Answers struct {
	// Hits passed the gate. Each comes after its later statements and before those that contradict it, so that no
	// side is shown alone.
	Hits     []recall.Hit
	Verdicts []recall.Verdict
	// Candidates are for the judge, if it is on: the best of the ranking, whatever the gate said.
	Candidates []recall.Hit

	rivals map[string]recall.Hit
	// later has the later statements of each hit, the newest first.
	later map[string][]recall.Hit
}

// Recall finds the passages that answer a prompt. A session, if given, gets nothing that it has in context.
func (f *Filter) Recall(prompt string, session *state.Session) (a Answers, err error) {
	settings, judge := f.store.Settings, f.store.Machine.Judge
	options := recall.Options{Limit: settings.TopK}
	if judge.Enabled {
		options.Limit = max(options.Limit, judge.Candidates)
	}
	if f.Index.LacksLedger() { // so nothing tells what is hidden
		return a, nil
	}
	if hits := f.aboutSelf(prompt); hits != nil {
		return Answers{Hits: hits}, nil
	}
	filter := &answerFilter{Filter: f, aboutUser: recall.IsAboutTheUser(prompt), session: session, hidden: map[passageKey]map[int]*archive.Passage{}}
	filter.prompt = consolidate.Normal(text.Cut(prompt, longestRepeated))
	thresholds := recall.Thresholds{MinCoverage: settings.MinCoverage, MinRatio: settings.MinRatio, Moment: momentOf(session)}
	a.Verdicts, err = recall.Gate(f.Index, prompt, f.complete(options, filter), thresholds)
	a.Hits, a.rivals, a.later = distinct(recall.Answers(a.Verdicts, settings.TopK+recall.Spare), settings.TopK), map[string]recall.Hit{}, map[string][]recall.Hit{}
	// Other people's words never come unasked, nor beside the user's own.
	if err == nil && len(a.Hits) == 0 && filter.passedQuoted && session == nil {
		filter.quoted = true
		a.Verdicts, err = recall.Gate(f.Index, prompt, f.complete(options, filter), thresholds)
		a.Hits = recall.Answers(a.Verdicts, settings.TopK)
	}
	for _, verdict := range a.Verdicts {
		if judge.Enabled {
			a.Candidates = withNew(a.Candidates, verdict.Candidates...)
		}
	}
	for _, hits := range [][]recall.Hit{a.Hits, a.Candidates} {
		for i := range hits {
			f.annotate(&hits[i])
			a.later[hits[i].ID] = f.Later(hits[i], a.found()...)
			for _, id := range hits[i].Conflicts {
				if rival, ok := f.ShowRecord(id); ok {
					a.rivals[id] = rival
				}
			}
		}
	}
	a.Hits = a.withRivals(a.Hits)
	if err == nil && !judge.Enabled { // the judge has to see all that is given
		a.Hits, err = f.complement(prompt, a, f.complete(options, filter))
	}
	return a, err
}

func momentOf(session *state.Session) recall.Moment {
	switch {
	case session == nil:
		return recall.OnRequest
	case session.Prompts > 1:
		return recall.Underway
	}
	return recall.Opening
}

// complement adds to the hits their surroundings, and a spread of the period that a prompt asks about.
func (f *Filter) complement(prompt string, a Answers, options recall.Options) ([]recall.Hit, error) {
	const bytesInAToken = 3
	question := prompt
	if len(a.Verdicts) > 0 {
		question = a.Verdicts[0].Part
	}
	hits, err := recall.Surround(f.Index, text.Cut(question, longestRepeated), f.withFormer(question, a.Hits), options)
	if err != nil {
		return nil, err
	}
	room := min(f.store.Settings.BudgetTokens*bytesInAToken, protocol.HostCap-1000)
	for _, hit := range hits {
		room -= len(hit.Text) + len(hit.Path) + 100
	}
	period, err := recall.Spread(f.Index, prompt, room, options)
	for i := range period.Spread {
		f.annotate(&period.Spread[i])
	}
	return period.Among(hits), err
}

// found returns what the question found, whatever the gate said.
func (a *Answers) found() []recall.Hit {
	if len(a.Verdicts) == 0 {
		return nil
	}
	return a.Verdicts[0].Candidates
}

// withRivals puts each hit after its later statements, and before those that may be about something else, and its rivals.
func (a *Answers) withRivals(hits []recall.Hit) (all []recall.Hit) {
	for _, hit := range hits {
		var siblings []recall.Hit
		for _, later := range a.later[hit.ID] {
			if at := slices.IndexFunc(hits, quoting(later.ID)); at >= 0 {
				later = hits[at]
			}
			if later.Follows = hit.ShownID(); mayBeSibling(hit, later) {
				siblings = append(siblings, later)
			} else {
				all = withNew(all, later)
			}
		}
		if !slices.ContainsFunc(all, func(h recall.Hit) bool { return h.ID == hit.ID }) {
			all = append(all, hit)
		}
		all = withNew(all, siblings...)
		for _, id := range hit.Conflicts {
			if rival, ok := a.rivals[id]; ok && !slices.ContainsFunc(slices.Concat(hits, all), quoting(id)) {
				rival.Score = hit.Score
				all = append(all, rival)
			}
		}
	}
	return all
}

// withNew appends the hits that repeat none before them.
func withNew(hits []recall.Hit, more ...recall.Hit) []recall.Hit {
	for _, hit := range more {
		if !slices.ContainsFunc(hits, hit.Repeats) {
			hits = append(hits, hit)
		}
	}
	return hits
}

// SourcesOf returns, by its id, the memories in each hit that may be given, also after the judge has chosen.
func (f *Filter) SourcesOf(a Answers) map[string][]consolidate.Known {
	sources := map[string][]consolidate.Known{}
	for _, hit := range slices.Concat(a.Hits, a.withRivals(a.Candidates)) {
		sources[hit.ID] = f.Known(hit, consolidate.Offered)
	}
	return sources
}

// AskJudge replaces the hits by the candidates that the judge passes, the most probable first.
// If it fails they stay as they are.
func (s *Store) AskJudge(ctx context.Context, gate, prompt string, a *Answers) error {
	hits := a.Candidates[:min(len(a.Candidates), s.Machine.Judge.Candidates)]
	if len(a.Verdicts) == 0 { // the answer is a page, which needs no judging
		return nil
	}
	if len(hits) == 0 {
		a.Hits = nil
		return nil
	}
	candidates := make([]judge.Candidate, len(hits))
	for i, hit := range hits {
		candidates[i] = judge.Candidate{ID: hit.ID, Text: hit.Text}
	}
	probabilities, threshold, err := s.Judge().Relevant(ctx, gate, prompt, candidates)
	if err != nil {
		return err
	}
	for i := range hits {
		hits[i].Probability = &probabilities[i]
	}
	hits = slices.DeleteFunc(hits, func(h recall.Hit) bool { return *h.Probability < threshold })
	slices.SortStableFunc(hits, func(a, b recall.Hit) int { return cmp.Compare(*b.Probability, *a.Probability) })
	a.Hits = a.withRivals(hits[:min(len(hits), s.Settings.TopK)])
	return nil
}
