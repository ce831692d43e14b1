package recall

import (
	"slices"
	"strings"

	"memfs/consolidate/change"
	"memfs/internal/dates"
	"memfs/internal/shell"
	"memfs/internal/text"
)

// addAnswerFeatures measures whether a passage, and its best sentence, give the kind of answer that is asked for.
func (s *search) addAnswerFeatures(c *candidate, sentences []sentence, best sentence) {
	const duration = timeAnswer | numberAnswer
	f, body := &c.features, c.passage.Body()
	var kinds answerKind
	hasDuration := false
	for _, next := range sentences {
		kinds |= next.kinds
		hasDuration = hasDuration || next.kinds&duration == duration
	}
	meets := func(cue string, kind answerKind) float32 {
		return flag(s.cues.Has(cue)) * (flag(kinds&kind != 0) + flag(best.kinds&kind != 0)) / 2
	}
	f[whenMeetsTime] = meets("when", timeAnswer)
	f[amountMeetsNumber] = meets("amount", numberAnswer)
	f[whoMeetsName] = meets("who", nameAnswer)
	f[whereMeetsPlace] = meets("where", nameAnswer|placeAnswer)
	f[whyMeetsReason] = meets("why", reasonAnswer)
	f[amountMeetsDuration] = flag(s.cues.Has("amount") && hasDuration)
	f[wayMeetsCommand] = flag(s.cues.Has("way") && len(shell.CommandsIn(body)) > 0)

	f[asksWhen] = flag(s.cues.Has("when"))
	f[timeWords], f[sentenceTime] = flag(kinds&timeAnswer != 0), flag(best.kinds&timeAnswer != 0)
	f[mentionsTheDate] = s.dateMentioned(c, kinds)
	f[firstPerson], f[secondPerson] = persons(body)
	f[sentenceFirstPerson], _ = persons(" " + best.Of(body))
	f[tellsOfChange] = flag(f[sentenceCoverage] > 0 && change.MayChange(text.Fold(best.Of(body)))) * f[sentenceCoverage]
}

// dateMentioned tells whether the passage speaks of the question's date, outright or as "yesterday".
func (s *search) dateMentioned(c *candidate, kinds answerKind) float32 {
	const longestRead, longestRange = 1000, 62
	if len(s.dates) == 0 || kinds&(timeAnswer|numberAnswer) == 0 {
		return 0
	}
	mentions := dates.Meant(text.Fold(text.Cut(c.passage.Body(), longestRead)), c.doc.Time.Day)
	return flag(slices.ContainsFunc(mentions, func(m dates.Mention) bool {
		named, first := s.closestDate(m.From)
		_, last := s.closestDate(m.To)
		return first <= 0 && last >= 0 && max(m.Days(), named.Days()) <= longestRange
	}))
}

// persons measures how much a text speaks of "I" and of "you".
func persons(body string) (first, second float32) {
	count := func(forms ...string) (n float32) {
		for _, form := range forms {
			n += float32(strings.Count(body, form))
		}
		return n / (n + 1)
	}
	return count("I ", "I'", " my ", "My ", " we ", "We ", " our ", "我"), count(" you", "You", "你", "您")
}
