package consolidate

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"memfs/archive"
	"memfs/internal/paste"
	"memfs/internal/secret"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// mood is what a sentence does.
type mood uint8

const (
	claims mood = iota
	asks
	requests
	supposes
	// pastes is for code, logs, quotations and other material that is not the speaker's own words.
	pastes
)

// A sentence is a sentence of a passage, classified.
type sentence struct {
	text.Span // in the passage's body
	// quote is verbatim, and fact is the quote without "Remember that".
	quote, fact string
	// lower is the fact folded for matching, and cues are the listed phrases in it.
	lower    string
	cues     text.Matches
	mood     mood
	remember bool
}

var statementWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("statements") })

// readSentences classifies the sentences of a passage.
func readSentences(p *archive.Passage) []sentence {
	body := p.Body()
	spans := archive.Sentences(body)
	isTyped := p.Role == archive.User && archive.IsLog(p.Path) // a prompt has been divided already
	sentences, inFence := make([]sentence, len(spans)), false
	line, lineEnd, isMachines := "", -1, false
	for i, span := range spans {
		quote := span.Of(body)
		if i == 0 && p.Role == archive.NoRole { // in a note, "Wifi:" or "Correction:" is part of what is said
			quote = p.Text[:p.BodyStart+span.End]
		}
		if span.Start > lineEnd {
			lineStart := strings.LastIndexByte(body[:span.Start], '\n') + 1
			line, _, _ = strings.Cut(body[lineStart:], "\n")
			lineEnd, isMachines = lineStart+len(line), !isTyped && paste.IsMachineLine(line)
		}
		isFence := strings.HasPrefix(quote, "```") || strings.HasPrefix(quote, "~~~")
		if isFence || inFence || p.Form != archive.Prose || isMachines {
			inFence = inFence != (isFence && strings.Count(line, "```") < 2)
			sentences[i] = sentence{Span: span, quote: quote, fact: quote, mood: pastes}
			continue
		}
		sentences[i] = readSentence(quote)
		sentences[i].Span = span
	}
	return sentences
}

func readSentence(quote string) sentence {
	s := sentence{quote: quote, fact: withoutMarks(quote)}
	s.lower = text.Fold(s.fact)
	// Openers are peeled off, so that what follows them stands at the start.
	for range 3 {
		cue, ok := statementWords().At(s.lower, 0)
		rest := strings.TrimLeft(s.lower[cue.End:], " ,:!、-—")
		if !ok || !cue.Is("opener") && !cue.Is("remember") || rest == "" {
			break
		}
		isReminder := strings.HasPrefix(s.lower, "remember,") // "Remember, tests matter."
		if s.lower = rest; cue.Is("remember") && !isReminder {
			s.remember, s.fact = true, lastRunes(s.fact, utf8.RuneCountInString(rest))
		} else if cue.Is("request") { // please
			s.mood = requests
		}
	}
	s.cues = statementWords().Find(s.lower)
	s.mood = s.classify()
	return s
}

// withoutMarks drops what stands before a sentence's first word: a bullet, a checkbox, or what is left of private text.
func withoutMarks(quote string) string {
	quote = strings.TrimLeft(quote, "-*• ")
	for _, mark := range []string{"[ ]", "[x]", "[X]", secret.Placeholder} {
		rest, marked := strings.CutPrefix(quote, mark)
		rest = strings.TrimLeft(rest, " ")
		if first, _ := utf8.DecodeRuneInString(rest); marked && (mark != secret.Placeholder || unicode.IsUpper(first) || text.IsCJK(first)) {
			return rest
		}
	}
	return quote
}

func lastRunes(s string, count int) string {
	at := len(s)
	for ; count > 0 && at > 0; count-- {
		_, size := utf8.DecodeLastRuneInString(s[:at])
		at -= size
	}
	return s[at:]
}

