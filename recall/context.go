package recall

import (
	"math"
	"slices"

	"memfs/archive"
	"memfs/internal/dates"
	"memfs/recall/index"
)

const (
	// reach is how many passages on each side make up a passage's window.
	reach = 3
	// sectionReach bounds a section that has no end in sight.
	sectionReach = 60
)

// surroundings is how the question's terms fall around one passage.
type surroundings struct {
	// from and to bound the passage's section.
	from, to int
	// bm25 and terms are those of each passage in the window, with the passage itself at reach.
	bm25  [2*reach + 1]float32
	terms [2*reach + 1]termSet

	window, section, local, first float32
	inSection                     termSet
}

// addContextFeatures measures each candidate, and the passages around it, from the terms' lists.
// The candidates are in the order of their numbers, so that each list is walked once.
func (s *search) addContextFeatures(candidates []*candidate) {
	rest, total := slices.Clone(s.postings), s.mass(s.listed)
	var best [indexFeatures]float32
	for _, c := range candidates {
		around := s.surroundingsOf(c.number, rest)
		c.own, c.section, c.sectionStart = around.terms[reach], around.inSection, around.from
		c.near = c.own | around.terms[reach-1] | around.terms[reach+1]
		window := termSet(0)
		for _, terms := range around.terms {
			window |= terms
		}
		f := &c.features
		for i := range c.own.each {
			f[nameCoverage+Feature(s.terms[i].class)] += ratio(s.weight[i], total)
			f[rarestTerm] = max(f[rarestTerm], s.weight[i])
		}
		f[ownBM25], f[ownCoverage] = around.bm25[reach], ratio(s.mass(c.own), total)
		f[previousBM25], f[secondPreviousBM25] = around.bm25[reach-1], around.bm25[reach-2]
		f[nextBM25], f[secondNextBM25] = around.bm25[reach+1], around.bm25[reach+2]
		if c.number > around.from && s.sketches[c.number-1].Asks() {
			f[answersQuestion] = ratio(s.mass(around.terms[reach-1]&^c.own), total)
			f[resumesTopic] = ratio(s.mass(around.terms[reach-2]&^c.own), total)
		}
		f[nearCoverage], f[windowCoverage] = ratio(s.mass(c.near), total), ratio(s.mass(window), total)
		f[sectionCoverage] = ratio(s.mass(c.section), total)
		f[windowBM25], f[sectionBM25] = around.window, around.section
		f[localCoverage], f[firstMention] = ratio(around.local, total), ratio(around.first, total)
		f[sectionOpener], f[earlyInSection] = flag(c.number == around.from), 4/float32(4+c.number-around.from)
		for i := range best {
			best[i] = max(best[i], f[i])
		}
	}
	for _, c := range candidates {
		f := &c.features
		for _, neighbour := range []Feature{ownBM25, previousBM25, secondPreviousBM25, nextBM25, secondNextBM25} {
			f[neighbour] = min(ratio(f[neighbour], best[ownBM25]), 1)
		}
		for _, relative := range []Feature{rarestTerm, windowBM25, sectionBM25} {
			f[relative] = ratio(f[relative], best[relative])
		}
		// Turns of a conversation lean on each other more than notes that merely stand side by side.
		if c.doc.Speaker != 0 {
			f[turnNearCoverage], f[turnWindowBM25], f[turnSectionBM25] = f[nearCoverage], f[windowBM25], f[sectionBM25]
		}
	}
}

