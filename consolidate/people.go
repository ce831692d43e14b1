package consolidate

import (
	"strings"

	"memfs/internal/text"
)

// comparePeople asks whether the message is about someone else.
func (x *comparison) comparePeople(lead text.Span) {
	opening := x.said.cuesIn(text.Span{Start: x.main.Start, End: lead.End})
	speaks := opening.Has("actor", "owned")
	for _, cue := range x.said.cuesIn(text.Span{End: lead.End}) {
		inMain := cue.Start >= x.main.Start
		if cue.Is("person") && !strings.Contains(x.old.lower, cue.Of(x.said.lower)) {
			// One who is named in an earlier clause may still be the subject, unless the speaker takes over.
			x.doubt("person_mentioned", inMain || !speaks)
			x.doubt("other_person", inMain && x.ownsLead(cue, lead) || opening.Has("third") && (inMain || !speaks))
		} else if cue.Is("third") && inMain && !x.old.isAboutOthers() {
			// "They" may be anyone: "they moved my interview". "He" and "she" are someone.
			someone := !cue.Is("plural") && (cue.Start >= lead.Start || !speaks && !x.has("subject_whole"))
			x.doubt("other_person", someone || x.old.isAboutSpeaker() && !speaks)
		}
	}
	// A name in the place of "I".
	if content := x.said.contentIn(text.Span{Start: x.main.Start, End: lead.End}); x.old.isAboutSpeaker() && !speaks && len(content) > 0 {
		first := content[0]
		x.doubt("other_person", x.isExtra(first) && x.said.words[first].kind == nameWord && first != x.alternative && !x.has("value_ended"))
	}
	x.compareOldPerson(speaks)
	// "I have three cats now", where ours was about feeding the cat.
	changes := x.has("arrival", "in_place") || x.said.cuesIn(x.main.Span).Has("change")
	x.doubt("speaker_acts", len(x.old.subject) > 0 && opening.Has("actor") && x.has("predicate_missing") && !changes)
}

// ownsLead tells the person whose thing is changed, as in "the neighbours switched providers",
// from one who changes ours, as in "my boss moved my review".
func (x *comparison) ownsLead(person text.Match, lead text.Span) bool {
	said := x.said
	switch {
	case person.Start >= lead.Start, strings.HasSuffix(said.lower[:person.Start], "'s "):
		return true
	case x.old.isAboutSpeaker():
		return !said.cuesIn(text.Span{Start: x.main.Start, End: lead.End}).Has("actor", "owned")
	}
	return x.old.cues.Has("owned") && !said.cuesIn(lead).Has("owned") && !said.cues.Has("takes")
}

// compareOldPerson is for a claim about someone other than the speaker.
func (x *comparison) compareOldPerson(speaks bool) {
	old := x.old
	if len(old.subject) == 0 {
		return
	}
	// "I live in Bristol now", where ours was about my parents. Straight after the claim they need not be named again.
	understood := x.has("adjacent") && (!speaks || x.said.cues.Has("third"))
	last := old.subject[len(old.subject)-1]
	for _, cue := range old.cues {
		missing := isAny(cue, "person", "third") && cue.Start < last.End && !strings.Contains(x.said.lower, cue.Of(old.lower))
		x.doubt("other_person", missing && !understood)
	}
	// Much is said of one person, and their moving house changes little of it.
	isPerson := old.cues.Covers("person", last.Span) || last.capital && last.Start == 0 && last.End > len("CI")
	x.doubt("other_matter", isPerson && x.has("predicate_missing") && !x.has("value_ended", "alternative_exact", "adjacent"))
}

func (c *claim) isAboutSpeaker() bool { return len(c.subject) == 0 && c.cues.Has("actor") }

func (c *claim) isAboutOthers() bool {
	return c.cues.Has("person", "third") || len(c.subject) > 0 && c.subject[0].kind == nameWord
}
