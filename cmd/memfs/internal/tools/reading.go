package tools

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"memfs"
	"memfs/protocol"
)

// passagesAtOnce is more than a budget usually holds.
const passagesAtOnce = 60

func brief(ctx context.Context, m *memfs.Memory, _ struct{}) (string, error) {
	b, err := m.Brief(ctx, "")
	return strings.TrimSpace(b.Rules + "\n" + b.Text), err
}

func search(ctx context.Context, m *memfs.Memory, a searchArguments) (string, error) {
	options := memfs.SearchOptions{Limit: min(max(cmp.Or(a.Limit, 8), 1), 30), Only: memfs.Only(a.narrowed)}
	result, err := m.Search(ctx, a.Query, options)
	return cmp.Or(block(m, itemsOf(result.Hits)), "No passage matches."), err
}

func itemsOf(hits []memfs.Hit) (items []protocol.Item) {
	for _, hit := range hits {
		items = append(items, memfs.ItemsOf(hit)...)
	}
	return items
}

func (p paged) window(usual int) memfs.Window {
	if p.From != nil {
		usual = min(max(*p.From, 0), math.MaxInt32)
	}
	return memfs.Window{From: usual, Limit: passagesAtOnce}
}

func read(ctx context.Context, m *memfs.Memory, a readArguments) (string, error) {
	return inPages(m, a.window(memfs.AroundHit), func(w memfs.Window) (memfs.Period, string, error) {
		reading, err := m.Read(ctx, a.ID, w)
		if reading.From > 0 {
			return reading.Page, fmt.Sprintf("\nThis starts at passage %d of %d; from=0 gives the start.", reading.From, reading.Total), err
		}
		return reading.Page, "", err
	})
}

func timeline(ctx context.Context, m *memfs.Memory, a timelineArguments) (string, error) {
	return inPages(m, a.window(0), func(w memfs.Window) (memfs.Period, string, error) {
		period, err := m.Timeline(ctx, memfs.Only(a.narrowed), w)
		return period, "", err
	})
}

// inPages asks for fewer passages until all of them fit the budget, so that the next page skips none.
func inPages(m *memfs.Memory, w memfs.Window, get func(memfs.Window) (page memfs.Period, remark string, err error)) (string, error) {
	for ; ; w.Limit = (w.Limit + 1) / 2 {
		page, remark, err := get(w)
		message := protocol.Message{Language: cmp.Or(m.Settings.Language, "en"), Items: pageItems(page.Items)}
		rendered, fitted := message.Render(m.Settings.BudgetTokens)
		if page.Next > 0 {
			remark += fmt.Sprintf("\nThere is more: call again with from=%d.", page.Next)
		}
		isWhole := len(fitted) == 0 || !slices.Contains(fitted, false) && !strings.HasSuffix(rendered, "…\n"+protocol.CloseTag)
		if err != nil || isWhole || w.Limit == 1 {
			return cmp.Or(rendered, "There is nothing.") + remark, err
		}
	}
}

// pageItems gives the passages of a note as one text, with their headings and bullets.
func pageItems(passages []memfs.Passage) (items []protocol.Item) {
	if slices.ContainsFunc(passages, func(p memfs.Passage) bool { return p.Markup != "" }) {
		whole := passages[0].Hit
		whole.Text, whole.Records, whole.Meant = memfs.Markdown(passages), nil, nil
		return memfs.ItemsOf(whole)
	}
	for _, p := range passages {
		items = append(items, memfs.ItemsOf(p.Hit)...)
	}
	return items
}

// Tidying is what a model is asked to do with a review.
const Tidying = "Tidy the memory with the memfs tools. Call review for a batch, and settle each entry. " +
	"doubtful: forget it if it was only for the moment. " +
	"change: if the later one replaces the earlier, call remember with the later one's exact words and supersedes. " +
	"duplicate: merge the two. Pass the ids of all that are right as they stand to review as keep, and go on until it " +
	"has no more. Add no words of your own, ask the user when in doubt, and end with a list of what you changed."

func review(ctx context.Context, m *memfs.Memory, a reviewArguments) (string, error) {
	const batch = 12
	for _, id := range a.Keep {
		if _, err := m.Keep(ctx, id); err != nil {
			return "", err
		}
	}
	doubts, err := m.Review(ctx, batch)
	var items []protocol.Item
	for i, doubt := range doubts {
		for _, item := range itemsOf(doubt.Records) {
			item.About = []string{fmt.Sprintf("%d: %s", i+1, doubt.Why), item.About[1]}
			items = append(items, item)
		}
	}
	if len(items) == 0 {
		return "Nothing needs a look.", err
	}
	return Tidying + "\n" + block(m, items), err
}
