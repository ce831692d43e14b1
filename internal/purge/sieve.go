package purge

import (
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
	"memfs/internal/secret"
	"memfs/internal/store"
)

// A sieve lets through every passage on which a set could bear, and few others. It needs no ledger, so the whole
// folder passes it on all cores, and the store is asked only about what is left.
type sieve struct {
	// endings are the last letters of the set's sentences. Their starts vary, with a label or a "Remember that".
	endings map[string]bool
	// words are those of its records, one of which a reply must have to give them away.
	words change.Forms
	// passed is what got through last time, and clear where nothing did. Both are nil if the sieve has grown since.
	passed []archive.Passage
	clear  store.Clear
}

const longestEnding = 16

func (v *sieve) addText(text string) {
	for _, sentence := range archive.SentenceTexts(text) {
		normal := consolidate.Normal(sentence)
		if ending := normal[max(len(normal)-longestEnding, 0):]; !v.endings[ending] {
			v.endings[ending], v.passed, v.clear = true, nil, nil
		}
	}
}

func (v *sieve) addRows(rows []*archive.Record) {
	for _, row := range rows {
		v.addText(row.Fact)
		v.addText(row.Quote)
		if v.words.Add(row.Quote, func(change.Word) bool { return true }) {
			v.passed, v.clear = nil, nil
		}
	}
}

func (v *sieve) endsAlike(normal string) bool {
	for size := min(len(normal), longestEnding); size > 0; size-- {
		if v.endings[normal[len(normal)-size:]] {
			return true
		}
	}
	return normal == "" && v.endings[""]
}

// passages reads the whole folder, unless it has been read for the same sieve.
func (s *set) passages(f *store.Filter) []archive.Passage {
	if s.passed == nil {
		s.passed, s.clear = f.Sift(s.mayBearOn, s.clear)
	}
	return s.passed
}

// narrow lets the replies that were found through by their endings, and no others by their words.
func (s *set) narrow(replies []string) {
	passed := s.passed
	for _, sentence := range replies {
		s.addText(sentence)
	}
	s.words = change.Forms{}
	s.passed = slices.DeleteFunc(passed, func(p archive.Passage) bool { return !s.mayBearOn(&p) })
}

func (s *set) mayBearOn(p *archive.Passage) bool {
	// With no subject the task is to finish earlier purges, whose words are not known.
	if s.endings == nil {
		return archive.IsOwn(p.Path)
	}
	if p.Record != nil || p.Event != nil || s.turns[p.Turn] || len(p.About) > 0 || strings.Contains(p.Text, secret.Placeholder) {
		return true
	}
	sentences := archive.SentenceTexts(p.Body())
	if p.BodyStart > 0 && len(sentences) > 0 && s.endsAlike(consolidate.Normal(p.Text[:p.BodyStart]+sentences[0])) {
		return true
	}
	mayRepeat := store.MayRepeat(p)
	return slices.ContainsFunc(sentences, func(sentence string) bool {
		normal := consolidate.Normal(sentence)
		return s.endsAlike(normal) || s.isInNormal(sentence, normal) || mayRepeat && s.words.MayBeIn(sentence)
	})
}
