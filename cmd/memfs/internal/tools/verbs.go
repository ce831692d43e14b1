package tools

import (
	"cmp"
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
func block(c Call, items []protocol.Item, whenEmpty string) string {
	rendered, _ := protocol.Message{Language: cmp.Or(c.Memory.Settings.Language, "en"), Items: items}.Render(c.Memory.Settings.BudgetTokens)
	return cmp.Or(rendered, whenEmpty)
}

func itemOf(r memfs.Record) protocol.Item {
	about := []string{r.Type, r.Status, r.EventTime, fmt.Sprintf("%s:%d", r.Path, r.Line)}
	if r.Pinned {
		about = append(about, "pinned")
	}
	return protocol.Item{ID: r.ID, Text: r.Quote, About: about, Conditions: r.Conditions, Conflicts: r.Conflicts}
}

func remember(c Call, a arguments) (string, error) {
	if a.Supersedes != "" {
		if _, err := visible(c, a.Supersedes); err != nil {
			return "", err
		}
	}
	return asJSON(c.Memory.Remember(c.Context, a.Text, memfs.RememberOptions{
		Type: a.Type, Tags: a.Tags, Aliases: a.Aliases, Scope: a.Scope, Supersedes: a.Supersedes, Cwd: c.Cwd, Session: c.Session,
	}))
}

func recall(c Call, a arguments) (string, error) {
	c.Memory.Settings.TopK = min(max(cmp.Or(a.Limit, 5), 1), 20)
	result, err := c.Memory.Recall(c.Context, a.Query, memfs.RecallOptions{Cwd: c.Cwd, Session: c.Session})
	var items []protocol.Item
	for _, hit := range result.Hits {
		items = append(items, memfs.ItemOf(hit))
	}
	found := block(c, items, "No memory fits. Other words, or the other language, may find one.")
	if result.Degraded != "" {
		found += "\nThe judge was not available (" + result.Degraded + "); this is the local order."
	}
	return found, err
}

func list(c Call, a arguments) (string, error) {
	project := memfs.ProjectOf(c.Cwd)
	records, err := c.Memory.List(c.Context, memfs.ListOptions{All: a.All, Type: a.Type, Tag: a.Tag, Project: project, OnlyGlobal: project == ""})
	var items []protocol.Item
	for i := len(records) - 1; i >= 0 && len(items) < cmp.Or(a.Limit, 20); i-- {
		items = append(items, itemOf(records[i]))
	}
	return fmt.Sprintf("%d records, the latest first.\n%s", len(records), block(c, items, "")), err
}

// visible keeps a model from reading or changing another project's memory by its id.
func visible(c Call, id string) (memfs.Inspection, error) {
	found, err := c.Memory.Inspect(c.Context, id)
	if err == nil && found.Project != "" && !strings.EqualFold(found.Project, memfs.ProjectOf(c.Cwd)) && found.Project != archive.SessionScope(c.Session) {
		err = fmt.Errorf("%s belongs to another project", id)
	}
	return found, err
}

func view(c Call, a arguments) (string, error) {
	found, err := visible(c, a.ID)
	if err != nil {
		return "", err
	}
	items := []protocol.Item{itemOf(found.Record)}
	for _, step := range found.History {
		if step.Other != "" && !step.Undone {
			items = append(items, protocol.Item{ID: step.Other, Text: step.OtherQuote, About: []string{step.Relation(), step.Time}})
		}
	}
	for _, hit := range found.Surroundings {
		if hit.Passage.Role != archive.Tool && hit.Text != found.Quote && (hit.Project == "" || strings.EqualFold(hit.Project, memfs.ProjectOf(c.Cwd))) {
			item := memfs.ItemOf(hit)
			item.About[0] = "around it"
			items = append(items, item)
		}
	}
	return block(c, items, ""), nil
}

// changing runs a verb on ids that the model may see, and reports the statuses that result.
func changing(c Call, ids []string, verb func() (memfs.Change, error)) (string, error) {
	for _, id := range ids {
		if _, err := visible(c, id); err != nil {
			return "", err
		}
	}
	change, err := verb()
	var states []map[string]any
	for _, r := range change.Records {
		states = append(states, map[string]any{"id": r.ID, "status": r.Status, "pinned": r.Pinned})
	}
	return asJSON(states, err)
}

func forget(c Call, a arguments) (string, error) {
	return changing(c, []string{a.ID}, func() (memfs.Change, error) { return c.Memory.Forget(c.Context, a.ID) })
}

func restore(c Call, a arguments) (string, error) {
	return changing(c, []string{a.ID}, func() (memfs.Change, error) { return c.Memory.Restore(c.Context, a.ID, a.Cascade) })
}

func merge(c Call, a arguments) (string, error) {
	return changing(c, a.IDs, func() (memfs.Change, error) { return c.Memory.Merge(c.Context, a.IDs...) })
}

func pin(c Call, a arguments) (string, error) {
	return changing(c, []string{a.ID}, func() (memfs.Change, error) { return c.Memory.Pin(c.Context, a.ID, a.Pinned == nil || *a.Pinned) })
}

func diary(c Call, a arguments) (string, error) { return asJSON(c.Memory.Diary(c.Context, a.Text)) }

func status(c Call, _ arguments) (string, error) { return asJSON(c.Memory.Status()) }

func judgeStatus(c Call, _ arguments) (string, error) { return asJSON(c.Memory.JudgeStatus(), nil) }

func judgeLog(c Call, a arguments) (string, error) {
	return asJSON(c.Memory.JudgeLog(min(cmp.Or(a.Limit, 10), 50)), nil)
}
