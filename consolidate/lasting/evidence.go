package lasting

import (
	"math/bits"
	"strings"

	"memfs/internal/linear"
	"memfs/internal/meaning"
	"memfs/internal/text"
)

// A Sentence is a sentence of a message, with the listed phrases in it.
type Sentence struct {
	Text string
	Cues text.Matches
	// Form is a small number for what it does and holds. It counts together with the sentence's place.
	Form int
	// Prior is added to its odds. The fit does not see it.
	Prior float32
}

// Evidence is what the models read of one sentence.
type Evidence struct {
	Whole, Reply linear.Input
	// Clauses has an input for each of Spans.
	Clauses []linear.Input
	Spans   []text.Span
	Prior   float32
}

// The roles in which a word can count.
var (
	first, last, size          = linear.Named("first"), linear.Named("last"), linear.Named("size")
	cue, place                 = linear.Named("cue"), linear.Named("place")
	before, after              = linear.Named("before"), linear.Named("after")
	inReply, opensReply        = linear.Named("in reply"), linear.Named("opens reply")
	startsClause, opensMessage = linear.Named("starts clause"), linear.Named("opens message")
	closesMessage              = linear.Named("closes message")
	functionWords, withSigns   = linear.Named("function words"), linear.Named("with signs")
	alone, form                = linear.Named("alone"), linear.Named("form")
)

// A Reader turns messages into evidence. It is not safe for concurrent use.
type Reader struct {
	tokenizer *text.Tokenizer
	tokens    []text.Token
}

// NewReader returns one for about so many bytes of text.
func NewReader(size int) *Reader { return &Reader{tokenizer: text.NewTokenizer(size)} }

// EvidenceOf reads one sentence of a message. The reply may be "".
func (r *Reader) EvidenceOf(message []Sentence, at int, reply string) Evidence {
	s := message[at]
	s.Text = withoutStop(s.Text)
	e := Evidence{Spans: text.Clauses(s.Text), Prior: s.Prior}
	var vector meaning.Vector
	var words, starts []linear.Feature
	for i, span := range e.Spans {
		r.tokens = r.tokenizer.Append(r.tokens[:0], span.Of(s.Text))
		own, said := meaning.Of(r.tokens), linear.Words(text.Fold(span.Of(s.Text)))
		features := append(shapeOf(said), position(i, len(e.Spans)))
		if len(message) == 1 && len(e.Spans) == 1 { // "scratch that" means more when nothing follows
			features = linear.In(features, alone, linear.Grams(said))
		}
		e.Clauses = append(e.Clauses, linear.Input{Features: features, Values: own.Unit()})
		vector, words, starts = vector.Plus(&own), append(words, said...), append(starts, said[:min(len(said), 1)]...)
	}
	features := appendCues(shapeOf(words), s.Cues)
	features = append(linear.In(features, startsClause, starts), position(at, len(message)))
	itsForm := form.With(linear.Feature(s.Form))
	features = append(features, itsForm, itsForm.With(linear.Feature(min(len(message), 2))), itsForm.With(position(at, len(message))))
	features = appendMakeup(features, s.Text)
	if at > 0 {
		opening := linear.Words(text.Fold(text.Cut(message[0].Text, 24)))
		features = linear.In(features, opensMessage, opening[:min(len(opening), 3)])
		features = linear.In(features, before, ends(message[at-1].Text))
	}
	if at+1 < len(message) {
		closing := linear.Words(text.Fold(text.Cut(message[len(message)-1].Text, 24)))
		features = linear.In(features, closesMessage, linear.Grams(closing[:min(len(closing), 2)]))
		features = linear.In(features, after, ends(message[at+1].Text))
	}
	e.Whole = linear.Input{Features: features, Values: vector.Unit()}
	e.Reply.Features = appendReply(nil, reply)
	return e
}

// withoutStop drops the full stop, since people who type one mean the same as those who do not.
func withoutStop(s string) string { return strings.TrimRight(s, ".。!！ ") }

// shapeOf returns some words, their pairs, how they start and end, and how many they are.
func shapeOf(words []linear.Feature) []linear.Feature {
	features := append(linear.Grams(words), size.With(linear.Feature(bits.Len(uint(len(words))))))
	features = linear.In(features, first, linear.Grams(words[:min(len(words), 2)]))
	return linear.In(features, last, linear.Grams(words[max(len(words)-2, 0):]))
}

// appendMakeup tells a sentence from a label, a path or a line of a log by how many of its words are function words,
// and how many hold a sign. That needs spaces between the words.
func appendMakeup(features []linear.Feature, sentence string) []linear.Feature {
	const levels, copies = 5, 3 // one copy would be lost among the words
	var all, plain, signed int
	for word := range strings.FieldsSeq(text.Fold(sentence)) {
		if all++; text.IsStopWord(word) {
			plain++
		} else if strings.ContainsAny(word, "/@#_") {
			signed++
		}
	}
	if all == 0 || text.HasCJK(sentence) {
		return features
	}
	plainness := functionWords.With(linear.Feature(plain * levels / all)).With(linear.Feature(bits.Len(uint(all))))
	signs := withSigns.With(linear.Feature((signed*levels + all - 1) / all))
	for i := range linear.Feature(copies) {
		features = append(features, plainness.With(i), signs.With(i))
	}
	return features
}

func position(at, of int) linear.Feature {
	return place.With(linear.Feature(min(at, 2))).With(linear.Feature(min(of-1-at, 2))).With(linear.Feature(bits.Len(uint(of))))
}

func appendCues(features []linear.Feature, cues text.Matches) []linear.Feature {
	for _, found := range cues {
		for _, group := range found.Groups {
			features = append(features, cue.With(linear.Named(group)))
		}
	}
	return features
}

// ends returns the first and the last word or mark of a sentence.
func ends(s string) []linear.Feature {
	const enough = 16
	s = withoutStop(s)
	head, tail := linear.Words(text.Fold(text.Cut(s, enough))), linear.Words(text.Fold(s[max(len(s)-enough, 0):]))
	if len(head) == 0 || len(tail) == 0 {
		return nil
	}
	return []linear.Feature{first.With(head[0]), last.With(tail[len(tail)-1])}
}

// appendReply reads the start of the reply, where an assistant says whether it will keep to something.
func appendReply(features []linear.Feature, reply string) []linear.Feature {
	const longest = 80
	words := linear.Words(text.Fold(text.Cut(reply, longest)))
	return linear.In(linear.In(features, inReply, words), opensReply, linear.Grams(words[:min(len(words), 2)]))
}
