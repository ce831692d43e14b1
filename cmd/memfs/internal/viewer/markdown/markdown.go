// Package markdown turns Markdown into a tree of elements, which the page builds without ever parsing HTML.
// Stored HTML stays text, images are named and not fetched, and only web and mail links leave the viewer.
package markdown

import (
	"net/url"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	extra "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	gmtext "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"memfs/archive"
	"memfs/internal/text"
)

// A Node is an element or, with no Tag, a text.
type Node struct {
	Tag      string `json:"tag,omitempty"`
	Class    string `json:"class,omitempty"`
	Children []Node `json:"children,omitempty"`
	Text     string `json:"text,omitempty"`
	// Passage is the place, from 1, of the span that a text stands in.
	Passage int `json:"passage,omitempty"`
	// Href is where a link leads on the web, and Note what it names in the folder.
	Href string `json:"href,omitempty"`
	Note string `json:"note,omitempty"`
	// Start is the first number of a list.
	Start int `json:"start,omitempty"`
}

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithExtensions(
			extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser(), extension.NewLinkifyParser(),
		),
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](wikiParser{}, 150)),
	)
})

type renderer struct {
	source []byte
	spans  []text.Span
}

// Render returns the tree of a source in which some spans, in order, are passages.
func Render(source string, spans []text.Span) []Node {
	r := renderer{[]byte(source), spans}
	parsed := hidePipesInLinks(source)
	properties, end := r.properties()
	copy(parsed, strings.Repeat("\n", end))
	return append(properties, r.children(markdownParser().Parse(parsed))...)
}

// Verbatim is Render for a text that is no Markdown.
func Verbatim(source string, spans []text.Span) []Node {
	return element("pre", "", renderer{[]byte(source), spans}.pieces(0, len(source)))
}

func (r renderer) children(parent ast.Node) (nodes []Node) {
	for child := range parent.Children() {
		nodes = append(nodes, r.render(child)...)
	}
	return nodes
}

func element(tag, class string, children []Node) []Node {
	return []Node{{Tag: tag, Class: class, Children: children}}
}

func (r renderer) render(node ast.Node) []Node {
	switch n := node.(type) {
	case *ast.Text:
		texts := r.value(n.Value)
		if n.SoftLineBreak() || n.HardLineBreak() {
			texts = append(texts, Node{Text: "\n"})
		}
		return texts
	case *ast.CodeSpan:
		return element("code", "", r.value(n.Value))
	case *ast.RawHTML:
		return r.value(n.Value)
	case *ast.CodeBlock:
		return element("pre", "", r.lines(n.Value))
	case *ast.HTMLBlock:
		return element("p", "", r.lines(n.Value))
	case *ast.Heading:
		return element("p", "heading level-"+strconv.Itoa(n.Level), r.children(n))
	case *ast.List:
		if n.Marker == '.' || n.Marker == ')' {
			return []Node{{Tag: "ol", Start: n.Start, Children: r.children(n)}}
		}
		return element("ul", "", r.children(n))
	case *ast.ListItem:
		return element("li", taskClass(n), r.children(n))
	case *ast.Link:
		return link(n.Destination.Value(r.source), r.children(n))
	case *ast.AutoLink:
		return link(n.Destination.Value(r.source), r.value(n.Label))
	case *ast.Image:
		return element("span", "unfetched", append(r.children(n), Node{Text: " " + n.Destination.Value(r.source)}))
	case *extra.Table:
		return element("div", "table", element("table", "", r.children(n)))
	case *extra.TableHeader:
		return element("thead", "", element("tr", "", r.children(n)))
	case *extra.TableCell:
		return r.cell(n)
	}
	if tag := tagOf(node); tag != "" {
		return element(tag, "", r.children(node))
	}
	return r.children(node)
}

