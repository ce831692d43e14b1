package archive

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestDiariesMergeByEntry(t *testing.T) {
	const base = "# Diary\n\n## 2027-03-01\n\nRain.\n"
	for name, c := range map[string]struct{ ours, theirs, want string }{
		"one line on two days": {
			base + "\n## 2027-03-03\n\nTook my pills.\n", base + "\n## 2027-03-02\n\nTook my pills.\n",
			base + "\n## 2027-03-02\n\nTook my pills.\n\n## 2027-03-03\n\nTook my pills.\n",
		},
		"a line under a shared heading": {
			base + "\n## 2027-03-02\n\nSun.\n", base + "\n### Evening\n\nHail.\n",
			base + "\n### Evening\n\nHail.\n\n## 2027-03-02\n\nSun.\n",
		},
		"a removed day that the other added to": {
			"# Diary\n", base + "Wind.\n", "# Diary\n\n## 2027-03-01\nWind.\n",
		},
		"line ends, a BOM and code": {
			"\ufeff" + strings.ReplaceAll(base, "\n", "\r\n") + "```\r\n# a", base + "```\n# b\n```\n",
			"\ufeff" + strings.ReplaceAll(base+"```\n# a\n```\n```\n# b\n```\n", "\n", "\r\n"),
		},
		"front matter": {
			base + "Wind.\n", "---\ntags: [a]\n---\n" + base, "---\ntags: [a]\n---\n" + base + "Wind.\n",
		},
	} {
		got := MergeEntries(base, c.ours, c.theirs)
		if got != c.want || MergeEntries(base, got, c.theirs) != got {
			t.Errorf("%s: got\n%q, want\n%q", name, got, c.want)
		}
	}
}

// datedLines returns each passage of a diary with the day that recall would give it.
func datedLines(diary string) (lines []string) {
	passages, _ := Chunk{Path: "diary.md", Data: diary}.Passages()
	for _, p := range passages {
		for line := range strings.Lines(p.Text) {
			if strings.HasPrefix(line, "Crate") {
				lines = append(lines, p.Time.Day.String()+" "+strings.TrimSpace(line))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}

func TestAMergedDiaryHasEachLineUnderItsDay(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{
		"\n## 2027-03-01\n", "\n## 2027-03-02\n", "\n### 2027-03-03\n", "\n2027-03-04\n\n", "\n### Morning\n", "\n# Notes\n",
		"\nCrate one.\n", "Crate two.\n", "\n- Crate three.\n\n",
	}))
	rapid.Check(t, func(t *rapid.T) {
		base := "# Diary\n" + strings.Join(pieces.Draw(t, "base"), "")
		ours, theirs := base+strings.Join(pieces.Draw(t, "ours"), ""), base+strings.Join(pieces.Draw(t, "theirs"), "")
		want := slices.Compact(slices.Sorted(slices.Values(slices.Concat(datedLines(ours), datedLines(theirs)))))
		for _, merged := range []string{MergeEntries(base, ours, theirs), ours + MissingEntries(ours, theirs)} {
			if got := datedLines(merged); !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q in\n%s", got, want, merged)
			}
		}
	})
}

func FuzzMergeEntries(f *testing.F) {
	f.Add("# D\n", "---\na: b\n---\n# D\n```\n", "2027-03-04\r\nx")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		merged := MergeEntries(base, ours, theirs) + MissingEntries(ours, theirs)
		for word := range strings.FieldsSeq(strings.ReplaceAll(ours+" "+theirs, "\ufeff", " ")) {
			if word != "---" && !strings.Contains(base, word) && !strings.Contains(merged, word) {
				t.Errorf("%q is not in %q", word, merged)
			}
		}
	})
}