func (s *sentence) classify() mood {
	end := strings.TrimRight(s.lower, " \"'”)!*")
	// In English a question word or a command counts only at the very start; after a comma it may be anything.
	leads := func(group string) bool {
		for _, cue := range s.cues {
			if cue.Is(group) && (cue.Start == 0 || s.lower[cue.Start] >= utf8.RuneSelf && !singleCharacter(cue) || cue.End-cue.Start > 5 && strings.Contains(cue.Of(s.lower), " ")) {
				return true
			}
		}
		return false
	}
	switch {
	case strings.HasSuffix(end, "?"):
		return asks
	case s.cues.Has("forget"):
		return requests
	case s.remember, s.cues.Has("open"):
		return claims
	case leads("question") || s.hasChinese("question"):
		return asks
	case s.isRule():
		return claims
	case s.mood == requests, leads("request") && !s.commandIsNoun(), s.startsWithVerb(), s.cues.Has("prohibition") && s.cues[0].Start == 0 && s.cues[0].Is("prohibition"), strings.HasSuffix(end, ":"):
		return requests
	case s.cues.Has("hypothetical") && !s.cues.Has("preference", "proposal"):
		return supposes
	}
	return claims
}

var objects = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("objects") })

// startsWithVerb recognises an English command whose verb is not listed, by the object that follows it.
func (s *sentence) startsWithVerb() bool {
	verb, rest, _ := strings.Cut(s.lower, " ")
	if object, _ := objects().At(rest, 0); object.End == 0 || strings.HasSuffix(verb, "ed") || strings.HasSuffix(verb, "ing") {
		return false
	}
	use, _ := words.Usage(verb)
	return use.Part == words.Verb && !text.IsStopWord(verb) && text.WordForm(verb) == text.WordForm(verb+"s")
}

func singleCharacter(cue text.Match) bool { return cue.End-cue.Start == len("字") }

func (s *sentence) hasChinese(group string) bool {
	for _, cue := range s.cues {
		if cue.Is(group) && s.lower[cue.Start] >= utf8.RuneSelf {
			return true
		}
	}
	return false
}

// commandIsNoun tells "Test data is in /srv" and 用户服务用的是 Go from "Test the data" and 用 Go 重写.
func (s *sentence) commandIsNoun() bool {
	first := s.cues[0]
	if first.Start != 0 || !first.Is("request") {
		return false
	}
	if s.lower[0] >= utf8.RuneSelf {
		run := text.Span{End: len(text.Cut(s.lower, 4*len("字")))}
		return singleCharacter(first) && text.Segments(s.lower, run)[0].End > first.End && !strings.ContainsAny(s.lower[first.End:min(len(s.lower), first.End+3)], "一个出") ||
			strings.HasSuffix(strings.TrimRight(s.lower, "。.!"), "了") && !strings.Contains(s.lower, "一下") && !strings.ContainsAny(first.Of(s.lower), "帮请")
	}
	next := strings.Fields(s.lower[first.End:])
	for i, word := range next[:min(3, len(next))] {
		if word == "is" || word == "are" || word == "was" || word == "has" || i == 0 && word == ":" {
			return true
		}
		if text.WordForm(word) == "" {
			break
		}
	}
	return false
}

// isRule tells a standing instruction from one for the task at hand.
func (s *sentence) isRule() bool {
	const longestPassingBan = 24
	_, bans := s.cues.First("prohibition")
	vague := s.cues.Has("points") || len(s.lower) <= longestPassingBan
	return s.cues.Has("constraint") || bans && !vague && !s.cues.Has("singular") ||
		s.cues.Has("lasting") && (bans || s.cues.Has("request") || s.mood == requests)
}

// OnlyAsks reports whether a turn holds nothing but questions and requests, and so can answer nothing.
// A long one usually tells something along the way.
func OnlyAsks(p *archive.Passage) bool {
	const longest = 240
	if len(p.Body()) > longest {
		return false
	}
	for _, s := range readSentences(p) {
		if s.mood != asks && s.mood != requests && !s.cues.Has("passing") && countWords(s.lower) >= fewestWords {
			return false
		}
	}
	return true
}

// fewestWords is what it takes to say something about something.
const fewestWords = 2

// countWords counts words that carry meaning, with two Chinese characters as one.
func countWords(lower string) int {
	halves := 0
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool {
		if text.IsCJK(r) {
			halves++
			return true
		}
		return r != '\'' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		if !text.IsStopWord(word) {
			halves += 2
		}
	}
	return halves / 2
}
