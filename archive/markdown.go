package archive

import (
	"cmp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	gmtext "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"memfs/internal/secret"
	"memfs/internal/text"
)

// blockParser knows no HTML, whose unclosed comment would swallow a file, and no inline markup, since text stays verbatim.
var blockParser = sync.OnceValue(func() parser.Parser {
	var blocks []util.PrioritizedValue[parser.BlockParser]
	for i, block := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
		parser.NewBlockquoteParser(), parser.NewParagraphParser(),
	} {
		blocks = append(blocks, util.Prioritized(block, i))
	}
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(blocks...))
})

// markdownWalk turns the blocks of one chunk into passages.
type markdownWalk struct {
	*parsing
	// source is the chunk's context and data, with secrets blanked; data starts at dataStart.
	source    string
	dataStart int
	outline   outline
	// newSection is set until the section has a passage.
	newSection bool
	// role lasts to the end of a turn, which may run over many blocks.
	role Role
	// hasUser is set once a turn has been the user's by that name.
	hasUser bool
	note    note
	// quotesTurns is set once prose has come before any turn, as in an article that quotes a conversation.
	hasTurns, quotesTurns bool
}

func (p *parsing) markdown() {
	w := markdownWalk{parsing: p, dataStart: len(p.chunk.Context), newSection: true}
	data := WithLineFeeds(secret.Blank(p.chunk.Data))
	w.source = p.chunk.Context + AsMarkdown(p.chunk.Path, data)
	w.checkPrivate()
	n, problem := readName(p.chunk.Path), ""
	properties, end := FrontMatter(w.source)
	if end > 0 {
		problem = n.readFrontMatter(properties)
	} else if leading := leadingProperties(cmp.Or(p.chunk.Context, data)); len(leading) > 0 {
		delete(leading, "project") // there it is a topic, and no scope
		problem = n.readProperties(leading)
	}
	if problem != "" && p.chunk.Offset == 0 {
		p.report(1, problem, "correct it; write dates as year-month-day")
	}
	if n.hidden {
		return
	}
	w.note, w.outline = n, outline{{stamp: n.stamp, within: n.within, labels: n.labels}}
	w.addProperties(properties)
	w.source = blankOut(w.source[:end]) + w.source[end:]
	w.dropConflictMarkers()
	w.blocks(blockParser().ParseStringSource(w.source), Prose, "")
}

// addProperties makes a passage of each key of the front matter that says something, with the lines of its value.
func (w *markdownWalk) addProperties(properties string) {
	start := strings.Index(w.source, properties)
	entry, isContent := text.Span{Start: start, End: start}, false
	for line := range strings.Lines(properties + "\n.") {
		if startsKey := line[0] > ' ' && line[0] != '-'; startsKey {
			if isContent && strings.ContainsFunc(entry.Of(w.source)[strings.IndexAny(entry.Of(w.source), ":=")+1:], isWordy) {
				w.add(entry, Property, "")
			}
			key := line[:max(strings.IndexAny(line, ":="), 0)]
			entry.Start, isContent = entry.End, line[0] != '#' && propertyKind(propertyName(key)) == ""
		}
		entry.End = min(entry.End+len(line), start+len(properties))
	}
	w.newSection = true
}

// blocks walks the children of a node. lead is the list item that they are nested in.
func (w *markdownWalk) blocks(parent ast.Node, form Form, lead string) {
	const longestLead = 80
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			w.heading(node, form)
		case *ast.Paragraph:
			w.paragraph(node.Source(), form, lead)
			if own := extent(node.Source()); parent.Kind() == ast.KindListItem && own.End-own.Start <= longestLead {
				lead = own.Of(w.source)
			}
		case *ast.CodeBlock:
			if node.CodeBlockKind == ast.CodeBlockKindIndented && formatOf(w.chunk.Path) != markdown {
				w.paragraph(node.Value.Segments(), form, lead)
			} else {
				w.add(extent(node.Value.Segments()), Code, lead)
			}
		case *ast.Blockquote:
			w.blocks(node, Quotation, lead)
		default:
			w.blocks(node, form, lead)
		}
	}
}

func (w *markdownWalk) heading(node *ast.Heading, form Form) {
	span := extent(node.Source())
	if node.HeadingKind == ast.HeadingKindSetext && (len(node.Source()) > 1 || endsSentence(span.Of(w.source))) {
		w.paragraph(node.Source(), form, "") // an entry with a rule right below it
		return
	}
	role := w.role
	dated := w.enter(node.Level, span)
	if !dated && role == Assistant { // replies have headings of their own
		w.role = role
	}
	if named := RoleOf(strings.Trim(span.Of(w.source), "*:： ")); named != NoRole {
		w.role = named
	}
	// A heading with nothing under it is found by nothing else.
	next, nextIsHeading := node.NextSibling().(*ast.Heading)
	empty := node.NextSibling() == nil || nextIsHeading && next.Level <= node.Level
	mereTitle := node.Level == 1 && node.PreviousSibling() == nil && !strings.ContainsAny(span.Of(w.source), ".。") && span.End-span.Start <= len("生长记录")
	if empty && !mereTitle && !isDateLine(span.Of(w.source), w.outline.current().within) {
		w.add(span, form, "")
	}
}

func (w *markdownWalk) enter(depth int, span text.Span) (dated bool) {
	outline, title := w.outline.enter(depth, tidy(span.Of(w.source)))
	w.outline, w.newSection, w.role = outline, true, NoRole
	if title.Problem != "" && span.Start >= w.dataStart {
		w.report(w.lineOf(span.Start), title.Problem, "write it as year-month-day")
	}
	return title.Stamp.Day != 0
}

