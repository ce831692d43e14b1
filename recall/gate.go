package recall

import (
	"math"

	"memfs/archive"
	"memfs/internal/text"
)

// Features by which the gate judges whether a passage answers a prompt at all. Unlike those of ranking,
// they compare the passage with the question and not with the other candidates, and count the terms that the archive lacks.
const (
	gateBias Feature = iota
	gateCoverage
	gateSentenceCoverage
	gateNearCoverage
	gateSectionCoverage
	gateFullCoverage
	gateMatched
	gateOneMatch
	gateEvidence
	gateRarestMatch
	gateTopicMatched
	gateTopicMissing
	gateMissing
	gateUnknown
	gateUnknownNames
	gateFamiliar
	gatePhrases
	gateProximity
	gateSpeaker
	gateDate
	gateDateOnly
	gateAnswerKind
	gateLength
	gateOnlyInQuestion
	gateAsks
	gateOwn
	gatePast
	gateTask
	gateKeywords
	gatePartial
	gatePartialStatement
	gateArchiveSize
	gateSizeByCoverage
	gateLocalCoverage
	gateLocalSection
	gateSectionEvidence
	gateSectionMissing
	gateLongestRun
	gatePairs
	gateSingular
	gateLead
	gateScore
	gateSubstituted
	gateLikeness
	gateSentenceLikeness
	gatePartnerLikeness
	gatePartnerCoverage
	gateNearWords
	gateNearestWord
	gateNeed
	gateSays
	gateReply
	gateRequest
	gateAhead
	gateOdds
	gateExchangeCoverage
	gateWay
	gateAskedCoverage
	gateAskedEvidence
	gateNeededLikeness
	gateLacks
	gateLacksName
	gateFeatures
)

// GateFeatureNames names the gate's features, in order.
var GateFeatureNames = [gateFeatures]string{
	gateBias: "bias", gateCoverage: "coverage", gateSentenceCoverage: "sentence_coverage", gateNearCoverage: "coverage_of_3",
	gateSectionCoverage: "section_coverage", gateFullCoverage: "full_coverage", gateMatched: "matched_words", gateOneMatch: "one_match",
	gateEvidence: "evidence", gateRarestMatch: "rarest_match", gateTopicMatched: "nouns_matched", gateTopicMissing: "nouns_missing",
	gateMissing: "missing", gateUnknown: "unknown_words", gateUnknownNames: "unknown_names", gateFamiliar: "familiar_words",
	gatePhrases: "phrases", gateProximity: "proximity",
	gateSpeaker: "speaker_named", gateDate: "date_matches", gateDateOnly: "asks_for_a_day", gateAnswerKind: "kind_of_answer",
	gateLength: "passage_length", gateOnlyInQuestion: "only_in_question", gateAsks: "is_a_question", gateOwn: "about_the_user",
	gatePast: "about_the_past", gateTask: "generic_task", gateKeywords: "keywords", gatePartial: "part_of_prompt",
	gatePartialStatement: "part_and_no_question", gateArchiveSize: "archive_size", gateSizeByCoverage: "archive_size_by_coverage",
	gateLocalCoverage: "idf_coverage", gateLocalSection: "idf_section_coverage", gateSectionEvidence: "section_evidence",
	gateSectionMissing: "section_missing", gateLongestRun: "longest_run", gatePairs: "straddling_pairs", gateSingular: "singular_words",
	gateLead: "lead_over_rivals", gateScore: "rank_score", gateSubstituted: "through_stand_ins",
	gateLikeness: "meaning", gateSentenceLikeness: "sentence_meaning", gatePartnerLikeness: "exchange_meaning",
	gatePartnerCoverage: "exchange_coverage", gateNearWords: "near_words", gateNearestWord: "nearest_word", gateNeed: "needs_memory",
	gateSays: "question_length", gateReply: "from_a_reply", gateRequest: "from_a_request", gateAhead: "behind_in_meaning",
	gateOdds: "odds_of_lasting", gateExchangeCoverage: "whole_exchange_coverage", gateWay: "asks_for_a_way",
	gateAskedCoverage: "question_coverage", gateAskedEvidence: "question_evidence", gateNeededLikeness: "needed_meaning",
	gateLacks: "lacks", gateLacksName: "lacks_a_name",
}

