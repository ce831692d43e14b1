package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/project"
	"memfs/internal/text"
	"memfs/recall/index"
)

// A Consolidation is what a run changed in the ledger.
type Consolidation struct {
	Added []*archive.Record `json:"added"`
	// Links are the corrections and conflicts that were found.
	Links []*archive.Event `json:"links"`
	// Undone are the first release's links that would not be made today.
	Undone []*archive.Event `json:"undone"`
	// Dropped are the derived records whose words have left the folder, or that would not be made today.
	Dropped []*archive.Record `json:"dropped"`
	// Scrubbed are this machine's files from which purged text was removed.
	Scrubbed []string `json:"scrubbed"`
}

// A run is what one consolidation has worked out, before any of it is written.
type run struct {
	*Draft
	writer  archive.Writer
	summary *summary
	changed bool
	// The rows of what is dropped are removed, and those of what is unlisted stay.
	dropped, unlisted []*archive.Record
	undone            []*archive.Event
	// toScrub are the logs that may hold purged text or dropped rows. With allLogs, any may.
	toScrub map[string]bool
	allLogs bool
}

// Consolidate turns what is new in the folder into rows, drops the rows whose words are gone, and carries out
// the purges that have arrived. A run that finds nothing new writes nothing.
func (s *Store) Consolidate(ctx context.Context, dryRun bool) (Consolidation, error) {
	result := Consolidation{[]*archive.Record{}, []*archive.Event{}, []*archive.Event{}, []*archive.Record{}, []string{}}
	w, err := s.Writer()
	if err != nil && !dryRun {
		return result, err
	}
	unlock, err := s.State.Lock(ctx, "consolidate")
	if err != nil {
		return result, err
	}
	defer unlock()
	places, err := project.Places()
	if err != nil {
		return result, err
	}
	r, err := Get(ctx, s, Person, func(f *Filter) (*run, error) {
		r := &run{Draft: f.Draft(Replayed), writer: w, summary: s.loadSummary(), toScrub: map[string]bool{}}
		for _, folder := range slices.Sorted(maps.Keys(places)) {
			r.LinkFormer(places[folder])
		}
		r.plan()
		return r, ctx.Err()
	})
	if err != nil || !r.changed {
		return result, err
	}
	result.Added, result.Dropped = append(result.Added, r.NewRecords...), append(append(result.Dropped, r.dropped...), r.unlisted...)
	result.Undone = append(result.Undone, r.undone...)
	for _, e := range r.NewEvents {
		if e.By != "" {
			result.Links = append(result.Links, e)
		}
	}
	if dryRun {
		return result, nil
	}
	if err := s.Commit(ctx, r.Draft); err != nil {
		return result, err
	}
	if r.allLogs || len(r.toScrub) > 0 {
		wanted := func(log string) bool { return r.allLogs || r.toScrub[log] }
		if result.Scrubbed, err = s.scrub(ctx, wanted, r.dropped, false); err != nil {
			return result, err
		}
	}
	s.saveSummary(r.summary)
	_, err = s.Refresh(ctx, Complete) // so that no prompt has to index the new rows
	return result, err
}

// CatchUp gives rows to what is new, as a verb needs before it acts on records. Where that is little, it leaves the rest
// of a consolidation, which costs as much as the folder is large, to the next one.
func (s *Store) CatchUp(ctx context.Context) error {
	const little = 128 << 10
	head, rest := s.openSummary()
	isLittle := false
	err := s.Change(ctx, Complete, Person, func(d *Draft) error {
		size := 0
		due := slices.DeleteFunc(d.Index.Chunks(), func(c index.Chunk) bool {
			_, isTaken := slices.BinarySearch(head.Taken, c.Identity)
			return isTaken || archive.IsLedger(c.Path)
		})
		for _, c := range due {
			size += c.Size
		}
		if isLittle = rest != nil && size <= little; isLittle {
			d.summarize(&summary{Chunks: map[uint64]*chunkSummary{}}, due, d.takeInOrder)
		}
		return nil
	})
	if err == nil && !isLittle {
		_, err = s.Consolidate(ctx, false)
	}
	return err
}

