// Package consolidate turns passages into quoted records, and folds the ledger into what holds now.
//
// A passage is read as sentences (reading.go), those that last become statements (statement.go), each is compared
// with what was said before (changes.go), and the result is rows for the ledger (row.go). The state of a record is a
// fold over those rows (ledger.go) that does not depend on their order or repetition. Nothing here reads or writes a file.
package consolidate

import (
	"cmp"
	"strings"
	"sync"

	"memfs/archive"
	"memfs/consolidate/lasting"
	"memfs/internal/dates"
	"memfs/internal/text"
)

// UsersOdds are the log-odds from which a sentence lasts in the user's own turn or diary, and notesOdds in any other note.
const UsersOdds, notesOdds = 0.3, 2.5

// Strengths of a row. One that only gives an event something to name is the weakest.
const (
	Anchor    = 1
	Weakest   = 2
	Strongest = 9
)

// A weighing is what package lasting made of a sentence.
type weighing struct {
	// Lasting is the type of record that the sentence gets unasked, or "".
	Lasting string
	// odds are those that it lasts, and kind the type that it would have.
	odds     float32
	kind     string
	personal bool
	// statement is the part of the quote that lasts.
	statement text.Span
	// forgets is set if it asks for something to be forgotten, and unsure if only its first word says so.
	forgets, unsure bool
	// meansItself is set if that is its own message. pointsBack are the log-odds that it is the last, and not one that it names.
	meansItself bool
	pointsBack  float32
	lead        lead
	// clause is the part of the quote that asks for that. What follows is a reason, and names other things.
	clause text.Span
}

var readers = sync.Pool{New: func() any { return lasting.NewReader(32 << 10) }}

// Weigh decides which sentences last. reply is what the assistant answered, if that is known.
func (r *Reading) Weigh(reply string) *Reading {
	if r.weighed || r.Passage.Record != nil {
		return r
	}
	r.weighed, r.reply = true, reply
	if r.voice == assistant {
		r.markProposals()
		return r
	}
	var message []lasting.Sentence
	for i := range r.Sentences {
		if s := &r.Sentences[i]; s.IsProse() && (r.IsUsers() || s.mayBeOwners()) {
			if message == nil {
				message = r.Message()
			}
			s.weigh(evidenceOf(message, i, reply))
		}
	}
	return r
}

// Odds returns the log-odds that a weighed sentence, or a record's, lasts.
func (s Sentence) Odds() float32 {
	if row := s.reading.Passage.Record; row != nil {
		return OddsOf(row)
	}
	return s.odds
}

// MayTell reports whether it may tell something that holds, though not surely enough for a record.
func (s Sentence) MayTell() bool {
	const leastForClaim, leastForAny = -3, -1.5
	hasAside := len(text.Clauses(s.quote)) > 1
	return !s.forgets && (s.odds >= leastForAny && hasAside || s.mood == claims && s.odds >= leastForClaim)
}

func evidenceOf(message []lasting.Sentence, at int, reply string) lasting.Evidence {
	reader := readers.Get().(*lasting.Reader)
	defer readers.Put(reader)
	return reader.EvidenceOf(message, at, reply)
}

// Message returns the sentences as package lasting reads them.
func (r *Reading) Message() []lasting.Sentence {
	message := make([]lasting.Sentence, len(r.Sentences))
	for i, s := range r.Sentences {
		message[i] = lasting.Sentence{Text: s.quote, Cues: s.cues, Form: s.form(), Prior: s.prior(len(message), r.Passage.AmidPaste)}
	}
	return message
}

// mayBeOwners reports whether a sentence of an ordinary note may state something of its owner's.
func (s *Sentence) mayBeOwners() bool {
	p := s.reading.Passage
	return s.mood == claims && (s.remember || s.cues.Has("own")) && !archive.IsLog(p.Path) && p.NamedSpeaker() == ""
}

