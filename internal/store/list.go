package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/dates"
	"memfs/recall/index"
)

// The standings that are no status. Current is active and not over.
const (
	Current    = "current"
	Pinned     = "pinned"
	InConflict = "conflict"
)

// A RecordFilter narrows the records. An empty field lets all through.
type RecordFilter struct {
	// Standing is a status, Current, Pinned or InConflict.
	Standing  string
	Type, Tag string
	// Words must stand in the quote, in any letter case.
	Words string
	// Scopes, if set, are the only ones. "" is the global one.
	Scopes []string
}

// Accepts reports whether a record passes.
func (w RecordFilter) Accepts(r *Record) bool {
	stands := w.Standing == "" || w.Standing == r.Status
	switch isActive := r.Status == consolidate.Active; w.Standing {
	case Current:
		stands = isActive && r.Ended == ""
	case Pinned:
		stands = isActive && r.Pinned
	case InConflict:
		stands = len(r.Conflicts) > 0
	}
	return stands && (w.Type == "" || r.Type == w.Type) && (w.Tag == "" || slices.Contains(r.Tags, w.Tag)) &&
		w.holdsWords(r.Quote) && (w.Scopes == nil || slices.ContainsFunc(w.Scopes, func(s string) bool { return strings.EqualFold(s, r.Project) }))
}

func (w RecordFilter) holdsWords(quote string) bool {
	return w.Words == "" || strings.Contains(strings.ToLower(quote), strings.ToLower(w.Words))
}

// A RecordPage is some records, the last said first. Next is where the following page starts, or 0.
type RecordPage struct {
	Items []Record `json:"items"`
	Next  int      `json:"next"`
	// Total counts those of all pages. Of very many it IsRough: it goes by the index, and not by folding each.
	Total   int  `json:"total"`
	IsRough bool `json:"rough"`
}

// A listed is a record as the index knows it.
type listed struct {
	sum    uint64
	time   dates.Stamp
	number int32
	rows   int32
	// isDoubtful is set if it is unlikely to pass, and so is not counted.
	isDoubtful bool
}

// Latest returns a page of records. The index picks and orders them, so that only those shown are folded.
func (f *Filter) Latest(wanted RecordFilter, from, limit int) RecordPage {
	const mostFolded, worthLocating = 200, 1000
	all := f.listed(wanted)
	page := RecordPage{Items: []Record{}, IsRough: len(all) > mostFolded}
	if min(limit, len(all)) >= worthLocating {
		f.locateAll()
		f.LoadLedger()
	}
	for at, next := range all {
		isOnPage := at >= from && page.Next == 0
		if !isOnPage && page.IsRough {
			if !next.isDoubtful {
				page.Total++
			}
			continue
		}
		r, ok := f.recordAt(int(next.number))
		if !ok || !wanted.Accepts(&r) {
			continue
		}
		if page.Total++; isOnPage && len(page.Items) < limit {
			page.Items = append(page.Items, r)
		} else if isOnPage {
			page.Next = at
		}
	}
	page.IsRough = page.IsRough && (from > 0 || page.Next > 0)
	return page
}

func (f *Filter) recordAt(number int) (Record, bool) {
	for p := range f.Numbered(slices.All([]int{number})) {
		r, ok := f.Record(p.Record.ID)
		return r, ok && !f.isUnlisted(&r.State)
	}
	return Record{}, false
}

// listed returns every record that may pass, the last said first.
func (f *Filter) listed(wanted RecordFilter) []listed {
	isWanted := f.rowTest(wanted)
	var unweighed []int
	if f.isUpgraded() {
		unweighed = slices.Sorted(slices.Values(f.Numbers(0, archive.TypeKey(archive.Unweighed))))
	}
	var all []listed
	places := map[uint64]int32{}
	f.Fail(f.Index.EachDoc(archive.TypeKey(""), 0, func(number int, d *index.Doc) {
		if !isWanted(number, d) {
			return
		}
		_, isOld := slices.BinarySearch(unweighed, number)
		at, known := places[d.Sum]
		if !known {
			at, places[d.Sum] = int32(len(all)), int32(len(all))
			all = append(all, listed{sum: d.Sum, number: int32(number), isDoubtful: true})
		}
		r := &all[at]
		if r.rows, r.isDoubtful = r.rows+1, r.isDoubtful && isOld; d.Time.Compare(r.time) >= 0 {
			r.time, r.number = d.Time, int32(number)
		}
	}))
	all = f.standing(all, wanted.Standing)
	slices.Reverse(all) // most are in order already
	slices.SortFunc(all, func(a, b listed) int { return cmp.Or(b.time.Compare(a.time), cmp.Compare(b.number, a.number)) })
	return all
}

