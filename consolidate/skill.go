package consolidate

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"memfs/archive"
	"memfs/internal/text"
)

// The classes of a skill's rules.
const (
	StableRule        = "stable_rule"
	DataConvention    = "data_convention"
	OperationalLesson = "operational_lesson"
	// CurrentState is expected to go out of date. It is shown as something to verify, and is never in the core.
	CurrentState = "current_state"
)

// RuleClasses lists the classes, in the order in which a rule's words are tried.
func RuleClasses() []string {
	return []string{StableRule, OperationalLesson, CurrentState, DataConvention}
}

// A Rule is a passage of a SKILL.md that tells how to work.
type Rule struct {
	archive.Passage
	Class string
}

var ruleWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("rules") })

// RulesOf returns the list items and table rows of a SKILL.md, and the paragraphs that have a rule's words.
func RulesOf(content string) (rules []Rule) {
	const most, longest = 400, 1200
	passages, _ := archive.Chunk{Path: "SKILL.md", Data: content, Bounds: archive.Bounds{Line: 1}}.Passages()
	for _, p := range passages {
		lineStart := strings.LastIndexByte(content[:p.Place.Offset], '\n') + 1
		isItem := strings.TrimSpace(content[lineStart:p.Place.Offset]) != "" || strings.HasPrefix(p.Text, "|")
		class := classOf(p.Text)
		if p.Form == archive.Prose && len(p.Text) <= longest && len(rules) < most && (isItem || class != "") && content[lineStart] != '#' {
			rules = append(rules, Rule{p, cmp.Or(class, classOf(p.Labels[strings.LastIndexByte(p.Labels, '\n')+1:]), StableRule)})
		}
	}
	return rules
}

func classOf(rule string) string {
	cues := ruleWords().Find(text.Fold(rule))
	if len(cues) > 0 && cues[0].Start == 0 { // "Currently only v2 is deployed" is about the present, whatever follows
		return cues[0].Groups[0]
	}
	if at := slices.IndexFunc(RuleClasses(), func(class string) bool { return cues.Has(class) }); at >= 0 {
		return RuleClasses()[at]
	}
	return ""
}
