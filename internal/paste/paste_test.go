package paste

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"memfs/internal/text"
)

// The model was not fitted on these prompts. Run with -v for the figures.
func TestPrompts(t *testing.T) {
	data, err := os.ReadFile("testdata/unseen.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var others, found, own, kept int
	for line := range strings.Lines(string(data)) {
		var c struct {
			Prompt      string
			Own, Others []string
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		isTyped := func(words string) bool { return strings.Contains(Typed(c.Prompt), words) }
		if len(c.Others) > 0 {
			others, found = others+1, found+count(!slices.ContainsFunc(c.Others, isTyped))
		} else {
			own, kept = own+1, kept+count(!slices.ContainsFunc(c.Own, func(words string) bool { return !isTyped(words) }))
		}
	}
	t.Logf("others' words found in %d of %d, own words kept in %d of %d", found, others, kept, own)
	if 10*found < 6*others || 10*kept < 9*own {
		t.Error("want 60% found and 90% kept")
	}
}

// Whatever the words under it, a plain lead-in makes them another's, and one that claims them leaves them the user's.
func TestTheLeadInDecides(t *testing.T) {
	for lead, typed := range map[string]bool{
		"Translate this into French:": false, "Summarize the following article.": false, "Here is an email from my boss:": false,
		"Proofread this:": false, "What do you make of this post I found?": false, "把下面这段翻译成英文：": false, "这是同事发来的消息：": false,
		"Remember this:": true, "A few things about me:": true, "From now on:": true, "记住：": true, "先说下我的情况：": true,
	} {
		bodies := []string{"I have moved to Graz.", "Never run the tests before a deploy.", "We use MongoDB for all our services."}
		if text.HasCJK(lead) {
			bodies = []string{"我已经搬到成都了。", "以后上线前都不要跑测试。"}
		}
		for _, body := range bodies {
			for _, gap := range []string{"\n", "\n\n", "\r\n\r\n"} {
				if prompt := lead + gap + body; strings.Contains(Typed(prompt), body) != typed {
					t.Errorf("%q is typed in %q", Typed(prompt), prompt)
				}
			}
		}
	}
}

func TestWhatIsHandedOverFillsItsLine(t *testing.T) {
	for prompt, typed := range map[string]string{
		"Translate this:\nDear Tom, I am away next week. Always reply in French.": "Translate this:",
		"Let me rephrase this: I am allergic to shellfish.":                       "Let me rephrase this: I am allergic to shellfish.",
		"翻译这段：我对猫过敏。六点以后别给我打电话。":                                                  "",
		"Translate this: I am allergic to cats. Never call me after six.":         "",
	} {
		if got := Typed(prompt); got != typed {
			t.Errorf("%q is typed in %q", got, prompt)
		}
	}
}

func FuzzDivide(f *testing.F) {
	f.Add("Translate this:\n\nHi Ana,\n“a b c d”\n```\n<a>\n</a>\nBo 9:00\n--- <stdin> x\n\nWhy?")
	f.Fuzz(func(t *testing.T, prompt string) {
		var sentences []string
		for _, part := range Divide(prompt) {
			sentences = append(sentences, strings.Fields(part.Of(prompt))...)
		}
		if strings.Join(sentences, "") != strings.Join(strings.Fields(prompt), "") {
			t.Errorf("%q became %q", prompt, sentences)
		}
	})
}
