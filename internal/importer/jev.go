package importer

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"memfs/archive"
	"memfs/internal/transcript"
)

// readGateStore reads dsh-memory-jev's store, with the writes that the plugin set aside and never replayed.
func readGateStore(name string, store gjson.Result, sink transcript.Sink) error {
	if store.Get("schemaVersion").Int() > 1 {
		return errors.New("it is from a later dsh-memory-jev than memfs knows")
	}
	var items []map[string]gjson.Result
	find := func(id string) int {
		return slices.IndexFunc(items, func(item map[string]gjson.Result) bool { return item["id"].Str == id })
	}
	for _, item := range store.Get("memories").Array() {
		items = append(items, item.Map())
	}
	pending, err := archive.ReadIfAny(name + ".pending.jsonl")
	if err != nil {
		return err
	}
	for line := range strings.Lines(strings.TrimPrefix(string(pending), "\ufeff")) {
		row := gjson.Parse(line)
		switch op, at := row.Get("op").Str, find(row.Get("id").Str); {
		case strings.TrimSpace(line) == "":
		case !gjson.Valid(line):
			sink.Skip(transcript.BadRow)
		case op == "insert": // its id may have been given out again since, so nothing is replaced
			items = append(items, row.Get("entry").Map())
		case op == "update" && at >= 0:
			maps.Copy(items[at], row.Get("patch").Map())
		default:
			sink.Skip(transcript.BadRow)
		}
	}
	var memories []transcript.Memory
	for _, item := range items {
		memories = append(memories, gateItem(item))
	}
	sink.Memories(memories)
	return nil
}

func gateItem(item map[string]gjson.Result) transcript.Memory {
	m := transcript.Memory{
		ID: item["id"].Str, Text: cmp.Or(item["content"].Str, item["title"].Str), Type: archive.Fact, Time: transcript.TimeOf(item["created"]),
		Tags: archive.StringsOf(item["tags"]), Pinned: item["pinned"].Bool() || item["forceInject"].Bool(),
	}
	if !strings.HasPrefix(m.Text, item["title"].Str) {
		m.Aliases = []string{item["title"].Str}
	}
	if category := item["category"].Str; category == archive.Preference {
		m.Type = category
	} else if category != archive.Fact {
		m.Tags = append(m.Tags, category)
	}
	// The reason and the link linger after a restore, so they count only for what is retired.
	if item["retired"].Bool() {
		m.SupersededBy = item["supersededBy"].Str
		m.Forgotten = item["retiredReason"].Str == "forget" || m.SupersededBy == ""
		m.Superseded = !m.Forgotten
	}
	if item["needsReview"].Bool() {
		m.Review = "marked for review in dsh-memory-jev"
	}
	return m
}