func (r *run) plan() {
	// From this much new text on, reading the whole ledger is quicker than a lookup for each sentence.
	const much = 1 << 20
	var ledgers, texts, unreadLedgers, due []index.Chunk
	chunks := r.Index.Chunks()
	r.changed = r.summary.keepOnly(chunks) || len(r.NewEvents) > 0
	for _, c := range chunks {
		known := r.summary.Chunks[c.Identity]
		r.changed = r.changed || known == nil || !known.Taken && !archive.IsLedger(c.Path)
		if !archive.IsLedger(c.Path) {
			texts = append(texts, c)
			continue
		}
		ledgers = append(ledgers, c)
		if known == nil {
			unreadLedgers = append(unreadLedgers, c)
		}
	}
	if !r.changed {
		return
	}
	r.summarize(r.summary, unreadLedgers, nil)
	if r.Err() != nil {
		return
	}
	stored, size := r.keysIn(ledgers), 0
	for _, c := range texts {
		if known := r.summary.Chunks[c.Identity]; known == nil || !known.Taken || known.lacksRows(stored) {
			due, size = append(due, c), size+c.Size
		}
	}
	if size >= much {
		r.LoadLedger()
	}
	r.summarize(r.summary, due, r.takeInOrder)
	r.locate(r.summary, texts, func(key text.Term) bool { return stored[key] || r.drafted[key] != nil })
	if slices.ContainsFunc(unreadLedgers, func(c index.Chunk) bool { return r.summary.Chunks[c.Identity].Unweighed }) {
		r.review()
	}
	r.dropJunk(ledgers)
	r.findDropped(ledgers)
	r.findPurged(slices.Concat(due, unreadLedgers))
}

func (r *run) keysIn(chunks []index.Chunk) map[text.Term]bool {
	keys := map[text.Term]bool{}
	for _, c := range chunks {
		for _, key := range r.summary.Chunks[c.Identity].Keys {
			keys[key] = true
		}
	}
	return keys
}

// lacksRows notices rows that were lost, as when an older copy overwrote the ledger.
func (c *chunkSummary) lacksRows(stored map[text.Term]bool) bool {
	for i, key := range c.Keys {
		if c.Derived[i] && !stored[key] {
			return true
		}
	}
	return false
}

// findDropped finds this writer's derived rows whose words are gone. Those of a file that cannot be read may not be.
func (r *run) findDropped(ledgers []index.Chunk) {
	spared := map[string]bool{}
	for _, problem := range r.Index.Problems() {
		spared[problem.Path] = spared[problem.Path] || problem.Line == 0
	}
	for _, c := range ledgers {
		known := r.summary.Chunks[c.Identity]
		for i, key := range known.Keys {
			if _, stands := r.places[key]; stands || !known.Derived[i] || !r.writer.Owns(c.Path) {
				continue
			}
			row := cmp.Or(r.Rows(key)...)
			if row == nil {
				continue
			}
			if path, _ := row.FirstPlace(); !spared[path] && !r.stands(row) {
				r.dropped = append(r.dropped, row)
				r.toScrub[c.Path] = true
			}
		}
	}
}

// findPurged looks everywhere after a new purge. Otherwise only new chunks can hold purged text, from an older copy.
func (r *run) findPurged(chunks []index.Chunk) {
	var ids []string
	for _, e := range r.ledger.Events(archive.EventKey(archive.Purge)) {
		ids = append(ids, e.ID)
	}
	if len(ids) == 0 {
		return
	}
	purges := consolidate.Digest(16, consolidate.Union(nil, ids)...)
	r.allLogs, r.summary.Purges = purges != r.summary.Purges, purges
	mayRewrite, err := r.store.Rewritable(false)
	r.Fail(err)
	for _, c := range chunks {
		if !r.allLogs && mayRewrite(c.Path) {
			data, err := r.Index.Text(c)
			r.Fail(err)
			r.toScrub[c.Path] = r.toScrub[c.Path] || string(r.Scrubbed(c.Path, []byte(data))) != data
		}
	}
	maps.DeleteFunc(r.toScrub, func(_ string, needed bool) bool { return !needed })
}
