package markdown

import (
	"fmt"
	"strings"
	"testing"

	"memfs/internal/text"
)

func written(nodes []Node) string {
	var out strings.Builder
	for _, n := range nodes {
		if n.Tag == "" {
			out.WriteString(n.Text)
		} else {
			fmt.Fprintf(&out, "%s(%s)", strings.TrimSpace(n.Tag+" "+n.Class+n.Href+n.Note), written(n.Children))
		}
	}
	return out.String()
}

var samples = map[string]string{
	"```\n    indented\nnot\n```":                   "pre(    indented\nnot\n)",
	"a | b\n--|--:\n[[Note|alias]] | 2":             "div table(table(thead(tr(th(a)th right(b)))tbody(tr(td(a Note(alias))td right(2)))))",
	`*.go and *.md, \*not\* __bold__ ~~old~~`:       "p(*.go and *.md, *not* strong(bold) s(old))",
	"[site][s]\n\n[s]: https://example.test/a":      "p(a https://example.test/a(site))",
	"1. a\n1. b\n\t- [x] c":                         "ol(li(p(a))li(p(b)ul(li task done(p(c)))))",
	"<b>x</b> [run](javascript:alert(1)) `[[a|b]]`": "p(<b>x</b> run code([[a|b]]))",
	"<script>\nalert(1)\n</script>":                 "p(<script>\nalert(1)\n</script>)",
	"![cat](https://example.test/c) [n](a%20b.md)":  "p(span unfetched(cat https://example.test/c) a a%20b.md(n))",
	"---\nrating: 5\ntags:\n  - tea\n---\n# Tea":    "dl properties(dt(rating)dd( 5\n)dt(tags)dd(\n  - tea))p heading level-1(Tea)",
}

func TestRendering(t *testing.T) {
	for source, want := range samples {
		if got := written(Render(source, nil)); got != want {
			t.Errorf("%q gives %q, not %q", source, got, want)
		}
	}
}

func TestTextKnowsItsPassage(t *testing.T) {
	got := Render("One. Two.", []text.Span{{End: 4}, {Start: 5, End: 9}})[0].Children
	if first, last := got[0], got[len(got)-1]; first.Passage != 1 || last.Passage != 2 || !strings.HasSuffix(written(got), "Two.") {
		t.Errorf("the paragraph is %+v", got)
	}
}

func FuzzOnlyWebLinksLeave(f *testing.F) {
	for source := range samples {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		var check func([]Node)
		check = func(nodes []Node) {
			for _, n := range nodes {
				scheme, _, _ := strings.Cut(strings.ToLower(n.Href), ":")
				if scheme != "" && scheme != "http" && scheme != "https" && scheme != "mailto" {
					t.Errorf("%q links to %q", source, n.Href)
				}
				check(n.Children)
			}
		}
		check(Render(source, []text.Span{{End: len(source) / 2}, {Start: len(source) / 2, End: len(source)}}))
	})
}
