package turn

import (
	"slices"
	"strings"

	"memfs/archive"
	"memfs/consolidate"
	"memfs/internal/store"
	"memfs/internal/text"
	"memfs/protocol"
	"memfs/recall"
)

// gatherFix finds what mended the same failure before, and whatever else speaks of its symptoms.
func (t *turn) gatherFix(f *store.Filter, failure archive.Turn) error {
	_, _, output := (&archive.Passage{Text: failure.Text}).Call()
	fix, found := f.FixFor(output, t.session)
	if !found {
		return t.gatherAnswers(f)
	}
	var steps []string
	if len(fix.Commands) > 0 {
		steps = append(steps, protocol.Phrase("ran", t.language)+" `"+strings.Join(fix.Commands, "`, `")+"`")
	}
	if len(fix.Files) > 0 {
		steps = append(steps, protocol.Phrase("changed", t.language)+" "+strings.Join(fix.Files, ", "))
	}
	if len(steps) > 0 {
		hit := recall.Quote(&fix.Failure, text.Span{})
		hit.Speaker, hit.Text = "", protocol.Phrase("fix", t.language)+": "+strings.Join(steps, "; ")
		t.lessons = offersOf(hit, "")
	}
	if fix.Reply.Text != "" {
		t.addLesson(f, fix.Reply)
	}
	return t.gatherAnswers(f)
}

// gatherNaming finds the records that name the files of a tool call.
func (t *turn) gatherNaming(f *store.Filter) error {
	for _, file := range t.Paths {
		for _, hit := range f.Naming(file) {
			if !slices.Contains(t.session.Shown, hit.ID) && !t.session.HasInContext(&hit.Passage) {
				t.addLesson(f, hit)
			}
		}
	}
	return nil
}

func (t *turn) addLesson(f *store.Filter, hit recall.Hit) {
	for _, o := range offersOf(hit, "") {
		o.sources = f.Known(hit, consolidate.Offered)
		t.lessons = append(t.lessons, o)
	}
}