// rowTest returns what a row must pass for its record to be worth folding.
func (f *Filter) rowTest(wanted RecordFilter) func(number int, d *index.Doc) bool {
	var typed []int
	isTyped := slices.Contains(archive.Types(), wanted.Type)
	if isTyped {
		typed = f.Numbers(0, archive.TypeKey(wanted.Type))
	}
	if wanted.Type == archive.Decision { // which a proposal becomes when it is accepted
		for _, id := range f.Marked(archive.Accept) {
			typed = append(typed, f.Numbers(0, archive.RecordKey(id))...)
		}
	}
	slices.Sort(typed)
	holding := f.holding(wanted)
	var scopes []uint32
	for _, name := range wanted.Scopes {
		scopes = append(scopes, index.ProjectHash(name))
	}
	return func(number int, d *index.Doc) bool {
		_, hasType := slices.BinarySearch(typed, number)
		inScope := f.MaySee(d) && (scopes == nil || slices.Contains(scopes, d.Project))
		return inScope && (hasType || !isTyped) && (holding == nil || holding[d.Sum])
	}
}

// holding returns the sums of the records with a row that has the words and the tag, or nil if neither is asked for.
func (f *Filter) holding(wanted RecordFilter) map[uint64]bool {
	if wanted.Words == "" && wanted.Tag == "" {
		return nil
	}
	inChunk := func(c archive.Chunk) (sums []uint64) {
		for row := range strings.Lines(c.Data) {
			if wanted.holdsWords(gjson.Get(row, "quote").Str) && (wanted.Tag == "" || gjson.Get(row, "tags").Exists()) {
				sums = append(sums, archive.RecordSum(gjson.Get(row, "id").Str))
			}
		}
		return sums
	}
	sums := map[uint64]bool{}
	ledgers := slices.DeleteFunc(f.Index.Chunks(), func(c index.Chunk) bool { return !archive.IsLedger(c.Path) })
	for batch := range inBatches(f.Snapshot, ledgers, inChunk) {
		for _, sum := range slices.Concat(batch...) {
			sums[sum] = true
		}
	}
	return sums
}

// standing keeps the records that may have a standing, by the events that name them.
func (f *Filter) standing(all []listed, standing string) []listed {
	kind, needsEvent := map[string]string{
		Pinned: archive.Pin, InConflict: archive.Conflict, consolidate.Forgotten: archive.Forget, consolidate.Superseded: archive.Supersede,
	}[standing]
	switch {
	case needsEvent:
		named := f.named(kind)
		// A proposal goes with its reply, and dsh-memory-core's rows have a status of their own.
		for _, row := range slices.Concat(f.Rows(archive.TypeKey(archive.Proposal)), f.Rows(archive.CoreKey())) {
			if sum := archive.RecordSum(row.ID); kind != archive.Pin && kind != archive.Conflict && named[sum] == 0 {
				named[sum] = -1
			}
		}
		for i := range all {
			all[i].isDoubtful = named[all[i].sum] < 0
		}
		return slices.DeleteFunc(all, func(r listed) bool { return named[r.sum] == 0 })
	case standing != "":
		forgotten, superseded := f.named(archive.Forget), f.named(archive.Supersede)
		for i, r := range all {
			all[i].isDoubtful = r.isDoubtful || max(superseded[r.sum], forgotten[r.sum]) >= r.rows
		}
		// An event names the replies too, so its count says little of a record that was said again.
		return slices.DeleteFunc(all, func(r listed) bool { return r.rows == 1 && forgotten[r.sum] > 0 })
	}
	return all
}

// named returns, for each record that an event of some kind still names, the most occurrences that one does, and at least 1.
func (f *Filter) named(kind string) map[uint64]int32 {
	undone, named := map[string]bool{}, map[uint64]int32{}
	for _, row := range f.rowsOf(archive.EventKey(archive.Restore)) {
		for _, id := range row.Event.Undoes {
			undone[id] = true
		}
	}
	for _, row := range f.rowsOf(archive.EventKey(kind)) {
		e := row.Event
		if undone[e.ID] {
			continue
		}
		sum := archive.RecordSum(e.Record)
		named[sum] = max(named[sum], int32(len(e.Occurrences)), 1)
		if kind == archive.Conflict {
			named[archive.RecordSum(e.By)] = 1
		}
	}
	return named
}