func tagOf(node ast.Node) string {
	switch node.(type) {
	case *ast.Paragraph:
		return "p"
	case *ast.Blockquote:
		return "blockquote"
	case *ast.ThematicBreak:
		return "hr"
	case *ast.Emphasis:
		return "em"
	case *ast.Strong:
		return "strong"
	case *extra.Strikethrough:
		return "s"
	case *extra.TableBody:
		return "tbody"
	case *extra.TableRow:
		return "tr"
	}
	return ""
}

func taskClass(item ast.Node) string {
	switch status, isTask := extension.TaskStatusOf(item); {
	case !isTask:
		return ""
	case status == extension.TaskStatusCompleted:
		return "task done"
	}
	return "task"
}

func (r renderer) cell(n *extra.TableCell) []Node {
	tag := "td"
	if _, isHead := n.Parent().(*extra.TableHeader); isHead {
		tag = "th"
	}
	return element(tag, map[extra.Alignment]string{extra.AlignRight: "right", extra.AlignCenter: "center"}[n.Alignment], r.children(n))
}

func link(destination string, label []Node) []Node {
	address, err := url.Parse(destination)
	switch {
	case err == nil && (address.Scheme == "http" || address.Scheme == "https" || address.Scheme == "mailto"):
		return []Node{{Tag: "a", Href: destination, Children: label}}
	case err == nil && address.Scheme != "" && !strings.Contains(destination, " ") || destination == "":
		return label
	}
	return []Node{{Tag: "a", Note: destination, Children: label}}
}

// value keeps a text whole, with its escapes decoded, unless two passages share it.
func (r renderer) value(v gmtext.Value) []Node {
	at := v.Index()
	if v.IsOwned() {
		return []Node{{Text: v.Value(r.source)}}
	}
	pieces := r.pieces(at.Start, at.Stop)
	if len(pieces) > 1 && len(v.Indices()) <= 1 {
		return pieces
	}
	return []Node{{Text: v.Value(r.source), Passage: append(pieces, Node{})[0].Passage}}
}

func (r renderer) lines(lines gmtext.Lines) (nodes []Node) {
	for _, line := range lines.Segments() {
		nodes = append(nodes, Node{Text: strings.Repeat(" ", line.Padding)})
		nodes = append(nodes, r.pieces(line.Start, line.Stop)...)
	}
	return nodes
}

// pieces cuts a stretch of the source where a passage begins. What stands between two goes with the earlier.
func (r renderer) pieces(start, stop int) (nodes []Node) {
	for start < stop {
		next := sort.Search(len(r.spans), func(i int) bool { return r.spans[i].End > start })
		piece, end := Node{}, stop
		if next < len(r.spans) && r.spans[next].Start < stop {
			piece.Passage = next + 1
			if next+1 < len(r.spans) {
				end = min(stop, max(r.spans[next+1].Start, start+1))
			}
		}
		piece.Text = string(r.source[start:end])
		nodes, start = append(nodes, piece), end
	}
	return nodes
}

// properties returns front matter as a list of keys with their values, and where it ends.
func (r renderer) properties() (nodes []Node, end int) {
	source := string(r.source)
	start := len(source) - len(strings.TrimPrefix(source, "\ufeff"))
	front, end := archive.FrontMatter(source[start:])
	if end == 0 {
		return nil, start
	}
	var list []Node
	at := start + strings.IndexByte(source[start:], '\n') + 1
	for line := range strings.Lines(strings.TrimSuffix(front, "\n")) {
		value := at
		if cut := strings.IndexAny(line, ":="); cut > 0 && !strings.ContainsAny(line[:1], " \t-#") {
			list, value = append(list, Node{Tag: "dt", Children: []Node{{Text: line[:cut]}}}, Node{Tag: "dd"}), at+cut+1
		}
		if at += len(line); len(list) > 0 {
			values := &list[len(list)-1].Children
			*values = append(*values, r.pieces(value, at)...)
		}
	}
	return element("dl", "properties", list), start + end
}
