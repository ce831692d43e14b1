package browse

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/internal/advice"
	"memfs/internal/dates"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/recall/index"
)

// The kinds of passage on the timeline.
const (
	DiaryKind        = "diary"
	ConversationKind = "conversation"
	NoteKind         = "note"
	ToolKind         = "tool"
)

// A TimelineFilter narrows the timeline, which holds every dated passage. An empty field lets all through,
// but tools' output is shown only when it is asked for.
type TimelineFilter struct{ Project, Speaker, Kind string }

// Activity is how much was written when, and by what it can be filtered.
type Activity struct {
	// Days counts the passages that pass the filter, by year-month-day.
	Days map[string]int `json:"days"`
	// Projects and Speakers are the commonest, whatever the filter.
	Projects []string `json:"projects"`
	Speakers []string `json:"speakers"`
}

// A facet is all that a filter can tell passages apart by.
type facet struct {
	day              dates.Day
	project, speaker uint32
	kind             string
}

// A tally counts the passages of a chunk that share a facet, and says where in it the first is.
type tally struct {
	facet
	count, first int32
}

func fileKind(path string) string {
	switch {
	case archive.IsLog(path):
		return ConversationKind
	case archive.IsDiary(path):
		return DiaryKind
	}
	return NoteKind
}

func kindOf(fileKind string, role archive.Role) string {
	switch {
	case role == archive.Tool:
		return ToolKind
	case role != archive.NoRole && fileKind == NoteKind:
		return ConversationKind
	}
	return fileKind
}

func facetOf(d *index.Doc, fileKind string) facet {
	return facet{d.Time.Day, d.Project, d.Speaker, kindOf(fileKind, d.Role)}
}

func (f TimelineFilter) matcher() func(facet) bool {
	project, speaker := index.ProjectHash(f.Project), index.SpeakerNamed(text.Tokens(f.Speaker))
	return func(x facet) bool {
		return x.day != 0 && (f.Project == "" || x.project == project) && (f.Speaker == "" || speaker != 0 && x.speaker == speaker) &&
			(x.kind == f.Kind || f.Kind == "" && x.kind != ToolKind)
	}
}

// tallied returns the tallies of each chunk, counting only the chunks that are new.
func (c *Catalog) tallied(ix *index.Index) ([][]tally, error) {
	byChunk, live := make([][]tally, ix.ChunkCount()), make(map[uint64][]tally, ix.ChunkCount())
	for chunk := range byChunk {
		s := ix.Chunk(chunk)
		tallies, known := c.tallies[s.Identity]
		if !known && !archive.IsLedger(s.Path) {
			docs, err := ix.Docs(chunk)
			if err != nil {
				return nil, err
			}
			tallies = tallyDocs(docs, fileKind(s.Path))
		}
		byChunk[chunk], live[s.Identity] = tallies, tallies
	}
	c.tallies = live
	return byChunk, nil
}

func tallyDocs(docs []index.Doc, fileKind string) (tallies []tally) {
	places := map[facet]int{}
	for i := range docs {
		f := facetOf(&docs[i], fileKind)
		at, known := places[f]
		if !known {
			at, places[f], tallies = len(tallies), len(tallies), append(tallies, tally{facet: f, first: int32(i)})
		}
		tallies[at].count++
	}
	return tallies
}

func countDays(byChunk [][]tally, matches func(facet) bool) map[dates.Day]int {
	days := map[dates.Day]int{}
	for _, tallies := range byChunk {
		for _, t := range tallies {
			if matches(t.facet) {
				days[t.day] += int(t.count)
			}
		}
	}
	return days
}

// Activity returns the calendar of the timeline.
func (c *Catalog) Activity(ctx context.Context, filter TimelineFilter) (a Activity, err error) {
	const mostProjects, mostSpeakers = 200, 40
	err = c.store.Read(ctx, store.Complete, store.Person, func(f *store.Filter) error {
		byChunk, err := c.tallied(f.Index)
		a = Activity{Days: map[string]int{}}
		for day, count := range countDays(byChunk, filter.matcher()) {
			a.Days[day.String()] = count
		}
		a.Projects = commonest(f, byChunk, mostProjects, func(f facet) uint32 { return f.project }, func(p archive.Passage) string { return p.Project })
		a.Speakers = commonest(f, byChunk, mostSpeakers, func(f facet) uint32 {
			if f.day == 0 || f.kind == ToolKind {
				return 0
			}
			return f.speaker
		}, func(p archive.Passage) string { return p.Speaker })
		return err
	})
	return a, err
}

