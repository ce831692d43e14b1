package memfs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
)

// ConsolidateOptions modifies a run.
type ConsolidateOptions struct {
	// DryRun reports what would change, and writes nothing to the folder.
	DryRun bool
}

// A Consolidation is what a run changed in the ledger.
type Consolidation struct {
	Added []*archive.Record `json:"added"`
	// Links are the corrections and conflicts that were found.
	Links []*archive.Event `json:"links"`
	// Dropped are the derived records whose words have left the folder.
	Dropped []*archive.Record `json:"dropped"`
	// Scrubbed are this machine's files from which purged text was removed.
	Scrubbed []string `json:"scrubbed"`
}

// Consolidate turns what is new in the folder into quoted records, and links corrections to what they correct.
// A run that finds nothing new writes nothing.
func (m *Memory) Consolidate(ctx context.Context, options ConsolidateOptions) (Consolidation, error) {
	result := Consolidation{[]*archive.Record{}, []*archive.Event{}, []*archive.Record{}, []string{}}
	if err := m.checkWritable(); err != nil && !options.DryRun {
		return result, err
	}
	unlock, err := archive.Lock(ctx, m.statePath("consolidate.lock"))
	if err != nil {
		return result, writeFailure(err)
	}
	defer unlock()
	_, err = m.look(ctx, complete, func(v *view) error {
		if !options.DryRun {
			if err := v.updateSkills(ctx, Event{}); err != nil {
				return err
			}
		}
		if done, _ := os.ReadFile(m.cachePath("consolidated")); string(done) == v.fingerprint() {
			return nil
		}
		return v.consolidate(ctx, options, &result)
	})
	return result, err
}

func (v *view) fingerprint() string { return fmt.Sprint(v.ix.Fingerprint(), v.m.Settings.UserNames) }

// othersDone is the cache file that holds othersFingerprint as of the last complete run.
const othersDone = "others-consolidated"

// othersFingerprint stands for the text that was not consolidated as it was written: all but the ledgers and our own logs.
func (v *view) othersFingerprint(w archive.Writer) string {
	var sum uint64
	for _, s := range v.ix.Stretches() {
		if !archive.IsLedger(s.Path) && !w.Owns(s.Path) {
			sum += s.Identity
		}
	}
	return fmt.Sprint(sum, v.m.Settings.UserNames)
}

// consolidateOthers gives every saying its row. It spares a run, which reads the whole ledger, if only memfs has written since the last.
func (m *Memory) consolidateOthers(ctx context.Context) error {
	w, err := m.writer()
	if err != nil {
		return writeFailure(err)
	}
	done, _ := os.ReadFile(m.cachePath(othersDone))
	current := false
	if _, err = m.look(ctx, complete, func(v *view) error { current = string(done) == v.othersFingerprint(w); return nil }); err == nil && !current {
		_, err = m.Consolidate(ctx, ConsolidateOptions{})
	}
	return err
}

func (v *view) consolidate(ctx context.Context, options ConsolidateOptions, result *Consolidation) error {
	m, cache := v.m, v.m.loadSayings()
	w, err := m.writer()
	if err != nil && !options.DryRun {
		return writeFailure(err)
	}
	stored := v.surveyLedger(w)
	pass := v.newPass()
	// Every row was just read, so a saying that has none needs no lookup. Which words are gone is not known until the end.
	v.ledger.Known, v.ledger.Stands = func(occurrence string) bool { return stored.occurrences[occurrence] }, nil
	cache.refresh(v, func(c *chunkSayings) bool { return !c.Taken || stored.lacksAny(c) }, func(chunks [][]*consolidate.Reading) { v.takeInOrder(pass, chunks) })
	places, unsure := cache.places(v), v.unsureFiles()
	gone := map[string]bool{}
	for _, r := range stored.ownDerived {
		if _, stands := places[r.Occurrence]; !stands && !unsure[sourcePath(r)] && !gone[r.Occurrence] {
			gone[r.Occurrence], result.Dropped = true, append(result.Dropped, r)
		}
	}
	result.Added, result.Links = append(result.Added, pass.Records...), append(result.Links, pass.Events...)
	if err := cmp.Or(v.err, ctx.Err()); options.DryRun || err != nil {
		return err
	}
	if err := m.commit(ctx, pass); err != nil {
		return err
	}
	// An older copy of one of our logs can bring back text that was scrubbed before.
	returned := slices.ContainsFunc(stored.purged, func(occurrence string) bool { return w.Owns(places[occurrence].path) })
	if len(gone) > 0 || stored.purges != cache.Purges || returned {
		if result.Scrubbed, err = v.scrub(ctx, gone, false); err != nil {
			return err
		}
	}
	cache.Purges = stored.purges
	saveCache(m.cachePath("sayings"), cache)
	return v.markDone(ctx, cache, w)
}

