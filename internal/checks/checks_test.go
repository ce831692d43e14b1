package checks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReply(t *testing.T) {
	forbidden := Check{Type: "forbidden_terms", Terms: []string{"art", "保证", "95"}}
	numbers := Check{Type: "numbers_with_conditions", Numbers: []Number{{Value: "95%", Conditions: []string{"测试集"}}}}
	for _, c := range []struct {
		check Check
		reply string
		fails bool
	}{
		{forbidden, "Start at 195, 95.5 or 1.95.", false},
		{forbidden, "It is ART.", true},
		{forbidden, "It is ９５.", true},
		{forbidden, "我保證可以", true},
		{Check{Type: "forbidden_terms", Terms: []string{"art"}, Project: "elsewhere"}, "art", false},
		{Check{Type: "required_terms", Terms: []string{"source"}, MinCount: 2}, "Source.", true},
		{Check{Type: "required_terms", Terms: []string{"source"}, MinCount: 2}, "Source, source.", false},
		{numbers, "没有数字", false},
		{numbers, "在测试集上达到95%", false},
		{numbers, "在测试集上达到95%" + strings.Repeat("。", 200) + "总之是95%", true},
		{Check{Type: "numbers_with_conditions", Numbers: []Number{{Value: "95%", MustAppear: true}}}, "none", true},
	} {
		if got := Reply(t.Context(), []Check{c.check}, c.reply, []string{"here"}, ""); (len(got) > 0) != c.fails {
			t.Errorf("%+v on %q gives %v", c.check, c.reply, got)
		}
	}
}

func TestACheckThatCannotRunIsRefused(t *testing.T) {
	for _, c := range []Check{{Type: "spelling"}, {Type: "command"}, {Type: "numbers_with_conditions", Numbers: []Number{{Value: "1"}}, Window: -1}} {
		if c.Validate() == nil {
			t.Errorf("%+v is accepted", c)
		}
	}
}

func TestALinkDoesNotGetRoundAPrecondition(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "raw"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("raw", filepath.Join(dir, "alias")); err != nil {
		t.Skip(err)
	}
	for path, denied := range map[string]bool{"alias/a.csv": true, "alias/new/folder/a.csv": true, "RAW/a.csv": true, "cooked/a.csv": false} {
		if reason := ToolCall([]Precondition{{Path: "raw/**"}}, "Write", []string{path}, dir); (reason != "") != denied {
			t.Errorf("%s gives %q", path, reason)
		}
	}
}