// GrowWithArchive are the features that depend on what else is stored. The gate for lasting statements does without
// them, so that one needs no more evidence in a large memory than in a small one.
var GrowWithArchive = []Feature{
	gateNearCoverage, gateSectionCoverage, gateTopicMissing, gateMissing, gateUnknown, gateUnknownNames, gateFamiliar, gateArchiveSize,
	gateSizeByCoverage, gateLocalCoverage, gateLocalSection, gateSectionEvidence, gateSectionMissing, gateLongestRun, gatePairs,
	gateSingular, gateLead, gateScore, gateSubstituted, gateAhead, gatePhrases, gateProximity, gateRequest,
}

// OfExchanges are all that the gate for exchanges reads. It has few examples to learn from.
var OfExchanges = []Feature{
	gateBias, gateCoverage, gateSentenceCoverage, gateExchangeCoverage, gateEvidence, gateRarestMatch, gateUnknown, gateProximity, gateSingular,
	gateAsks, gateOwn, gatePast, gateTask, gateWay, gatePartial, gatePartialStatement, gateLead, gateScore, gateLikeness,
	gateSentenceLikeness, gatePartnerLikeness, gateNeed, gateSays,
}

// ByMeaning are those that `meaning = false` has to do without.
var ByMeaning = []Feature{
	gateSubstituted, gateLikeness, gateSentenceLikeness, gatePartnerLikeness, gateNearWords, gateNearestWord, gateAhead, gateNeededLikeness,
}

// gateFeaturesOf measures a candidate against one part of a prompt.
func (s *search) gateFeaturesOf(c *candidate, median float32, whole bool) (g [gateFeatures]float32) {
	f := &c.features
	own := c.own & s.core &^ s.substituted
	// Neighbours stand in for a passage only in a conversation or article; the next note in a list says nothing about it.
	near, section := (c.near|c.own)&s.core&^s.substituted, (c.section|c.own)&s.core&^s.substituted
	passages := float64(s.ix.Stats().Passages)
	var total, topic, matchedWords float32
	for i := range s.core.each {
		t := s.terms[i]
		// How much a word says is judged by the language alone, so that it means the same in an archive of any size.
		says := float32(max(t.rarity-6, 1)) / 10 * t.share * importance[t.class]
		isTopic := flag(t.class <= nounClass)
		total, topic = total+says, topic+says*isTopic
		g[gateCoverage] += says * flag(own.has(i))
		g[gateSentenceCoverage] += says * flag(c.sentence.has(i))
		g[gateNearCoverage] += says * flag(near.has(i))
		g[gateSectionCoverage] += says * flag(section.has(i))
		g[gateExchangeCoverage] += says * flag((own | c.partner).has(i))
		g[gateLacksName] = max(g[gateLacksName], flag(t.class == nameClass && !(own|c.partner).has(i)))
		g[gateUnknown] += says * flag(!s.known.has(i))
		g[gateUnknownNames] += flag(t.class == nameClass && !s.known.has(i))
		g[gateTopicMissing] += says * isTopic * flag(!section.has(i))
		// A word that the archive uses far more than the language does is one of its own subjects.
		if s.counts[i] > 1 {
			lift := math.Log2(float64(s.counts[i])/(passages+priorPassages)/wordsPerPassage) + float64(t.rarity)
			g[gateFamiliar] += says * float32(min(max(lift, 0), 10)) / 10
		}
		if own.has(i) {
			matchedWords += t.share
			g[gateTopicMatched] += says * isTopic
			g[gateRarestMatch] = max(g[gateRarestMatch], float32(t.rarity)/text.UnlistedRarity)
		}
	}
	g[gateSectionEvidence], g[gateSectionMissing] = log1p(g[gateSectionCoverage]), log1p(total-g[gateSectionCoverage])
	g[gateLacks] = log1p(total - g[gateCoverage])
	g[gateEvidence], g[gateMissing] = log1p(g[gateCoverage]), log1p(total-g[gateNearCoverage])
	for _, share := range []Feature{gateCoverage, gateSentenceCoverage, gateNearCoverage, gateSectionCoverage, gateExchangeCoverage, gateUnknown, gateFamiliar} {
		g[share] = ratio(g[share], total)
	}
	g[gateTopicMatched], g[gateTopicMissing] = ratio(g[gateTopicMatched], topic), log1p(g[gateTopicMissing])
	g[gateUnknownNames] = min(g[gateUnknownNames], 2)
	g[gateBias], g[gateFullCoverage] = 1, flag(own == s.core && own != 0)
	g[gateMatched], g[gateOneMatch] = log1p(matchedWords), flag(own.count() <= 1)
	g[gatePhrases], g[gateProximity], g[gateOnlyInQuestion] = f[phrases], f[proximity], f[onlyInQuestion]
	g[gateSpeaker], g[gateLength] = f[speakerNamed], f[length]
	g[gateDate] = max(f[onTheDay], f[inTheWeeks], f[inTheMonths], f[mentionsTheDate])
	g[gateDateOnly] = flag(s.asksForADay(c))
	g[gateAnswerKind] = max(f[whenMeetsTime], f[amountMeetsNumber], f[whoMeetsName], f[whereMeetsPlace])
	g[gateAsks], g[gateOwn], g[gatePast], g[gateTask] = flag(s.asks), flag(s.cues.Has("own")), flag(s.cues.Has("past")), flag(s.cues.Has("task"))
	g[gateKeywords] = flag(whole && len(s.cues) == 0 && !s.asks) * g[gateCoverage]
	g[gatePartial], g[gatePartialStatement] = flag(!whole), flag(!whole && !s.asks)
	g[gateArchiveSize] = float32(math.Log10(min(passages, 1e4)+1)) / 4
	g[gateSizeByCoverage] = g[gateArchiveSize] * g[gateCoverage]
	s.addArchiveEvidence(&g, c)
	g[gateSubstituted] = ratio(s.mass(c.own&s.core&s.substituted), s.mass(s.core))
	g[gateLikeness], g[gateSentenceLikeness], g[gateAhead] = 2*f[likeness], 2*f[sentenceLikeness], 2*f[likenessBehind]
	g[gatePartnerLikeness], g[gatePartnerCoverage] = 2*(f[partnerLikeness]+f[nextLikeness]), f[partnerCoverage]
	g[gateNearWords], g[gateNearestWord] = 2*f[nearWords], f[nearestWord]
	g[gateNeed], g[gateSays] = s.need()/4, log1p(total)
	g[gateReply], g[gateRequest] = flag(c.doc.Role == archive.Assistant), flag(c.doc.Role == archive.User)
	// A question is answered by its words, and a task by what it is near to. A sum alone cannot say "or".
	g[gateAskedCoverage], g[gateAskedEvidence] = 2*g[gateAsks]*g[gateCoverage], g[gateAsks]*g[gateEvidence]
	g[gateNeededLikeness] = max(g[gateNeed]+0.5, 0) * g[gateSentenceLikeness]
	g[gateOdds], g[gateWay] = min(max(c.odds, -4), 4)/4, flag(s.cues.Has("way"))
	g[gateLead], g[gateScore] = min(c.score-median, 10)/10*g[gateArchiveSize], c.score/15
	return g
}

