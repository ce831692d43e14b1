package memfs

import (
	"context"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/judge"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/recall"
)

// A verdict is the judge's on a new memory. Unless it has answered, the local rules look for a correction.
type verdict struct {
	answered bool
	replaces *consolidate.Sentence
}

// askJudge is the write gate. It marks a record that the judge cannot vouch for.
func (m *Memory) askJudge(ctx context.Context, r *archive.Record) (v verdict, err error) {
	if !m.JudgeEnabled() {
		return v, nil
	}
	var candidates []judge.Candidate
	var sentences []consolidate.Sentence
	var isNew bool
	err = m.store.Read(ctx, store.Unblocked, m.audience, func(f *store.Filter) error {
		candidates, sentences, isNew = nil, nil, addsTo(r, f.State(r.ID))
		for _, p := range f.Earlier(r.Fact, new(r.Passage())) {
			for _, s := range f.Read(&p).Sentences {
				hasRoom := len(candidates) < m.store.Machine.Judge.Candidates && r.Type != archive.Proposal
				if hasRoom && s.MayBeCorrectedBy(r.Fact) && f.Holds(s) {
					candidates = append(candidates, judge.Candidate{ID: recall.Quote(&p, text.Span{}).ID, Text: s.Text()})
					sentences = append(sentences, s)
				}
			}
		}
		return nil
	})
	if err != nil || !isNew {
		return v, err
	}
	review, failure := m.store.Judge().Review(ctx, r.Quote, candidates)
	switch {
	case failure != nil:
		r.Review = "not judged: " + failure.Error()
	case review.Doubtful:
		r.Review = "may not be worth keeping"
	case review.Unsure:
		r.Review = "may supersede another memory"
	}
	if review.Supersedes >= 0 {
		v.replaces = &sentences[review.Supersedes]
	}
	v.answered = failure == nil
	return v, nil
}
