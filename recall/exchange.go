package recall

import (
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
	switch c.doc.Role {
	case archive.User:
	case archive.Assistant:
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
		if c.doc.Role == archive.NoRole {
			f[nextLikeness] = s.probe.Likeness(&doc.Meaning)
			continue
		}
		for i := range s.listed.each {
			if rest := skipTo(s.postings[i], number); len(rest) > 0 && rest[0].Doc() == number {
				c.partner |= 1 << i
			}
		}
		f[partnerCoverage], f[partnerLikeness] = ratio(s.mass(c.partner&^c.own), total), s.probe.Likeness(&doc.Meaning)
	}
	return nil
}

// swapForAnswer puts its reply in the place of a request, and reports whether there is anything to show.
// A passing remark stands for itself when it is asked about, unless work came of it: then it was a complaint.
func (s *search) swapForAnswer(c *candidate, p *archive.Passage) bool {
	isRequest, states := s.Filter.IsRequest(p)
	if !isRequest {
		return true
	}
	isAskedAbout := states && (s.asks || s.isKeywords())
	number, doc, found, _ := s.partnerOf(c) // any error has come from reading its features
	if !found {
		return isAskedAbout
	}
	answer, err := s.ix.Read(number, doc)
	if err != nil || isAskedAbout && !reply.TellsOfWork(answer.Body()) {
		return isAskedAbout
	}
	*p = answer
	return true
}

// longestOutcome is about three sentences.
const longestOutcome = 420

// outcome shows a reply by the sentences that give the cause, the fix or the command, and that match best.
func (s *search) outcome(r *reader, p *archive.Passage) Hit {
	const mostSentences = 80
	body := p.Body()
	sentences, _ := r.read(body)
	sentences = sentences[:min(len(sentences), mostSentences)]
	spans := make([]text.Span, len(sentences))
	for i, next := range sentences {
		spans[i] = next.Span
	}
	hidden, total := s.Filter.Hidden(p), s.mass(s.known)
	kept := reply.Choose(body, reply.Read(body, spans), longestOutcome, func(part reply.Part) float32 {
		var terms termSet
		for i := part.From; i < part.To; i++ {
			if _, isHidden := hidden[i]; isHidden {
				return 0
			}
			terms |= sentences[i].terms
		}
		if !part.Lasts() {
			return 0
		}
		worth := 0.05 + 1.5*ratio(s.mass(terms), total) + part.Worth(s.cues.Has("way"))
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