// addArchiveEvidence judges a match by the archive's own statistics, which know the names that no word list does.
func (s *search) addArchiveEvidence(g *[gateFeatures]float32, c *candidate) {
	const fewPassages = 8
	all, section := termSet(1)<<len(s.terms)-1, c.section|c.own
	g[gateLocalCoverage], g[gateLocalSection] = ratio(s.mass(c.own), s.mass(all)), ratio(s.mass(section), s.mass(all))
	var run, longest, pairs, singular float32
	for i, t := range s.terms {
		if t.class == inner || t.Kind == text.Char {
			continue
		}
		if !section.has(i) {
			run = 0
			continue
		}
		run += float32(t.rarity) / text.UnlistedRarity
		longest, pairs = max(longest, run), pairs+flag(t.class == straddling)
		singular += flag(s.counts[i] <= fewPassages) * float32(t.rarity) / text.UnlistedRarity
	}
	g[gateLongestRun], g[gatePairs], g[gateSingular] = log1p(longest), log1p(pairs), log1p(singular)*g[gateArchiveSize]
}

// asksForADay recognises "what did I write yesterday?": a question whose subject is the date itself.
func (s *search) asksForADay(c *candidate) bool {
	const commonWord = 14
	if f := &c.features; !s.asks || (f[onTheDay]+f[inTheWeeks] == 0 || !s.cues.Has("past")) && f[mentionsTheDate]*f[lasts] == 0 {
		return false
	}
	for i := range (s.core &^ c.own).each {
		if t := s.terms[i]; t.class == nameClass || t.class == nounClass && t.rarity > commonWord {
			return false
		}
	}
	return (s.core &^ c.own).count() <= 2
}

func log1p(x float32) float32 { return float32(math.Log1p(float64(max(x, 0)))) }
