package recall

import (
	"math"
	"strings"

	"memfs/archive"
	"memfs/internal/meaning"
	"memfs/internal/reply"
	"memfs/internal/text"
	"memfs/recall/index"
)

// partnerOf returns the other half of a turn's exchange: the reply to a request, or the request of a reply.
// Tools' results and pasted text stand between them. For any other passage it is the one after.
func (s *search) partnerOf(c *candidate) (number int, doc index.Doc, found bool, err error) {
	const mostTried, farthest = 12, 300
	step, wanted := 1, archive.Assistant
	switch isPasted := c.passage.Speaker == archive.Pasted; {
	case c.doc.Role == archive.User, isPasted:
	case c.doc.Role == archive.Assistant:
		step, wanted = -1, archive.User
	default:
		if number = c.number + 1; number == len(s.sketches) || s.sketches[number].StartsSection() {
			return 0, doc, false, nil
		}
		doc, err = s.ix.Doc(number)
		return number, doc, err == nil, err
	}
	number = c.number
	for tried, steps := 0, 0; tried < mostTried && steps < farthest; steps++ {
		if number, found = s.ix.Step(number, step); !found {
			break
		}
		if s.sketches[number].FromTool() {
			continue
		}
		if doc, err = s.ix.Doc(number); err != nil {
			return 0, doc, false, err
		}
		if tried++; doc.Session == c.doc.Session && doc.Role == wanted {
			return number, doc, doc.Project == c.doc.Project, nil
		}
		if doc.Session == c.doc.Session && doc.Role == archive.User && !doc.IsInRowOf(&c.doc) { // it got no reply
			break
		}
	}
	return 0, doc, false, nil
}

// addPreviousLikeness measures the meaning of the passage before each, where no request stands for it.
func (s *search) addPreviousLikeness(candidates []*candidate) error {
	for _, c := range candidates {
		if c.number > c.sectionStart && c.doc.Role == archive.NoRole {
			before, err := s.ix.Doc(c.number - 1)
			if err != nil {
				return err
			}
			c.features[previousLikeness] = s.probe.Likeness(&before.Meaning)
		}
	}
	return nil
}

// addPartnerFeatures lets an exchange be found by its request and its reply together.
func (s *search) addPartnerFeatures(candidates []*candidate) error {
	total := s.mass(s.listed)
	for _, c := range candidates {
		number, doc, found, err := s.partnerOf(c)
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		f := &c.features
		if c.doc.Role == archive.NoRole && c.passage.Speaker != archive.Pasted {
			f[nextLikeness] = s.probe.Likeness(&doc.Meaning)
			continue
		}
		for i := range s.listed.each {
			if rest := skipTo(s.postings[i], number); len(rest) > 0 && rest[0].Doc() == number {
				c.partner |= 1 << i
			}
		}
		f[echoesRequest] = flag(c.doc.Role == archive.Assistant) * ratio(s.mass(c.partner&c.own), s.mass(c.own))
		f[partnerCoverage], f[partnerLikeness] = ratio(s.mass(c.partner&^c.own), total), s.probe.Likeness(&doc.Meaning)
	}
	return nil
}