// surroundingsOf also advances rest, the unread part of each term's list, to the passage's section.
func (s *search) surroundingsOf(number int, rest [][]index.Posting) surroundings {
	around := surroundings{from: number, to: number + 1}
	for !s.sketches[around.from].StartsSection() && number-around.from < sectionReach {
		around.from--
	}
	for around.to < len(s.sketches) && !s.sketches[around.to].StartsSection() && around.to-number <= sectionReach {
		around.to++
	}
	size := float32(around.to - around.from)
	for i := range s.listed.each {
		rest[i] = skipTo(rest[i], around.from)
		var inWindow, inSection float32
		for _, p := range rest[i] {
			if p.Doc() >= around.to {
				break
			}
			if at := p.Doc() - number + reach; at >= 0 && at <= 2*reach {
				around.bm25[at] += s.weight[i] * s.gain[s.sketches[p.Doc()].LengthClass()][p.Count()-1]
				around.terms[at] |= 1 << i
				inWindow++
			}
			inSection++
		}
		if inSection == 0 {
			continue
		}
		around.inSection |= 1 << i
		around.window += s.weight[i] * inWindow / (inWindow + 1)
		around.section += s.weight[i] * inSection / (inSection + 0.6 + size/40)
		if around.terms[reach].has(i) {
			around.local += s.weight[i] / inSection
			around.first += s.weight[i] * flag(rest[i][0].Doc() == number)
		}
	}
	return around
}

// skipTo gallops, since the next candidate is usually near.
func skipTo(postings []index.Posting, number int) []index.Posting {
	for step := 1; step > 0; {
		if step <= len(postings) && postings[step-1].Doc() < number {
			postings, step = postings[step:], 2*step
		} else {
			step /= 2
		}
	}
	return postings
}

// addDocFeatures measures who said each candidate, when, and at what length.
func (s *search) addDocFeatures(candidates []*candidate) {
	const typicalClass, longClass = 14, 19 // about 160 and 900 bytes
	advice, own, latest := s.cues.Has("advice"), s.cues.Has("own"), s.cues.Has("latest")
	oldestDay, newestDay := s.today, dates.Day(0)
	for _, c := range candidates {
		if day := c.doc.Time.Day; day != 0 {
			oldestDay, newestDay = min(oldestDay, day), max(newestDay, day)
		}
	}
	for _, c := range candidates {
		f, sketch := &c.features, s.sketches[c.number]
		f[speakerNamed] = flag(s.speakerTerm(c) >= 0)
		f[length] = float32(sketch.LengthClass()-typicalClass) / 8
		f[turnLength] = f[length] * flag(c.doc.Speaker != 0)
		f[veryLong] = float32(max(sketch.LengthClass()-longClass+1, 0)) / 4
		f[holdsQuestion] = flag(sketch.Asks())
		f[fromAssistant] = flag(c.doc.Role == archive.Assistant && !advice)
		f[adviceFromAssistant] = flag(c.doc.Role == archive.Assistant && advice)
		f[ownFromUser] = flag(c.doc.Role == archive.User && own && !advice)
		if day := c.doc.Time.Day; day != 0 {
			f[newest] = flag(latest) * ratio(float32(day-oldestDay), float32(newestDay-oldestDay))
			s.addDateFeatures(c)
			f[inTheFuture] = flag(day > s.today) * (1 - max(f[onTheDay], f[inTheWeeks], f[latestSuchDate]))
		}
	}
}

// speakerTerm returns the term of the question that names the candidate's speaker, or -1.
// "user" in a technical question names nobody.
func (s *search) speakerTerm(c *candidate) int {
	if c.doc.Speaker == 0 || c.doc.Role != archive.NoRole {
		return -1
	}
	return slices.IndexFunc(s.terms, func(t term) bool { return index.SpeakerOf(t.Term) == c.doc.Speaker })
}

func (s *search) addDateFeatures(c *candidate) {
	const fewWeeks, fewMonths = 14, 190
	if len(s.dates) == 0 {
		return
	}
	f, day := &c.features, c.doc.Time.Day
	named, distance := s.closestDate(day)
	fade := float32(math.Exp(-math.Abs(float64(distance)) / 7))
	switch {
	case named.Days() > fewMonths:
		f[inTheMonths] = flag(distance == 0) / 2
	case distance > 0:
		f[soonAfter] = fade
	case distance < 0:
		f[soonBefore] = fade
	case named.Days() == 1:
		f[onTheDay] = 1
	case named.Days() <= fewWeeks:
		f[inTheWeeks] = 1
	default:
		f[inTheMonths] = 1
	}
	f[latestSuchDate] = flag(day >= named.From && day <= named.To)
}
