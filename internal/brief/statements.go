package brief

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/protocol"
	"memfs/recall"
)

// shortID is enough for a tool, and costs a third of the whole.
func shortID(id string) string { return text.Cut(strings.TrimPrefix(id, "mem-"), 6) }

func recordItem(section string, hit recall.Hit, language string) Item {
	const longest = 600
	r := hit.Records[0]
	line := protocol.Item{Text: shortened(hit.Text, longest), Conditions: r.Conditions, Meant: hit.Meant, Ended: hit.Ended}
	line.About = []string{strings.TrimSpace(hit.Passage.Time.Day.String() + " " + shortID(r.ID))}
	if r.Wording != "" {
		line.About = append(line.About, protocol.Phrase("wording", language))
	}
	for _, id := range hit.Conflicts {
		line.Conflicts = append(line.Conflicts, shortID(id))
	}
	known := consolidate.Known{Record: r.ID, Gist: consolidate.GistOf(hit.Text)}
	return Item{ID: r.ID, Section: section, Text: hit.Text, Shown: []string{r.ID}, Known: []consolidate.Known{known}, line: line}
}

// sectionOf returns where a record belongs, and usual if nothing sets it apart.
func (c *composer) sectionOf(hit recall.Hit, usual string) string {
	r := hit.Records[0]
	switch isInstruction := r.IsInstruction() && c.IsUsersRecord(r) && (usual == protocol.Pinned || c.isSureRule(r)); {
	case isInstruction && c.MayInstruct(&hit.Passage):
		return protocol.Instructions
	case isInstruction:
		return protocol.Unvouched
	case usual != "":
		return usual
	case r.Project == "":
		return protocol.User
	}
	return protocol.Project
}

// isSureRule keeps what was perhaps meant for one task from being given as a thing to follow.
func (c *composer) isSureRule(r *archive.Record) bool {
	const sure = 4
	return r.Weight() >= sure || c.Times(r.ID) > 1 || slices.Contains(c.Marked(archive.Keep), r.ID)
}

// groupOf returns a record after what may have changed it and what contradicts it, since it must not come alone.
func (c *composer) groupOf(hit recall.Hit, usual string) (group []Item) {
	item := recordItem(c.sectionOf(hit, usual), hit, c.language)
	others := c.Later(hit)
	if len(others) > 0 {
		item.line.Later = shortID(others[0].ID)
	}
	for _, id := range hit.Conflicts {
		if rival, ok := c.ShowRecord(id); ok && !slices.ContainsFunc(others, rival.Repeats) {
			others = append(others, rival)
		}
	}
	for _, other := range others {
		group = append(group, recordItem(c.sectionOf(other, usual), other, c.language))
	}
	return append(group, item)
}

func (c *composer) addPins(share int) {
	for _, id := range c.Marked(archive.Pin) {
		if hit, ok := c.ShowRecord(id); ok {
			group := c.groupOf(hit, protocol.Pinned)
			cost, added := c.add(share, group...)
			if share -= cost; !added {
				c.waiting = append(c.waiting, group)
			}
		}
	}
}

// worth rates a statement by how plainly and how lately it was said. An instruction ages more slowly.
func (c *composer) worth(weight int, said dates.Day, isInstruction bool) float32 {
	const surest, undatedAge = 9, 365
	age := undatedAge
	if said != 0 {
		age = max(int(c.Today()-said), 0)
	}
	worth, decay := float32(min(weight, surest)), float32(0.8*math.Log2(1+float64(age)/30))
	if isInstruction {
		return worth + 1.5 - decay/2
	}
	return worth - decay
}

// A candidate is a record that may go into the brief.
type candidate struct {
	*archive.Record
	worth   float32
	section string
	// isVouched is set if it is kept, accepted or coming up.
	isVouched bool
}