// standIn returns what recall shows for a passage: of a user's turn the sentences that tell something, and for a
// request its reply. The passage has no text if there is nothing to show.
func (s *search) standIn(r *reader, c *candidate, p archive.Passage) (shown archive.Passage, only []bool) {
	const longestWhole, leastUnsought = 400, -2
	mayLast := float32(0.7) // unasked, a doubtful statement tells less than the work that came of it
	if s.asks {
		mayLast = -1
	}
	w := s.Filter.Weigh(&p)
	c.gate, c.odds = ForLasting*GateKind(c.features[lasts]), 3*c.features[lasts]
	if w.Tells == nil {
		return p, nil
	}
	isLong := len(p.Text) > longestWhole && archive.IsDialogue(p.Path)
	if isLong && !p.IsQuoted() {
		only = s.tellingMatches(r, &p, w)
		w.Tells = only
	}
	if len(w.Odds) > 0 && archive.IsDialogue(p.Path) {
		c.gate, c.odds = ForLasting, math.MinInt8
		for i, odds := range w.Odds {
			if only == nil || only[i] {
				c.odds = max(c.odds, odds)
			}
		}
	}
	// What is unlikely to last comes only when it is sought.
	isSought := s.asks || s.cues.Has("seeks") && c.own&s.core == s.core || s.isKeywords() && c.own&s.core == s.core
	tells := !w.IsRequest() && (isSought || c.odds >= leastUnsought)
	if tells && (c.odds >= mayLast || !archive.IsDialogue(p.Path)) {
		return p, only
	}
	hasAside := len(text.Clauses(p.Text)) > 1 && !strings.ContainsAny(p.Text, "?？")
	if (w.States || hasAside) && !isLong && !p.IsQuoted() && s.asksWhatItTold(c) {
		return p, nil
	}
	// A passing remark stands for itself when it is asked about, unless work came of it: then it was a complaint.
	isAskedAbout := tells || w.States && !isLong && isSought
	answer, answered := s.answerTo(c)
	switch {
	case answered && (!isAskedAbout || reply.TellsOfWork(answer.Body()) || len(answer.Commands()) > 0):
		return answer, nil
	case tells:
		return p, only
	case isAskedAbout || p.IsQuoted():
		return p, nil
	}
	return archive.Passage{}, nil
}

// asksWhatItTold reports whether a question asks for a fact, most of whose words a turn has and its reply lacks.
func (s *search) asksWhatItTold(c *candidate) bool {
	const leastShare = 0.6
	own := s.mass(c.own & s.core &^ s.substituted)
	return s.focus >= 0 && !s.cues.Has("way", "past") && own >= leastShare*s.mass(s.core) && own > s.mass(c.partner&s.core)
}

// tellingMatches marks the sentences of a long prompt that are likely to last and hold much of what matches.
func (s *search) tellingMatches(r *reader, p *archive.Passage, w Weighing) []bool {
	const leastShare, leastOdds, leastLikeness = 0.6, -0.7, 0.35
	sentences, _ := r.read(p.Body())
	var all termSet
	for _, next := range sentences {
		all |= next.terms
	}
	marks := make([]bool, len(sentences))
	for i, next := range sentences {
		if w.Tells[i] && w.Odds[i] >= leastOdds {
			matches := next.terms != 0 && s.mass(next.terms) >= leastShare*s.mass(all)
			marks[i] = matches || s.vector.Likeness(new(meaning.Of(r.tokens[next.from:next.to]))) >= leastLikeness
		}
	}
	return marks
}

func (s *search) answerTo(c *candidate) (answer archive.Passage, found bool) {
	number, doc, found, _ := s.partnerOf(c) // any error has come from reading its features
	if !found || doc.Role != archive.Assistant {
		return answer, false
	}
	answer, err := s.ix.Read(number, doc)
	return answer, err == nil
}

// outcome shows a reply by the sentences that give the cause, the fix or the command, and that match best.
func (s *search) outcome(r *reader, p *archive.Passage, isFirst bool) Hit {
	const mostSentences = 80
	room := 380 // about three sentences
	if isFirst {
		room = 760
	}
	body := p.Body()
	sentences, _ := r.read(body)
	sentences = sentences[:min(len(sentences), mostSentences)]
	spans := make([]text.Span, len(sentences))
	for i, next := range sentences {
		spans[i] = next.Span
	}
	hidden, total := s.Filter.Hidden(p), s.mass(s.known)
	kept := reply.Choose(body, reply.Read(body, spans), room, func(part reply.Part) float32 {
		var terms termSet
		for i := part.From; i < part.To; i++ {
			if _, isHidden := hidden[i]; isHidden {
				return 0
			}
			terms |= sentences[i].terms
		}
		held := ratio(s.mass(terms), total)
		if !part.Lasts(s.asks && held >= 0.5) {
			return 0
		}
		worth := 0.05 + held + part.Worth(s.cues.Has("way"))
		if !s.WordsAlone {
			worth += max(s.vector.Likeness(new(meaning.Of(r.tokens[sentences[part.From].from:sentences[part.To-1].to]))), 0)
		}
		return worth
	})
	if len(kept) == 0 {
		return Hit{}
	}
	hit := Quote(p, text.Span{Start: p.BodyStart + kept[0].Start, End: p.BodyStart + kept[len(kept)-1].End})
	hit.Text = reply.Join(body, kept)
	return hit
}
