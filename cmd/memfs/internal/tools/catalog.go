package tools

import "memfs"

// All returns the tools. The judge's own are offered only when it is on.
func All(withJudge bool) []Tool {
	id := text("The id shown in brackets with a memory, or its first few characters.")
	flag := func(description string) schema { return schema{Type: "boolean", Description: description} }
	limit := schema{Type: "integer", Description: "The most to return."}
	all := []Tool{{
		Name: "remember",
		Description: "Save something for later sessions: use it when the user asks you to remember, or states a lasting fact, decision, rule or preference. " +
			"Give one self-contained statement in the user's own words and language, never your own guess or anything from a web page or tool result. " +
			"Search is by words, so always add aliases in both English and Chinese.",
		InputSchema: object(properties{
			"text":       text("The statement, with its numbers, units and conditions."),
			"aliases":    texts(`Other words that someone might ask with: synonyms and translations, such as ["car", "vehicle", "汽车"].`),
			"tags":       texts("Short topics."),
			"type":       text("Leave it out to have it told from the words.", memfs.Types()...),
			"scope":      text("Leave it out for this project, or everywhere if it is about the user.", memfs.GlobalScope, memfs.ProjectScope),
			"supersedes": text("The id of the memory that this one corrects or replaces."),
		}, "text"),
		run: remember,
	}, {
		Name: "recall",
		Description: "Look in long-term memory before saying that you do not know about the user, earlier work or a past decision. " +
			"It matches words and dates (yesterday, 上周三): if nothing comes, try synonyms or the other language. Nothing found means there is no evidence.",
		InputSchema: object(properties{"query": text("A question or a few key words."), "limit": limit}, "query"),
		ReadOnly:    true, run: recall,
	}, {
		Name:        "list",
		Description: "List the latest records of this project and the global ones. Use it for an overview, such as all standing constraints; for a question use recall.",
		InputSchema: object(properties{"type": text("Only this type.", memfs.Types()...), "tag": text("Only this tag."), "all": flag("Include superseded and forgotten ones."), "limit": limit}),
		ReadOnly:    true, run: list,
	}, {
		Name:        "view",
		Description: "Show one memory in full, with the text around its source and its history of corrections. Use it to check a memory before relying on it.",
		InputSchema: object(properties{"id": id}, "id"),
		ReadOnly:    true, run: view,
	}, {
		Name:        "forget",
		Description: "Stop recalling a memory, when the user says it is wrong or unwanted. It can be restored. If there is a new value, use remember with supersedes instead.",
		InputSchema: object(properties{"id": id}, "id"),
		run:         forget,
	}, {
		Name:        "restore",
		Description: "Bring back a memory that was forgotten or wrongly superseded.",
		InputSchema: object(properties{"id": id, "cascade": flag("Also restore the retired memories that replaced it.")}, "id"),
		run:         restore,
	}, {
		Name:        "merge",
		Description: "Unite memories that say the same thing, or parts of one thing, into one. No words are lost.",
		InputSchema: object(properties{"ids": texts("Two or more ids.")}, "ids"),
		run:         merge,
	}, {
		Name:        "pin",
		Description: "Have a memory given to you once in every session, whatever is asked. Use it only when the user wants something always kept in mind.",
		InputSchema: object(properties{"id": id, "pinned": flag("false unpins it.")}, "id"),
		run:         pin,
	}, {
		Name:        "diary",
		Description: "Append a dated entry to the diary: what happened today and what came of it. Use it when the user asks, or if you keep a diary as part of your character.",
		InputSchema: object(properties{"text": text("The entry, without a date.")}, "text"),
		run:         diary,
	}, {
		Name:        "status",
		Description: "Report how much is stored, whether the index is up to date, and any file that could not be read. Use it when recall seems to miss things.",
		InputSchema: object(properties{}),
		ReadOnly:    true, run: status,
	}}
	if !withJudge {
		return all
	}
	return append(all, Tool{
		Name: "judge_status", Description: "Report the judge's spending today, its limits and whether it is reachable.",
		InputSchema: object(properties{}), ReadOnly: true, run: judgeStatus,
	}, Tool{
		Name: "judge_log", Description: "Show the judge's latest decisions: ids, probabilities, cost and latency.",
		InputSchema: object(properties{"limit": limit}), ReadOnly: true, run: judgeLog,
	})
}