// isFaint reports whether a record is too doubtful to be given unasked: a scrap of a prompt, a question or bare
// request about the work, or a line of a note that is not plainly about its writer.
func (c candidate) isFaint() bool {
	const sure, longestScrap = 5, 14
	if c.Origin != archive.Derived || c.isVouched {
		return false
	}
	if path, _ := c.FirstPlace(); !archive.IsLog(path) && !archive.IsTheDiary(path) && !c.IsInstruction() {
		return c.Weight() < sure || !consolidate.GistOf(c.Quote).Personal
	}
	if c.Weight() < sure && c.Project != "" && strings.TrimRight(c.Quote, "?？") != c.Quote && !consolidate.GistOf(c.Quote).Personal {
		return true
	}
	if c.Weight() == consolidate.Weakest && c.Project != "" && len(text.Clauses(c.Quote)) == 1 && consolidate.GistOf(c.Quote).Asks {
		return true
	}
	return c.Weight() < sure && c.Lead == 0 && len(c.Quote) <= longestScrap && !c.IsInstruction()
}

// candidates returns the records that may fit, the best first, and how many more rows there are.
func (c *composer) candidates() (all []candidate, others int) {
	const tokensForEach, daysAhead, soon, vouched, tokensForAPoint = 10, 7, 6, 4, 15
	rows, others := c.LastingRows(max(c.page.Room()/tokensForEach, 1), c.worth)
	kept := slices.Concat(c.Marked(archive.Keep), c.Marked(archive.Accept))
	seen := map[string]bool{}
	add := func(row *archive.Record, section string, bonus float32) {
		if seen[row.ID] || c.given[row.ID] || !c.Sees(row.Project) {
			return
		}
		seen[row.ID] = true
		isVouched := bonus > 0
		bonus += min(float32(math.Log2(float64(c.Times(row.ID)))), 2)*float32(min(row.Weight(), 6))/3 - float32(protocol.Tokens(row.Quote))/tokensForAPoint
		all = append(all, candidate{row, bonus + c.worth(row.Weight(), dates.ParseStamp(row.EventTime).Day, row.IsInstruction()), section, isVouched})
	}
	for day := c.Today(); day <= c.Today()+daysAhead; day++ {
		for _, row := range c.Rows(archive.MeantKey(day)) {
			add(row, protocol.Upcoming, soon)
		}
	}
	for _, id := range kept[max(len(kept)-len(rows)-1, 0):] {
		for _, row := range c.Rows(archive.RecordKey(id)) {
			add(row, "", vouched)
		}
	}
	for _, row := range rows {
		add(row, "", 0)
	}
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.worth, a.worth), dates.Compare(b.When(), a.When()), cmp.Compare(a.ID, b.ID))
	})
	return all, others
}

func (c *composer) addStatements() {
	const leastOverhead = 6
	candidates, others := c.candidates()
	c.Omitted += others
	files := readAgentFiles(c.options.Cwd, c.Place.Dir)
	for _, next := range candidates {
		if c.given[next.ID] || c.left[next.ID] || next.isFaint() {
			continue
		}
		// What cannot fit is only counted, since finding its source takes most of the time.
		if protocol.Tokens(text.Cut(next.Quote, 600))+leastOverhead > c.page.Room() && !c.options.ListsLeft {
			if c.Retirement(next.Record) == nil {
				c.Omitted++
			}
			continue
		}
		hit, holds := c.ShowRecord(next.ID)
		if !holds || hit.Ended != "" || files.say(hit.Records[0].Fact) {
			continue
		}
		group := c.groupOf(hit, next.section)
		if len(group) == 1 && c.repeats(group[0]) {
			continue
		}
		if _, added := c.add(math.MaxInt, group...); !added {
			c.leave(group...)
		}
	}
}

// repeats reports whether an item adds nothing to one that is given. That one then stands for it.
func (c *composer) repeats(item Item) bool {
	for i, given := range c.Items {
		if len(given.Known) != 1 || !given.Known[0].Repeats(item.Known[0].Gist) {
			continue
		}
		if whole, part := change.Read(given.Text), change.Read(item.Text); whole.Says(&part) {
			c.Items[i].Shown = append(c.Items[i].Shown, item.ID)
			return true
		}
	}
	return false
}
