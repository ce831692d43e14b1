package paste

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

// The rules were written with the seen prompts at hand. Run with -v for the figures.
func TestPrompts(t *testing.T) {
	for _, set := range []struct {
		name        string
		found, kept float64
	}{{"seen", 0.9, 0.95}, {"unseen", 0.3, 0.8}} {
		data, err := os.ReadFile("testdata/" + set.name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		var others, found, own, kept float64
		for line := range strings.Lines(string(data)) {
			var c struct {
				Prompt      string
				Own, Others []string
			}
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			typed := Typed(c.Prompt)
			isTyped := func(words string) bool { return strings.Contains(typed, words) }
			right := !slices.ContainsFunc(c.Others, isTyped)
			if len(c.Others) > 0 {
				others, found = others+1, found+float64(count(right))
			} else {
				right = !slices.ContainsFunc(c.Own, func(words string) bool { return !isTyped(words) })
				own, kept = own+1, kept+float64(count(right))
			}
			if !right && set.name == "seen" {
				t.Logf("%q is typed in %q", typed, c.Prompt)
			}
		}
		t.Logf("%s: others' words found in %.0f of %.0f, own words kept in %.0f of %.0f", set.name, found, others, kept, own)
		if found/others < set.found || kept/own < set.kept {
			t.Errorf("%s: want at least %.2f found and %.2f kept", set.name, set.found, set.kept)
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
