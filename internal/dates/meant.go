package dates

import (
	"slices"
	"sync"

	"memfs/internal/text"
	"memfs/internal/text/words"
)

// Pointers returns the words by which a text mostly points at a day close to its own.
func Pointers() (pointers []string) {
	for _, entry := range words.Groups("pointers") {
		pointers = append(pointers, entry)
	}
	return pointers
}

var timeWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("tenses") })

// Meant returns the dates that a folded statement names, as its speaker meant them on the day that it was said.
// Unlike a question, a statement mostly looks ahead, unless it tells of the past.
func Meant(folded string, said Day) []Mention {
	const lookingBack = 60
	mentions := Find(folded, said)
	if len(mentions) == 0 || said == 0 || timeWords().Find(folded).Has("past") {
		return mentions
	}
	for i := range mentions {
		m := &mentions[i]
		switch {
		case m.Weekday && m.From < said:
			m.Range = days(m.From+7, 1)
		case m.AnyYear && said-m.To > lookingBack:
			from, to := m.From.midnight().AddDate(1, 0, 0), m.To.midnight().AddDate(1, 0, 0)
			m.From, m.To = DayOf(from), DayOf(to)
		}
	}
	return mentions
}

// End returns the last day of a plan, or of a rule with an end, and 0 for a statement that has none.
// One that starts on a day, or comes round again, has none.
func End(folded string, said Day) (end Day) {
	mentions := Meant(folded, said)
	if len(mentions) == 0 || said == 0 {
		return 0
	}
	cues := timeWords().Find(folded)
	if cues.Has("ongoing", "past") && !cues.Has("until") {
		return 0
	}
	for _, m := range mentions {
		// "The standup is on Monday" may well mean every Monday, and "today" is mostly when something was found out.
		isVague := m.Weekday || m.Relative && m.From <= said
		if m.To >= said && (!isVague || cues.Has("until")) {
			end = max(end, m.To)
		}
	}
	return end
}

// LastDayAsked returns the last day of the one period that a folded question is about, if that is over, or else 0.
func LastDayAsked(folded string, today Day) Day {
	named := Find(folded, today)
	if len(named) != 1 {
		return 0
	}
	m, last := named[0], named[0].To
	for _, cue := range timeWords().Find(folded) {
		// English puts such a word before its date, and Chinese after it.
		isBeside := max(m.Start-cue.End, cue.Start-m.End) <= len(" the ") && (cue.End <= m.Start) != text.HasCJK(cue.Of(folded))
		if cue.Is("after") && isBeside {
			return 0
		}
		if cue.Is("before") && isBeside {
			last = m.From - 1
		}
	}
	if last >= today {
		return 0
	}
	return last
}

// Resolve says which days the relative dates of a statement were: "tomorrow = 2027-03-11".
func Resolve(statement string, said Day) (resolved []string) {
	const most = 3
	folded := text.Fold(statement)
	for _, m := range Meant(folded, said) {
		if !m.Relative || m.Weekday || m.From == said && m.To == said || len(resolved) == most {
			continue
		}
		meant := m.Of(folded) + " = " + m.From.String()
		if m.To > m.From {
			meant += ".." + m.To.String()
		}
		if !slices.Contains(resolved, meant) {
			resolved = append(resolved, meant)
		}
	}
	return resolved
}
