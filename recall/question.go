package recall

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"memfs/internal/dates"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// mostTerms lets a set of a question's terms be one machine word.
const mostTerms = 64

// termSet has a bit for each term of a question.
type termSet uint64

// class says what a term is to the question.
type class uint8

const (
	nameClass class = iota // a name, identifier, number, or any word too rare to be listed
	nounClass
	verbClass
	otherClass
	// The classes from here on support a match but are not part of what is asked.
	straddling // a pair of characters from two words
	inner      // one character of a longer word
	dateWord
	classes
)

// importance scales a term's idf.
var importance = [classes]float32{nameClass: 1, nounClass: 1, verbClass: 0.85, otherClass: 0.75, straddling: 0.4, inner: 0.3, dateWord: 0.25}

type term struct {
	text.Token
	class class
	// rarity is how rare the term is in the language at large, in bits.
	rarity int
	// share is below 1 for the several pairs that make up one long word.
	share float32
	// word is the stem or Chinese word that the term belongs to, and standIns what is searched for in its place.
	word     string
	standIns []text.Term
}

func (t term) core() bool { return t.class < straddling }

// A question is one part of a prompt, taken apart for searching.
type question struct {
	plain  string
	tokens []text.Token
	terms  []term // in the order of the text
	dates  []dates.Mention
	cues   text.Matches
	// foreign are the function words of another language.
	foreign text.Matches
	asks    bool
	// focus is where the question word stands, or -1.
	focus int
}

var cueWords = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("questions") })

func parseQuestion(s string, today dates.Day) *question {
	plain := text.Plain(s)
	lower := text.LowerASCII(plain)
	q := &question{dates: dates.Find(lower, today), cues: cueWords().Find(lower), focus: -1}
	if cue, ok := q.cues.First("asking"); ok {
		q.focus = cue.Start
	}
	q.asks = q.focus >= 0 || strings.Contains(plain, "?")
	tokens := text.Tokens(plain)
	q.plain, q.tokens = plain, tokens
	segments := segmentsOf(plain, tokens)
	if folded := text.Fold(plain); len(folded) == len(plain) { // as it is in nearly all scripts
		for _, span := range text.FunctionWords(folded) {
			q.foreign = append(q.foreign, text.Match{Span: span, Groups: []string{"filler"}})
		}
	}
	for _, keepFiller := range []bool{false, true} {
		for _, token := range tokens {
			t, isFiller := q.classify(plain, token, segments)
			if known := slices.IndexFunc(q.terms, func(o term) bool { return o.Term == t.Term }); known >= 0 {
				if !isFiller && t.class < q.terms[known].class {
					q.terms[known] = t
				}
			} else if keepFiller || !isFiller {
				q.terms = append(q.terms, t)
			}
		}
		if len(q.terms) > 0 {
			break
		}
	}
	q.limitTerms()
	return q
}

// isKeywords reports whether it is a few names or things to look up, and no sentence.
func (q *question) isKeywords() bool {
	const longest = 32
	isAction := func(t term) bool { return t.class == verbClass || t.class == otherClass }
	return len(q.plain) <= longest && len(q.cues) == 0 && !q.asks && !slices.ContainsFunc(q.terms, isAction)
}

// asksForList reports whether it wants several things: by a listed phrase, or as "which tools" does.
func (q *question) asksForList() bool {
	cue, _ := q.cues.First("asking")
	if opener := strings.ToLower(cue.Of(q.plain)); q.cues.Has("list") || opener != "which" && opener != "what" {
		return q.cues.Has("list")
	}
	for word := range strings.FieldsSeq(strings.ToLower(q.plain[cue.End:])) {
		if word = strings.TrimRight(word, "?,."); text.IsStopWord(word) {
			break
		}
		if singular, ends := strings.CutSuffix(word, "s"); ends && !strings.HasSuffix(singular, "s") && text.WordForm(word) == text.WordForm(singular) {
			return true
		}
	}
	return false
}

func segmentsOf(plain string, tokens []text.Token) []text.Segment {
	var segments []text.Segment
	var run text.Span
	for _, token := range tokens {
		if token.Kind != text.Char {
			continue
		}
		if int(token.Start) != run.End {
			segments, run.Start = append(segments, text.Segments(plain, run)...), int(token.Start)
		}
		run.End = int(token.End)
	}
	return append(segments, text.Segments(plain, run)...)
}

