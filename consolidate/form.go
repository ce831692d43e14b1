package consolidate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memfs/internal/dates"
	"memfs/internal/text"
)

// form tells sentences apart by their mood, and by whether they name a coming day, speak of their speaker, forbid,
// or point at something at hand.
func (s *sentence) form() int {
	anyDay := dates.Date(2027, 1, 4)
	isAhead := slices.ContainsFunc(dates.Meant(s.lower, anyDay), func(m dates.Mention) bool {
		return m.From > anyDay && (m.Relative || m.AnyYear)
	})
	form, forbids := int(s.mood), s.cues.Has("prohibition")
	if forbids {
		form = int(requests)
	}
	for _, trait := range []bool{isAhead, s.cues.Has("own"), forbids, s.cues.Has("points")} {
		if form *= 2; trait {
			form++
		}
	}
	return form
}

// prior is what the form of a sentence says whatever its subject, which the model may never have met.
func (s *sentence) prior(sentencesInMessage int, amidPaste bool) float32 {
	const strong, few, typedAtMost = 3, 5, 20
	first := slices.IndexFunc(s.cues, func(cue text.Match) bool {
		return cue.Is("points") || cue.Is("hypothetical") || isRuleWord(s.lower, cue)
	})
	switch {
	case (amidPaste || sentencesInMessage > typedAtMost) && s.mayBeLogged():
		return -2 * strong
	case sentencesInMessage > few && s.looksPasted():
		return -strong
	case first < 0 && sentencesInMessage == 1:
		return s.priorAlone()
	case first < 0 || s.mood == asks:
		return 0
	case s.mood == supposes && s.cues[0].Is("hypothetical") && s.cues.Has("singular") && !s.cues.Has("listener"): // "if I moved"
		return -strong
	case isRuleWord(s.lower, s.cues[first]):
		return strong
	}
	return 0
}

// priorAlone is for a sentence that is a whole prompt and points at nothing. If that asks for no work, it was said to be known.
func (s *sentence) priorAlone() float32 {
	const ofRule, ofClaim = 4.5, 1.5
	switch {
	case s.mood == asks || countWords(s.lower) < fewestWords || len(text.Clauses(s.quote)) > 1:
		return 0
	case s.cues.Has("prohibition"):
		return ofRule
	case s.mood == claims && s.cues.Has("own", "copula", "constraint") && !s.cues.Has("passing"):
		return ofClaim
	}
	return 0
}

// isRuleWord recognises "never" and "always" where they open a clause or end a listed phrase, and "from now on".
func isRuleWord(sentence string, cue text.Match) bool {
	before, phrase := strings.TrimRight(sentence[:cue.Start], " "), cue.Of(sentence)
	if cue.Is("constraint") && (strings.HasSuffix(phrase, " never") || strings.HasSuffix(phrase, " always")) {
		return true
	}
	opensClause := before == "" || strings.HasSuffix(before, ",")
	return opensClause && (cue.Is("constraint") || cue.Is("lasting") && len(phrase) > len("whenever"))
}

// mayBeLogged reports whether a sentence could be a line of a log: it has no full stop, no speaker and no rule.
func (s *sentence) mayBeLogged() bool {
	last, _ := utf8.DecodeLastRuneInString(s.quote)
	isFinished := strings.ContainsRune(".!。！", last) && !strings.HasSuffix(s.quote, "..")
	return !isFinished && !s.remember && !s.cues.Has("own", "constraint", "prohibition", "lasting")
}

// looksPasted reports whether a sentence has the marks of a log or of an assistant's report.
func (s *sentence) looksPasted() bool {
	first, _ := utf8.DecodeRuneInString(s.quote)
	isDecorated := !unicode.IsLetter(first) && !unicode.IsDigit(first) && !strings.ContainsRune("`\"'(“@", first)
	return !s.cues.Has("own", "constraint", "prohibition") && (isDecorated || strings.ContainsAny(s.quote, "{}|─=") || strings.Contains(s.quote, "**"))
}
