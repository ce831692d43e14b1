package consolidate

import (
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate/change"
	"memfs/internal/text"
)

// Tasks is where a session's work stands, in the user's own words.
type Tasks struct {
	Goal     string   `json:"goal"`
	Progress []string `json:"progress"`
	Blockers []string `json:"blockers"`
	Todos    []string `json:"todos"`
	// Closed holds the blockers and to-dos that were completed, unblocked or cancelled.
	Closed []ClosedTask `json:"closed"`
}

// A ClosedTask is an entry that no longer stands, and why.
type ClosedTask struct {
	Text string `json:"text"`
	How  string `json:"how"`
}

// PurgedMark stands in a passage where a sentence was purged, or is held back.
const PurgedMark = "[purged]"

// Empty reports whether nothing is known.
func (t Tasks) Empty() bool { return t.Goal == "" && len(t.Progress)+len(t.Blockers)+len(t.Todos) == 0 }

// setsTaskState recognises "Todo: …" and the like, which holds for its session only.
func (s *sentence) setsTaskState() bool {
	label, _, isLabelled := strings.Cut(text.Cut(s.lower, 24), ":")
	if !isLabelled {
		return false
	}
	cue, found := archive.TaskWords().At(label+" ", 0)
	return found && cue.End == len(label)
}

// FoldTasks reads a session's turns in order.
func FoldTasks(turns []archive.Passage) Tasks {
	t := Tasks{Progress: []string{}, Blockers: []string{}, Todos: []string{}, Closed: []ClosedTask{}}
	for i := range turns {
		p, list := &turns[i], ""
		for _, s := range readSentences(p) {
			if s.mood == pastes || s.mood == asks {
				continue
			}
			cues := archive.TaskWords().Find(s.lower)
			isItem := list != "" && strings.IndexAny(s.quote, "-*•123456789") == 0
			if len(cues) == 0 && !isItem || strings.HasPrefix(s.quote, PurgedMark) {
				continue
			}
			if isItem {
				t.add(list, strings.TrimLeft(s.fact, "0123456789.) "))
			} else {
				list = t.read(s, cues)
			}
		}
	}
	return t
}

// read applies one sentence. If that is only a label, such as "Todo:", it returns the list that the next lines belong to.
func (t *Tasks) read(s sentence, cues text.Matches) (list string) {
	after := func(cue text.Match) string { return lastRunes(s.quote, len([]rune(s.lower[cue.End:]))) }
	for _, label := range []string{"goal", "progress", "blocker", "todo"} {
		if cue, ok := cues.First(label); ok && cue.Start == 0 {
			rest := strings.TrimLeft(after(cue), " *")
			for _, joiner := range []string{":", "：", "is to ", "is ", "是"} {
				if entry, labelled := strings.CutPrefix(rest, joiner); labelled {
					if label == "progress" && cue.Is("completed") {
						label = "completed"
					}
					t.add(label, entry)
					return label
				}
			}
		}
	}
	for _, how := range []string{"unblocked", "cancelled", "completed"} {
		// "Make sure that the tests are done" asks for it, where "skip the tests" does cancel.
		if cues.Has(how) && !cues.Has("negated") && (s.mood == claims || s.mood == requests && how == "cancelled") && t.close(s.fact, how) {
			return ""
		}
	}
	if cue, ok := cues.First("blocked"); ok && !cues.Has("unblocked") && s.mood == claims && !s.readsAsError(cue) {
		t.add("blocker", after(cue))
	} else if cue, ok := cues.First("remains"); ok && s.mood != supposes {
		t.add("todo", after(cue))
	}
	return ""
}

// readsAsError recognises a program's message, which names no speaker, and says much before a cue or has a colon after it.
func (s *sentence) readsAsError(cue text.Match) bool {
	const longestSubject = 48
	return !s.cues.Has("own") && (cue.Start > longestSubject || strings.Contains(s.lower[cue.End:], ": "))
}

func (t *Tasks) add(label, entry string) {
	if entry = strings.Trim(entry, " *.。"); entry == "" {
		return
	}
	push := func(list *[]string, entries ...string) {
		for _, entry := range entries {
			if entry = strings.TrimSpace(entry); entry != "" && !slices.Contains(*list, entry) {
				*list = append(*list, entry)
			}
		}
	}
	parts := strings.FieldsFunc(entry, func(r rune) bool { return r == ';' || r == '；' })
	lower := text.Fold(entry)
	cues := archive.TaskWords().Find(lower)
	says := func(how string) bool { return cues.Has(how) && !cues.Has("negated") }
	switch label {
	case "goal":
		for _, how := range []string{"completed", "cancelled"} {
			if says(how) && cues[0].Of(lower) == lower && t.Goal != "" { // "The goal is done."
				t.Goal, t.Closed = "", append(t.Closed, ClosedTask{t.Goal, how})
				return
			}
		}
		t.Goal = entry
	case "progress", "completed":
		if label == "completed" || says("completed") {
			t.close(entry, "completed")
		}
		push(&t.Progress, entry)
	case "blocker":
		if lower == "none" || lower == "无" || says("unblocked") {
			t.close(entry, "unblocked")
		} else {
			push(&t.Blockers, parts...)
		}
	case "todo":
		push(&t.Todos, parts...)
	}
}

// close ends the entry that a sentence speaks of. "Unblocked", with one blocker, needs no more words.
func (t *Tasks) close(sentence, how string) bool {
	said := change.Read(sentence)
	var bestList *[]string
	bestAt, best := 0, float32(0.49)
	for _, list := range []*[]string{&t.Blockers, &t.Todos} {
		for i, entry := range *list {
			share := said.Coverage(change.Read(entry).Words)
			if how == "unblocked" && list == &t.Blockers {
				share += 0.5 / float32(len(t.Blockers))
			}
			if share > best {
				bestList, bestAt, best = list, i, share
			}
		}
	}
	if bestList == nil {
		return false
	}
	entry := (*bestList)[bestAt]
	if how == "completed" && bestList == &t.Blockers {
		how = "unblocked"
	}
	*bestList, t.Closed = slices.Delete(*bestList, bestAt, bestAt+1), append(t.Closed, ClosedTask{entry, how})
	return true
}