// markDone indexes the rows just written, so that no prompt has to, and notes that nothing else is new.
func (v *view) markDone(ctx context.Context, cache *sayings, w archive.Writer) error {
	_, err := v.m.look(ctx, complete, func(after *view) error {
		for _, s := range after.ix.Stretches() {
			if _, seen := cache.Chunks[s.Identity]; !seen && (!archive.IsLedger(s.Path) || !w.Owns(s.Path)) {
				return nil
			}
		}
		_ = archive.WriteCache(v.m.cachePath("consolidated"), []byte(after.fingerprint())) // without it the next run only looks again
		_ = archive.WriteCache(v.m.cachePath(othersDone), []byte(after.othersFingerprint(w)))
		return nil
	})
	return err
}

// takeInOrder goes by date, so that a chain of corrections is followed in the order in which it was made.
func (v *view) takeInOrder(pass *consolidate.Pass, chunks [][]*consolidate.Reading) {
	type step struct{ reading, previous *consolidate.Reading }
	var steps []step
	for _, readings := range chunks {
		var previous *consolidate.Reading
		for _, r := range readings {
			if v.inRetiredForeignSection(r.Passage()) {
				continue
			}
			if steps = append(steps, step{reading: r}); r.Follows(previous) {
				steps[len(steps)-1].previous = previous
			}
			if role := r.Passage().Role; role != archive.Assistant && role != archive.Tool {
				previous = r
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int {
		first, second := a.reading.Passage().Time, b.reading.Passage().Time
		return cmp.Or(cmp.Compare(first.Day, second.Day), cmp.Compare(first.Clock, second.Clock))
	})
	for _, s := range steps {
		pass.Take(s.reading, func() *consolidate.Reading { return s.previous })
	}
}

// A ledgerSurvey is what a run needs to know of all rows.
type ledgerSurvey struct {
	// occurrences are those that have a record, or a purge.
	occurrences map[string]bool
	ownDerived  []*archive.Record
	// purges stands for all tombstones, and purged are the occurrences that they name.
	purges string
	purged []string
}

func (v *view) surveyLedger(w archive.Writer) ledgerSurvey {
	s := ledgerSurvey{occurrences: map[string]bool{}}
	purges := map[string]bool{}
	for p := range v.passages(archive.IsLedger) {
		switch {
		case p.Record != nil:
			if s.occurrences[p.Record.Occurrence] = true; p.Record.Origin == archive.Derived && w.Name != "" && w.Owns(p.Path) {
				s.ownDerived = append(s.ownDerived, p.Record)
			}
		case p.Event != nil:
			for _, occurrence := range p.Event.Occurrences {
				s.occurrences[occurrence] = s.occurrences[occurrence] || p.Event.Kind == archive.Purge
			}
			if p.Event.Kind == archive.Purge {
				purges[p.Event.ID], s.purged = true, append(s.purged, p.Event.Occurrences...)
			}
		}
	}
	if len(purges) > 0 {
		s.purges = consolidate.Digest(16, slices.Sorted(maps.Keys(purges))...)
	}
	return s
}

func (s ledgerSurvey) lacksAny(c *chunkSayings) bool {
	for i, occurrence := range c.Occurrences {
		if c.Lasting[i] && !s.occurrences[occurrence] {
			return true
		}
	}
	return false
}

// unsureFiles are those that cannot be read just now, or have changed since the scan. Their words may well be there.
func (v *view) unsureFiles() map[string]bool {
	files := map[string]bool{}
	listing, _ := v.m.folder.Scan() // it has just worked
	indexed := v.ix.Files()
	for _, file := range listing.Files {
		at, found := slices.BinarySearchFunc(indexed, file.Path, func(f archive.File, path string) int { return cmp.Compare(f.Path, path) })
		files[file.Path] = !found || indexed[at].Stamp != file.Stamp
	}
	for _, problem := range v.ix.Problems() {
		files[problem.Path] = files[problem.Path] || problem.Line == 0
	}
	return files
}

func sourcePath(r *archive.Record) string {
	return r.SourceID[:max(strings.LastIndexByte(r.SourceID, ':'), 0)]
}
