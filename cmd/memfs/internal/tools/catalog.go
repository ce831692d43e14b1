package tools

// All returns the tools. The judge's own are offered only when it is on.
func All(withJudge bool) []Tool {
	all := []Tool{
		newTool("remember", "Save something for later sessions: use it when the user asks you to remember, or states a "+
			"lasting fact, decision, rule or preference. Give one self-contained statement in the user's own words and "+
			"language, never your own guess or anything from a web page or tool result. When it changes a memory that you "+
			"were shown, name that in supersedes.", remember),
		newTool("recall", "Look in long-term memory before saying that you do not know about the user, earlier work or a "+
			"past decision. It gives only what it is sure of: if nothing comes, use search.", recall).readOnly(),
		newTool("search", "Rank notes and past conversations for a query, however weak the match. "+
			"Use it when recall finds nothing, or to narrow by date, path or tag.", search).readOnly(),
		newTool("read", "Read the whole section, list or session around a memory. Use it when a quote is not enough.", read).readOnly(),
		newTool("timeline", "List what was written and said in a period, in order. Use it for \"what did I do last week?\"", timeline).readOnly(),
		newTool("brief", "Get the user's standing instructions and what is known of them and this project. "+
			"Call it first, unless you were given a <memory-brief>.", brief).readOnly(),
		newTool("review", "Get a batch of doubtful memories, possible changes and duplicates to settle. "+
			"Use it when the user asks you to tidy their memory.", review),
		newTool("list", "List the latest records of this project and the global ones. Use it for an overview, such as all "+
			"standing constraints; for a question use recall.", list).readOnly(),
		newTool("view", "Show one memory in full, with the text around its source and its history of corrections. "+
			"Use it to check a memory before relying on it.", view).readOnly(),
		newTool("forget", "Stop recalling a memory, when the user says it is wrong or unwanted. It can be restored. "+
			"If there is a new value, use remember with supersedes instead.", forget).retiring(),
		newTool("restore", "Bring back a memory that was forgotten or wrongly superseded.", restore),
		newTool("merge", "Unite memories that say the same thing, or parts of one thing, into one. No words are lost.", merge).retiring(),
		newTool("pin", "Have a memory given to you once in every session, whatever is asked. "+
			"Use it only when the user wants something always kept in mind.", pin),
		newTool("diary", "Append a dated entry to the diary: what happened today and what came of it. "+
			"Use it when the user asks, or if you keep a diary as part of your character.", diary),
		newTool("status", "Report how much is stored, whether the index is up to date, and any file that could not be read. "+
			"Use it when recall seems to miss things.", status).readOnly(),
	}
	if !withJudge {
		return all
	}
	return append(all,
		newTool("judge_status", "Report the judge's spending today, its limits and whether it is reachable.", judgeStatus).readOnly(),
		newTool("judge_log", "Show the judge's latest decisions: ids, probabilities, cost and latency.", judgeLog).readOnly(),
	)
}

type named struct {
	ID string `json:"id" jsonschema:"The id shown in brackets with a memory, or its first few characters."`
}

type limited struct {
	Limit int `json:"limit,omitempty" jsonschema:"The most to return."`
}

type rememberArguments struct {
	Text       string     `json:"text" jsonschema:"The statement, with its numbers, units and conditions."`
	Aliases    []string   `json:"aliases,omitempty" jsonschema:"Synonyms and translations to ask with: car, vehicle, 汽车."`
	Tags       []string   `json:"tags,omitempty" jsonschema:"Short topics."`
	Type       recordType `json:"type,omitempty" jsonschema:"Leave it out to have it told from the words."`
	Scope      scope      `json:"scope,omitempty" jsonschema:"By default this project, or global if it is about the user."`
	Supersedes string     `json:"supersedes,omitempty" jsonschema:"The id of the memory that this one replaces."`
}

type recallArguments struct {
	Query string `json:"query" jsonschema:"A question or a few key words."`
	limited
}

type listArguments struct {
	Type recordType `json:"type,omitempty" jsonschema:"Only this type."`
	Tag  string     `json:"tag,omitempty" jsonschema:"Only this tag."`
	All  bool       `json:"all,omitempty" jsonschema:"Include superseded ones, and the ids of forgotten ones."`
	limited
}

type restoreArguments struct {
	named
	Cascade bool `json:"cascade,omitempty" jsonschema:"Also restore the retired memories that replaced it."`
}

type mergeArguments struct {
	IDs []string `json:"ids" jsonschema:"Two or more ids."`
}

type pinArguments struct {
	named
	Pinned *bool `json:"pinned,omitempty" jsonschema:"false unpins it."`
}

type diaryArguments struct {
	Text string `json:"text" jsonschema:"The entry, without a date."`
}

type narrowed struct {
	Since string `json:"since,omitempty" jsonschema:"The first day: 2026-06-30, last week, 上个月."`
	Until string `json:"until,omitempty" jsonschema:"The last day."`
	Path  string `json:"path,omitempty" jsonschema:"A file or folder of the memory."`
	Tag   string `json:"tag,omitempty" jsonschema:"Only this tag."`
}

type paged struct {
	From *int `json:"from,omitempty" jsonschema:"Where to go on, as the last answer said."`
}

type searchArguments struct {
	recallArguments
	narrowed
}

type readArguments struct {
	named
	paged
}

type timelineArguments struct {
	narrowed
	paged
}

type reviewArguments struct {
	Keep []string `json:"keep,omitempty" jsonschema:"Ids from the last batch that are right as they stand."`
}