// commonest names the commonest values of a key. The index has only their hashes, so one passage of each is read.
func commonest(f *store.Filter, byChunk [][]tally, limit int, key func(facet) uint32, name func(archive.Passage) string) []string {
	counts, samples := map[uint32]int32{}, map[uint32]int{}
	for chunk, tallies := range byChunk {
		for _, t := range tallies {
			if k := key(t.facet); k != 0 {
				counts[k], samples[k] = counts[k]+t.count, f.Index.Range(chunk).Start+int(t.first)
			}
		}
	}
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	names := []string{}
	for _, k := range keys[:min(limit, len(keys))] {
		if p := numbered(f, samples[k]); f.Admit(&p) {
			names = append(names, name(p))
		}
	}
	return names
}

// Timeline returns dated passages, the latest first, starting with the day until (year-month-day) if that is set.
func (c *Catalog) Timeline(ctx context.Context, filter TimelineFilter, until string, window Window) (page Page[Passage], err error) {
	last, matches := dates.ParseStamp(until).Day, filter.matcher()
	if until != "" && last == 0 {
		return page, advice.Errorf("write it as year-month-day", "%q is not a date", until)
	}
	err = c.store.Read(ctx, store.Complete, store.Person, func(f *store.Filter) error {
		byChunk, err := c.tallied(f.Index)
		if err != nil {
			return err
		}
		page = Page[Passage]{Items: []Passage{}}
		days := countDays(byChunk, func(f facet) bool { return matches(f) && (last == 0 || f.day <= last) })
		position := 0
		for _, day := range slices.Backward(slices.Sorted(maps.Keys(days))) {
			if position+days[day] <= window.From {
				position += days[day]
				continue
			}
			moments, err := momentsOf(f.Index, byChunk, func(f facet) bool { return f.day == day && matches(f) })
			if err != nil {
				return err
			}
			for _, next := range moments {
				if len(page.Items) == window.Limit {
					page.Next = position
					return nil
				}
				position++
				if position <= window.From || next.copied {
					continue
				}
				if p, ok := present(f, numbered(f, next.number)); ok {
					page.Items = append(page.Items, p)
				}
			}
		}
		return nil
	})
	return page, err
}

// A moment is a passage's place in time.
type moment struct {
	day        dates.Day
	clock      int32
	order, sum uint64
	number     int
	// copied is set when a sync tool's conflict copy repeats what the original has.
	copied bool
}

// momentsOf returns the wanted passages of one day, the latest first.
func momentsOf(ix *index.Index, byChunk [][]tally, wanted func(facet) bool) (moments []moment, err error) {
	originals := map[uint64]bool{}
	for chunk, tallies := range byChunk {
		if !slices.ContainsFunc(tallies, func(t tally) bool { return wanted(t.facet) }) {
			continue
		}
		docs, err := ix.Docs(chunk)
		if err != nil {
			return nil, err
		}
		path, r := ix.Chunk(chunk).Path, ix.Range(chunk)
		kind, inCopy := fileKind(path), archive.IsConflictCopy(strings.ToLower(path))
		for i := range docs {
			if d := &docs[i]; wanted(facetOf(d, kind)) {
				moments = append(moments, moment{d.Time.Day, d.Time.Clock, r.Order, d.Sum, r.Start + i, inCopy})
				originals[d.Sum] = originals[d.Sum] || !inCopy
			}
		}
	}
	for i := range moments {
		moments[i].copied = moments[i].copied && originals[moments[i].sum]
	}
	slices.SortFunc(moments, func(a, b moment) int { return earlierFirst(b, a) })
	return moments, nil
}

func earlierFirst(a, b moment) int {
	return cmp.Or(cmp.Compare(a.day, b.day), cmp.Compare(a.clock, b.clock), cmp.Compare(a.order, b.order), a.number-b.number)
}