func (q *question) classify(plain string, token text.Token, segments []text.Segment) (t term, isFiller bool) {
	span := text.Span{Start: int(token.Start), End: int(token.End)}
	t = term{Token: token, class: nameClass, rarity: text.UnlistedRarity, share: 1}
	switch token.Kind {
	case text.Word:
		t.classifyWord(plain, span)
		isFiller = q.cues.Covers("filler", span) || q.foreign.Covers("filler", span)
	case text.Char, text.Pair:
		first, last := segmentAt(segments, span.Start), segmentAt(segments, span.End-1)
		t.classifyCJK(plain, first, last)
		isFiller = q.isFiller(first.Span) || q.isFiller(last.Span)
	case text.Compound:
	}
	if slices.ContainsFunc(q.dates, func(m dates.Mention) bool { return span.Start < m.End && m.Start < span.End }) {
		t.class = dateWord
	}
	return t, isFiller
}

// isFiller also looks a Chinese word up by itself, since a phrase may have taken its first character: 在哪里.
func (q *question) isFiller(word text.Span) bool {
	cue, _ := cueWords().At(word.Of(q.plain), 0)
	return q.cues.Covers("filler", word) || q.foreign.Covers("filler", word) || cue.Is("filler") && cue.End == word.End-word.Start
}

func (t *term) classifyWord(plain string, span text.Span) {
	const smallNumberRarity = 10
	word := span.Of(plain)
	t.word = text.WordForm(word)
	if use, ok := words.Usage(t.word); ok {
		t.class, t.rarity = classOf(use), use.Rarity
		if before := strings.TrimRight(plain[:span.Start], " "); unicode.IsUpper(rune(word[0])) && before != "" && !strings.ContainsAny(before[len(before)-1:], ".?!:\n") {
			t.class = nameClass
		}
	} else if len(word) <= 2 {
		t.class, t.rarity = otherClass, smallNumberRarity
	}
}

func (t *term) classifyCJK(plain string, first, last text.Segment) {
	const charBytes = len("字")
	length := first.End - first.Start
	t.class, t.rarity, t.word = classOf(first.Use), first.Rarity, first.Of(plain)
	switch {
	case t.Kind == text.Char && length > charBytes:
		t.class, t.rarity = inner, 10
		if use, ok := words.Usage(plain[t.Start:t.End]); ok {
			t.rarity = use.Rarity - 2 // the table counts it only where it stands alone
		}
	case t.Kind == text.Char:
		t.rarity, t.share = first.Rarity-2, 0.8
	case first != last:
		t.class, t.rarity = straddling, min(text.UnlistedRarity, (first.Rarity+last.Rarity)*3/4)
	case length > 2*charBytes:
		t.share = 0.7
	}
}

func segmentAt(segments []text.Segment, offset int) text.Segment {
	at, _ := slices.BinarySearchFunc(segments, offset+1, func(s text.Segment, end int) int { return s.End - end })
	return segments[at]
}

func classOf(use words.Use) class {
	switch use.Part {
	case words.Name:
		return nameClass
	case words.Noun:
		return nounClass
	case words.Verb:
		return verbClass
	}
	return otherClass
}

// limitTerms keeps the terms that say most.
func (q *question) limitTerms() {
	if len(q.terms) <= mostTerms {
		return
	}
	worth := func(t term) float32 { return importance[t.class] * float32(t.rarity) }
	slices.SortStableFunc(q.terms, func(a, b term) int { return cmp.Compare(worth(b), worth(a)) })
	q.terms = q.terms[:mostTerms]
	slices.SortStableFunc(q.terms, func(a, b term) int { return cmp.Compare(a.End, b.End) })
}

// IsAcknowledgement reports whether a prompt only steers the conversation: "thanks, that works", 继续.
func IsAcknowledgement(prompt string) bool {
	const longest = 60
	if len(prompt) > longest {
		return false
	}
	folded, at := text.Fold(prompt), 0
	var rest strings.Builder
	for _, cue := range cueWords().Find(folded) {
		if cue.Is("ack") {
			rest.WriteString(folded[at:cue.Start])
			at = cue.End
		}
	}
	return !strings.ContainsFunc(rest.String()+folded[at:], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// AsksWho recognises a question for all that is known of the user, or of the agent.
func AsksWho(prompt string) (user, agent bool) {
	const longest = 60
	if len(prompt) > longest {
		return false, false
	}
	folded := text.Fold(prompt)
	for at := range folded {
		cue, _ := cueWords().At(folded, at)
		user, agent = user || cue.Is("user"), agent || cue.Is("agent")
	}
	return user, agent
}

// IsAboutTheUser reports whether a prompt speaks of "me" and not of "you".
func IsAboutTheUser(prompt string) bool {
	first, second := persons(" " + text.Cut(prompt, longestPart))
	return first > 0 && second == 0
}
