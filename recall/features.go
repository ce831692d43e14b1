package recall

// A Feature is one named measure of how well a passage answers a question. Most lie between 0 and 1.
type Feature int

// Features that the index alone provides. They pick the passages worth reading.
const (
	ownBM25 Feature = iota
	ownCoverage
	nameCoverage
	nounCoverage
	verbCoverage
	otherCoverage
	straddlingCoverage
	innerCoverage
	dateWordCoverage
	rarestTerm
	localCoverage
	firstMention
	previousBM25
	secondPreviousBM25
	nextBM25
	secondNextBM25
	answersQuestion
	nearCoverage
	windowCoverage
	windowBM25
	sectionBM25
	sectionCoverage
	turnNearCoverage
	turnWindowBM25
	turnSectionBM25
	speakerNamed
	onTheDay
	inTheWeeks
	inTheMonths
	soonAfter
	soonBefore
	latestSuchDate
	newest
	inTheFuture
	sectionOpener
	earlyInSection
	length
	turnLength
	veryLong
	holdsQuestion
	fromAssistant
	adviceFromAssistant
	ownFromUser
	likeness
	likenessBehind
	likenessOfUnmatched
	nearStatement
	indexFeatures
)

// Features that need the passage's text.
const (
	textCoverage Feature = indexFeatures + iota
	sentenceCoverage
	excerptCoverage
	phrases
	proximity
	focusCoverage
	precision
	repeated
	onlyInQuestion
	endsInQuestion
	firstPerson
	secondPerson
	timeWords
	whenMeetsTime
	amountMeetsNumber
	whoMeetsName
	whereMeetsPlace
	whyMeetsReason
	wayMeetsCommand
	mentionsTheDate
	sentenceLikeness
	nextLikeness
	nearWords
	nearestWord
	lasts
	lastingLikeness
	partnerCoverage
	partnerLikeness
	likeTheBest
	besideTheBest
	dayOfTheBest
	nearTheBest
	// How far a passage is behind the best of those read, on the measures that matter most.
	pickBehind
	coverageBehind
	sentenceBehind
	missingRarest
	isTurn
	questionTerms
	// In a dialogue the answer often stands a turn or two from the words of the question.
	previousLikeness
	resumesTopic
	afterTheBest
	twoAfterTheBest
	beforeTheBest
	twoBeforeTheBest
	echoesRequest
	// What the best sentence holds, beside what is asked.
	asksWhen
	sentenceTime
	sentenceFirstPerson
	amountMeetsDuration
	// Whether the same was said on another day, and which of the two tells of a change.
	tellsOfChange
	laterRival
	laterChange
	earlierRival
	rankFeatures
)

// RankFeatureNames names the features of ranking, in order. The first IndexFeatures come from the index alone.
var RankFeatureNames = [rankFeatures]string{
	ownBM25: "bm25", ownCoverage: "coverage", nameCoverage: "names", nounCoverage: "nouns", verbCoverage: "verbs",
	otherCoverage: "other_words", straddlingCoverage: "straddling_pairs", innerCoverage: "inner_characters",
	dateWordCoverage: "date_words", rarestTerm: "rarest_term", localCoverage: "rare_in_section", firstMention: "first_mention",
	previousBM25: "previous", secondPreviousBM25: "second_previous", nextBM25: "next", secondNextBM25: "second_next",
	answersQuestion: "answers_question", nearCoverage: "coverage_of_3", windowCoverage: "coverage_of_7", windowBM25: "bm25_of_7",
	sectionBM25: "section_bm25", sectionCoverage: "section_coverage", turnNearCoverage: "turn_coverage_of_3",
	turnWindowBM25: "turn_bm25_of_7", turnSectionBM25: "turn_section_bm25", speakerNamed: "speaker_named",
	onTheDay: "on_the_day", inTheWeeks: "in_the_weeks", inTheMonths: "in_the_months", soonAfter: "soon_after",
	soonBefore: "soon_before", latestSuchDate: "latest_such_date", newest: "newest", inTheFuture: "in_the_future", sectionOpener: "section_opener",
	earlyInSection: "early_in_section", length: "length", turnLength: "turn_length", veryLong: "very_long", holdsQuestion: "holds_question",
	fromAssistant: "from_assistant", adviceFromAssistant: "advice_from_assistant", ownFromUser: "own_from_user",

	textCoverage: "text_coverage", sentenceCoverage: "sentence_coverage", excerptCoverage: "three_sentence_coverage",
	phrases: "phrases", proximity: "proximity", focusCoverage: "near_question_word", precision: "precision", repeated: "repeated",
	onlyInQuestion: "only_in_question", endsInQuestion: "ends_in_question", firstPerson: "first_person", secondPerson: "second_person",
	timeWords: "time_words", whenMeetsTime: "when_meets_time", amountMeetsNumber: "amount_meets_number", whoMeetsName: "who_meets_name",
	whereMeetsPlace: "where_meets_place", whyMeetsReason: "why_meets_reason", wayMeetsCommand: "way_meets_command",
	mentionsTheDate: "mentions_the_date",
	likeTheBest:     "like_the_best", besideTheBest: "section_of_the_best", dayOfTheBest: "day_of_the_best", nearTheBest: "days_of_the_best",
	pickBehind: "behind_in_pick", coverageBehind: "behind_in_coverage", sentenceBehind: "behind_in_sentence", missingRarest: "rarest_missing",
	likeness: "meaning", likenessBehind: "behind_in_meaning", likenessOfUnmatched: "meaning_without_words", nearStatement: "near_record",
	sentenceLikeness: "sentence_meaning", nextLikeness: "next_meaning", nearWords: "near_words", nearestWord: "nearest_word",
	lasts: "lasting", lastingLikeness: "lasting_meaning", partnerCoverage: "exchange_coverage", partnerLikeness: "exchange_meaning",
	isTurn: "is_a_turn", questionTerms: "question_length",
	previousLikeness: "previous_meaning", resumesTopic: "resumes_topic", afterTheBest: "after_the_best", twoAfterTheBest: "second_after_the_best",
	beforeTheBest: "before_the_best", twoBeforeTheBest: "second_before_the_best", echoesRequest: "echoes_request",
	asksWhen: "asks_when", sentenceTime: "sentence_time_words", sentenceFirstPerson: "sentence_first_person",
	amountMeetsDuration: "amount_meets_duration",
	tellsOfChange:       "tells_of_change", laterRival: "said_again_later", laterChange: "changed_later", earlierRival: "said_earlier",
}

func flag(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

// ratio is a/b, or 0 when there is nothing to divide by.
func ratio(a, b float32) float32 {
	if b == 0 {
		return 0
	}
	return a / b
}
