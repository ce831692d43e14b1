// Package brief chooses what a session is told when it starts: what should hold without being asked for.
//
// Each part but the statements has a share of the budget. What a part could not fit is tried again at the end.
package brief

import (
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/protocol"
)

// Options say for whom a brief is.
type Options struct {
	// Session is left out of the handoff. If it is Resuming, it gets its task state instead.
	Session  string
	Resuming bool
	Cwd      string
	// ListsLeft asks for more of what did not fit, which takes longer.
	ListsLeft bool
}

// An Item is a line of a brief.
type Item struct {
	ID      string `json:"id"`
	Section string `json:"section"`
	Text    string `json:"text"`
	// Sources are the ids of the passages that it quotes, if it is no record. Tokens is what it cost, with any heading.
	Sources []string `json:"sources,omitempty"`
	Tokens  int      `json:"tokens"`

	// Shown are the ids that it stands for, and Known the memories in it.
	Shown []string            `json:"-"`
	Known []consolidate.Known `json:"-"`
	line  protocol.Item
}

// A Brief is what was chosen.
type Brief struct {
	Items []Item `json:"items"`
	// Tokens include the rules. Omitted counts the memories that did not fit.
	Tokens  int `json:"tokens"`
	Omitted int `json:"omitted"`

	// Text is what the model is told after the Rules, or "".
	Text  string `json:"-"`
	Rules string `json:"-"`
	// Left has the best of what did not fit.
	Left []Item `json:"-"`
}

type composer struct {
	*store.Filter
	options Options
	Brief
	store    *store.Store
	language string
	page     *protocol.Brief
	// given has the ids that are in the brief, or need not be.
	given map[string]bool
	// left has those that did not fit.
	left map[string]bool
	// waiting are the groups of items that went past their part's share.
	waiting [][]Item
}

// Compose returns the brief of a filter's audience. The same memory gives the same one on the same day.
func Compose(st *store.Store, f *store.Filter, o Options) Brief {
	c := &composer{Filter: f, options: o, store: st, language: f.Language(), given: map[string]bool{}, left: map[string]bool{}}
	c.page, c.Items = protocol.NewBrief(c.language, st.Settings.StandingTokens), []Item{}
	whole := c.page.Room()
	if o.Resuming {
		c.addWithin(whole/3, c.taskItems(protocol.Tasks, "", f.Tasks(o.Session)))
	}
	c.addWithin(whole/3, c.pageItems(protocol.Profile, archive.ProfileNames))
	c.addPins(whole / 3)
	if st.Machine.StandingIdentity {
		c.addWithin(whole/4, c.pageItems(protocol.Identity, archive.IdentityNames[:]))
	}
	c.addWithin(whole/8, c.skillItems())
	if !o.Resuming {
		c.addWithin(whole/8, c.handoff())
	}
	c.addWithin(whole/14, c.runbook())
	c.addStatements()
	for _, group := range c.waiting {
		if _, added := c.add(whole, group...); !added {
			c.leave(group...)
		}
	}
	slices.SortStableFunc(c.Items, func(a, b Item) int {
		return slices.Index(protocol.Sections, a.Section) - slices.Index(protocol.Sections, b.Section)
	})
	c.Rules, c.Text = protocol.Rules(c.language), c.page.Render(c.Omitted)
	c.Tokens = protocol.Tokens(c.Rules + "\n" + c.Text)
	return c.Brief
}

// addWithin adds items in their order, as far as a share of the budget goes.
func (c *composer) addWithin(share int, items []Item) {
	for _, item := range items {
		cost, added := c.add(share, item)
		if share -= cost; !added {
			c.waiting = append(c.waiting, []Item{item})
		}
	}
}

// add adds all of a group that is not given yet, or none of it.
func (c *composer) add(most int, group ...Item) (cost int, added bool) {
	group = slices.DeleteFunc(slices.Clone(group), func(item Item) bool { return c.given[item.ID] })
	entries := make([]protocol.Entry, len(group))
	for i, item := range group {
		entries[i] = protocol.Entry{Section: item.Section, Item: item.line}
	}
	if cost, added = c.page.Add(most, entries...); added {
		for i, item := range group {
			item.Tokens = (cost + i) / len(group)
			c.Items = append(c.Items, item)
			for _, id := range item.Shown {
				c.given[id] = true
			}
		}
	}
	return cost, added
}

func (c *composer) leave(group ...Item) {
	for _, item := range group {
		if !c.given[item.ID] && !c.left[item.ID] {
			item.Tokens = protocol.Tokens(item.line.Text)
			c.left[item.ID], c.Left = true, append(c.Left, item)
			c.Omitted++
		}
	}
}

// lineItem returns an item that is no record.
func lineItem(section, about, text string) Item {
	id := consolidate.Digest(12, section, text)
	return Item{ID: id, Section: section, Text: text, Shown: []string{id}, line: protocol.Item{About: []string{about}, Text: text}}
}

func (c *composer) labelled(label, text string) string {
	return protocol.Phrase(label, c.language) + ": " + text
}

func shortened(s string, longest int) string {
	if s = strings.Join(strings.Fields(s), " "); len(s) > longest {
		return text.Cut(s, longest) + "…"
	}
	return s
}