func (s *Sentence) weigh(e lasting.Evidence) {
	model, p := lasting.Shipped, s.reading.Passage
	if len(e.Clauses) == 0 || archive.IsDialogue(p.Path) && s.setsTaskState() {
		return
	}
	// The reply can only add, so that what a prompt kept at once never depends on when consolidate runs.
	if s.odds = model.Odds(e); s.reading.reply != "" {
		s.odds += max(model.ByReply(e), 0)
	}
	if archive.IsDialogue(p.Path) && s.weighForgetting(e) {
		return
	}
	least := float32(notesOdds)
	// A daily note is also where people paste, list and study, so there it has to speak of them.
	if s.reading.IsUsers() && (s.cues.Has("own", "constraint") || !archive.IsDiary(p.Path) || archive.IsTheDiary(p.Path)) {
		least = UsersOdds
	}
	if s.mood == claims && (s.remember || s.cues.Has("open") && s.reading.IsUsers()) {
		s.odds = max(s.odds, notesOdds)
	}
	if s.odds < leastToChange {
		return
	}
	s.kind = s.typeBy(e)
	if s.kind == archive.Constraint && !s.reading.IsUsers() { // only the user makes rules
		s.kind = archive.Fact
	}
	if s.odds >= least {
		from, to := model.Statement(e)
		s.Lasting, s.personal = s.kind, s.isPersonalBy(e)
		part := text.Span{Start: e.Spans[from].Start, End: e.Spans[to].End}
		// A clause that sets its end belongs to it.
		if end := dates.End(s.lower, p.Time.Day); (from > 0 || to < len(e.Spans)-1) && end == dates.End(text.Fold(part.Of(s.quote)), p.Time.Day) {
			s.statement = part
		}
		s.Occurrence.Also, s.Occurrence.Record = s.Occurrence.Record, s.recordID(s.project())
	}
}

func (s *sentence) typeBy(e lasting.Evidence) string {
	if s.cues.Has("open") {
		return archive.OpenQuestion
	}
	if s.cues.Has("constraint") && !s.cues.Has("singular") { // "never", "must"
		return archive.Constraint
	}
	return lasting.Shipped.Type(e)
}

// isPersonalBy leans towards the project, since what is wrongly global shows in every other.
// A sentence that does not speak of the user needs more.
func (s *sentence) isPersonalBy(e lasting.Evidence) bool {
	least := float32(2)
	if s.cues.Has("singular", "personal") {
		least = 0.5
	}
	return s.cues.Has("everywhere") || !s.cues.Has("here") && lasting.Shipped.Personal(e) >= least
}

func (r *Reading) markProposals() {
	const most, fewestSaying = 4, 3
	for i, count := 0, 0; i < len(r.Sentences) && count < most; i++ {
		s := &r.Sentences[i]
		if s.cues.Has("proposal") && s.IsProse() && s.mood != asks && !strings.HasSuffix(s.lower, ":") && countWords(s.lower) >= fewestSaying {
			s.Lasting, count = archive.Proposal, count+1
		}
	}
}

// Describe fills in what a record's quote says about itself: its type unless that is set, numbers and conditions.
// It reports whether the quote is about the user.
func Describe(r *archive.Record) (personal bool) {
	s := readSentence(r.Quote)
	e := s.evidenceAlone()
	r.Type = cmp.Or(r.Type, s.typeBy(e))
	s.describe(r)
	return s.isPersonalBy(e) || s.isPersonalRetold()
}

func (s *sentence) evidenceAlone() lasting.Evidence {
	return evidenceOf([]lasting.Sentence{s.forModel()}, 0, "")
}

func (s *sentence) forModel() lasting.Sentence {
	const longestWeighed = 600
	return lasting.Sentence{Text: text.Cut(s.quote, longestWeighed), Cues: s.cues, Form: s.form()}
}

var thirdPerson = sync.OnceValue(func() *text.Phrases { return text.LoadPhrases("third_person") })

// isPersonalRetold weighs "The user lives in Berlin" in the first person, which is all that the model has learned.
// It needs more, since a program has users too.
func (s *sentence) isPersonalRetold() bool {
	const least = 5
	subject, found := thirdPerson().At(s.lower, 0)
	if !found || s.cues.Has("here") {
		return false
	}
	retold := readSentence(subject.Groups[0] + s.lower[subject.End:])
	return lasting.Shipped.Personal(retold.evidenceAlone()) >= least
}

func (s *sentence) describe(r *archive.Record) {
	r.Quote, r.Fact, r.Status = strings.Clone(s.quote), strings.Clone(s.fact), Active // or a row would keep its whole chunk in memory
	if r.Numbers = numbersIn(r.Fact); len(r.Numbers) > 0 && r.Conditions == nil {
		r.Conditions = conditionsIn(r.Fact)
	}
}
