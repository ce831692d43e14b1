// Package consolidate turns passages into quoted records, and folds the ledger into what holds now.
//
// Sentences are classified (sentence.go), the lasting ones become statements (statement.go), each is compared with
// what was said before (targets.go), and the result is rows for the ledger (reading.go). The state of a record is
// a fold over those rows (ledger.go) that does not depend on their order or repetition. Nothing here reads or writes a file.
package consolidate

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memfs/archive"
	"memfs/internal/text"
	"memfs/internal/text/words"
)

// voice is whose words a passage holds, which decides what they may become.
type voice uint8

const (
	nobody    voice = iota // tool output, host notices, and skills, which have rules instead
	assistant              // proposals only
	stranger               // notes at large, which may be clipped from anywhere: no constraints, no corrections
	owner
)

// Voices tells whose words a passage holds.
type Voices struct {
	// UserNames are the speakers, besides "user", who are the user.
	UserNames []string
}

func (v Voices) of(p *archive.Passage) voice {
	switch {
	case p.Role == archive.Tool, p.Text == "", path.Base(p.Path) == "SKILL.md", p.Record != nil && p.Record.Origin == archive.FromSkill:
		return nobody
	case p.Role == archive.Assistant:
		return assistant
	case p.Record != nil:
		return owner
	case p.Form == archive.Clipped, p.IsQuoted():
		return stranger
	}
	speaker := p.NamedSpeaker()
	isUser := archive.RoleOf(speaker) == archive.User || slices.ContainsFunc(v.UserNames, func(name string) bool {
		return strings.EqualFold(name, speaker)
	})
	inUsersTurn := p.Role == archive.User && (speaker == "" || !archive.IsLog(p.Path))
	if isUser || inUsersTurn || speaker == "" && archive.IsDiary(p.Path) {
		return owner
	}
	return stranger
}

// markLasting picks the sentences worth a record.
func markLasting(r *Reading, sentences []sentence) {
	const mostProposals = 4
	p, isTurn := r.Passage, r.Passage.Role != archive.NoRole
	// Beside a question or request, statements mostly set up the task.
	// After a request that names its material, they are that material.
	var hasTask, inMaterial bool
	for i, s := range sentences {
		if s.mood == asks || s.mood == requests || s.mood == pastes || isTurn && s.soundsLikeTask() {
			leadsLines := i == 0 && s.mood != asks && len(sentences) > 2 && strings.Contains(p.Text, "\n")
			hasTask, inMaterial = true, inMaterial || s.cues.Has("material") || leadsLines
		}
	}
	impersonal := len(sentences) > 3 && !slices.ContainsFunc(sentences, isFirstPerson)
	proposals := 0
	for i := range r.Sentences {
		s := &r.Sentences[i]
		saysLittle := countWords(s.lower) < fewestWords && !s.remember && !s.cues.Has("personal", "preference")
		if s.mood == pastes || s.mood == asks || saysLittle {
			continue
		}
		if r.voice == assistant {
			if s.cues.Has("proposal") && proposals < mostProposals {
				s.Lasting = archive.Proposal
				proposals++
			}
			continue
		}
		switch kind := s.kind(r.voice); {
		case s.mood != claims:
		case s.remember || s.cues.Has("lasting") && kind == archive.Constraint:
			s.Lasting = kind
		case isTurn && (inMaterial || s.soundsLikeTask() && kind == archive.Fact):
		case isTurn && hasTask && !s.standsBesideTask(kind, len(sentences)):
		case isTurn && impersonal && kind == archive.Fact && !s.cues.Has("own", "work"):
		case kind != archive.Fact || s.isPlainFact(isTurn):
			s.Lasting = kind
		}
	}
}

func (s *sentence) kind(who voice) string {
	switch {
	case s.cues.Has("open"):
		return archive.OpenQuestion
	case s.cues.Has("decision"):
		return archive.Decision
	case s.isRule() && who == owner:
		return archive.Constraint
	case s.cues.Has("preference"):
		return archive.Preference
	}
	return archive.Fact
}

// standsBesideTask reports whether a statement is about the user's world although it comes with a task.
func (s *sentence) standsBesideTask(kind string, sentences int) bool {
	if s.cues.Has("own") {
		return kind != archive.Fact || s.isPersonal() || s.cues.Has("work") || strings.HasPrefix(s.lower, "our ") || strings.HasPrefix(s.lower, "we ") ||
			strings.HasPrefix(s.lower, "my ") || strings.HasPrefix(s.lower, "我们") || strings.HasPrefix(s.lower, "我的")
	}
	return kind == archive.Constraint && s.cues[0].Start == 0 && s.cues[0].Is("constraint") || sentences == 2 && (kind != archive.Fact || s.cues.Has("work") && len(numbersIn(s.fact)) > 0)
}

func isFirstPerson(s sentence) bool { return s.cues.Has("singular") }