// paragraph adds a paragraph, or each of its lines where those are turns, table rows or dated entries.
func (w *markdownWalk) paragraph(lines []gmtext.Segment, form Form, lead string) {
	line := func(i int) string { return strings.TrimSpace(extent(lines[i : i+1]).Of(w.source)) }
	start := 0
	for i := range lines {
		switch {
		case i == 0 && lead == "" && isDateLine(line(0), w.outline.current().within):
			w.enter(dateLineLevel, extent(lines[:1]))
			start = 1
		case i > 0 && isTableRule(line(i)):
			w.add(extent(lines[start:max(start, i-1)]), form, lead)
			for row := i + 1; row < len(lines); row++ {
				w.add(extent(lines[row:row+1]), form, line(i-1))
			}
			return
		case i > start && w.startsEntry(line(i), line(i-1)):
			w.add(extent(lines[start:i]), form, lead)
			start = i
		}
	}
	w.add(extent(lines[start:]), form, lead)
}

func (w *markdownWalk) startsEntry(line, previous string) bool {
	speaker, _ := speakerOf(line)
	return speaker != "" || strings.HasPrefix(line, "|") || leadingDate(line).Day != 0 ||
		formatOf(w.chunk.Path) == plainText && endsSentence(previous)
}

// add makes passages of a span of the source.
func (w *markdownWalk) add(span text.Span, form Form, lead string) {
	if span.End <= w.dataStart {
		return
	}
	span.Start = max(span.Start, w.dataStart)
	span = span.Trim(w.source)
	whole, here := span.Of(w.source), w.outline.current()
	stamp := cmp.Or(leadingDate(whole), propertyDate(whole), here.stamp)
	here.labels += linkTargets(whole)
	if lead != "" {
		here.labels += "\n" + tidy(lead)
	}
	for _, piece := range text.Pieces(whole, longestPassage) {
		raw, line := piece.Of(whole), w.lineOf(span.Start+piece.Start)
		if !w.readable(raw, line) || !strings.ContainsFunc(raw, isWordy) {
			continue
		}
		p := noteText(raw, form)
		w.follow(p.Speaker)
		if form == Prose && w.isClipped(p.Speaker) {
			p.Form = Clipped
		}
		p.Path, p.Line, p.Time, p.Role, p.Project, p.Labels = w.chunk.Path, line, stamp, w.role, w.note.project, here.labels
		p.Place = Place{Offset: span.Start + piece.Start - w.dataStart, Size: len(raw), Masked: secret.Blanked(raw)}
		p.Tags = w.note.tags
		p.StartsSection, w.newSection = w.newSection, false
		w.passages = append(w.passages, p)
	}
}

// follow notes whose turn it is. Inside a reply, "Note:" is no new speaker.
func (w *markdownWalk) follow(speaker string) {
	switch role := RoleOf(speaker); {
	case role != NoRole:
		w.role = role
	case speaker == "我" && w.role == User: // in a log that its character keeps, "I" answers the user
		w.role = Assistant
	case speaker != "" && (w.role != Assistant || w.takesTurns(speaker)):
		w.role = NoRole
	}
	w.hasUser = w.hasUser || w.role == User
}

// takesTurns recognises the person in a conversation that calls them by name, and not "User".
func (w *markdownWalk) takesTurns(speaker string) bool {
	return !w.hasUser && roleName(text.Fold(speaker)) != "label" && strings.Count(w.source, speaker+":")+strings.Count(w.source, speaker+"：") > 1
}

// isClipped reports whether the next passage is no one's own words here. A user's turn is the owner's only in a
// note that is a conversation.
func (w *markdownWalk) isClipped(speaker string) bool {
	w.hasTurns = w.hasTurns || w.role != NoRole
	w.quotesTurns = w.quotesTurns || !w.hasTurns && speaker == "" && w.chunk.Offset == 0
	inArticle := w.role == User && w.quotesTurns && !w.note.conversation && !IsDiary(w.chunk.Path)
	return w.note.clipped || inArticle
}

// noteText makes a passage of blanked Markdown.
func noteText(raw string, form Form) Passage {
	p := Passage{Text: tidy(raw), Form: form}
	if form != Code && form != Property {
		p.Speaker, p.BodyStart = speakerOf(p.Text)
	}
	return p
}

func (w *markdownWalk) lineOf(offset int) int {
	return w.lineAt(w.source[w.dataStart:], offset-w.dataStart)
}

func (w *markdownWalk) checkPrivate() {
	if !secret.Blanked(w.source) {
		return
	}
	var tracker secret.Tracker
	opened, line := 0, w.chunk.Line
	for raw := range strings.Lines(w.chunk.Data) {
		if !tracker.Private() {
			opened = line
		}
		tracker.Feed([]byte(raw))
		line++
	}
	if tracker.Private() {
		w.report(opened, "<private> is never closed, so the rest of the file is hidden", "add </private> where the private text ends")
	}
}

func extent(lines []gmtext.Segment) text.Span {
	if len(lines) == 0 {
		return text.Span{}
	}
	return text.Span{Start: lines[0].Start, End: lines[len(lines)-1].Stop}
}

func isTableRule(line string) bool {
	return strings.Trim(line, "|:-+ ") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

func endsSentence(line string) bool {
	line = strings.TrimSpace(line)
	return len(strings.TrimRight(line, ".!。！")) < len(line)
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
