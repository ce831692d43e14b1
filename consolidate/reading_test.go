package consolidate_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/consolidate/change"
	"memfs/internal/meaning"
)

// Whatever is said, reading it does not crash, and every record and task is in its very words.
func FuzzEveryRecordIsAQuote(f *testing.F) {
	for _, seed := range []string{
		"Remember that the cellar stays at 12℃ when the door is shut (under 500 users).", "记住：我对花生过敏。缓存命中时，延迟是120毫秒。",
		"Goal: ship it\nTodo:\n- [ ] test\n1. İstanbul\nBlocked by Ⱥ", "```\nnever\n```\n> always\n- *", "Correction: we deploy on Fridays now.", "- [x]", "[masked] 请",
	} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(2))
	}
	f.Fuzz(func(t *testing.T, said string, speaker uint8) {
		p := archive.ReadRow("chat.jsonl", string(archive.Encode(map[string]string{"text": said, "speaker": []string{"user", "assistant", ""}[speaker%3]})))
		earlier := archive.ReadRow("chat.jsonl", `{"speaker":"user","text":"We deploy on Tuesdays."}`)
		var voices consolidate.Voices
		reading := voices.Read(&p).Weigh("")
		past := consolidate.Past{
			Statements: map[string]*change.Statement{},
			Previous:   func() *consolidate.Reading { return voices.Read(&earlier) },
			Similar:    func(string) []archive.Passage { return nil },
			Nearest:    func(*meaning.Vector) []*archive.Record { return nil },
			Holds:      func(consolidate.Occurrence) bool { return true },
		}
		sentences := reading.Sentences
		for _, c := range reading.Changes(past) {
			sentences = append(sentences, c.By)
		}
		var known consolidate.Context
		known.Begin(reading.Sentences)
		known.End(&p)
		tasks := consolidate.FoldTasks([]archive.Passage{p})
		quotes := append(append(append(tasks.Todos, tasks.Blockers...), tasks.Progress...), tasks.Goal)
		for _, s := range sentences {
			r := s.Row()
			quotes = slices.Concat(quotes, []string{r.Quote, r.Fact}, r.Numbers, r.Conditions)
		}
		for _, quote := range quotes {
			if !utf8.ValidString(quote) || !strings.Contains(p.Text, quote) {
				t.Errorf("%q is not in %q", quote, p.Text)
			}
		}
		for _, rule := range consolidate.RulesOf(p.Text) {
			if rule.Text == "" || rule.Class == "" {
				t.Errorf("%q has the rule %+v", p.Text, rule)
			}
		}
	})
}