// soundsLikeTask catches the commands and questions that no list names, by their shape: a clause
// that starts with a verb, or words aimed at the listener. It is for turns; in notes, "Fed the geese" is a fact.
func (s *sentence) soundsLikeTask() bool {
	if s.remember || s.isRule() || s.cues.Has("open", "decision") {
		return false
	}
	if s.cues.Has("listener") {
		return true
	}
	for _, cue := range s.cues {
		if cue.Is("request") && cue.Start > 0 && !s.cues.Has("own") && !singleCharacter(cue) && !strings.HasSuffix(strings.TrimRight(s.lower, "。.!"), "了") {
			return true
		}
	}
	first, rest, _ := strings.Cut(s.lower, " ")
	if text.HasCJK(first) {
		segment := text.Segments(first, text.Span{End: len(text.Cut(first, 4*len("字")))})[0]
		return segment.Part == words.Verb && !s.cues.Has("own", "copula") && !strings.Contains(s.lower, "了")
	}
	use, listed := words.Usage(text.WordForm(first))
	second, _, _ := strings.Cut(rest, " ")
	pastOrPlural := isPastTense(first) || strings.HasSuffix(first, "s") || strings.HasSuffix(first, "ing") || text.Stem(first) != "" && !strings.HasPrefix(first, text.Cut(text.Stem(first), 3))
	return !pastOrPlural && !text.IsStopWord(first) && (slices.Contains([]string{"the", "a", "an", "this", "that", "me", "it"}, second) && !strings.HasSuffix(first, ",") && !strings.HasSuffix(first, ":") && !s.cues.Has("own") ||
		listed && use.Part == words.Verb && !s.cues.Has("verb"))
}

// isPlainFact reports whether an unmarked sentence says something that outlasts the moment.
func (s *sentence) isPlainFact(isTurn bool) bool {
	if !isTurn {
		return countWords(s.lower) > fewestWords || s.cues.Has("verb", "own")
	}
	for _, cue := range s.cues {
		if cue.Is("passing") && (cue.Start == 0 || cue.End-cue.Start > len("those")) {
			return false
		}
	}
	// A few words with neither a verb nor a full stop are a search, a title or a nudge.
	last, _ := utf8.DecodeLastRuneInString(s.lower)
	return s.cues.Has("own", "copula") || unicode.IsPunct(last) && (countWords(s.lower) > fewestWords || s.cues.Has("verb")) || s.cues.Has("verb") && strings.ContainsAny(s.lower, "0123456789")
}

// isPersonal reports whether a sentence is a lasting one about the user, which holds in every project.
func (s *sentence) isPersonal() bool {
	if s.hasPhrase("this project", "this repo", "this repository", "这个项目", "本项目") {
		return false
	}
	first, _, _ := strings.Cut(s.lower, " ")
	first, _, _ = strings.Cut(first, "'")
	if s.cues.Has("preference") && (s.cues.Has("singular", "personal") || first == "i" || first == "my") {
		return true
	}
	return !s.cues.Has("work") && (s.cues.Has("personal") || s.cues.Has("kin") && s.cues.Has("own"))
}

// hasPhrase finds English phrases as whole words only.
func (s *sentence) hasPhrase(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return text.HasPhrase(s.lower, phrase) })
}

// isPastTense recognises "moved", and not "need" or "red".
func isPastTense(word string) bool {
	return strings.HasSuffix(word, "ed") && !strings.HasSuffix(text.Stem(text.LowerASCII(word)), "ed")
}

// Describe fills in what a record's quote says about itself: its type unless that is set, numbers and conditions.
// It reports whether the quote is a lasting statement about the user.
func Describe(r *archive.Record) (personal bool) {
	s := readSentence(r.Quote)
	s.describe(r, owner)
	return s.isPersonal()
}

func (s *sentence) describe(r *archive.Record, who voice) {
	r.Quote, r.Fact, r.Status = s.quote, s.fact, Active
	if r.Type == "" {
		r.Type = s.kind(who)
	}
	if r.Numbers = numbersIn(s.fact); len(r.Numbers) > 0 && r.Conditions == nil {
		r.Conditions = conditionsIn(s.fact)
	}
}

// conditionsIn returns the clauses that say when a sentence's numbers hold.
func conditionsIn(fact string) (conditions []string) {
	const most = 8
	clauses := strings.FieldsFunc(strings.NewReplacer(", ", "，").Replace(fact), func(r rune) bool { return strings.ContainsRune("，；;(（)）", r) })
	numbers := len(numbersIn(fact))
	for _, clause := range clauses {
		clause = strings.TrimRight(strings.TrimSpace(clause), ".。")
		lower := text.Fold(clause)
		// In "the cellar stays at 12 °C", "at" brings in the value itself, which is no condition.
		hasAllNumbers := len(numbersIn(clause)) == numbers
		cue, found := slices.DeleteFunc(statementWords().Find(lower), func(cue text.Match) bool {
			return hasAllNumbers && cue.Start > 0 && lower[cue.Start] < utf8.RuneSelf && !strings.ContainsAny(lower[:cue.Start], "0123456789")
		}).First("condition")
		if !found || len(conditions) == most {
			continue
		}
		// A clause that is the statement itself gives only its tail: "… is 120 ms [under 500 users]".
		if lower[cue.Start] < utf8.RuneSelf && cue.Start > 0 {
			conditions = append(conditions, lastRunes(clause, utf8.RuneCountInString(lower[cue.Start:])))
		} else if len(clauses) > 1 {
			conditions = append(conditions, clause)
		}
	}
	return conditions
}
