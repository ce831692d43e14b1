package memfs

import (
	"maps"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/recall"
)

// A subject is what an id names: a record, or the copies of a passage that was a hit.
type subject struct {
	record   string
	passages []archive.Passage
}

// resolve takes a whole id or a unique prefix of one, with or without its "mem-".
func (v *view) resolve(id string) (subject, error) {
	id = strings.TrimSpace(id)
	if state, ok := v.ledger.State(id); ok && state.Status != consolidate.Purged {
		return subject{record: id}, nil
	}
	prefix := strings.ToLower(id)
	if strings.TrimPrefix(prefix, "mem-") == "" {
		return subject{}, hint("`memfs list` and `memfs search` show ids", "the id is missing")
	}
	found := map[string]subject{}
	if prefix[0] == 'p' {
		passages, err := v.ix.WithSum(func(sum uint64) bool { return recall.HasPassageID(sum, prefix) })
		if err != nil {
			return subject{}, err
		}
		c := v.forPeople()
		for _, p := range passages {
			if key := recall.PassageID(p.Sum()); p.Record == nil && p.Text != "" && c.Admit(&p) {
				found[key] = subject{passages: append(found[key].passages, p)}
			}
		}
	} else {
		for p := range v.passages(archive.IsLedger) {
			if r := p.Record; r != nil && (strings.HasPrefix(r.ID, prefix) || strings.HasPrefix(r.ID, "mem-"+prefix) || strings.EqualFold(r.SourceID, "import:"+id)) && len(found) < 5 {
				if state, ok := v.ledger.State(r.ID); ok && state.Status != consolidate.Purged {
					found[r.ID] = subject{record: r.ID}
				}
			}
		}
	}
	ids := slices.Sorted(maps.Keys(found))
	switch len(ids) {
	case 0:
		return subject{}, hint("`memfs list --all` and `memfs search` show ids", "no record or passage has the id %s", id)
	case 1:
		return found[ids[0]], nil
	}
	return subject{}, hint("give more of it", "%s is the start of several ids: %s", id, strings.Join(ids[:min(len(ids), 5)], ", "))
}

// statesOf returns the records that an id names. A passage's sentences get records if they have none.
func (v *view) statesOf(pass *consolidate.Pass, id string) (states []consolidate.State, err error) {
	named, err := v.resolve(id)
	ids := []string{named.record}
	for _, p := range named.passages {
		if p.Role == archive.Tool {
			return nil, hint("it is never recalled; `memfs purge` removes it", "%s is a tool's output", id)
		}
		for _, r := range pass.RecordAll(pass.Voices.Read(&p)) {
			v.sources[r.Occurrence], ids = sourceIn(p, r.Occurrence), append(ids, r.ID)
		}
	}
	for i, id := range ids {
		if state, ok := v.ledger.State(id); ok && slices.Index(ids, id) == i {
			states = append(states, state)
		}
	}
	if err == nil && len(states) == 0 {
		err = hint("nothing can bring it back", "%s was purged", id)
	}
	return states, err
}
