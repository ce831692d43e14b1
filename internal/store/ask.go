package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/internal/judge"
	"memfs/internal/shell"
	"memfs/internal/state"
	"memfs/internal/text"
	"memfs/recall"
)

// Search ranks passages for a query, with no gate. Of the options it takes Limit and Observe.
func (f *Filter) Search(query string, options recall.Options) ([]recall.Hit, error) {
	options.ToolOutput = true
	hits, err := recall.Search(f.Index, query, f.complete(options, f))
	for i := range hits {
		f.annotate(&hits[i])
	}
	return hits, err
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
	filter := &answerFilter{Filter: f, session: session, hidden: map[passageKey]map[int]*archive.Passage{}}
	filter.prompt = consolidate.Normal(text.Cut(prompt, longestRepeated))
	thresholds := recall.Thresholds{MinCoverage: settings.MinCoverage, MinRatio: settings.MinRatio}
	a.Verdicts, err = recall.Gate(f.Index, prompt, f.complete(options, filter), thresholds)
	a.Hits, a.rivals, a.later = recall.Answers(a.Verdicts, settings.TopK), map[string]recall.Hit{}, map[string][]recall.Hit{}
	// Other people's words never come unasked, nor beside the user's own.
	if err == nil && len(a.Hits) == 0 && filter.passedQuoted && session == nil {
		filter.quoted = true
		a.Verdicts, err = recall.Gate(f.Index, prompt, f.complete(options, filter), thresholds)
		a.Hits = recall.Answers(a.Verdicts, settings.TopK)
	}
	for _, verdict := range a.Verdicts {
		for _, hit := range verdict.Candidates {
			if judge.Enabled && !slices.ContainsFunc(a.Candidates, hit.Repeats) {
				a.Candidates = append(a.Candidates, hit)
			}
		}
	}
	for _, hits := range [][]recall.Hit{a.Hits, a.Candidates} {
		for i := range hits {
			f.annotate(&hits[i])
			a.later[hits[i].ID] = f.Later(hits[i])
			for _, id := range hits[i].Conflicts {
				if rival, ok := f.ShowRecord(id); ok {
					a.rivals[id] = rival
				}
			}
		}
	}
	a.Hits = a.withRivals(a.Hits)
	return a, err
}

func (a *Answers) withRivals(hits []recall.Hit) (all []recall.Hit) {
	for _, hit := range hits {
		for _, later := range a.later[hit.ID] {
			if at := slices.IndexFunc(hits, quoting(later.ID)); at >= 0 {
				later = hits[at]
			}
			if later.Follows = hit.ShownID(); !slices.ContainsFunc(all, later.Repeats) {
				all = append(all, later)
			}
		}
		if !slices.ContainsFunc(all, func(h recall.Hit) bool { return h.ID == hit.ID }) {
			all = append(all, hit)
		}
		for _, id := range hit.Conflicts {
			if rival, ok := a.rivals[id]; ok && !slices.ContainsFunc(slices.Concat(hits, all), quoting(id)) {
				rival.Score = hit.Score
				all = append(all, rival)
			}
		}
	}
	return all
}

func quoting(record string) func(recall.Hit) bool {
	return func(h recall.Hit) bool {
		return slices.ContainsFunc(h.Records, func(r *archive.Record) bool { return r.ID == record })
	}
}

// Later returns the later statements on the subject of a hit's records, and theirs in turn, the newest first.
func (f *Filter) Later(hit recall.Hit) (later []recall.Hit) {
	const most, mostTried = 2, 8
	var ids []string
	for _, r := range hit.Records {
		if f.count(archive.HistoryKey(r.ID)) > 0 {
			ids = append(ids, f.State(r.ID).FollowedBy...)
		}
	}
	for i := 0; i < min(len(ids), mostTried); i++ {
		state := f.State(ids[i])
		if state.SupersededBy != "" && state.Status == consolidate.Superseded {
			ids = append(ids, state.SupersededBy)
		}
		next, shown := f.ShowRecord(ids[i])
		if !shown || quoting(next.ID)(hit) || slices.ContainsFunc(later, next.Repeats) || f.AsOf != 0 && next.Passage.Time.Day > f.AsOf {
			continue
		}
		next.Score = hit.Score
		later, ids = append(later, next), append(ids, state.FollowedBy...)
	}
	slices.SortStableFunc(later, func(a, b recall.Hit) int { return dates.Compare(b.Passage.When(), a.Passage.When()) })
	return later[:min(len(later), most)]
}

// AskJudge replaces the hits by the candidates that the judge passes, the most probable first.
// If it fails they stay as they are.
func (s *Store) AskJudge(ctx context.Context, gate, prompt string, a *Answers) error {
	hits := a.Candidates[:min(len(a.Candidates), s.Machine.Judge.Candidates)]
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

// longestRepeated bounds the prompts that are compared with earlier ones.
const longestRepeated = 1000

// An answerFilter also holds back what matches a prompt but cannot answer it.
type answerFilter struct {
	*Filter
	prompt  string // in normal form
	session *state.Session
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
	if !f.Filter.Admit(p) || f.isRuleOrExcluded(p) {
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

func (f *answerFilter) IsRequest(p *archive.Passage) (isRequest, states bool) {
	isRequest, states = f.Filter.IsRequest(p)
	f.routine = f.routine || isRequest && f.isSamePrompt(p) && !strings.ContainsAny(p.Text, "?？")
	return isRequest, states
}

// IsRequest implements recall.Filter. A turn with a hidden sentence is none, since that may lead to its correction.
func (f *Filter) IsRequest(p *archive.Passage) (isRequest, states bool) {
	if p.Role != archive.User || p.Record != nil || f.Lasts(p) || f.hasRecord(p) {
		return false, true
	}
	states = !consolidate.OnlyAsks(p)
	if !archive.IsDialogue(p.Path) {
		return !states, states
	}
	return !f.Read(p).Weigh("").MayTell(), states
}

// hasRecord reports whether any sentence of a passage was worth a record, as a correction put as a request is.
func (f *Filter) hasRecord(p *archive.Passage) bool {
	return slices.ContainsFunc(archive.SentenceTexts(p.Body()), func(sentence string) bool {
		return f.rowOfSentence(p, sentence) != nil
	})
}
