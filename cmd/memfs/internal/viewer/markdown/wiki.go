package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	gmtext "github.com/yuin/goldmark/v2/text"
)

// aliasMark stands for the pipe of [[Note|alias]] while the source is parsed, where that would end a table's cell.
const aliasMark = 0x1f

// linkLength returns that of the [[link]] with which a text starts, or 0.
func linkLength(text []byte) int {
	const longest = 300
	end := bytes.Index(text[:min(len(text), longest)], []byte("]]"))
	if !bytes.HasPrefix(text, []byte("[[")) || end <= 2 || bytes.ContainsAny(text[2:end], "[\n") {
		return 0
	}
	return end + 2
}

// hidePipesInLinks keeps every offset, so that what is shown is read from the source itself.
func hidePipesInLinks(source string) []byte {
	hidden := []byte(source)
	for at := range hidden {
		if hidden[at] == '[' {
			link := hidden[at : at+linkLength(hidden[at:])]
			copy(link, bytes.ReplaceAll(link, []byte("|"), []byte{aliasMark}))
		}
	}
	return hidden
}

// A wikiParser reads [[Note]] and [[Note|alias]] as links.
type wikiParser struct{}

func (wikiParser) Trigger() []byte { return []byte{'['} }

func (wikiParser) Parse(_ ast.Node, block gmtext.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	length := linkLength(line)
	if length == 0 {
		return nil
	}
	block.Advance(length)
	target, _, hasAlias := bytes.Cut(line[2:length-2], []byte{aliasMark})
	label := gmtext.NewIndex(segment.Start+2, segment.Start+length-2)
	if hasAlias {
		label.Start += len(target) + 1
	}
	decoder := gmtext.NewDecoder()
	link := ast.NewLink(gmtext.NewSingleLineValueFromString(string(bytes.TrimSuffix(target, []byte(`\`))), decoder))
	link.AppendChild(ast.NewText(gmtext.NewSingleLineValueFromIndex(label, decoder)))
	return link
}
