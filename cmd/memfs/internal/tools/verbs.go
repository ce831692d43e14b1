package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"memfs"
	"memfs/archive"
	"memfs/protocol"
)

func asJSON(value any, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(string(archive.Encode(value))), nil
}

// block shows stored text as the hook does, so that it stays data and is never captured again.
func block(m *memfs.Memory, items []protocol.Item) string {
	message := protocol.Message{Language: cmp.Or(m.Settings.Language, "en"), Items: items}
	rendered, _ := message.Render(m.Settings.BudgetTokens)
	return rendered
}

// hidden stands for the words of a memory that was forgotten.
const hidden = "(hidden)"

func itemOf(r memfs.Record) protocol.Item {
	about := []string{r.Type, r.Status, r.EventTime, fmt.Sprintf("%s:%d", r.Path, r.Line)}
	if r.Wording != "" {
		about = append(about, protocol.Phrase("wording", "en"))
	}
	if r.Pinned {
		about = append(about, "pinned")
	}
	return protocol.Item{ID: r.ID, Text: cmp.Or(r.Quote, hidden), About: about, Conditions: r.Conditions, Conflicts: r.Conflicts}
}

func remember(ctx context.Context, m *memfs.Memory, a rememberArguments) (string, error) {
	return asJSON(m.Remember(ctx, a.Text, memfs.RememberOptions{
		Type: string(a.Type), Tags: a.Tags, Aliases: a.Aliases, Scope: string(a.Scope), Supersedes: a.Supersedes,
	}))
}

func recall(ctx context.Context, m *memfs.Memory, a recallArguments) (string, error) {
	m.Settings.TopK = min(max(cmp.Or(a.Limit, 5), 1), 20)
	result, err := m.Recall(ctx, a.Query, memfs.RecallOptions{})
	found := cmp.Or(block(m, itemsOf(result.Hits)), "No memory fits. The search tool gives the nearest passages.")
	if result.Degraded != "" {
		found += "\nThe judge was not available (" + result.Degraded + "); this is the local order."
	}
	return found, err
}

func list(ctx context.Context, m *memfs.Memory, a listArguments) (string, error) {
	page, err := m.Latest(ctx, memfs.ListOptions{All: a.All, Type: string(a.Type), Tag: a.Tag}, memfs.Window{Limit: cmp.Or(a.Limit, 20)})
	var items []protocol.Item
	for _, r := range page.Items {
		items = append(items, itemOf(r))
	}
	head := "%d records, the latest first.\n%s"
	if page.IsRough {
		head = "About " + head
	}
	return fmt.Sprintf(head, page.Total, block(m, items)), err
}

func view(ctx context.Context, m *memfs.Memory, a named) (string, error) {
	found, err := m.Inspect(ctx, a.ID)
	if err != nil {
		return "", err
	}
	items := []protocol.Item{itemOf(found.Record)}
	for _, step := range found.History {
		if step.Other != "" && !step.Undone {
			about := []string{step.Relation(), step.Time}
			items = append(items, protocol.Item{ID: step.Other, Text: cmp.Or(step.OtherQuote, hidden), About: about})
		}
	}
	for _, hit := range found.Surroundings {
		if hit.Passage.Role == archive.Tool || hit.Text == found.Quote {
			continue
		}
		for _, item := range memfs.ItemsOf(hit) {
			item.About[0] = "around it"
			items = append(items, item)
		}
	}
	return block(m, items), nil
}

// statuses reports how the records stand after a change.
func statuses(change memfs.Change, err error) (string, error) {
	var states []map[string]any
	for _, r := range change.Records {
		states = append(states, map[string]any{"id": r.ID, "status": r.Status, "pinned": r.Pinned})
	}
	return asJSON(states, err)
}

func forget(ctx context.Context, m *memfs.Memory, a named) (string, error) {
	return statuses(m.Forget(ctx, a.ID))
}

func restore(ctx context.Context, m *memfs.Memory, a restoreArguments) (string, error) {
	return statuses(m.Restore(ctx, a.ID, a.Cascade))
}

func merge(ctx context.Context, m *memfs.Memory, a mergeArguments) (string, error) {
	return statuses(m.Merge(ctx, a.IDs...))
}

func pin(ctx context.Context, m *memfs.Memory, a pinArguments) (string, error) {
	return statuses(m.Pin(ctx, a.ID, a.Pinned == nil || *a.Pinned))
}

func diary(ctx context.Context, m *memfs.Memory, a diaryArguments) (string, error) {
	return asJSON(m.Diary(ctx, a.Text))
}

func status(_ context.Context, m *memfs.Memory, _ struct{}) (string, error) {
	return asJSON(m.Status())
}

func judgeStatus(_ context.Context, m *memfs.Memory, _ struct{}) (string, error) {
	return asJSON(m.JudgeStatus())
}

func judgeLog(_ context.Context, m *memfs.Memory, a limited) (string, error) {
	return asJSON(m.JudgeLog(min(cmp.Or(a.Limit, 10), 50)))
}
